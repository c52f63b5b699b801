package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/generate"
)

var problems = []string{"pursuit", "superpiece"}

// scopeFlags are the flags that say which items generate and stress make.
type scopeFlags struct {
	seed         uint64
	size         int64
	pieces       string
	noTopRowPawn bool
}

func (s *scopeFlags) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.SortFlags = false
	f.Uint64Var(&s.seed, "seed", 1, "a `number` that picks the random items")
	f.Int64Var(&s.size, "size", 0, "the largest coordinate or board `side` (default: the contest's, 100000000 or 99)")
	f.StringVar(&s.pieces, "pieces", "", "use only the pieces with these `letters` of QRBNKP")
	f.BoolVar(&s.noTopRowPawn, "no-top-row-pawn", false,
		"leave out games whose pawn starts on the top row, on which public solutions disagree")
	for _, flag := range []string{"seed", "size", "pieces"} {
		cliflag.Complete(cmd, flag)
	}
}

// scope checks the flags, and returns the items that they allow for a problem.
func (s *scopeFlags) scope(cmd *cobra.Command, problem string) (generate.Scope, error) {
	scope := generate.Contest(chess.Query)
	if problem == "pursuit" {
		scope = generate.Contest(chess.Game)
	}
	scope.NoTopRowPawn = s.noTopRowPawn
	if cmd.Flags().Changed("size") {
		scope.Size = s.size
	}
	hasPieces := cmd.Flags().Changed("pieces")
	if hasPieces {
		scope.Pieces = chess.SetOf(s.pieces)
	}
	switch {
	case scope.Size < 3 || scope.Size > chess.MaxCoordinate:
		return scope, fmt.Errorf("--size is %d, outside 3 to 10^18", scope.Size)
	case hasPieces && scope.Kind == chess.Game:
		return scope, errors.New("--pieces is for superpiece; the contest's pursuer is always a knight")
	case hasPieces && scope.Pieces == 0:
		return scope, fmt.Errorf("--pieces is %q, but must be letters of %s", s.pieces, chess.Letters)
	case s.noTopRowPawn && scope.Kind == chess.Query:
		return scope, errors.New("--no-top-row-pawn is for pursuit")
	}
	return scope, nil
}
