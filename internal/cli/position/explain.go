package position

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// flagNameFor returns the name of the flag that gives one of the API's fields.
func flagNameFor(field string) string {
	switch object, part, _ := strings.Cut(field, "."); {
	case part == "blocked", part == "occupied", object == "window" && part != "":
		name, _, _ := strings.Cut(part, ".")
		return name
	case object == "with_route":
		return "route"
	case object == "modulus":
		return "modulo"
	default:
		name, _, _ := strings.Cut(object, "[")
		return strings.ReplaceAll(name, "_", "-")
	}
}

// flagFor returns the flag that gives one of the API's fields, as the user spelt it.
func (p *Flags) flagFor(field string) string {
	name := flagNameFor(field)
	if isPiece := name == "pieces" || name == "betza"; isPiece && p.piece != "" {
		return "--piece"
	}
	if flag := p.flagSet.Lookup(name); flag != nil {
		return cliflag.AsTyped(flag)
	}
	return "--" + name
}

// Explain says what is wrong with a question from the command line.
func (p *Flags) Explain(err *client.Error) string {
	if err.Field == "" {
		return err.Message
	}
	return p.flagFor(err.Field) + ": " + err.Message
}

// Reword puts a server's error about one of q's squares in the user's own numbers or names.
func Reword(err *client.Error, kind chess.Kind, q *records.Question, style notation.Style) *client.Error {
	switch object, _, _ := strings.Cut(err.Field, "."); {
	case object == kind.FromField():
		return style.Reword(err, q.From)
	case object == kind.ToField():
		return style.Reword(err, q.To)
	}
	return rewordForBoard(err, q.Board, style)
}

// Reword puts a server's error about p's squares in the user's own numbers or names.
func (p *Plan) Reword(err *client.Error) *client.Error {
	object, part, _ := strings.Cut(err.Field, ".")
	square, isNamed := p.squareOf(object)
	if !isNamed {
		return p.rewordPair(rewordForBoard(err, p.Board, p.Style))
	}
	reworded := *p.Style.Reword(err, square)
	if isInList := strings.HasSuffix(object, "]"); isInList && part != "" {
		// The message has only a row or a column, which would not tell the square from the rest of its list.
		reworded.Message = p.Style.Square(square) + ": " + reworded.Message
	}
	return &reworded
}

// squareOf returns the square that the API calls by a name such as start or targets[3].
func (p *Plan) squareOf(field string) (_ client.Square, found bool) {
	squaresOf := map[string][]client.Square{
		"start": p.Starts, "target": p.Targets, "starts": p.Starts, "stops": p.Stops, "targets": p.Targets,
	}
	name, indexText, _ := strings.Cut(strings.TrimSuffix(field, "]"), "[")
	if name == "start" || name == "target" {
		indexText = "0"
	}
	index, err := strconv.Atoi(indexText)
	if err != nil || index < 0 || index >= len(squaresOf[name]) {
		return client.Square{}, false
	}
	return squaresOf[name][index], true
}

// rewordPair rewords an error that opens with the pair of squares for which the server has no answer.
func (p *Plan) rewordPair(err *client.Error) *client.Error {
	var from, to client.Square
	_, noPair := fmt.Sscanf(err.Message, "from %d,%d to %d,%d, ", &from.Row, &from.Column, &to.Row, &to.Column)
	if noPair != nil {
		return err
	}
	_, reason, _ := strings.Cut(err.Message, ", ")
	reworded := *err
	reworded.Message = fmt.Sprintf("from %s to %s, %s", p.Style.Square(from), p.Style.Square(to), reason)
	return &reworded
}

// rewordForBoard is Reword for an error about a board's blocked squares or its men.
func rewordForBoard(err *client.Error, board *client.Board, style notation.Style) *client.Error {
	switch {
	case err.Reason != client.ReasonSquareOffBoard:
	case err.Field == "board.blocked":
		return style.Reword(err, notation.FirstOff(board, board.Blocked()))
	case err.Field == "board.occupied":
		return style.Reword(err, notation.FirstOff(board, board.Occupied()))
	}
	return err
}

// InfiniteBoardRemark is the note for squares that have chess names on the infinite board.
const InfiniteBoardRemark = "squares have chess names, but the board is infinite; --board 8x8 gives a chessboard"
