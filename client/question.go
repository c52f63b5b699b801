package client

import (
	"strings"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/calling/batch"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/piecename"
)

// A Square is a place on a board. Rows grow in the pawn's direction, and a
// bounded board has row 1, column 1 at its bottom left. Both are within ±10^18.
type Square struct{ Row, Column int64 }

func (s Square) String() string { return chess.Square(s).String() }

func (s Square) message() *pb.Square { return &pb.Square{Row: &s.Row, Column: &s.Column} }

func squareMessages(squares []Square) []*pb.Square {
	messages := make([]*pb.Square, len(squares))
	for i, square := range squares {
		messages[i] = square.message()
	}
	return messages
}

func squareOf(s *pb.Square) Square { return Square{s.GetRow(), s.GetColumn()} }

// A Query asks for the fewest moves from Start to Target.
type Query struct {
	Piece         Piece
	Start, Target Square
	Board         *Board // nil for the infinite board
}

func (q Query) message() *pb.Query {
	name := q.Piece.key.Name()
	return &pb.Query{
		Pieces: name.Pieces, Betza: name.Betza,
		Board: q.Board.message(), Start: q.Start.message(), Target: q.Target.message(),
	}
}

// A Game asks whether a pursuer catches a running pawn.
type Game struct {
	Rows, Columns int64
	Pawn, Pursuer Square
	Piece         Piece // how the pursuer moves; the zero Piece is a knight
}

func (g Game) message() *pb.Game {
	name, board := g.Piece.key.Name(), &pb.Board{Rows: g.Rows, Columns: g.Columns}
	return &pb.Game{
		Pieces: name.Pieces, Betza: name.Betza,
		Board: board, Pawn: g.Pawn.message(), Pursuer: g.Pursuer.message(),
	}
}

// A Piece names a way of moving. The server judges the name, so a bad one is the
// error of each item that uses it. Pieces are comparable.
type Piece struct{ key batch.Piece }

// Pieces returns the piece that may move as any of the given letters of
// "QRBNKP", in any order and case. P moves only to (row + 1, column).
func Pieces(letters string) Piece {
	if set := chess.SetOf(letters); set != 0 || letters == "" {
		return Piece{batch.PieceOfSet(set)}
	}
	return Piece{batch.PieceOfName(piecename.Name{Pieces: sendable(letters)})}
}

// Betza returns the piece that is written in Betza notation, such as "NN" for a
// nightrider, or has a well-known name, such as "camel".
func Betza(notation string) Piece {
	if notation == "" {
		return Piece{}
	}
	return Piece{batch.PieceOfName(piecename.Name{Betza: sendable(notation)})}
}

// sendable keeps a name that is too long, or not UTF-8, from failing its whole
// chunk. It stays as invalid as it was.
func sendable(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), chess.MaxPieceBytes+1)], "?")
}

// Fields returns p as the API's fields pieces and betza, of which at most one is not empty.
func (p Piece) Fields() (pieces, betza string) {
	name := p.key.Name()
	return name.Pieces, name.Betza
}

func (p Piece) String() string {
	pieces, betza := p.Fields()
	return pieces + betza
}
