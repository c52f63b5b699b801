package run

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/position"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/output"
	"github.com/knightly/knightly/internal/cli/text"
)

// queueBytes bounds the records that are waiting for their answers.
const queueBytes = 10 << 20

// A pipeline takes blocks of records from sources through a batch, and writes each record with its result.
//
// The batch reads the blocks on a goroutine of its own, and the caller's goroutine writes the results. A block is the
// batch's tag for its questions, so the two meet again in order. Each block holds a part of the queue from when it is
// read until it is written, which keeps memory flat however long the input is.
type pipeline struct {
	options     *Options
	service     *client.Client
	callOptions []client.CallOption
	queue       *semaphore.Weighted // queue counts the bytes of the blocks that are not yet written.

	writer   output.Writer
	out      *output.Stream
	progress *console.Progress
	reporter *reporter
	pictures *pictures // pictures is nil without --draw and --svg.
	expect   *expect   // expect is nil without --expect.
	badItems badItems
	remarks  records.Remarks

	skipped     uint64 // skipped counts the items that --skip has passed over. The goroutine that reads sets it.
	brokenInput bool   // brokenInput says that some items were never read.
}

func newPipeline(options *Options, service *client.Client) (*pipeline, error) {
	p := &pipeline{
		options: options, service: service, queue: semaphore.NewWeighted(queueBytes),
		writer: output.Writer{Format: options.Format, WithRoute: options.Route},
		out:    &output.Stream{File: console.TextOutput(options.SVG)}, progress: console.NewProgress(),
	}
	p.remarks.NamesSquareOfInfiniteBoard = options.BlocksNamesOnInfiniteBoard
	p.reporter = &reporter{out: p.out, progress: p.progress}
	p.callOptions = append(slices.Clip(options.CallOptions), client.WithFlush(p.out.Flush))
	if options.Route || options.Draw || options.SVG != "" {
		p.callOptions = append(p.callOptions, client.WithRoute())
	}
	if options.Draw || options.SVG != "" {
		p.pictures = &pictures{
			options: options, service: service, writer: &p.writer, reporter: p.reporter,
			terminal: console.TerminalAt(p.out.File), count: options.Skip,
		}
		if !options.Differing {
			p.pictures.chosen = options.Skip
		}
	}
	if options.Expect == "" {
		return p, nil
	}
	var err error
	p.expect, err = newExpect(options, service, &p.writer, p.reporter)
	return p, err
}

func (p *pipeline) run(ctx context.Context, inputs []Input) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p.out.OnFailure = cancel

	var err error
	for i := 0; i < len(inputs) && err == nil; i++ {
		err = p.solve(ctx, &source{Input: inputs[i]})
	}
	p.out.Flush()
	p.progress.Clear()
	for _, remark := range explainRemarks(p.remarks, p.options.Numbering) {
		p.reporter.note("knightly: %s", remark)
	}
	if totals := p.badItems.totals(); totals != "" {
		p.reporter.note("knightly: more bad items, after the first %d: %s", mostErrorLines, totals)
	}
	if p.out.Err != nil {
		err = p.out.Err
	}

	switch {
	case err != nil && errors.Is(err, inputs[0].IfEmpty):
		return err
	case err != nil:
		return exit.Failure(p.cutOff(err, !inputs[0].IsFlags))
	case p.expect != nil && p.expect.finish(p.brokenInput):
		return &exit.Error{Status: exit.StatusDiffers}
	case p.reporter.sawBadInput:
		return &exit.Error{Status: exit.StatusBadInput}
	}
	return nil
}

// cutOff adds to err how to complete the output.
func (p *pipeline) cutOff(err error, resumable bool) error {
	err = p.options.ExplainCall(err)
	if !resumable {
		return err
	}
	done := p.options.Skip + p.out.Items
	return fmt.Errorf("%w\nknightly: %d items were answered; to complete the output, "+
		"run again with --skip %[2]d and append (>>)", err, done)
}

// solve answers one source. Its error is the server's, the output's, or the source's ifEmpty.
func (p *pipeline) solve(ctx context.Context, s *source) error {
	p.progress.Restart()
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
		p.progress.Update(items, s.itemsToAnswer())
	}

	if s.IfEmpty != nil && s.first == nil && s.err == nil {
		return s.IfEmpty
	}
	if s.file != nil {
		p.remarks.Add(s.file.Remarks())
	}
	if items == 0 && s.file != nil && (s.err == nil || s.first != nil) {
		p.startOutput(s, skippedBefore)
		p.out.Pending.Text = p.writer.AppendHeader(p.out.Pending.Text)
	}
	if s.err != nil {
		p.reporter.sawBadInput, p.brokenInput = true, true
		p.reporter.note("%s", fileError(s.Path, s.err))
	} else if s.first == nil {
		p.reporter.note("%s: it has no items", text.FileName(s.Path))
	}
	return nil
}

// startOutput readies the writer for a source. It is called at the source's first
// result or at its end, by when the goroutine that reads has opened it and finished skipping.
func (p *pipeline) startOutput(s *source, skippedBefore uint64) {
	p.writer.Start(&s.file.Description, s.first)
	p.options.WarnOfOrigin(s.file.FirstHas(notation.Numbers))
	if skippedBefore < p.options.Skip && (s.first == nil || p.skipped > skippedBefore) {
		p.writer.AppendHeader(nil) // the output that is being completed has the header already
	}
}

// results sends a source through a batch.
func (p *pipeline) results(ctx context.Context, s *source) iter.Seq2[client.ColumnPart[*records.Block], error] {
	blocks := p.blocks(ctx, s)
	if p.options.Schema.Kind == chess.Game {
		return client.SolveColumns(ctx, p.service, withColumns(blocks, (*records.Block).Games), p.callOptions...)
	}
	return client.SolveColumns(ctx, p.service, withColumns(blocks, (*records.Block).Queries), p.callOptions...)
}

// withColumns pairs each block with its questions.
func withColumns[C client.GameColumns | client.QueryColumns](
	blocks iter.Seq[*records.Block], columnsOf func(*records.Block) C,
) iter.Seq2[*records.Block, C] {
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
			if p.skipped < p.options.Skip {
				skip := min(p.options.Skip-p.skipped, uint64(block.Len()))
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
	if p.options.Route {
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
			span := output.Span{Block: block, Results: &part.ResultColumns, Offset: part.First, From: i, To: end}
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
func (p *pipeline) writeSpan(ctx context.Context, span output.Span) error {
	p.writer.WriteSpan(&p.out.Pending, span, func(items *output.Buffer) bool {
		p.out.Write(items)
		return ctx.Err() == nil
	})
	p.out.FlushIfLong()
	return context.Cause(ctx)
}

func (p *pipeline) write(ctx context.Context, s *source, record *records.Record, result *client.Result) error {
	if err := record.Err; err != nil {
		*result = client.Result{Err: &client.Error{Reason: string(err.Reason), Field: err.Field, Message: err.Message}}
	} else if err, isBad := errors.AsType[*client.Error](result.Err); isBad {
		result.Err = position.Reword(err, p.options.Schema.Kind, &record.Question, p.writer.Style(&record.Question))
	}
	p.out.Pending.Text = p.writer.Append(p.out.Pending.Text, record, result)
	if p.pictures != nil && result.Err == nil {
		p.out.Pending.Text = append(p.out.Pending.Text, p.pictures.drawing(ctx, record, result)...)
	}
	p.out.Pending.EndItem()
	p.out.FlushIfLong()

	if result.Err != nil {
		p.reportBadItem(s, record, result.Err)
	}
	differs := p.expect != nil && p.expect.compare(ctx, s, record, result)
	if p.pictures == nil {
		return nil
	}
	return p.pictures.writeSVG(ctx, s, record, result, differs)
}
