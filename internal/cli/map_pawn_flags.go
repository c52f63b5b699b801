package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
)

// flagsWithoutPawn are the flags that only a map of distances takes, each with the reason why.
var flagsWithoutPawn = []struct{ name, reason string }{
	{"start", "the pursuer starts on every square in turn; knightly pursuit plays one game"},
	{"blocked", "a game's board has no blocked squares"},
	{"walls", "a game's board has no blocked squares"},
	{"occupied", "a game's board has no other men"},
}

// readPursuit returns the game that the flags give, which lacks its pursuer, and the window of the pursuer's squares.
func (m *mapFlags) readPursuit(flags *pflag.FlagSet) (game client.Game, w client.Window, err error) {
	for _, other := range flagsWithoutPawn {
		if flag := flags.Lookup(other.name); flag.Changed {
			return game, w, fmt.Errorf("%s cannot go with --pawn: %s", cliflag.AsTyped(flag), other.reason)
		}
	}
	m.Kind = chess.Game
	given, err := m.Read()
	if err != nil {
		return game, w, err
	}
	if given.Board == nil {
		return game, w, errors.New("--pawn needs --board: a game needs a top row")
	}
	rows, columns := given.Board.Size()
	m.style = notation.Style{Algebraic: given.To.Form == notation.Name, Numbering: m.Numbering()}.On(rows, columns)
	game = client.Game{Rows: rows, Columns: columns, Pawn: m.style.ToAPI(*given.To, rows), Piece: given.Piece}
	w, err = m.readWindow(game.Pawn, rows, columns)
	if err != nil {
		return game, w, err
	}
	if bad := m.checkPursuit(game, w); bad != nil {
		return game, w, exit.BadInput(errors.New(m.Explain(bad)))
	}
	return game, w, nil
}

// checkPursuit finds the faults that all the games would share. The server cannot: it never sees the window, and
// one that holds only the pawn has no games.
func (m *mapFlags) checkPursuit(game client.Game, w client.Window) *client.Error {
	board, bad := chess.NewBoard(game.Rows, game.Columns)
	if bad != nil {
		return clientError(bad)
	}
	if bad := chess.CheckGameBoard(board); bad != nil {
		return clientError(bad)
	}
	if bad := board.CheckSquare(chess.Game.ToField(), chess.Square(game.Pawn)); bad != nil {
		return m.style.Reword(clientError(bad), game.Pawn)
	}

	switch bad := board.CheckWindow(chess.Window{Corner: chess.Square(w.Corner), Rows: w.Rows, Columns: w.Columns}); {
	case bad == nil:
		return nil
	case bad.Reason == fault.SquareOffBoard:
		return m.windowOffBoard(w, game.Rows, game.Columns)
	default:
		return clientError(bad)
	}
}

func clientError(bad *fault.Error) *client.Error {
	return &client.Error{Reason: string(bad.Reason), Field: bad.Field, Message: bad.Message}
}
