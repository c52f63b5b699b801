package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/generate"
	"github.com/knightly/knightly/internal/cli/records/output"
)

func newGenerate() *cobra.Command {
	var flags scopeFlags
	var count uint64
	var withTraps bool
	cmd := &cobra.Command{
		Use:   "generate pursuit|superpiece",
		Short: "Write a valid input that is rich in edge cases",
		Long: `Write a valid input in the contest's format, rich in edge cases, to test a
solution or to load a server. The same flags always give the same input.`,
		Example: `  knightly generate superpiece --seed 7 --traps > test.in
  ./solution < test.in | knightly superpiece test.in --expect - > /dev/null

  knightly generate pursuit --count 10000000 | knightly pursuit > /dev/null`,
		ValidArgs: problems,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("say only one problem to generate: pursuit or superpiece")
			}
			return checkProblem(args, "say which problem to generate")
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			scope, err := flags.scope(cmd, args[0])
			if err != nil {
				return err
			}
			var known []generate.Item
			if withTraps {
				known = append(scope.SmallCases(), scope.Traps()...)
			}
			total := count + uint64(len(known))
			if total < count {
				return fmt.Errorf("--count is %d, which leaves no room for --traps", count)
			}
			generator := generate.New(flags.seed, scope)
			return writeItems(cmd.Context(), total, func(i uint64) generate.Item {
				if i < uint64(len(known)) {
					return known[i]
				}
				return generator.Next()
			})
		},
	}
	cmd.Flags().Uint64Var(&count, "count", 1000, "write `N` random items")
	cmd.Flags().BoolVar(&withTraps, "traps", false,
		"before those, write every small case and the known traps, as stress tries them")
	cliflag.Complete(cmd, "count")
	flags.register(cmd)
	return cmd
}

func writeItems(ctx context.Context, count uint64, item func(i uint64) generate.Item) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	out := &output.Stream{File: os.Stdout, OnFailure: cancel}
	out.Pending.Text = append(strconv.AppendUint(nil, count, 10), '\n')
	progress := console.NewProgress()
	if console.IsPipe(os.Stdout) {
		progress.Hide() // the program that reads it may use the terminal too
	}
	defer progress.Clear()
	for i := range count {
		if i%4096 == 0 {
			progress.Update(int64(i), int64(count))
			if ctx.Err() != nil {
				break
			}
		}
		out.Pending.Text = item(i).AppendTo(out.Pending.Text)
		out.Pending.EndItem()
		out.FlushIfLong()
	}
	out.Flush()
	if ctx.Err() != nil {
		return exit.Failure(context.Cause(ctx))
	}
	return nil
}
