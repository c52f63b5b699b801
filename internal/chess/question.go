package chess

import "github.com/knightly/knightly/internal/chess/fault"

// A Kind is one of the two problems.
type Kind uint8

// The two problems.
const (
	Game  Kind = iota // can the piece catch a running pawn?
	Query             // how few moves take the piece to a square?

	KindCount = iota
)

func (k Kind) String() string { return [...]string{"game", "query"}[k] }

// FromField returns the API's name for the square where the piece starts.
func (k Kind) FromField() string { return [...]string{"pursuer", "start"}[k] }

// ToField returns the API's name for the square that the piece is after.
func (k Kind) ToField() string { return [...]string{"pawn", "target"}[k] }

// A Setup is a game or a query whose squares are not yet checked. The two have
// one shape, so that all but the solvers can treat them alike.
type Setup struct {
	Kind  Kind
	Piece *Piece
	Board Board
	From  Square // the pursuer, or the start
	To    Square // the pawn, or the target
}

// A Question is a Setup that has passed Check.
type Question Setup

// Check returns s as a Question, or says which rule it breaks.
func (s *Setup) Check() (*Question, *fault.Error) {
	// Most questions are queries on the board that has neither edges nor blocked squares.
	if s.Kind == Query && s.Board == (Board{}) && s.Board.holds(s.From) && s.Board.holds(s.To) {
		return (*Question)(s), nil
	}
	return s.checkInFull()
}

func (s *Setup) checkInFull() (*Question, *fault.Error) {
	if s.Kind == Game {
		if err := s.checkGame(); err != nil {
			return nil, err
		}
	}
	if !s.Board.holds(s.From) || !s.Board.Empty() && s.Board.IsWall(s.From) {
		return nil, s.Board.CheckSquare(s.Kind.FromField(), s.From)
	}
	if !s.Board.holds(s.To) || !s.Board.Empty() && s.Board.IsWall(s.To) {
		return nil, s.Board.CheckSquare(s.Kind.ToField(), s.To)
	}
	return (*Question)(s), nil
}

func (s *Setup) checkGame() *fault.Error {
	if err := CheckGameBoard(s.Board); err != nil {
		return err
	}
	if s.From == s.To {
		return fault.New(fault.SameSquare, "pursuer", "%v is the pawn's square", s.From)
	}
	return nil
}

// CheckGameBoard says why no game can be played on a board.
func CheckGameBoard(board Board) *fault.Error {
	switch {
	case !board.Bounded():
		return fault.New(fault.MissingField, "board", "is required, with its rows and columns: a game needs a top row")
	case board.HasMen() && board.Walls().Empty():
		return fault.New(fault.InvalidBoard, "board.occupied", "a game's board cannot have occupied squares")
	case !board.Empty():
		return fault.New(fault.InvalidBoard, "board.blocked", "a game's board cannot have blocked squares")
	case board.rows < 3:
		return fault.New(fault.InvalidBoard, "board.rows", "%d is too few: a game needs at least 3 rows", board.rows)
	case board.columns < 2:
		return fault.New(fault.InvalidBoard, "board.columns", "%d is too few: a game needs at least 2 columns", board.columns)
	}
	return nil
}

// holds reports whether a question may name s.
func (b Board) holds(s Square) bool {
	if b.Bounded() {
		return uint64(s.Row-1) < uint64(b.rows) && uint64(s.Column-1) < uint64(b.columns)
	}
	return s.InRange()
}

// InRange reports whether both coordinates are within ±MaxCoordinate.
func (s Square) InRange() bool {
	return max(uint64(s.Row+MaxCoordinate), uint64(s.Column+MaxCoordinate)) <= uint64(2*MaxCoordinate)
}

// CheckInside says why a question may not name s, blocked or not.
func (b Board) CheckInside(field string, s Square) *fault.Error {
	if b.holds(s) {
		return nil
	}
	axis, value, side := "row", s.Row, b.rows
	if b.holds(Square{s.Row, 1}) {
		axis, value, side = "column", s.Column, b.columns
	}
	if b.Bounded() {
		return fault.New(fault.SquareOffBoard, field+"."+axis, "%d is off the board, whose %ss are 1 to %d", value, axis, side)
	}
	return fault.New(fault.OutOfRange, field+"."+axis, "%d is outside -10^18 to 10^18", value)
}

// CheckSquare says why a piece cannot stand on s.
func (b Board) CheckSquare(field string, s Square) *fault.Error {
	if err := b.CheckInside(field, s); err != nil {
		return err
	}
	if b.IsWall(s) {
		return fault.New(fault.SquareBlocked, field, "%v is a blocked square", s)
	}
	return nil
}
