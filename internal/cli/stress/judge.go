package stress

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"time"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/child"
	"github.com/knightly/knightly/internal/cli/generate"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// A Finding is an input on which the solution fails.
type Finding struct {
	Items []generate.Item
	Run   child.Result

	Right  int    // how many answers are right before the first that is not
	Theirs string // what the output has after those, or "" if it ends there
}

// Suspect returns the place of the first item that has no right answer, or else of the last item.
func (f *Finding) Suspect() int { return min(f.Right, len(f.Items)-1) }

// judge runs the solution. The finding is nil if it passes.
func (t *Test) judge(
	ctx context.Context, items []generate.Item, timeout time.Duration,
) (_ *Finding, took time.Duration, _ error) {
	run, err := t.Run(ctx, generate.File(items), timeout)
	if err != nil {
		return nil, 0, err
	}
	finding := &Finding{Items: items, Run: run}
	nextAnswer := answersIn(withoutCutLine(run))
	finding.Theirs = nextAnswer()
	for result, err := range t.solve(ctx, items) {
		if err := errors.Join(err, result.Err); err != nil {
			return nil, 0, err
		}
		if finding.Theirs != string(notation.AppendAnswer(nil, result.Outcome, result.Moves)) {
			return finding, run.Took, nil
		}
		finding.Right++
		finding.Theirs = nextAnswer()
	}
	if finding.Theirs != "" || run.Ending != child.Finished {
		return finding, run.Took, nil
	}
	return nil, run.Took, nil
}

// withoutCutLine returns a run's output. A program that dies may have written only the start of its buffer's last line.
func withoutCutLine(run child.Result) []byte {
	if end := bytes.LastIndexByte(run.Output, '\n'); end >= 0 && run.Ending != child.Finished {
		return run.Output[:end+1]
	}
	return run.Output
}

// answersIn returns a function that gives each answer in turn, and then "". Output that cannot be read is one answer.
func answersIn(output []byte) (next func() string) {
	theirs, err := records.NewExpected(bytes.NewReader(output))
	return func() string {
		var answer []byte
		if err == nil {
			answer, _, err = theirs.Next()
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return string(output)
		}
		return string(answer)
	}
}

func (t *Test) solve(ctx context.Context, items []generate.Item) iter.Seq2[client.Result, error] {
	if t.Scope.Kind == chess.Game {
		return t.Service.SolveGames(ctx, questions(items, (*records.Question).Game))
	}
	return t.Service.SolveQueries(ctx, questions(items, (*records.Question).Query))
}

func questions[Q client.Game | client.Query](items []generate.Item, convert func(*records.Question) Q) iter.Seq[Q] {
	return func(yield func(Q) bool) {
		for _, it := range items {
			if !yield(convert(QuestionOf(it))) {
				return
			}
		}
	}
}

// QuestionOf returns an item as the rest of the command has it.
func QuestionOf(it generate.Item) *records.Question {
	from, to := it.Squares()
	q := &records.Question{Piece: notation.Set(it.Pieces), From: client.Square(from), To: client.Square(to)}
	q.Rows, q.Columns = it.Board()
	return q
}
