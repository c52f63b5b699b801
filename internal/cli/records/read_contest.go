package records

import (
	"bytes"
	"cmp"
	"math"
	"unicode"
	"unicode/utf8"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A contestReader reads an optional count, and then items that are each an
// optional piece and the schema's numbers.
//
// Unlike scanf it heeds line ends: an item may span lines, or share a line, but
// not both. So wherever the layout shows it, one number too few or too many
// spoils one item and does not shift all the rest.
type contestReader struct {
	*File
	yield func(*Record) bool

	started bool
	counted bool
	count   int64
	items   int64

	// Since the last line end between items: the text, how many items came before it, and the last.
	text        []byte
	itemsBefore int64
	last        Record

	// The item being read.
	record   Record // Line is 0 between items
	hasPiece bool
	numbers  int
	err      *fault.Error
}

func (c *contestReader) read() error {
	for {
		if c.record.Line == 0 {
			if err := c.readRegular(); err != nil {
				return err
			}
		}
		line, number, tooLong, ok := c.in.nextLine()
		if len(c.text) <= longestLayoutText {
			c.text = append(c.text, c.in.latest...)
		}
		var err error
		switch {
		case !ok:
			return c.finish()
		case tooLong != nil:
			return broken(number, "%v", tooLong)
		case !isBlankOrComment(line):
			line, _, _ = bytes.Cut(line, []byte(" # "))
			err = c.readLine(notation.UTF8(line), number)
		}
		if err != nil {
			return err
		}
	}
}

// readRegular is called between items. It learns from the lines since the last call, if those were one good item.
func (c *contestReader) readRegular() error {
	// The first line may have the count.
	if c.items == c.itemsBefore+1 && c.itemsBefore > 0 && c.last.Err == nil && len(c.text) <= longestLayoutText && c.regular.wantsLayout(c.text) {
		c.regular.learn(c.contestLayout(c.text, &c.last.Question))
	}
	most := int64(math.MaxInt64)
	if c.counted {
		most = c.count - c.items
	}
	items, err := c.regular.read(most)
	c.items += items
	c.text, c.itemsBefore = c.text[:0], c.items
	return err
}

func (c *contestReader) finish() error {
	switch {
	case c.record.Line != 0 && c.isOtherProblem():
		return c.wrongCommand(c.record.Line)
	case c.record.Line != 0:
		return broken(c.record.Line, "the file is cut short: item %d has %d of its %d numbers", c.items+1, c.numbers, len(c.schema.numbers))
	case c.counted && c.items < c.count:
		return broken(c.in.line, "the file is cut short: it has %d items, but its count is %d", c.items, c.count)
	}
	return nil
}

func (c *contestReader) readLine(rest []byte, line int64) (err error) {
	if !c.started {
		c.started = true
		rest, err = c.readCount(rest, line)
		if err != nil {
			return err
		}
	}
	for word, after := nextWord(rest); word != nil && err == nil; word, after = nextWord(rest) {
		if !c.startsItem(word, after, c.numbers > 0 || c.hasPiece) {
			rest, err = c.readNumbers(rest, line)
			continue
		}
		if err := c.abandon(); err != nil {
			return err
		}
		c.record.Piece, _ = notation.Piece(word)
		c.record.Line = line
		c.hasPiece = true
		rest = after
	}
	return err
}

// readCount takes the count from the first line, if that has one number more
// than its items need.
func (c *contestReader) readCount(text []byte, line int64) (rest []byte, err error) {
	word, rest := nextWord(text)
	second, after := nextWord(rest)
	if isWord(word) || !c.startsItem(second, after, false) && c.countNumbers(text)%len(c.schema.numbers) != 1 {
		return text, nil
	}
	c.count, err = notation.Integer(word)
	if err != nil {
		return nil, broken(line, "the count of items: %v", err)
	}
	c.counted = true
	if c.count < 0 {
		return nil, broken(line, "the count of items, %d, is negative", c.count)
	}
	return rest, nil
}

// startsItem reports whether word is a piece, and not a number, mistyped or not.
func (c *contestReader) startsItem(word, after []byte, numberExpected bool) bool {
	if !isWord(word) {
		return false
	}
	if !numberExpected && c.schema.Kind == chess.Query {
		return true
	}
	if _, recognised := notation.Piece(word); !recognised {
		return false
	}
	// Within an item, a piece's name with too few words after it to make a new item
	// is a mistyped number.
	following := 0
	for next, rest := nextWord(after); next != nil && following < len(c.schema.numbers); next, rest = nextWord(rest) {
		following++
	}
	return !numberExpected || following == 0 || following == len(c.schema.numbers)
}

// countNumbers returns how many words stand for numbers before the next piece or the end of text.
func (c *contestReader) countNumbers(text []byte) (n int) {
	for word, rest := nextWord(text); word != nil; word, rest = nextWord(rest) {
		if n > 0 && c.startsItem(word, rest, c.numbers+n < len(c.schema.numbers)) {
			break
		}
		n++
	}
	return n
}

// readNumbers reads the run of numbers that text starts with.
func (c *contestReader) readNumbers(text []byte, line int64) (rest []byte, err error) {
	want, run := len(c.schema.numbers), c.countNumbers(text)
	if c.numbers > 0 && c.numbers+run > want {
		return text, c.abandon()
	}
	if c.schema.Kind == chess.Query && c.items == 0 && !c.hasPiece && c.looksLikeGames(run) {
		return nil, c.wrongCommand(line)
	}
	surplus := run > want && (c.hasPiece || run < 2*want)

	for i := range run {
		var word []byte
		word, text = nextWord(text)
		if c.record.Line == 0 {
			c.record.Line = line
		}
		if c.numbers < want {
			id := c.schema.numbers[c.numbers]
			n, bad := integer(c.schema.fields[id].path, word)
			*c.record.number(id) = n
			c.err = cmp.Or(c.err, bad)
		}
		c.numbers++
		if c.numbers == want && !surplus {
			err = c.emit()
		} else if i == run-1 && run > want {
			err = c.abandon()
		}
		if err != nil {
			return nil, err
		}
	}
	return text, nil
}

// looksLikeGames reports whether so many numbers on a line, with no piece, are more likely games than queries.
func (c *contestReader) looksLikeGames(run int) bool {
	wholeGames, wholeQueries := run%len(Pursuit.numbers) == 0, run%len(Superpiece.numbers) == 0
	return run == 1 || wholeGames && (!wholeQueries || c.defaults.Piece == client.Piece{})
}

// abandon ends any item that is being read, as one with the wrong count of numbers.
func (c *contestReader) abandon() error {
	if c.record.Line == 0 {
		return nil
	}
	if c.isOtherProblem() {
		return c.wrongCommand(c.record.Line)
	}
	c.err = fault.New(fault.Malformed, "", "the item has %d numbers, not %d (%s)", c.numbers, len(c.schema.numbers), c.schema.numberNames())
	return c.emit()
}

func (c *contestReader) isOtherProblem() bool {
	return c.schema.Kind == chess.Game && c.items == 0 && c.hasPiece && c.numbers == len(Superpiece.numbers)
}

func (c *contestReader) emit() error {
	c.items++
	if c.counted && c.items > c.count {
		return broken(c.record.Line, "there are more items than the count, %d", c.count)
	}
	if !c.hasPiece {
		c.record.Piece = c.defaults.Piece
	}
	if c.defaults.Board != nil && c.schema.Kind == chess.Query {
		c.useDefaultBoard(&c.record.Question)
	}
	if c.err != nil {
		c.record = *c.newRecord(c.record.Line, nil, Question{}, c.err)
	}
	if !c.yield(&c.record) {
		return errStopped
	}
	c.last, c.record = c.record, Record{}
	c.hasPiece = false
	c.numbers = 0
	c.err = nil
	return nil
}

// nextWord returns nil at the end of text.
func nextWord(text []byte) (word, rest []byte) {
	text = bytes.TrimLeftFunc(text, notation.IsSpace)
	if len(text) == 0 {
		return nil, nil
	}
	if end := bytes.IndexFunc(text, notation.IsSpace); end >= 0 {
		return text[:end], text[end:]
	}
	return text, nil
}

// isWord reports whether text starts with a letter.
func isWord(text []byte) bool {
	first, _ := utf8.DecodeRune(text)
	return unicode.IsLetter(first)
}
