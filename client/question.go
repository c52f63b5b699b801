package client

import (
	"strings"
	"unique"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// A Square is a place on a board. Rows grow in the pawn's direction, and a
// bounded board has row 1, column 1 at its bottom left. Both are within ±10^18.
type Square struct{ Row, Column int64 }

func (s Square) String() string { return chess.Square(s).String() }

func (s Square) message() *pb.Square { return &pb.Square{Row: &s.Row, Column: &s.Column} }

func squareOf(s *pb.Square) Square { return Square{s.GetRow(), s.GetColumn()} }

// A Query asks for the fewest moves from Start to Target.
type Query struct {
	Piece         Piece
	Start, Target Square
	Board         *Board // nil for the infinite board
}

// A Game asks whether a pursuer catches a running pawn.
type Game struct {
	Rows, Columns int64
	Pawn, Pursuer Square
	Piece         Piece // how the pursuer moves; the zero Piece is a knight
}

// A Piece names a way of moving. The server judges the name, so a bad one is the
// error of each item that uses it. Pieces are comparable.
type Piece struct {
	slot   uint8                        // a valid set, or noSlot; 0 in the zero Piece
	handle unique.Handle[rpc.PieceName] // if noSlot
}

const noSlot = chess.SetCount

// Pieces returns the piece that may move as any of the given letters of
// "QRBNKP", in any order and case. P moves only to (row + 1, column).
func Pieces(letters string) Piece {
	if set := chess.SetOf(letters); set != 0 || letters == "" {
		return Piece{slot: uint8(set)}
	}
	return Piece{noSlot, unique.Make(rpc.PieceName{Pieces: sendable(letters)})}
}

// Betza returns the piece that is written in Betza notation, such as "NN" for a
// nightrider, or has a well-known name, such as "camel".
func Betza(notation string) Piece {
	if notation == "" {
		return Piece{}
	}
	return Piece{noSlot, unique.Make(rpc.PieceName{Betza: sendable(notation)})}
}

// sendable keeps a name that is too long, or not UTF-8, from failing its whole
// chunk. It stays as invalid as it was.
func sendable(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), chess.MaxPieceBytes+1)], "?")
}

// Fields returns p as the API's fields pieces and betza, of which at most one is not empty.
func (p Piece) Fields() (pieces, betza string) {
	name := p.name()
	return name.Pieces, name.Betza
}

func (p Piece) String() string {
	pieces, betza := p.Fields()
	return pieces + betza
}

func (p Piece) name() rpc.PieceName {
	if p.slot == noSlot {
		return p.handle.Value()
	}
	return rpc.PieceName{Pieces: chess.Set(p.slot).String()}
}

// An item is a game or a query, in the one shape that the batch engine handles.
type item struct {
	piece         Piece
	from, to      Square
	rows, columns int64
	setting       setting
}

// A setting is the kind of board that an item is on. A chunk has only one.
type setting struct {
	sized bool   // each item gives the size of an empty board
	board *Board // or all are on this one, which has blocked squares
}

// setGame and setQuery write field by field: copying whole structs would be most of an item's cost.
func (it *item) setGame(g *Game) {
	it.piece, it.from, it.to = g.Piece, g.Pursuer, g.Pawn
	it.rows, it.columns, it.setting = g.Rows, g.Columns, setting{sized: true}
}

func (it *item) setQuery(q *Query) {
	it.piece, it.from, it.to = q.Piece, q.Start, q.Target
	if b := q.Board; b == nil || len(b.blocked) > 0 {
		it.setting = setting{board: b}
	} else {
		it.rows, it.columns, it.setting = b.rows, b.columns, setting{sized: true}
	}
}
