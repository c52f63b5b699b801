package records

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// maxTitleLines is how many lines that are not blank may stand above a header.
const maxTitleLines = 50

// longestSeenLine is how many bytes of each such line detect keeps.
const longestSeenLine = 4096

// detect settles the format, and consumes a table's title and header. It stops
// at the first line that settles it, because a pipe may have no more yet.
func (f *File) detect() error {
	if f.Format == Contest || f.Format == JSONL {
		return nil
	}
	wantTable := f.Format != ""
	var seen []string // the lines that are not blank, cut short
	var separator string
	var counted bool // the first line is a count, or else a picture's size
	var fitting int  // of the other lines
	for start := 0; len(seen) < maxTitleLines && start <= MaxLineBytes; {
		if !wantTable && len(seen) == 0 && f.startsJSON(start) {
			f.Format = JSONL
			return nil
		}
		line, next, ok := f.in.lineAt(start)
		if !ok {
			break
		}
		if t := f.headerOf(line, separator); t != nil {
			return f.useBestHeader(t, start, next)
		}
		if separator := f.scenarioSeparator(line, next); separator != "" {
			return f.useScenario(separator, start, next)
		}
		line, _, _ = f.in.lineAt(start) // Looking ahead may have moved it.
		start = next
		if isBlankOrComment(line) && !isRowOfMaze(seen, line) {
			continue
		}
		decoded := f.in.decode(line)
		words := f.splitPairs(decoded)
		isCount := len(seen) == 0 && f.isCountOrSize(words)
		if !isCount && isMostlyItem(words) {
			fitting++
		}
		if !wantTable && !isCount && (counted && fitting > 0 || f.isContestLine(words)) {
			f.Format = Contest
			return nil
		}
		counted = counted || isCount
		separator = cmp.Or(separator, declaredSeparator(line))
		seen = append(seen, string(decoded[:min(len(decoded), longestSeenLine)]))
	}

	switch err := f.in.failure(); {
	case err != nil && len(seen) == 0:
		return err
	case len(seen) > 0 && wantTable, slices.ContainsFunc(seen, isRow):
		return f.missingHeaderError()
	case 2*fitting < len(seen) && (len(seen) > 1 || !counted):
		return f.unknownFormatError(seen[0])
	}
	f.Format = Contest
	return nil
}

// startsJSON reports whether an object, or an array of them, opens at pending[at].
func (f *File) startsJSON(at int) bool {
	for inArray := false; f.in.has(at); at++ {
		switch b := f.in.pending[at]; {
		case b == '[' && !inArray:
			inArray = true
		case b != ' ' && b != '\t':
			return b == '{' || inArray && (b == ']' || isLineEnd(b))
		}
	}
	return false
}

// isRowOfMaze reports whether a line that starts as a comment is more likely a maze's, below its size.
func isRowOfMaze(seen []string, line []byte) bool {
	if len(seen) == 0 {
		return false
	}
	numbers, words := countWords([]byte(seen[0]))
	isBelowSize := numbers == 2 && words == 2
	hasOnlySquares := bytes.Contains(line, []byte(".")) && !bytes.Contains(line, []byte(" "))
	return isBelowSize && bytes.HasPrefix(line, []byte("#")) && hasOnlySquares
}

// isCountOrSize reports whether a line is one or two numbers, and no item.
func (f *File) isCountOrSize(line []byte) bool {
	numbers, words := countWords(line)
	return numbers == words && words <= 2 && f.shortFields(line) == nil
}

// isContestLine reports whether line looks like the contest format: numbers
// with at most a piece and one mistyped word among them, or a whole item that names or leaves out a square.
func (f *File) isContestLine(line []byte) bool {
	numbers, words := countWords(line)
	word, rest := notation.NextWord(line)
	_, isPiece := notation.Piece(word)
	if !isPiece {
		rest = line
	}
	switch isWhole := numbersOnLine(rest) == len(f.Schema.Numbers) || len(rest) > 0 && f.shortFields(rest) != nil; {
	case isWhole && countItemWords(line) == words:
		return true
	case isPiece || words == 5 && numbers == 4:
		return numbers >= 3
	}
	return isNumber(word) && (numbers >= 2 && words-numbers <= 1 || numbers >= 5)
}

// isMostlyItem reports whether at least half of a line's words could be part of an item.
func isMostlyItem(line []byte) bool {
	_, words := countWords(line)
	return 2*countItemWords(line) >= words
}

// countItemWords counts the numbers, squares' names and pieces among a line's first words.
func countItemWords(line []byte) (count int) {
	for range mostCountedWords {
		var word []byte
		word, line = notation.NextWord(line)
		if _, isPiece := notation.Piece(word); isPiece || notation.IsAlgebraic(word) || isNumber(word) {
			count++
		}
	}
	return count
}

func (d *Description) missingHeaderError() error {
	return broken(1, "no header line names the columns; %s", d.Schema.columnsHelp())
}

// isRow reports whether a line has enough separators to be a row of a table.
func isRow(line string) bool {
	return strings.Count(line, ",")+strings.Count(line, ";")+strings.Count(line, "|") >= 2
}

// unknownFormatError refuses a file that is in none of the formats, and quotes its first line that is not blank.
func (d *Description) unknownFormatError(firstLine string) error {
	item := "N 0 0 2 1"
	if d.Schema.Kind == chess.Game {
		item = "8 8 2 2 7 8"
	}
	return fmt.Errorf("it starts with %s, and is in no known format; expected items such as %q, "+
		"CSV with a header, or JSON", fault.Quote(strings.TrimSpace(firstLine)), item)
}
