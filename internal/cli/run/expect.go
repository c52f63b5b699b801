package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/output"
	"github.com/knightly/knightly/internal/cli/text"
)

// An expect serves --expect. It reads someone else's answers in step with ours, reports each that differs
// with the route that proves ours, and at the end gives the totals.
type expect struct {
	options  *Options
	service  *client.Client
	writer   *output.Writer
	reporter *reporter

	name   string
	theirs *records.Expected
	ended  bool

	ours                   []byte
	compared, wrong, extra int64
}

func newExpect(options *Options, service *client.Client, writer *output.Writer, r *reporter) (*expect, error) {
	e := &expect{options: options, service: service, writer: writer, reporter: r, name: text.FileName(options.Expect)}
	file, err := text.Open(options.Expect) // it stays open until the program ends
	if err == nil {
		e.theirs, err = records.NewExpected(file)
	}
	if err != nil {
		return nil, exit.BadInput(errors.New(fileError(options.Expect, err)))
	}
	for n := options.Skip; n > 0 && !e.ended; n-- {
		e.next()
	}
	return e, nil
}

func (e *expect) next() (answer []byte, line int64) {
	if e.ended {
		return nil, 0
	}
	answer, line, err := e.theirs.Next()
	e.ended = err != nil
	if e.ended && !errors.Is(err, io.EOF) {
		e.reporter.sawBadInput = true
		e.reporter.note("%s", fileError(e.options.Expect, err))
	}
	return answer, line
}

// compare reports an item whose answers differ. A bad item has no answer to differ from.
func (e *expect) compare(
	ctx context.Context, s *source, record *records.Record, result *client.Result,
) (differs bool) {
	theirs, line := e.next()
	if result.Err != nil {
		return false
	}
	e.compared++
	e.ours = notation.AppendAnswer(e.ours[:0], result.Outcome, result.Moves)
	if bytes.Equal(e.ours, theirs) {
		return false
	}
	e.wrong++
	found := e.name + " has no more answers"
	if !e.ended {
		found = fmt.Sprintf("%s:%d has %s", e.name, line, fault.Quote(string(theirs)))
	}
	e.reporter.note("%s: %s: the answer is %q, but %s",
		s.place(record.Line), e.options.Schema.Describe(&record.Question, e.options.Numbering), e.ours, found)
	hasRoute := chess.Outcome(result.Outcome).HasRoute() && result.Moves > 0
	if hasRoute {
		e.reporter.note("  %s", e.proof(ctx, record))
	}
	return true
}

// proof asks for the route of an item that differs. The batch need not ask for
// routes, so items that agree go at full speed.
func (e *expect) proof(ctx context.Context, record *records.Record) string {
	result, err := SolveWithRoute(ctx, e.service, e.options.Schema.Kind, &record.Question)
	if err != nil {
		return "no route: " + err.Error()
	}
	return e.writer.Style(&record.Question).Route(result.Route)
}

// finish reports extra answers and the totals, and returns whether anything differs.
// Answers are not extra if the input broke off before its end.
func (e *expect) finish(brokenInput bool) (differs bool) {
	for answer, line := e.next(); !e.ended && !brokenInput; answer, line = e.next() {
		e.extra++
		if e.extra <= mostErrorLines {
			e.reporter.note("%s:%d: %s answers no item", e.name, line, fault.Quote(string(answer)))
		}
	}
	summary := fmt.Sprintf("knightly: %s agrees on %d of %s",
		e.name, e.compared-e.wrong, notation.Plural(e.compared, "answer"))
	if e.extra > 0 {
		summary += fmt.Sprintf(", and has %d too many", e.extra)
	}
	e.reporter.note("%s", summary)
	return e.wrong+e.extra > 0
}
