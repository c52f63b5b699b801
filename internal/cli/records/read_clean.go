package records

import (
	"encoding/binary"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/notation"
)

// cleanItemBytes is more than readClean ever looks at: eight letters, six
// numbers of up to 19 digits, and their signs and separators.
const cleanItemBytes = 256

// readClean reads the next item if it is as a program writes one: already in
// the buffer, with plain numbers and single separators. That is nearly every
// item of a large file. It leaves anything else to readLine.
func (c *contestReader) readClean() bool {
	if len(c.in.pending) < cleanItemBytes || c.in.afterCR {
		return false
	}
	text := (*[cleanItemBytes]byte)(c.in.pending)
	var at uint8 // a byte, so that indexing needs no check
	var lines int64

	var set chess.Set
	if c.schema.Kind == chess.Query {
		for ; at < 8 && chess.SetOfLetter(text[at]) != 0; at++ {
			set |= chess.SetOfLetter(text[at])
		}
		if set != 0 {
			at, lines = skipSeparator(text, at, lines)
			if at == 0 {
				return false
			}
		} else if c.items == 0 {
			return false // it may be the other problem's file
		}
	}

	var numbers [boardColumns + 1]int64
	for _, id := range c.schema.numbers {
		var negative uint8
		if text[at] == '-' {
			negative = 1
		}
		at += negative
		n, length := eightDigits(text[at:])
		for ; length < 19 && text[at+length]-'0' <= 9; length++ {
			n = n*10 + int64(text[at+length]-'0')
		}
		if length == 0 || length > 18 {
			return false
		}
		numbers[id] = n * (1 - 2*int64(negative))
		at, lines = skipSeparator(text, at+length, lines)
		if at == 0 {
			return false
		}
	}
	if text[at-1] != '\n' {
		return false
	}

	r := &c.record
	r.Piece, c.hasPiece = notation.Set(set), set != 0
	r.From.Row, r.From.Column = numbers[fromRow], numbers[fromColumn]
	r.To.Row, r.To.Column = numbers[toRow], numbers[toColumn]
	r.Rows, r.Columns = numbers[boardRows], numbers[boardColumns]
	r.Line = c.in.line
	c.in.pending = c.in.pending[at:]
	c.in.line += lines
	return true
}

// skipSeparator returns the place after one space or line end, or 0 if there is none.
func skipSeparator(text *[cleanItemBytes]byte, at uint8, lines int64) (uint8, int64) {
	switch {
	case text[at] == ' ':
		return at + 1, lines
	case text[at] == '\n':
		return at + 1, lines + 1
	case text[at] == '\r' && text[at+1] == '\n':
		return at + 2, lines + 1
	}
	return 0, 0
}

// eightDigits reads the next eight bytes at once if they are all digits, and otherwise none.
func eightDigits(text []byte) (n int64, length uint8) {
	const ones = 0x0101010101010101
	word := binary.LittleEndian.Uint64(text) ^ ('0' * ones)
	if ((word+0x76*ones)|word)&(0x80*ones) != 0 { // some byte is 10 or more
		return 0, 0
	}
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return int64(uint32(word*10000 + word>>32)), 8
}
