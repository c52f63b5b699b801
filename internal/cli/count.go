package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
)

// countFlags are the flags of count.
type countFlags struct {
	planFlags
	modulus int64
}

func newCount() *cobra.Command {
	c := new(countFlags)
	cmd := &cobra.Command{
		Use:   "count",
		Short: "Count the shortest routes between two squares",
		Long: `Give the fewest moves between two squares, and then how many routes have so few.
If there is no way, that is "-1 0". A FEN's men are in the way, but the last move
may take one.

` + environmentHelp,
		Example: `  knightly count --piece knight --board 8x8 --from a1 --to h8
  knightly count --piece K --from 0,0 --to 1000000,0 --modulo 1000000007`,
		RunE: c.run,
	}
	c.RegisterPiece(cmd)
	c.From.Register(cmd, "start", startUsage)
	c.To.Register(cmd, "target", targetUsage)
	cmd.Flags().Int64Var(&c.modulus, "modulo", 0, "give the count modulo `M`, from 2 to 10^18 (default: exactly)")
	cliflag.Once(cmd, "modulo")
	cliflag.Complete(cmd, "modulo")
	c.registerBoardAndOutput(cmd)
	c.connection.register(cmd)
	cliflag.Respell(cmd, map[string]string{"from": "start", "to": "target", "modulus": "modulo"})
	return cmd
}

func (c *countFlags) run(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("modulo") && c.modulus == 0 { // The client would take that to mean none.
		return exit.BadInput(errors.New("--modulo: 0 is outside 2 to 10^18"))
	}
	plan, err := c.ReadPair()
	if err != nil {
		return err
	}
	service, err := c.connection.open()
	if err != nil {
		return err
	}
	defer c.connection.close()

	query := client.Query{Piece: plan.Piece, Board: plan.Board, Start: plan.Starts[0], Target: plan.Targets[0]}
	question := client.CountQuery{Query: query, Modulus: c.modulus}
	count, err := service.CountRoutes(cmd.Context(), question, c.connection.callOptions()...)
	if err != nil {
		return c.explain(err, plan)
	}

	text := append(notation.AppendAnswer(nil, count.Outcome, count.Moves), ' ')
	if c.writesCSV() {
		result := client.Result{Outcome: count.Outcome, Moves: count.Moves}
		scene := draw.Scene{Style: plan.Style, From: query.Start, To: query.Target, Result: result}
		text = appendSceneCells([]byte(pairColumns+",count\n"), scene)
	}
	if _, err := fmt.Fprintf(os.Stdout, "%s%v\n", text, count.Routes); err != nil {
		return exit.Failure(err)
	}
	return nil
}
