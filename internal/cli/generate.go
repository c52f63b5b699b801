package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/generate"
	"github.com/knightly/knightly/internal/cli/records"
)

func newGenerate() *cobra.Command {
	var count, seed uint64
	var size int64
	cmd := &cobra.Command{
		Use:   "generate pursuit|superpiece",
		Short: "Write a valid input that is rich in edge cases",
		Long: `Write a valid input in the contest's format, rich in edge cases, to stress-test a
solution or to load a server. The same flags always give the same input.`,
		Example: `  knightly generate superpiece --seed 7 > test.in
  ./solution < test.in | knightly superpiece test.in --expect - > /dev/null

  knightly generate pursuit --count 10000000 | knightly pursuit > /dev/null`,
		ValidArgs: []string{"pursuit", "superpiece"},
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(cmd.ValidArgs, args[0]) {
				return errors.New("say which problem to generate: pursuit or superpiece")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			appendItem, contestSize := (*generate.Generator).AppendQuery, int64(generate.ContestCoordinate)
			if args[0] == "pursuit" {
				appendItem, contestSize = (*generate.Generator).AppendGame, generate.ContestSide
			}
			if !cmd.Flags().Changed("size") {
				size = contestSize
			} else if size < 3 || size > chess.MaxCoordinate {
				return fmt.Errorf("--size is %d, outside 3 to 10^18", size)
			}
			generator := generate.New(seed, size)
			return writeItems(cmd.Context(), count, func(b []byte) []byte { return appendItem(generator, b) })
		},
	}
	cmd.Flags().Uint64Var(&count, "count", 1000, "write `N` items")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "a `number` that picks the items")
	cmd.Flags().Int64Var(&size, "size", 0, "the largest coordinate or board `side` (default: the contest's, 10^8 or 99)")
	for _, flag := range []string{"count", "seed", "size"} {
		complete(cmd, flag)
	}
	return cmd
}

func writeItems(ctx context.Context, count uint64, appendItem func([]byte) []byte) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	out := &output{file: os.Stdout, onFailure: cancel, pending: records.Output{Text: append(strconv.AppendUint(nil, count, 10), '\n')}}
	progress := newProgress()
	defer progress.clear()
	for i := range count {
		if i%4096 == 0 {
			progress.show(int64(i), int64(count))
			if ctx.Err() != nil {
				break
			}
		}
		out.pending.Text = appendItem(out.pending.Text)
		out.pending.EndItem()
		out.flushIfLong()
	}
	out.flush()
	if ctx.Err() != nil {
		return failure(context.Cause(ctx))
	}
	return nil
}
