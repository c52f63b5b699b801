package rpc

import (
	"cmp"
	"encoding/binary"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/fault"
)

// A row is a Game, a Query or a MapDistancesRequest as it was sent. Each merge
// method adds to what is there, as protobuf does when a field comes twice.
type row struct {
	id, pieces, betza []byte
	from, to          square
	board             board
	window            window
}

func (r *row) merge(message []byte, l *layout, kind chess.Kind) (err *fault.Error) {
	// It reads on past an error, for the id.
	for f := (fields{rest: message}); f.next(); {
		var bad *fault.Error
		switch f.tag {
		case l.from:
			bad = r.from.merge(f.bytes, kind.FromField())
		case l.to:
			bad = r.to.merge(f.bytes, kind.ToField())
		case l.pieces:
			r.pieces = f.bytes
		case l.id:
			if bad = checkLabel("id", f.bytes); bad == nil {
				r.id = f.bytes
			}
		case l.board:
			bad = r.board.merge(f.bytes)
		case l.betza:
			r.betza = f.bytes
		case l.window:
			bad = r.window.merge(f.bytes)
		default:
			bad = f.unknown("")
		}
		if err == nil {
			err = bad
		}
	}
	return err
}

type square struct {
	chess.Square
	present, hasRow, hasColumn bool
}

func (s *square) merge(message []byte, path string) *fault.Error {
	s.present = true
	// Squares are most of a row, so the usual fields skip the general walk.
	for len(message) > 1 && (tag(message[0]) == squareRow || tag(message[0]) == squareColumn) {
		number, n := binary.Uvarint(message[1:])
		if n <= 0 {
			break
		}
		s.set(tag(message[0]), number)
		message = message[1+n:]
	}
	for f := (fields{rest: message}); len(f.rest) > 0 && f.next(); {
		if f.tag != squareRow && f.tag != squareColumn {
			return f.unknown(path)
		}
		s.set(f.tag, f.number)
	}
	return nil
}

func (s *square) set(t tag, number uint64) {
	if t == squareRow {
		s.Row, s.hasRow = protowire.DecodeZigZag(number), true
	} else {
		s.Column, s.hasColumn = protowire.DecodeZigZag(number), true
	}
}

func (s *square) missing(path string) *fault.Error {
	switch {
	case s.hasRow && s.hasColumn:
		return nil
	case s.hasRow:
		return fault.Missing(path + ".column")
	case s.present:
		return fault.Missing(path + ".row")
	}
	return fault.Missing(path)
}

type board struct {
	present       bool
	rows, columns int64
	blocked       []chess.Square
	bitmap        []byte
}

func (b *board) merge(message []byte) *fault.Error {
	b.present = true
	for f := (fields{rest: message}); f.next(); {
		switch f.tag {
		case boardRows:
			b.rows = int64(f.number)
		case boardColumns:
			b.columns = int64(f.number)
		case boardBlocked:
			var s square
			if err := cmp.Or(s.merge(f.bytes, "board.blocked"), s.missing("board.blocked")); err != nil {
				return err
			}
			b.blocked = append(b.blocked, s.Square)
		case boardBitmap:
			b.bitmap = f.bytes
		default:
			return f.unknown("board")
		}
	}
	return nil
}

// build returns the board, which is the infinite one if absent.
func (b *board) build() (chess.Board, *fault.Error) {
	if !b.present {
		return chess.Board{}, nil
	}
	built, err := chess.NewBoard(b.rows, b.columns)
	if err != nil {
		return chess.Board{}, err
	}
	return built.Block(b.blocked, b.bitmap)
}

type window struct {
	present       bool
	corner        square
	rows, columns int64
}

func (w *window) merge(message []byte) *fault.Error {
	w.present = true
	for f := (fields{rest: message}); f.next(); {
		switch f.tag {
		case windowCorner:
			if err := w.corner.merge(f.bytes, "window.corner"); err != nil {
				return err
			}
		case windowRows:
			w.rows = int64(f.number)
		case windowColumns:
			w.columns = int64(f.number)
		default:
			return f.unknown("window")
		}
	}
	return nil
}

// A decoder turns rows into questions.
type decoder struct {
	sharedBoard    chess.Board // for rows that have none
	sharedBoardErr *fault.Error

	parsed map[string]piece // by notation
}

// A piece is what a name came to.
type piece struct {
	*chess.Piece
	err *fault.Error
}

// question returns r as a question, which it keeps in setup.
func (d *decoder) question(kind chess.Kind, r *row, setup *chess.Setup) (*chess.Question, *fault.Error) {
	p := d.piece(kind, r.pieces, r.betza)
	if p.err != nil {
		return nil, p.err
	}
	board, err := d.sharedBoard, d.sharedBoardErr
	if r.board.present {
		board, err = r.board.build()
	}
	if err == nil {
		err = r.from.missing(kind.FromField())
	}
	if err == nil {
		err = r.to.missing(kind.ToField())
	}
	if err != nil {
		return nil, err
	}
	setup.Kind, setup.Piece, setup.Board, setup.From, setup.To = kind, p.Piece, board, r.from.Square, r.to.Square
	return setup.Check()
}

func (d *decoder) piece(kind chess.Kind, letters, notation []byte) piece {
	if set := chess.SetOf(letters); set != 0 && len(notation) == 0 {
		return piece{Piece: set.Piece()}
	}
	if len(notation) == 0 || len(letters) > 0 || len(notation) > chess.MaxPieceBytes {
		return newPiece(kind, string(letters), string(notation))
	}
	p, known := d.parsed[string(notation)]
	if !known {
		if d.parsed == nil || len(d.parsed) == MaxDictionaryEntries {
			d.parsed = map[string]piece{}
		}
		p = newPiece(kind, "", string(notation))
		d.parsed[string(notation)] = p
	}
	return p
}

func newPiece(kind chess.Kind, letters, notation string) piece {
	p, err := Piece(kind, letters, notation)
	return piece{p, err}
}

// Piece returns the piece that the fields pieces and betza of a game or a query name.
func Piece(kind chess.Kind, letters, notation string) (*chess.Piece, *fault.Error) {
	switch {
	case letters != "" && notation != "":
		return nil, fault.New(fault.ConflictingFields, "betza", "%s cannot be given together with pieces, %s", fault.Quote(notation), fault.Quote(letters))
	case notation != "":
		return betza.Parse(notation)
	case letters != "":
		set, err := chess.ParseSet(letters)
		if err != nil {
			return nil, err
		}
		return set.Piece(), nil
	case kind == chess.Game:
		return chess.Knight.Piece(), nil
	}
	return nil, fault.New(fault.MissingField, "pieces", "is missing: a query needs pieces or betza")
}
