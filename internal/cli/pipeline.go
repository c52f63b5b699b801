package cli

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/records"
)

// queueBytes bounds the users' own text that is waiting for its answers.
const queueBytes = 8 << 20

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

	skipped     uint64 // for --skip, by the goroutine that reads
	badInput    bool
	brokenInput bool // some items were never read
}

func newPipeline(flags *solveFlags, service *client.Client) (*pipeline, error) {
	p := &pipeline{
		flags: flags, service: service, queue: semaphore.NewWeighted(queueBytes),
		writer: records.Writer{Format: records.Format(flags.output), WithRoute: flags.route, Style: flags.style()},
		out:    &output{file: os.Stdout}, progress: newProgress(),
	}
	p.options = append(flags.connection.callOptions(), client.WithFlush(p.out.flush))
	if flags.route || flags.draw || flags.svg != "" {
		p.options = append(p.options, client.WithRoute())
	}
	if flags.draw || flags.svg != "" {
		p.pictures = &pictures{pipeline: p, coloured: wantsColour(), count: flags.skip}
	}
	if flags.expect == "" {
		return p, nil
	}
	var err error
	p.expect, err = newExpect(p)
	return p, err
}

func (p *pipeline) run(ctx context.Context, sources []*source) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p.out.onFailure = cancel

	var err error
	for i := 0; i < len(sources) && err == nil; i++ {
		err = p.solve(ctx, sources[i])
	}
	p.out.flush()
	p.progress.clear()
	if totals := p.badItems.totals(); totals != "" {
		p.note("knightly: more bad items, after the first %d: %s", mostErrorLines, totals)
	}
	if p.out.err != nil {
		err = p.out.err
	}

	switch {
	case err != nil:
		return failure(p.cutOff(err, sources[0].path != ""))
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

// solve answers one source. Its error is the server's or the output's.
func (p *pipeline) solve(ctx context.Context, s *source) error {
	skippedBefore := p.skipped
	var items int64
	for part, err := range p.results(ctx, s) {
		if err != nil {
			return err
		}
		if items == 0 {
			p.startOutput(s, skippedBefore)
		}
		if err := p.writePart(ctx, s, part); err != nil {
			return err
		}
		items += int64(len(part.Results))
		p.progress.reading(items, s.read.Load(), s.size.Load())
	}

	if items == 0 && s.file != nil && (s.err == nil || s.first != nil) {
		p.startOutput(s, skippedBefore)
		p.out.pending = p.writer.AppendHeader(p.out.pending)
	}
	if s.err != nil {
		p.badInput, p.brokenInput = true, true
		p.note("%s", fileError(s.path, s.err))
	} else if s.first == nil {
		p.note("%s: it has no items", displayName(s.path))
	}
	return nil
}

// startOutput readies the writer for a source. It is called at the source's first
// result or at its end, by when the goroutine that reads has opened it and finished skipping.
func (p *pipeline) startOutput(s *source, skippedBefore uint64) {
	p.writer.Start(s.file, s.first)
	if skippedBefore < p.flags.skip && (s.first == nil || p.skipped > skippedBefore) {
		p.writer.AppendHeader(nil) // the output that is being completed has the header already
	}
}

// results sends a source through a batch.
func (p *pipeline) results(ctx context.Context, s *source) iter.Seq2[client.Part[*records.Block], error] {
	if p.flags.kind == chess.Game {
		return client.SolveSlices(ctx, p.service, questionsOf(p.blocks(ctx, s), (*records.Question).ToGame), p.options...)
	}
	return client.SolveSlices(ctx, p.service, questionsOf(p.blocks(ctx, s), (*records.Question).ToQuery), p.options...)
}

// questionsOf pairs each block with its questions. An unreadable record has an empty one, which keeps its place.
func questionsOf[Q client.Game | client.Query](blocks iter.Seq[*records.Block], convert func(*records.Question, *Q)) iter.Seq2[*records.Block, []Q] {
	return func(yield func(*records.Block, []Q) bool) {
		var questions []Q
		for block := range blocks {
			questions = slices.Grow(questions[:0], len(block.Records))[:len(block.Records)]
			for i := range block.Records {
				convert(&block.Records[i].Question, &questions[i])
			}
			if !yield(block, questions) {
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
				skip := min(p.flags.skip-p.skipped, uint64(len(block.Records)))
				p.skipped += skip
				block.Records = block.Records[skip:]
			}
			if len(block.Records) == 0 {
				return ctx.Err() == nil
			}
			return p.queue.Acquire(ctx, queueWeight(block)) == nil && yield(block)
		})
	}
}

func queueWeight(block *records.Block) int64 { return int64(min(block.Bytes, queueBytes)) }

func (p *pipeline) writePart(ctx context.Context, s *source, part client.Part[*records.Block]) error {
	block := part.Tag
	for i := range part.Results {
		if err := p.write(ctx, s, &block.Records[part.First+i], &part.Results[i]); err != nil {
			return err
		}
	}
	if part.First+len(part.Results) == len(block.Records) {
		p.queue.Release(queueWeight(block))
		block.Release()
	}
	return nil
}

func (p *pipeline) write(ctx context.Context, s *source, record *records.Record, result *client.Result) error {
	if err := record.Err(); err != nil {
		*result = client.Result{Err: &client.Error{Reason: string(err.Reason), Field: err.Field, Message: err.Message}}
	}
	p.out.pending = p.writer.Append(p.out.pending, record, result)
	if p.pictures != nil && result.Err == nil {
		p.pictures.drawOnTerminal(record, result)
	}
	p.out.endItem()

	if result.Err != nil {
		p.reportBadItem(s, record, result.Err)
	}
	if p.pictures != nil {
		if err := p.pictures.writeSVG(s, record, result); err != nil {
			return err
		}
	}
	if p.expect != nil {
		p.expect.compare(ctx, s, record, result)
	}
	return nil
}

// note writes a line to standard error, after the answers that came before it.
func (p *pipeline) note(format string, args ...any) {
	p.out.flush()
	p.progress.clear()
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
