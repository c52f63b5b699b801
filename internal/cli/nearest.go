package cli

import (
	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/position"
)

// nearestFlags are the flags of nearest.
type nearestFlags struct {
	surveyFlags
	routes routeFlags
}

func newNearest() *cobra.Command {
	n := new(nearestFlags)
	cmd := &cobra.Command{
		Use:   "nearest",
		Short: "Give each start the target that takes the fewest moves",
		Long: `Give each start the target that takes it the fewest moves, or the first of equals.
A line has the start, the target and the moves, or "- -1" if there is no way.

` + listsHelp,
		Example: `  knightly nearest --piece N --board 8x8 --starts "b1 g1" --targets "d4 e5 h8" --route
  knightly nearest --piece R --board '4k3/p6p/8/8/8/8/P7/R3K2R w' --starts R --targets p --draw`,
		RunE: n.run,
	}
	n.registerSurvey(cmd)
	n.routes.register(cmd, "; further starts go to FILE-2.svg and on")
	n.connection.register(cmd)
	return cmd
}

func (n *nearestFlags) run(cmd *cobra.Command, _ []string) error {
	writer, err := n.routes.newWriter(n.writesCSV())
	if err != nil {
		return err
	}
	plan, err := n.ReadSurvey()
	if err != nil {
		return err
	}
	service, err := n.connection.open()
	if err != nil {
		return err
	}
	defer n.connection.close()

	query := client.NearestQuery{
		Piece: plan.Piece, Board: plan.Board,
		Starts: plan.Starts, Targets: plan.Targets, MaxMoves: n.givenMaxMoves(cmd),
	}
	answers, err := service.FindNearest(cmd.Context(), query, n.routes.callOptions(&n.connection)...)
	if err != nil {
		return n.explain(err, plan)
	}
	writer.writeHeader(pairColumns)
	for start, nearest := range answers {
		scene := nearestScene(plan, start, nearest)
		if err := writer.write(cmd.Context(), n.answerOf(scene), scene); err != nil {
			return err
		}
	}
	return writer.flush()
}

func nearestScene(plan *position.Plan, start int, nearest client.Nearest) draw.Scene {
	scene := draw.Scene{
		Piece: plan.Piece, Style: plan.Style, Board: plan.Board, From: plan.Starts[start],
		OtherTargets: plan.Targets, LacksTo: nearest.Outcome != client.Reachable, Result: nearest.Result,
	}
	if !scene.LacksTo {
		scene.To = plan.Targets[nearest.Target]
	}
	return scene
}

// answerOf returns one start's cells, or its line of text.
func (n *nearestFlags) answerOf(scene draw.Scene) []byte {
	if n.writesCSV() {
		return appendSceneCells(nil, scene)
	}
	target := "-"
	if !scene.LacksTo {
		target = scene.Style.Square(scene.To)
	}
	line := []byte(scene.Style.Square(scene.From) + " " + target + " ")
	line = notation.AppendAnswer(line, scene.Result.Outcome, scene.Result.Moves)
	return append(line, '\n')
}
