package records

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A boardObject is the API's Board, in JSON.
type boardObject struct {
	present                                  bool
	rows, columns, blocked, bitmap, infinite gjson.Result
}

func readBoardObject(value gjson.Result) (boardObject, *fault.Error) {
	var parts [5]gjson.Result
	err := members(value, "board", boardKeys, parts[:])
	return boardObject{true, parts[0], parts[1], parts[2], parts[3], parts[4]}, err
}

func (b *boardObject) squares(
	rows, columns int64, numbering notation.Numbering,
) (squares []client.Square, err *fault.Error) {
	const path = "board.blocked"
	if b.blocked.Exists() && !b.blocked.IsArray() {
		return nil, fault.New(fault.Malformed, path, "%s is not an array of squares", fault.Quote(b.blocked.String()))
	}
	b.blocked.ForEach(func(_, value gjson.Result) bool {
		var square notation.Given
		square, err = blockedSquare(value)
		squares = append(squares, numbering.ToAPI(square, rows))
		return err == nil
	})
	if err != nil || !b.bitmap.Exists() {
		return squares, err
	}

	// The API's JSON allows either alphabet, with or without padding.
	standard := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(b.bitmap.Str)
	bitmap, bad := base64.RawStdEncoding.DecodeString(standard)
	if bad != nil || b.bitmap.Type != gjson.String {
		return nil, fault.New(fault.Malformed, path+"_bitmap", "%s is not base64", fault.Quote(b.bitmap.String()))
	}
	board, err := chess.EmptyBoard(rows, columns, b.infinite.Bool())
	if err == nil {
		board, err = board.Block(nil, bitmap)
	}
	squares = slices.Grow(squares, int(board.BlockedCount()))
	for square := range board.BlockedSquares() {
		squares = append(squares, client.Square(square))
	}
	return squares, err
}

func blockedSquare(value gjson.Result) (square notation.Given, _ *fault.Error) {
	const path = "board.blocked"
	if value.Type == gjson.String {
		square, err := notation.Square(value.Str)
		if err != nil {
			return square, fault.New(fault.InvalidBoard, path, "%v", err)
		}
		return square, nil
	}
	rowText, columnText, bad := squareMembers(value, path)
	row, badRow := integer(path+".row", rowText)
	column, badColumn := integer(path+".column", columnText)
	square.Row, square.Column = row, column
	return square, cmp.Or(bad, badRow, badColumn)
}

func (r *objectReader) boardOf(q *item, board *boardObject) *fault.Error {
	const path = "board.infinite"
	base := infiniteBoard
	switch {
	case board.infinite.Exists() && !board.infinite.IsBool():
		return fault.New(fault.Malformed, path, "%s is not true or false", fault.Quote(board.infinite.Raw))
	case !board.infinite.Bool():
		base = ownSize
		if err := r.maker.sides(q, number(board.rows), number(board.columns)); err != nil {
			return err
		}
	case r.file.Schema.Kind == chess.Game:
		return fault.New(fault.InvalidBoard, path, "a game's board needs a top row")
	case !isZero(board.rows) || !isZero(board.columns):
		return fault.New(fault.ConflictingFields, path, "cannot be given together with rows or columns")
	}
	return r.maker.addBlockedSquares(q, []byte(board.blocked.Raw+board.bitmap.Raw), base,
		func() ([]client.Square, *fault.Error) {
			return board.squares(q.Rows, q.Columns, r.file.Numbering)
		})
}

// isZero reports whether a number is absent, or is the 0 that some writers of the API's JSON give for that.
func isZero(value gjson.Result) bool { return !value.Exists() || string(number(value)) == "0" }
