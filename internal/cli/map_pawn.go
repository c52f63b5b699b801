package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/exit"
)

// mapPursuit makes the pawn's map, from a batch that has a game for each square.
func (m *mapFlags) mapPursuit(cmd *cobra.Command) error {
	game, window, err := m.readPursuit(cmd.Flags())
	if err != nil {
		return err
	}
	if err := m.chooseOutput(window); err != nil {
		return err
	}
	service, err := m.connection.open()
	if err != nil {
		return err
	}
	defer m.connection.close()

	picture, err := m.playGames(cmd.Context(), service, game, window)
	if err != nil {
		return err
	}
	return m.write(mapForms{
		svg:      picture.SVG,
		terminal: func(t draw.Terminal) string { return t.PawnMap(picture) },
		csv:      func(out *bufio.Writer) { writePawnMapCSV(out, picture) },
	})
}

// playGames fails if any game has no answer, since a map with a hole in it would mislead.
func (m *mapFlags) playGames(
	ctx context.Context, service *client.Client, game client.Game, w client.Window,
) (draw.PawnMap, error) {
	squares := w.Rows * w.Columns
	picture := draw.PawnMap{
		Piece: game.Piece, Pawn: game.Pawn, Style: m.style, Window: w,
		Outcomes: make([]client.Outcome, squares), Moves: make([]int64, squares),
	}
	progress := console.NewProgressBeforeOutput()
	defer progress.Clear()
	for answer, err := range client.SolveTagged(ctx, service, gamesFrom(w, game), m.connection.callOptions()...) {
		if err != nil {
			return picture, exit.Failure(m.connection.explain(err))
		}
		if err := m.checkAnswer(answer.Result, squareAt(w, answer.Tag)); err != nil {
			return picture, err
		}
		picture.Outcomes[answer.Tag] = answer.Outcome
		picture.Moves[answer.Tag] = answer.Moves
		progress.Update(answer.Tag, squares)
	}
	return picture, nil
}

func (m *mapFlags) checkAnswer(result client.Result, pursuer client.Square) error {
	if bad, isRefused := errors.AsType[*client.Error](result.Err); isRefused {
		return exit.BadInput(fmt.Errorf("the game from %s has no answer: %s", m.style.Square(pursuer), bad.Message))
	}
	switch result.Outcome {
	case client.Win, client.Stalemate, client.Loss:
		return nil
	default:
		return exit.Failure(fmt.Errorf("the server gave %s as the outcome of a game", result.Outcome))
	}
}

// gamesFrom yields the game with its pursuer on each of a window's squares but the pawn's, and that square's index.
func gamesFrom(w client.Window, game client.Game) iter.Seq2[int64, client.Game] {
	return func(yield func(int64, client.Game) bool) {
		for i := range w.Rows * w.Columns {
			game.Pursuer = squareAt(w, i)
			if game.Pursuer != game.Pawn && !yield(i, game) {
				return
			}
		}
	}
}

// squareAt counts a window's squares as a map does, row by row from the bottom left.
func squareAt(w client.Window, index int64) client.Square {
	return client.Square{Row: w.Corner.Row + index/w.Columns, Column: w.Corner.Column + index%w.Columns}
}
