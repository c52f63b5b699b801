package batch

import (
	"unique"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/rpc"
)

// A Piece is a piece's name in a form that is cheap to compare and to look up, as the
// packer must for every item. The name need not be valid. The zero Piece has an empty name.
type Piece struct {
	set  chess.Set                     // set is a set of orthodox pieces, or else notASet.
	name unique.Handle[piecename.Name] // name is used only if set is notASet.
}

const notASet = chess.Set(chess.SetCount)

// PieceOfSet returns the piece that may move as any of a set of orthodox pieces.
func PieceOfSet(set chess.Set) Piece { return Piece{set: set} }

// PieceOfName returns the piece that has a name which is not a set of orthodox pieces.
func PieceOfName(name piecename.Name) Piece { return Piece{notASet, unique.Make(name)} }

// Name returns the name that is sent for p.
func (p Piece) Name() piecename.Name {
	if p.set == notASet {
		return p.name.Value()
	}
	return piecename.Name{Pieces: p.set.String()}
}

// A Board is a board as it is sent. Queries that have the same *Board
// share a chunk's one copy of it. A nil *Board is the infinite empty board.
type Board struct {
	// Parts are encoded Board messages, which protobuf merges into one.
	Parts [][]byte
}

func (b *Board) parts() [][]byte {
	if b == nil {
		return nil
	}
	return b.Parts
}

// Columns holds questions of one kind as parallel slices: question i is element i of each.
type Columns struct {
	Kind   chess.Kind
	Pieces []Piece

	// PieceIndex has each question's index in Pieces. If it is empty, all have the first piece.
	PieceIndex []uint8

	// Numbers is indexed by rpc.FromRow and the constants after it. Only games have the columns for a board's size.
	Numbers [rpc.NumberColumns][]int64
}

// Len returns the number of questions.
func (c *Columns) Len() int { return len(c.Numbers[rpc.FromRow]) }

// Slice returns the questions from first up to end.
func (c *Columns) Slice(first, end int) Columns {
	sliced := *c
	for column, numbers := range c.Numbers {
		if len(numbers) > 0 {
			sliced.Numbers[column] = numbers[first:end]
		}
	}
	if len(c.PieceIndex) > 0 {
		sliced.PieceIndex = c.PieceIndex[first:end]
	}
	return sliced
}
