package records

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"unicode"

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
//
// A name such as e3 stands for two numbers. An item whose numbers end a line
// may leave out those that the defaults give.
type contestReader struct {
	file    *Description
	in      *input
	regular *regularReader
	maker   *recordMaker
	yield   func(*Record) bool

	started bool
	counted bool
	count   int64
	items   int64

	// A layout is learnt from these. text is what has been read since the last line end between items,
	// itemsBefore counts the items before that text, and last is the latest record.
	text        []byte
	itemsBefore int64
	last        Record
	lastFields  []FieldID

	lastRun int // lastRun is how many numbers were last read together.

	// These describe the item that is being read.
	item     item
	line     int64     // line is 0 between items.
	fields   []FieldID // fields lists what its numbers give.
	hasPiece bool
	numbers  int
	err      *fault.Error
}

func (c *contestReader) read() error {
	c.fields = c.file.Schema.Numbers
	for {
		if c.line == 0 {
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
			err = c.readLine(c.file.splitPairs(c.in.decode(line)), number)
		}
		if err != nil {
			return err
		}
	}
}

// readRegular is called between items. It learns from the lines since the last call, if those were one good item.
func (c *contestReader) readRegular() error {
	// The first line may have the count.
	isOneGoodItem := c.items == c.itemsBefore+1 && c.itemsBefore > 0 && c.last.Err == nil
	if isOneGoodItem && len(c.text) <= longestLayoutText && c.regular.wantsLayout(c.text) {
		c.regular.learn(c.file.contestLayout(c.text, c.lastFields, &c.last.Question))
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
	if c.isJustAPiece() {
		if err := c.abandon(); err != nil {
			return err
		}
	}
	switch {
	case c.line != 0 && c.isOtherProblem():
		return c.file.wrongCommand(c.line)
	case c.line != 0:
		return broken(c.line, "the file is cut short: item %d has %d of its %d numbers%s",
			c.items+1, c.numbers, len(c.fields), c.advice())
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
	for word, after := notation.NextWord(rest); word != nil && err == nil; word, after = notation.NextWord(rest) {
		if !c.startsItem(word, after, c.numbers > 0 || c.hasPiece) {
			rest, err = c.readNumbers(rest, line)
			continue
		}
		if err := c.abandon(); err != nil {
			return err
		}
		c.item.Piece, _ = notation.Piece(word)
		c.line = line
		c.hasPiece = true
		rest = after
	}
	return err
}

// readCount takes the count from the first line, if that has one number more
// than its items need.
func (c *contestReader) readCount(text []byte, line int64) (rest []byte, err error) {
	word, rest := notation.NextWord(text)
	second, after := notation.NextWord(rest)
	if isWord(word) || !c.startsItem(second, after, false) && c.countNumbers(text)%len(c.file.Schema.Numbers) != 1 {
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
	if !numberExpected && c.file.Schema.Kind == chess.Query {
		return !notation.IsAlgebraic(word) || c.isBetzaAndNoSquare(word, after)
	}
	if _, recognised := notation.Piece(word); !recognised {
		return false
	}
	// Within an item, a piece's name with too few words after it to make a new item
	// is a mistyped number.
	following, whole := 0, len(c.file.Schema.Numbers)
	for following < whole {
		var next []byte
		if next, after = notation.NextWord(after); next == nil {
			break
		}
		following++
	}
	return !numberExpected || following == 0 || following == whole
}

// isBetzaAndNoSquare reports whether a word such as R4 stands where only a piece can.
func (c *contestReader) isBetzaAndNoSquare(word, after []byte) bool {
	following := numbersOnLine(after)
	hasAllNumbers := following == len(c.file.Schema.Numbers)
	hasNumbersBelow := following == 0 && c.file.Defaults.squareCount() == 0
	return unicode.IsUpper(rune(word[0])) && (hasAllNumbers || hasNumbersBelow)
}

// countNumbers returns how many numbers the words stand for before the next piece or the end of text.
func (c *contestReader) countNumbers(text []byte) (n int) {
	for word, rest := notation.NextWord(text); word != nil; word, rest = notation.NextWord(rest) {
		if n > 0 && c.startsItem(word, rest, c.numbers+n < len(c.file.Schema.Numbers)) {
			break
		}
		if c.isName(word, rest, c.numbers+n) {
			n++
		}
		n++
	}
	return n
}

// isName reports whether a word names a square, in place of the item's numbers from the given one on.
// Where each line has one number, a word such as l2 is a mistyped one.
func (c *contestReader) isName(word, after []byte, place int) bool {
	if place%2 != 0 || !notation.IsAlgebraic(word) {
		return false
	}
	isAloneLikeTheLast := c.lastRun == 1 && place == c.numbers && len(notation.Trim(after)) == 0
	return !isAloneLikeTheLast
}

// readNumbers reads the run of numbers that text starts with.
func (c *contestReader) readNumbers(text []byte, line int64) (rest []byte, err error) {
	if short := c.file.shortFields(text); short != nil && c.numbers > 0 {
		return text, c.abandon()
	} else if short != nil {
		c.fields, c.lastRun = short, 0
	}
	want, run := len(c.fields), c.countNumbers(text)
	if c.numbers > 0 && c.numbers+run > want {
		return text, c.abandon()
	}
	if c.file.Schema.Kind == chess.Query && c.items == 0 && !c.hasPiece && c.looksLikeGames(run) {
		return nil, c.file.wrongCommand(line)
	}
	surplus := run > want && (c.hasPiece || run < 2*want)

	for left := run; left > 0 && err == nil; {
		var word []byte
		word, text = notation.NextWord(text)
		c.line = cmp.Or(c.line, line)
		left -= c.readWord(word, text)
		c.lastRun = run
		if c.numbers == want && !surplus {
			err = c.emit()
		} else if left <= 0 && run > want {
			err = c.abandon()
		}
	}
	return text, err
}

// readWord reads a number or a name, and returns how many numbers it stands for.
func (c *contestReader) readWord(word, after []byte) (numbers int) {
	numbers = 1
	if c.isName(word, after, c.numbers) {
		numbers = 2
	}
	place := c.numbers
	c.numbers += numbers
	if place >= len(c.fields) {
		return numbers
	}
	id := c.fields[place]
	if numbers == 2 && id <= toColumn {
		square, _ := notation.Square(string(word)) // any name is a square
		c.item.setSquare(int(id/2), square)
		return numbers
	}
	n, bad := integer(c.file.Schema.fields[id].path, word)
	*c.item.Number(id) = n
	c.err = cmp.Or(c.err, bad)
	return numbers
}

// looksLikeGames reports whether a line with no piece, whose count of numbers is run, is more likely games than
// queries.
func (c *contestReader) looksLikeGames(run int) bool {
	wholeGames, wholeQueries := run%len(Pursuit.Numbers) == 0, run%len(Superpiece.Numbers) == 0
	return run == 1 || wholeGames && (!wholeQueries || c.file.Defaults.Piece == client.Piece{})
}

// abandon ends any item that is being read, as one with the wrong count of numbers.
func (c *contestReader) abandon() error {
	if c.line == 0 {
		return nil
	}
	if c.isOtherProblem() {
		return c.file.wrongCommand(c.line)
	}
	if c.isJustAPiece() {
		c.fields = nil
	} else {
		c.err = fault.New(fault.Malformed, "", "the item has %d numbers, not %d (%s)%s",
			c.numbers, len(c.fields), c.file.Schema.namesOf(c.fields), c.advice())
	}
	return c.emit()
}

// isJustAPiece reports whether the item has no numbers, and needs none.
func (c *contestReader) isJustAPiece() bool {
	lacksDefault := func(id FieldID) bool { return !c.file.Defaults.has(id) }
	return c.hasPiece && c.numbers == 0 && !slices.ContainsFunc(c.file.Schema.Numbers, lacksDefault)
}

// advice names the flags that could make up for the item's missing numbers.
func (c *contestReader) advice() string {
	if c.numbers != len(c.fields)-2 || c.file.Defaults.squareCount() > 0 {
		return ""
	}
	flags := fmt.Sprintf("--%s or --%s", c.file.Schema.Kind.FromField(), c.file.Schema.Kind.ToField())
	if c.file.Schema.Kind == chess.Game {
		flags = "--board, " + flags
	}
	return "; " + flags + " can give what the items leave out"
}

func (c *contestReader) isOtherProblem() bool {
	return c.file.Schema.Kind == chess.Game && c.items == 0 && c.hasPiece && c.numbers == len(Superpiece.Numbers)
}

func (c *contestReader) emit() error {
	c.items++
	if c.counted && c.items > c.count {
		return broken(c.line, "there are more items than the count, %d", c.count)
	}
	c.useDefaults()
	record := c.maker.newRecord(c.line, nil, c.item, c.err)
	if !c.yield(record) {
		return errStopped
	}
	c.last, c.lastFields = *record, c.fields
	c.item, c.line, c.fields = item{}, 0, c.file.Schema.Numbers
	c.hasPiece = false
	c.numbers = 0
	c.err = nil
	return nil
}

func (c *contestReader) useDefaults() {
	if !c.hasPiece {
		c.item.Piece = c.file.Defaults.Piece
	}
	if !slices.Contains(c.fields, BoardRows) {
		c.maker.useDefaultBoard(&c.item)
	}
	for end, ids := range ends {
		if !slices.Contains(c.fields, ids.row) {
			c.item.setSquare(end, *c.file.Defaults.square(end))
		}
	}
}
