package cli

import (
	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/notation"
)

// tourFlags are the flags of tour.
type tourFlags struct {
	planFlags
	routes  routeFlags
	inOrder bool
}

func newTour() *cobra.Command {
	t := new(tourFlags)
	cmd := &cobra.Command{
		Use:   "tour",
		Short: "Give the fewest moves that visit every stop",
		Long: `Give the fewest moves that stand on every stop, or -1 if there is no way, and on
the next line the stops in the order of their visits.

` + listsHelp,
		Example: `  knightly tour --piece N --board 8x8 --start c7 --stops "b4 b5 c6 c8 d4 d5 e3 e7 f5" --draw
  knightly tour --piece wazir --board dungeon.txt --start @ --stops "k d" --target E --in-order`,
		RunE: t.run,
	}
	t.RegisterPiece(cmd)
	t.From.Register(cmd, "start", startUsage)
	t.Stops.Register(cmd, "stops", "the `squares` that it must stand on")
	t.To.Register(cmd, "target", "where it must end (or --to; default: the picture's T, or else its last stop)")
	cmd.Flags().BoolVar(&t.inOrder, "in-order", false, "visit the stops as they are listed, not in the best order")
	t.registerBoardAndOutput(cmd)
	t.routes.register(cmd, "")
	t.connection.register(cmd)
	cliflag.Respell(cmd, map[string]string{"from": "start", "to": "target"})
	return cmd
}

func (t *tourFlags) run(cmd *cobra.Command, _ []string) error {
	writer, err := t.routes.newWriter(t.writesCSV())
	if err != nil {
		return err
	}
	plan, err := t.ReadTour()
	if err != nil {
		return err
	}
	service, err := t.connection.open()
	if err != nil {
		return err
	}
	defer t.connection.close()

	tour := client.Tour{
		Piece: plan.Piece, Board: plan.Board, Start: plan.Starts[0], Stops: plan.Stops, InOrder: t.inOrder,
	}
	if len(plan.Targets) > 0 {
		tour.Target = &plan.Targets[0]
	}
	result, err := service.SolveTour(cmd.Context(), tour, t.routes.callOptions(&t.connection)...)
	if err != nil {
		return t.explain(err, plan)
	}
	scene := tourScene(tour, result, plan.Style)
	writer.writeHeader(pairColumns + ",order")
	if err := writer.write(cmd.Context(), t.answerOf(scene, result.Order), scene); err != nil {
		return err
	}
	return writer.flush()
}

func tourScene(tour client.Tour, result client.TourResult, style notation.Style) draw.Scene {
	scene := draw.Scene{
		Piece: tour.Piece, Style: style, Board: tour.Board, From: tour.Start,
		Stops: tour.Stops, LacksTo: tour.Target == nil, Result: result.Result,
	}
	if tour.Target != nil {
		scene.To = *tour.Target
	}
	return scene
}

// answerOf returns a tour's cells, or its lines of text. The order has indexes of the scene's stops.
func (t *tourFlags) answerOf(scene draw.Scene, order []int) []byte {
	visits := make([]client.Square, len(order))
	for i, stop := range order {
		visits[i] = scene.Stops[stop]
	}
	if t.writesCSV() {
		inNumbers := scene.Style
		inNumbers.Algebraic = false
		cells := appendSceneCells(nil, scene)
		return appendTextCell(cells, inNumbers.AppendSquares(nil, visits))
	}
	lines := notation.AppendAnswer(nil, scene.Result.Outcome, scene.Result.Moves)
	if len(visits) > 0 {
		lines = append(lines, '\n')
		lines = scene.Style.AppendSquares(lines, visits)
	}
	return append(lines, '\n')
}
