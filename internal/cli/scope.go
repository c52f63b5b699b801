package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/generate"
)

// problems are the words that name a contest's problem. As among the commands, distance is superpiece.
var problems = []string{"pursuit", "superpiece", "distance"}

// checkProblem returns an error unless the first argument names a problem. The request opens its message.
func checkProblem(args []string, request string) error {
	switch {
	case len(args) == 0:
		return fmt.Errorf("%s: pursuit or superpiece", request)
	case !slices.Contains(problems, args[0]):
		return fmt.Errorf("%s: pursuit or superpiece%s", request, suggestion(args[0], problems))
	}
	return nil
}

// scopeFlags are the flags that say which items generate and stress make.
type scopeFlags struct {
	seed         uint64
	size         int64
	noTopRowPawn bool
}

func (s *scopeFlags) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.SortFlags = false
	f.Uint64Var(&s.seed, "seed", 1, "a `number` that picks the random items")
	f.Int64Var(&s.size, "size", 0, "the largest coordinate or board `side` (default: the contest's, 100000000 or 99)")
	f.String("piece", "", "use only the pieces with these `letters` of QRBNKP, or the one with this name")
	f.String("pieces", "", "the same `letters` as for --piece")
	f.BoolVar(&s.noTopRowPawn, "no-top-row-pawn", false,
		"leave out games whose pawn starts on the top row, on which public solutions disagree")
	cliflag.Once(cmd, "piece")
	for _, flag := range []string{"seed", "size", "piece", "pieces"} {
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
	if err := cliflag.CheckAgreement(cmd.Flags(), "piece", "pieces"); err != nil {
		return scope, err
	}
	pieces := cmd.Flags().Lookup("piece")
	if !pieces.Changed {
		pieces = cmd.Flags().Lookup("pieces")
	}
	if pieces.Changed {
		scope.Pieces = contestPieces(pieces.Value.String())
	}
	switch {
	case scope.Size < 3 || scope.Size > chess.MaxCoordinate:
		return scope, fmt.Errorf("--size is %d, outside 3 to 10^18", scope.Size)
	case pieces.Changed && scope.Kind == chess.Game:
		return scope, fmt.Errorf("--%s is for superpiece; the contest's pursuer is always a knight", pieces.Name)
	case pieces.Changed && scope.Pieces == 0:
		return scope, fmt.Errorf("--%s is %q, but must be letters of %s, or the name of one of those pieces",
			pieces.Name, pieces.Value, chess.Letters)
	case s.noTopRowPawn && scope.Kind == chess.Query:
		return scope, errors.New("--no-top-row-pawn is for pursuit")
	}
	return scope, nil
}

// contestPieces returns the set that letters spell or the one orthodox piece that has a name, or else 0.
func contestPieces(text string) chess.Set {
	if notation, isName := betza.Lookup(text); isName && len(notation) == 1 {
		return chess.SetOf(notation)
	}
	return chess.SetOf(text)
}
