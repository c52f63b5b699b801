package records

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/text"
)

// A layout is the text of an item that has been read by the full parser, with slots in place of the
// values that vary. Any text that fits it is the same item with other values, so reading
// that needs no knowledge of the format. A layout is whole lines.
type layout struct {
	head     literal
	slots    []slot
	lines    int64
	question Question      // question gives whatever no slot does, in the user's numbering.
	fixed    []fixedNumber // fixed lists the question's numbers that have no slot.
	form     TextForm

	// If isKept is true, a record keeps the item's text, less lead bytes at its start and trail bytes at its end.
	isKept      bool
	lead, trail int
	hasSpaces   bool // hasSpaces says that there are spaces between JSON's tokens, which are not kept.
	// encoding decodes what is kept of a JSON object. It is nil for a CSV row, whose bytes are kept as they are.
	encoding *text.Encoding
}

type fixedNumber struct {
	field FieldID
	value int64
}

// appendKept appends what a record keeps of an item.
func (l *layout) appendKept(b, item []byte) []byte {
	kept := item[l.lead : len(item)-l.trail]
	if l.encoding.IsLegacy() { // In any other file, only valid UTF-8 fits a layout.
		kept = l.encoding.Decode(kept)
	}
	if l.hasSpaces {
		return appendCompact(b, kept)
	}
	return append(b, kept...)
}

// A TextForm says whether a record's input text can be copied to the output.
type TextForm uint8

// The forms of a record's text.
const (
	unusual      TextForm = iota
	PlainRow              // No cell needs quotes or an apostrophe.
	PlainObject           // The object has no key "id" or "result".
	ObjectWithID          // The object has a key "id", but no "result".
)

// A slot is a value, and the text that follows it.
type slot struct {
	kind  slotKind
	field FieldID // of a numberSlot
	after literal
	// numbers is how many number slots from this one on have just a byte between them.
	numbers int
}

type slotKind uint8

const (
	numberSlot  slotKind = iota
	lettersSlot          // a set of orthodox pieces

	// The user's own values.
	cellSlot    // see plainCellLength
	stringSlot  // between quotes, with nothing to escape
	decimalSlot // of JSON
)

// A literal is fixed text. Its first eight bytes are compared in one step.
type literal struct {
	text       string
	word, mask uint64
}

func literalOf(text []byte) literal {
	var first [8]byte
	length := copy(first[:], text)
	return literal{string(text), binary.LittleEndian.Uint64(first[:]), 1<<(8*length) - 1}
}

// isAt reports whether text has l at a place, and at least eight bytes there.
func (l *literal) isAt(text []byte, at int) bool {
	return at <= len(text)-8 && binary.LittleEndian.Uint64(text[at:at+8])&l.mask == l.word &&
		(len(l.text) <= 8 || hasPrefix(text[at:], l.text))
}

func hasPrefix(text []byte, prefix string) bool {
	return len(prefix) <= len(text) && string(text[:len(prefix)]) == prefix
}

// A layoutBuilder cuts an item's text into a layout, a slot at a time from left to right.
type layoutBuilder struct {
	layout
	text []byte
	done int
}

func (b *layoutBuilder) addSlot(kind slotKind, field FieldID, start, end int) {
	b.endLiteral(start)
	b.slots = append(b.slots, slot{kind: kind, field: field})
	b.done = end
}

func (b *layoutBuilder) endLiteral(end int) {
	last := &b.head
	if len(b.slots) > 0 {
		last = &b.slots[len(b.slots)-1].after
	}
	*last = literalOf(b.text[b.done:end])
}

func (b *layoutBuilder) finish(schema *Schema) *layout {
	b.endLiteral(len(b.text))
	for i := range slices.Backward(b.slots) {
		s := &b.slots[i]
		s.numbers = 1
		if len(s.after.text) == 1 && i+1 < len(b.slots) && b.slots[i+1].kind == numberSlot {
			s.numbers += b.slots[i+1].numbers
		}
	}
	b.lines = int64(bytes.Count(b.text, []byte("\n")))
	for _, id := range schema.Numbers {
		if !slices.ContainsFunc(b.slots, func(s slot) bool { return s.kind == numberSlot && s.field == id }) {
			b.fixed = append(b.fixed, fixedNumber{id, *b.question.Number(id)})
		}
	}
	return &b.layout
}

// lookahead is how much text must be at hand from the start of a value: more than the longest number and eight bytes.
const lookahead = 32

// fit reads the item that text starts with into the next place of a block, but does not end
// the record. It returns the item's length, or 0 if it does not fit, and any set that it names.
func (l *layout) fit(text []byte, b *Block) (length int, set chess.Set) {
	if l.head.text != "" && !l.head.isAt(text, 0) {
		return 0, 0
	}
	at := len(l.head.text)
	for i := 0; i < len(l.slots); i++ {
		if at > len(text)-lookahead {
			return 0, 0
		}
		switch s := &l.slots[i]; s.kind {
		case numberSlot:
			length = readNumbers(text[at:], l.slots[i:i+s.numbers], b)
			i += s.numbers - 1
		case lettersSlot:
			set, length = plainLetters((*[lookahead]byte)(text[at:]))
		default:
			length = ownValueLength(s.kind, text[at:])
		}
		after := &l.slots[i].after
		if length < 0 || !after.isAt(text, at+length) {
			return 0, 0
		}
		at += length + len(after.text)
	}
	for _, fixed := range l.fixed {
		b.numbers[fixed.field][b.end] = fixed.value
	}
	return at, set
}
