package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/text"
)

// queueBytes bounds the records that are waiting for their answers.
const queueBytes = 10 << 20

// A pipeline takes blocks of records from sources through a batch, and writes
// each record with its result. A block is the batch's tag for its questions, so
// the two meet again in order.
type pipeline struct {
	flags   *solveFlags
	service *client.Client
	options []client.CallOption
	queue   *semaphore.Weighted // of queueBytes

	writer   records.Writer
	out      *output
	progress *progress
	pictures *pictures // nil without --draw and --svg
	expect   *expect   // nil without --expect
	badItems badItems
	remarks  records.Remarks

	skipped     uint64 // for --skip, by the goroutine that reads
	badInput    bool
	brokenInput bool // some items were never read
}

func newPipeline(flags *solveFlags, service *client.Client) (*pipeline, error) {
	p := &pipeline{
		flags: flags, service: service, queue: semaphore.NewWeighted(queueBytes),
		writer: records.Writer{Format: records.Format(flags.output), WithRoute: flags.route},
		out:    &output{file: textOutput(flags.svg)}, progress: newProgress(),
	}
	p.remarks.NamesSquareOfInfiniteBoard = flags.blocksNamesOnInfiniteBoard
	p.options = append(flags.connection.callOptions(), client.WithFlush(p.out.flush))
	if flags.route || flags.draw || flags.svg != "" {
		p.options = append(p.options, client.WithRoute())
	}
	if flags.draw || flags.svg != "" {
		p.pictures = &pictures{pipeline: p, terminal: terminalAt(p.out.file), count: flags.skip}
		if !flags.differing {
			p.pictures.chosen = flags.skip
		}
	}
	if flags.expect == "" {
		return p, nil
	}
	var err error
	p.expect, err = newExpect(p)
	return p, err
}

func (p *pipeline) run(ctx context.Context, origins []origin) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p.out.onFailure = cancel

	var err error
	for i := 0; i < len(origins) && err == nil; i++ {
		err = p.solve(ctx, &source{origin: origins[i]})
	}
	p.out.flush()
	p.progress.clear()
	for _, remark := range explainRemarks(p.remarks, p.flags.numbering()) {
		p.note("knightly: %s", remark)
	}
	if totals := p.badItems.totals(); totals != "" {
		p.note("knightly: more bad items, after the first %d: %s", mostErrorLines, totals)
	}
	if p.out.err != nil {
		err = p.out.err
	}

	switch {
	case err != nil && errors.Is(err, origins[0].ifEmpty):
		return err
	case err != nil:
		return failure(p.cutOff(err, !origins[0].isFlags))
	case p.expect != nil && p.expect.finish(p.brokenInput):
		return &exit{status: statusDiffers}
	case p.badInput:
		return &exit{status: statusBadInput}
	}
	return nil
}

// cutOff adds to err how to complete the output.
func (p *pipeline) cutOff(err error, resumable bool) error {
	err = p.flags.connection.explain(err)
	if !resumable {
		return err
	}
	done := p.flags.skip + p.out.items
	return fmt.Errorf("%w\nknightly: %d items were answered; to complete the output, run again with --skip %[2]d and append (>>)", err, done)
}

// solve answers one source. Its error is the server's, the output's, or the source's ifEmpty.
func (p *pipeline) solve(ctx context.Context, s *source) error {
	p.progress.restart()
	skippedBefore := p.skipped
	var items int64
	for part, err := range p.results(ctx, s) {
		if err != nil {
			return err
		}
		if items == 0 {
			p.startOutput(s, skippedBefore)
		}
		if err := p.writePart(ctx, s, &part); err != nil {
			return err
		}
		items += int64(len(part.Outcomes))
		p.progress.update(items, s.itemsToAnswer())
	}

	if s.ifEmpty != nil && s.first == nil && s.err == nil {
		return s.ifEmpty
	}
	if s.file != nil {
		p.remarks.Add(s.file.Remarks())
	}
	if items == 0 && s.file != nil && (s.err == nil || s.first != nil) {
		p.startOutput(s, skippedBefore)
		p.out.pending.Text = p.writer.AppendHeader(p.out.pending.Text)
	}
	if s.err != nil {
		p.badInput, p.brokenInput = true, true
		p.note("%s", fileError(s.path, s.err))
	} else if s.first == nil {
		p.note("%s: it has no items", text.FileName(s.path))
	}
	return nil
}

// startOutput readies the writer for a source. It is called at the source's first
// result or at its end, by when the goroutine that reads has opened it and finished skipping.
func (p *pipeline) startOutput(s *source, skippedBefore uint64) {
	p.writer.Start(s.file, s.first)
	p.flags.warnOfOrigin(s.file.FirstHas(notation.Numbers))
	if skippedBefore < p.flags.skip && (s.first == nil || p.skipped > skippedBefore) {
		p.writer.AppendHeader(nil) // the output that is being completed has the header already
	}
}

// results sends a source through a batch.
func (p *pipeline) results(ctx context.Context, s *source) iter.Seq2[client.ColumnPart[*records.Block], error] {
	if p.flags.kind == chess.Game {
		return client.SolveColumns(ctx, p.service, withColumns(p.blocks(ctx, s), (*records.Block).Games), p.options...)
	}
	return client.SolveColumns(ctx, p.service, withColumns(p.blocks(ctx, s), (*records.Block).Queries), p.options...)
}

// withColumns pairs each block with its questions.
func withColumns[C client.GameColumns | client.QueryColumns](blocks iter.Seq[*records.Block], columnsOf func(*records.Block) C) iter.Seq2[*records.Block, C] {
	return func(yield func(*records.Block, C) bool) {
		for block := range blocks {
			if !yield(block, columnsOf(block)) {
				return
			}
		}
	}
}

// blocks reads a source, less the records that --skip passes over, and waits while the queue is full.
func (p *pipeline) blocks(ctx context.Context, s *source) iter.Seq[*records.Block] {
	return func(yield func(*records.Block) bool) {
		s.eachBlock(func(block *records.Block) bool {
			if p.skipped < p.flags.skip {
				skip := min(p.flags.skip-p.skipped, uint64(block.Len()))
				p.skipped += skip
				s.itemsSkipped.Add(int64(skip))
				block.Skip(int(skip))
			}
			if block.Len() == 0 {
				block.Release()
				return ctx.Err() == nil
			}
			return p.queue.Acquire(ctx, p.queueWeight(block)) == nil && yield(block)
		})
	}
}

func (p *pipeline) queueWeight(block *records.Block) int64 {
	bytes := block.Bytes()
	if p.flags.route {
		bytes *= 4 // routes take so much longer that reading far ahead would only take memory
	}
	return int64(min(bytes, queueBytes))
}

// writePart writes together the items that need nothing but their output, and the others one by one.
func (p *pipeline) writePart(ctx context.Context, s *source, part *client.ColumnPart[*records.Block]) error {
	block, items := part.Tag, len(part.Outcomes)
	for i := 0; i < items; i++ {
		if p.pictures == nil && p.expect == nil {
			end := items
			if failed := slices.Index(part.Outcomes[i:], client.Failed); failed >= 0 {
				end = i + failed
			}
			span := records.Span{Block: block, Results: &part.ResultColumns, Offset: part.First, From: i, To: end}
			if err := p.writeSpan(ctx, span); err != nil {
				return err
			}
			i = end
		}
		if i == items {
			break
		}
		record, result := block.Record(part.First+i), part.At(i)
		if err := p.write(ctx, s, &record, &result); err != nil {
			return err
		}
	}
	if part.First+items == block.Len() {
		p.queue.Release(p.queueWeight(block))
		block.Release()
	}
	return nil
}

// writeSpan stops early if ctx ends, since a span's output may take minutes to write.
func (p *pipeline) writeSpan(ctx context.Context, span records.Span) error {
	p.writer.WriteSpan(&p.out.pending, span, func(items *records.Output) bool {
		p.out.write(items)
		return ctx.Err() == nil
	})
	p.out.flushIfLong()
	return context.Cause(ctx)
}

func (p *pipeline) write(ctx context.Context, s *source, record *records.Record, result *client.Result) error {
	if err := record.Err; err != nil {
		*result = client.Result{Err: &client.Error{Reason: string(err.Reason), Field: err.Field, Message: err.Message}}
	} else if err, isBad := errors.AsType[*client.Error](result.Err); isBad {
		result.Err = reword(err, p.flags.kind, &record.Question, p.writer.Style(&record.Question))
	}
	p.out.pending.Text = p.writer.Append(p.out.pending.Text, record, result)
	if p.pictures != nil && result.Err == nil {
		p.pictures.drawOnTerminal(ctx, record, result)
	}
	p.out.pending.EndItem()
	p.out.flushIfLong()

	if result.Err != nil {
		p.reportBadItem(s, record, result.Err)
	}
	differs := p.expect != nil && p.expect.compare(ctx, s, record, result)
	if p.pictures == nil {
		return nil
	}
	return p.pictures.writeSVG(ctx, s, record, result, differs)
}

// note writes a line to standard error, after the answers that came before it.
func (p *pipeline) note(format string, args ...any) {
	p.out.flush()
	p.progress.clear()
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
