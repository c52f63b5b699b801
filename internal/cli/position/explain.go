package position

import (
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// flagFor returns the flag that gives one of the API's fields.
func flagFor(field string) string {
	switch object, part, _ := strings.Cut(field, "."); {
	case part == "blocked", object == "window" && part != "":
		name, _, _ := strings.Cut(part, ".")
		return "--" + name
	case object == "with_route":
		return "--route"
	default:
		return "--" + object
	}
}

// Explain says what is wrong with a question from the command line.
func Explain(err *client.Error) string {
	if err.Field == "" {
		return err.Message
	}
	return flagFor(err.Field) + ": " + err.Message
}

// Reword puts a server's error about one of q's squares in the user's own numbers or names.
func Reword(err *client.Error, kind chess.Kind, q *records.Question, style notation.Style) *client.Error {
	switch object, _, _ := strings.Cut(err.Field, "."); {
	case object == kind.FromField():
		return style.Reword(err, q.From)
	case object == kind.ToField():
		return style.Reword(err, q.To)
	case err.Field == "board.blocked" && err.Reason == client.ReasonSquareOffBoard:
		return style.Reword(err, notation.FirstOff(q.Board))
	}
	return err
}

// InfiniteBoardRemark is the note for squares that have chess names on the infinite board.
const InfiniteBoardRemark = "squares have chess names, but the board is infinite; --board 8x8 gives a chessboard"
