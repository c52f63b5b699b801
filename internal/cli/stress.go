package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/cli/child"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/stress"
	"github.com/knightly/knightly/internal/cli/text"
)

// stressFlags are the flags of stress.
type stressFlags struct {
	scopeFlags
	rounds        uint64
	time, timeout time.Duration
}

func newStress() *cobra.Command {
	s := new(stressFlags)
	cmd := &cobra.Command{
		Use:   "stress pursuit|superpiece [flags] -- COMMAND [ARG...]",
		Short: "Find the smallest input that breaks a solution",
		Long: `Find the smallest input that breaks a solution to one of the contests.

COMMAND is run with no shell, with a contest file as its standard input: first
every small case, then known traps at the ends of the range, then random files.
When it gives a wrong, missing or extra answer, crashes, times out or writes
without end, the input is made as small as possible.

The input goes to standard output, and what went wrong to standard error.
The exit status is then 4, and 0 if the solution passes.`,
		Example: `  knightly stress superpiece -- ./solution > failing.in
  knightly stress superpiece --piece NK --size 100 -- python3 solution.py
  knightly stress pursuit --no-top-row-pawn --time 1m --seed 2 -- java Main`,
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return problems, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
		Args: func(_ *cobra.Command, args []string) error {
			if err := checkProblem(args, "say which problem the command solves"); err != nil {
				return err
			}
			if len(args) == 1 {
				return fmt.Errorf("say which command to test, as in: knightly stress %s -- ./solution", args[0])
			}
			return nil
		},
		RunE: s.run,
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if _, isUnknown := errors.AsType[*pflag.NotExistError](err); isUnknown {
			return fmt.Errorf("%w; if it is your command's, put -- before the command", err)
		}
		return err
	})
	s.register(cmd)
	cmd.Flags().Uint64Var(&s.rounds, "rounds", 25, "try `N` random files after the small cases and traps")
	cmd.Flags().DurationVar(&s.time, "time", 0,
		"search for this long, such as 30s, in place of --rounds; shrinking has its own time")
	cmd.Flags().DurationVar(&s.timeout, "timeout", 2*time.Second, "how long the command may take for one file")
	for _, flag := range []string{"rounds", "time", "timeout"} {
		cliflag.Complete(cmd, flag)
	}
	return cmd
}

func (s *stressFlags) run(cmd *cobra.Command, args []string) error {
	scope, err := s.scope(cmd, args[0])
	switch hasTime := cmd.Flags().Changed("time"); {
	case err != nil:
		return err
	case s.timeout <= 0:
		return fmt.Errorf("--timeout is %v, but must be more than 0", s.timeout)
	case hasTime && s.time <= 0:
		return fmt.Errorf("--time is %v, but must be more than 0", s.time)
	case hasTime && !cmd.Flags().Changed("rounds"):
		s.rounds = math.MaxUint64
	}
	var c connection
	service, err := c.embedded()
	if err != nil {
		return err
	}
	defer c.close()

	ctx, stop := withTerminalSignals(cmd.Context())
	defer stop()
	status := console.NewStatusLine()
	test := &stress.Test{
		Run: child.Command(args[1:]).Run, Timeout: s.timeout, Service: service,
		Scope: scope, Seed: s.seed, Rounds: s.rounds, SearchTime: s.time, ShrinkTime: max(time.Minute, 30*s.timeout),
		OnProgress: func(r stress.Report) { status.Show(stressProgress(r)) },
	}
	report, err := test.Search(ctx)
	status.Clear()

	if cause, isStart := errors.AsType[*child.StartError](err); isStart {
		return cannotStart(args[1], cause)
	}
	return stressReport{report, test}.print(ctx, err)
}

// withTerminalSignals adds the signals of a terminal that closes or quits. They do not reach the
// command, which has a process group of its own, so this process must live to kill it.
func withTerminalSignals(ctx context.Context) (context.Context, context.CancelFunc) {
	signals := []os.Signal{syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}

// cannotStart says why a program did not start, and what to write instead.
func cannotStart(program string, cause error) error {
	name := text.Printable(program)
	if path, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = path.Err
	} else if lookup, ok := errors.AsType[*exec.Error](cause); ok {
		cause = lookup.Err
	}
	var advice string
	switch info, err := os.Stat(program); {
	case err != nil && strings.Contains(program, " "):
		advice = "; there is no shell, so give the command's words apart, without quotes"
	case err != nil || info.IsDir():
	case errors.Is(cause, exec.ErrNotFound) || errors.Is(cause, exec.ErrDot):
		advice = "; for the file in this folder, write ./" + name
	case errors.Is(cause, fs.ErrNotExist):
		advice = "; its #! line names a missing interpreter, or ends in a carriage return"
	case errors.Is(cause, fs.ErrPermission):
		advice = "; run chmod +x on it, or name its interpreter, as in -- python3 solution.py"
	default:
		advice = "; compile it first, or name its interpreter, as in -- python3 solution.py"
	}
	return fmt.Errorf("cannot start %s: %w%s", name, cause, advice)
}
