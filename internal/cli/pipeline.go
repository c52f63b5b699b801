package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/command"
)

const (
	// queueBytes bounds the users' own text that is waiting for its answers.
	queueBytes = 8 << 20

	// longRunItems is past any run that is better off never collecting garbage.
	longRunItems = 100_000

	// mostErrorLines is how many bad items are named. The rest are only counted.
	mostErrorLines = 100
)

// A pipeline takes records from sources through a batch, and writes each with its result.
type pipeline struct {
	flags   *solveFlags
	service *client.Client
	options []client.CallOption
	queue   *semaphore.Weighted

	writer   records.Writer
	out      *output
	progress *progress
	pictures *pictures // nil without --draw and --svg
	expect   *expect   // nil without --expect

	skipped     uint64 // by the reader
	badInput    bool
	brokenInput bool // some items were never read
	named       int
	unnamed     map[string]int64 // by reason
}

func newPipeline(flags *solveFlags, service *client.Client) (*pipeline, error) {
	p := &pipeline{
		flags: flags, service: service, queue: semaphore.NewWeighted(queueBytes), unnamed: map[string]int64{},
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
	for _, s := range sources {
		if err = p.solve(ctx, s); err != nil {
			break
		}
	}
	p.out.flush()
	p.progress.clear()
	p.reportUnnamed()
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
	// The reader is done with skipping, and with opening, before there is any result or an end.
	start := func() {
		p.writer.Start(s.file, s.first)
		if skippedBefore < p.flags.skip && (s.first == nil || p.skipped > skippedBefore) {
			p.writer.AppendHeader(nil) // it is in the output that is being completed
		}
	}
	var items int64
	var bare records.Record
	for item, err := range p.results(ctx, s) {
		if err != nil {
			return err
		}
		if items++; items == 1 {
			start()
		}
		if bare.Line = item.Tag.line; item.Tag.record == nil {
			item.Tag.record = &bare
		}
		if err := p.write(ctx, s, item.Tag.record, &item.Result); err != nil {
			return err
		}
		if items == longRunItems {
			command.TightenHeap()
		}
		if items%1024 == 0 {
			p.progress.reading(items, s.read.Load(), s.size.Load())
		}
	}

	if items == 0 && s.file != nil && (s.err == nil || s.first != nil) {
		start()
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

// A ticket goes through the batch with its question. It has the whole record
// only if the output needs more than the answer: copying it is most of an item's cost.
type ticket struct {
	line   int64
	record *records.Record
}

// results sends a source through a batch. The questions are written out in
// place, because returning one from a function costs a tenth of an item's time.
func (p *pipeline) results(ctx context.Context, s *source) iter.Seq2[client.Tagged[ticket], error] {
	if p.flags.kind == chess.Game {
		return client.SolveTagged(ctx, p.service, func(yield func(ticket, client.Game) bool) {
			p.read(ctx, s, func(t ticket, q *records.Question) bool {
				return yield(t, client.Game{Rows: q.Rows, Columns: q.Columns, Pawn: q.To, Pursuer: q.From, Piece: q.Piece})
			})
		}, p.options...)
	}
	return client.SolveTagged(ctx, p.service, func(yield func(ticket, client.Query) bool) {
		p.read(ctx, s, func(t ticket, q *records.Question) bool {
			return yield(t, client.Query{Piece: q.Piece, Start: q.From, Target: q.To, Board: q.Board})
		})
	}, p.options...)
}

// read runs on the batch's producer. An unreadable record goes along as an empty question, to keep its place.
func (p *pipeline) read(ctx context.Context, s *source, yield func(ticket, *records.Question) bool) {
	answersOnly := cmp.Or(p.writer.Format, records.Contest) == records.Contest && p.pictures == nil && p.expect == nil
	var kept []records.Record // allocated in blocks
	s.each(func(record *records.Record) bool {
		if p.skipped < p.flags.skip {
			p.skipped++
			return true
		}
		if record.Extra != nil && p.queue.Acquire(ctx, weight(record)) != nil {
			return false
		}
		t := ticket{line: record.Line}
		if record.Extra != nil || !answersOnly {
			if len(kept) == cap(kept) {
				kept = make([]records.Record, 0, 128)
			}
			kept = append(kept, *record)
			t.record = &kept[len(kept)-1]
		}
		return yield(t, &record.Question)
	})
}

func weight(record *records.Record) int64 { return int64(min(record.Extra.Bytes, queueBytes)) }

func (p *pipeline) write(ctx context.Context, s *source, record *records.Record, result *client.Result) error {
	if record.Extra != nil {
		p.queue.Release(weight(record))
		if err := record.Extra.Err; err != nil {
			*result = client.Result{Err: &client.Error{Reason: string(err.Reason), Field: err.Field, Message: err.Message}}
		}
	}
	p.out.pending = p.writer.Append(p.out.pending, record, result)
	var err error
	if p.pictures != nil && result.Err == nil {
		p.pictures.drawOnTerminal(record, result)
	}
	p.out.endItem()

	if result.Err != nil {
		p.reportBadItem(s, record, result.Err)
	}
	if p.pictures != nil {
		err = p.pictures.writeSVG(s, record, result)
	}
	if p.expect != nil {
		p.expect.compare(ctx, s, record, result)
	}
	return err
}

func (p *pipeline) reportBadItem(s *source, record *records.Record, err error) {
	bad, _ := errors.AsType[*client.Error](err)
	if p.badInput = true; p.named == mostErrorLines {
		p.unnamed[bad.Reason]++
		return
	}
	p.named++
	p.note("%s: %s", s.place(record.Line), s.explain(bad))
}

func (p *pipeline) reportUnnamed() {
	var totals []string
	for _, reason := range slices.Sorted(maps.Keys(p.unnamed)) {
		totals = append(totals, fmt.Sprintf("%d %s", p.unnamed[reason], reason))
	}
	if len(totals) > 0 {
		p.note("knightly: more bad items, after the first %d: %s", mostErrorLines, strings.Join(totals, ", "))
	}
}

// note writes a line to standard error, after the answers that came before it.
func (p *pipeline) note(format string, args ...any) {
	p.out.flush()
	p.progress.clear()
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
