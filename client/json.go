package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

type pieceJSON struct {
	Pieces string `json:",omitempty"`
	Betza  string `json:",omitempty"`
}

// MarshalJSON writes p as {"Pieces": "N"} or {"Betza": "camel"}, or the zero Piece as {}.
func (p Piece) MarshalJSON() ([]byte, error) {
	pieces, betza := p.Fields()
	return json.Marshal(pieceJSON{pieces, betza})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Piece) UnmarshalJSON(data []byte) error {
	var fields pieceJSON
	if err := unmarshalStrictly(data, &fields); err != nil {
		return fmt.Errorf("reading a piece: %w", err)
	}
	switch {
	case fields.Pieces != "" && fields.Betza != "":
		return fmt.Errorf("a piece cannot have both Pieces, %q, and Betza, %q", fields.Pieces, fields.Betza)
	case fields.Betza != "":
		*p = Betza(fields.Betza)
	default:
		*p = Pieces(fields.Pieces)
	}
	return nil
}

type boardJSON struct {
	Rows, Columns int64
	Infinite      bool     `json:",omitempty"`
	Blocked       []Square `json:",omitempty"`
	Occupied      []Square `json:",omitempty"`
}

// MarshalJSON writes b as {"Rows": 8, "Columns": 8, "Blocked": [{"Row": 4, "Column": 5}]}.
// An infinite board has "Infinite": true, and one with men has "Occupied".
func (b *Board) MarshalJSON() ([]byte, error) {
	return json.Marshal(boardJSON{b.rows, b.columns, b.infinite, b.Blocked(), b.Occupied()})
}

// UnmarshalJSON reads what MarshalJSON writes into a zero Board. It refuses to
// change any other, which earlier queries may share: decode each query into a new variable.
func (b *Board) UnmarshalJSON(data []byte) error {
	var fields boardJSON
	if err := unmarshalStrictly(data, &fields); err != nil {
		return fmt.Errorf("reading a board: %w", err)
	}
	decoded := NewBoard(fields.Rows, fields.Columns, fields.Blocked...)
	decoded.infinite = fields.Infinite
	if len(fields.Occupied) > 0 {
		decoded = decoded.Occupy(fields.Occupied...)
	}
	switch {
	case b.equal(decoded):
	case b.equal(new(Board)):
		*b = Board{
			rows: decoded.rows, columns: decoded.columns, infinite: decoded.infinite,
			base: decoded.base, listed: decoded.listed, bitmap: decoded.bitmap, occupied: decoded.occupied,
		}
	default:
		return errors.New("a Board never changes: decode each query into a new variable")
	}
	return nil
}

func (b *Board) equal(other *Board) bool {
	isSameShape := b.rows == other.rows && b.columns == other.columns && b.infinite == other.infinite
	return isSameShape && slices.Equal(b.Blocked(), other.Blocked()) && slices.Equal(b.occupied, other.occupied)
}

// unmarshalStrictly refuses a key that it does not know. To ignore it could change the question.
func unmarshalStrictly[T pieceJSON | boardJSON](data []byte, fields *T) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(fields)
}
