package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/position"
)

const listsHelp = `A list has squares, as "3,5 e4", or characters of the board's picture, each of
which stands for all its squares. A list's flag may be repeated. A FEN's men are
in the way, but the last move may take one.

` + environmentHelp

// planFlags are the flags that the commands of RouteService share.
type planFlags struct {
	position.Flags
	connection connection
	output     cliflag.Choice
}

// registerBoardAndOutput adds the flags that come after a command's squares.
func (p *planFlags) registerBoardAndOutput(cmd *cobra.Command) {
	cmd.Args, cmd.ValidArgsFunction = cobra.NoArgs, cobra.NoFileCompletions
	cmd.Flags().SortFlags = false
	p.Kind = chess.Query
	p.RegisterBoard(cmd, p.Kind)
	p.output.RegisterWithShorthand(cmd, "output", "o", "`format`: text (the default) or csv", "text", "csv")
}

func (p *planFlags) writesCSV() bool { return p.output.Word == "csv" }

// explain gives the error of a call its exit status, and puts it in the terms of the flags.
func (p *planFlags) explain(err error, plan *position.Plan) error {
	if bad, isBadInput := errors.AsType[*client.Error](err); isBadInput {
		return exit.BadInput(errors.New(p.Explain(plan.Reword(bad))))
	}
	if status.Code(err) == codes.Unimplemented {
		return exit.Failure(fmt.Errorf("server %s has no RouteService, which this command needs; "+
			"upgrade it, or solve in process without --server", p.connection.server))
	}
	return exit.Failure(p.connection.explain(err))
}

// surveyFlags are the flags that matrix and nearest share.
type surveyFlags struct {
	planFlags
	maxMoves int64
}

func (s *surveyFlags) registerSurvey(cmd *cobra.Command) {
	s.RegisterPiece(cmd)
	s.Starts.Register(cmd, "starts",
		"the `squares` where the piece starts (or --start, --from; default: the picture's S)")
	s.Targets.Register(cmd, "targets", "the `squares` where it may end (or --target, --to; default: the picture's T)")
	cmd.Flags().Int64Var(&s.maxMoves, "max-moves", 0, "count a target that needs more than `N` moves as unreachable")
	cliflag.Once(cmd, "max-moves")
	cliflag.Complete(cmd, "max-moves")
	s.registerBoardAndOutput(cmd)
	cliflag.Respell(cmd, map[string]string{"start": "starts", "from": "starts", "target": "targets", "to": "targets"})
}

// givenMaxMoves returns nil if cmd has no --max-moves.
func (s *surveyFlags) givenMaxMoves(cmd *cobra.Command) *int64 {
	if !cmd.Flags().Changed("max-moves") {
		return nil
	}
	return &s.maxMoves
}
