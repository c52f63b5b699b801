package command

import (
	"errors"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// newTestRoot returns a program whose commands always fail, so that each has an error to advise on.
func newTestRoot() *cobra.Command {
	fail := func(*cobra.Command, []string) error { return errors.New("failed") }
	solve := &cobra.Command{Use: "solve", RunE: fail}
	solve.Flags().SortFlags = false
	for _, name := range []string{"piece", "pieces", "start", "to", "tls", "tls-cert", "token", "zero-based"} {
		solve.Flags().String(name, "", "")
	}
	solve.Flags().StringP("output", "o", "", "")
	root := &cobra.Command{Use: "program", SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(solve)
	for _, name := range []string{"tour", "walk"} {
		cmd := &cobra.Command{Use: name, RunE: fail}
		cmd.Flags().String("stops", "", "")
		root.AddCommand(cmd)
	}
	return root
}

func TestAdviceNamesTheFlagThatWasMeant(t *testing.T) {
	for line, want := range map[string]string{
		"solve --piace N":       "Did you mean --piece?",
		"solve --piecez=N":      "Did you mean --piece or --pieces?",
		"solve --ZERO_BASED":    "Did you mean --zero-based?",
		"solve --cert c":        "Did you mean --tls-cert?",
		"solve --start-row 1":   "Did you mean --start?",
		"solve -t a1":           "Did you mean --to, --tls or --tls-cert?",
		"solve -pieces N":       "Did you mean --pieces?",
		"solve -satrt=a1":       "Did you mean --start?",
		"solve -output csv":     "Did you mean --output?",
		"solve -help":           "Did you mean --help?",
		"solve --stops a1":      "--stops is a flag of tour and walk.",
		"--piece N":             "--piece is a flag of solve.",
		"solve --colour":        "",
		"solve --xy":            "",
		"solve -ocsv - -- -tls": "",
		"solve --start -3,4":    "",
		"solve --start -tls":    "",
		"solve --help -satrt":   "Did you mean --start?",
	} {
		args := strings.Fields(line)
		root := newTestRoot()
		root.SetArgs(args)
		cmd, err := root.ExecuteC()
		advised := WithFlagAdvice(err, cmd, args)
		if _, got, _ := strings.Cut(advised.Error(), "\n"); got != want || !errors.Is(advised, err) {
			t.Errorf("%s: got %q, want %q with the advice %q", line, advised, err, want)
		}
	}
}
