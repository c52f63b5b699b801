package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/child"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/generate"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/run"
	"github.com/knightly/knightly/internal/cli/stress"
	"github.com/knightly/knightly/internal/cli/text"
)

// A stressReport puts the outcome of stress into words.
type stressReport struct {
	stress.Report
	test *stress.Test
}

func stressProgress(r stress.Report) string {
	if r.Finding != nil {
		return fmt.Sprintf("shrinking a failure: %s after %s",
			notation.Plural(int64(len(r.Finding.Items)), "item"), notation.Plural(r.Tries, "run"))
	}
	return fmt.Sprintf("%s: %s right", r.Stage, notation.Plural(r.Items, "answer"))
}

// print writes the report, and returns the error that sets the exit status. A cause is what ended the search early.
func (r stressReport) print(ctx context.Context, cause error) error {
	agreed := fmt.Sprintf("%s in %s", notation.Plural(r.Items, "answer"), notation.Plural(r.Files, "file"))
	switch {
	case cause != nil && ctx.Err() != nil:
		return exit.Failure(fmt.Errorf("%w, after %s were right", errInterrupted, agreed))
	case cause != nil:
		return exit.Failure(cause)
	}
	if r.Finding == nil {
		fmt.Fprintf(os.Stderr, "knightly: the solution passed: all %s are right (seed %d)\n", agreed, r.test.Seed)
		if r.IsOutOfTime {
			fmt.Fprintf(os.Stderr, "knightly: --time ran out among the %s, so not all of those were tried\n", r.Stage)
		}
		return nil
	}

	if _, err := os.Stdout.Write(generate.File(r.Finding.Items)); err != nil {
		return exit.Failure(fmt.Errorf("cannot write the output: %w", err))
	}
	proof, err := r.proof(context.WithoutCancel(ctx))
	if err != nil {
		return exit.Failure(err)
	}
	fmt.Fprintf(os.Stderr, "knightly: the solution %s (found among the %s, seed %d)\n%s%s",
		r.failure(), r.Stage, r.test.Seed, proof, r.lastErrors())
	for _, note := range r.notes() {
		fmt.Fprintln(os.Stderr, "knightly:", note)
	}
	return &exit.Error{Status: exit.StatusDiffers}
}

func (r stressReport) failure() string {
	switch f := r.Finding; {
	case f.Run.Ending == child.Crashed:
		return "crashes with " + f.Run.Status
	case f.Run.Ending == child.TimedOut:
		return fmt.Sprintf("takes longer than %v", r.test.Timeout)
	case f.Run.Ending == child.EndlessOutput:
		return fmt.Sprintf("writes without end, more than %d MiB", child.MostOutput>>20)
	case f.Right == len(f.Items):
		return "writes " + fault.Quote(f.Theirs) + " after its last answer"
	case f.Theirs == "":
		return "leaves out an answer"
	}
	return "gives a wrong answer"
}

// culprit returns the place of the item on which the solution fails, if that is known.
func (r stressReport) culprit() (place int, isKnown bool) {
	f := r.Finding
	if f.Theirs != "" || f.Run.Ending == child.Finished || len(f.Items) == 1 {
		return f.Suspect(), true
	}
	// Answers may have died in a buffer. But an input that is fully shrunk needs its last item.
	return len(f.Items) - 1, r.StoppedBy == nil && !r.IsErratic
}

// proof returns the lines that give both answers to the culprit, its route and its drawing.
func (r stressReport) proof(ctx context.Context) (string, error) {
	shown, isKnown := r.culprit()
	if !isKnown {
		return fmt.Sprintf("It is not known on which of the %d items.\n", len(r.Finding.Items)), nil
	}
	f, kind, schema := r.Finding, r.test.Scope.Kind, records.Superpiece
	if kind == chess.Game {
		schema = records.Pursuit
	}
	q := stress.QuestionOf(f.Items[shown])
	result, err := run.SolveWithRoute(ctx, r.test.Service, kind, q)
	if err != nil {
		return "", err
	}
	theirs := "but the solution gave " + fault.Quote(f.Theirs)
	if f.Right == len(f.Items) {
		theirs = "as the solution said"
	} else if f.Theirs == "" {
		theirs = "but the solution gave none"
	}

	var text strings.Builder
	if len(f.Items) > 1 {
		fmt.Fprintf(&text, "item %d of %d, ", shown+1, len(f.Items))
	}
	fmt.Fprintf(&text, "%s: the answer is %q, %s\n",
		schema.Describe(q, notation.Numbering{}), notation.AppendAnswer(nil, result.Outcome, result.Moves), theirs)
	style := notation.Style{}.On(q.Rows, q.Columns)
	if route := style.Route(result.Route); route != "" {
		fmt.Fprintf(&text, "  %s\n", route)
	}
	drawing, err := console.TerminalAt(os.Stderr).Scene(run.SceneOf(ctx, r.test.Service, kind, q, &result, style))
	if err != nil {
		drawing = "  (" + err.Error() + ")\n"
	}
	return text.String() + drawing, nil
}

// lastErrors returns the last lines that the solution wrote to standard error.
func (r stressReport) lastErrors() string {
	const mostLines, longestLine = 12, 200
	written := strings.TrimSpace(string(r.Finding.Run.Errors))
	if written == "" {
		return ""
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(written), "\n")
	lines = lines[max(0, len(lines)-mostLines):]
	for i, line := range lines {
		lines[i] = "  | " + text.Printable(fmt.Sprintf("%.*s", longestLine, line)) + "\n"
	}
	return "Its standard error ends:\n" + strings.Join(lines, "")
}

func (r stressReport) notes() (notes []string) {
	f := r.Finding
	if r.StoppedBy != nil {
		notes = append(notes, fmt.Sprintf("a smaller input may fail too, since shrinking stopped: %v", r.StoppedBy))
	}
	switch {
	case r.IsErratic:
		notes = append(notes, "the same input has also passed, so the solution or its speed varies from run to run")
	case len(f.Items) == 1 || r.StoppedBy != nil:
	case f.Run.Ending == child.TimedOut:
		notes = append(notes,
			"each item is quicker alone, so their times add up, or one leaves something that slows the next")
	default:
		notes = append(notes, "it passes if any one item is left out: look at what it keeps between items, "+
			"how many it has room for, and its line ends")
	}
	if place, isKnown := r.culprit(); isKnown && f.Right < len(f.Items) && f.Items[place].HasPawnOnTopRow() {
		notes = append(notes,
			"public solutions disagree on a pawn that starts on the top row; --no-top-row-pawn leaves it out")
	}
	return notes
}
