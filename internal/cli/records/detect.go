package records

import (
	"bytes"

	"github.com/knightly/knightly/internal/cli/notation"
)

// maxTitleLines is how many lines that are not blank may stand above a header.
const maxTitleLines = 50

// detect settles the format, and consumes a table's title and header. It stops
// at the first line that settles it, because a pipe may have no more yet.
func (f *File) detect() error {
	if f.Format == Contest || f.Format == JSONL {
		return nil
	}
	wantTable := f.Format != ""
	headless := false
	first := true
	for start, lines := 0, 0; lines < maxTitleLines && start <= MaxLineBytes; {
		if !wantTable && first && f.startsJSON(start) {
			f.Format = JSONL
			return nil
		}
		line, next, ok := f.in.lineAt(start)
		if !ok {
			break
		}
		if t := f.headerOf(line); t != nil {
			return f.useHeader(t, start, next)
		}
		start = next
		if isBlankOrComment(line) {
			continue
		}
		if !wantTable && isContestLine(line, first) {
			headless = false
			break
		}
		headless = headless || bytes.Count(line, []byte(","))+bytes.Count(line, []byte(";"))+bytes.Count(line, []byte("|")) >= 2
		lines, first = lines+1, false
	}

	if err := f.in.failure(); err != nil && first {
		return err
	}
	if headless || wantTable && !first {
		return broken(1, "no header line names the columns, which are %s", f.schema.header())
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

// isContestLine reports whether line looks like the contest format: a count, or
// numbers with at most a piece and one mistyped word among them.
func isContestLine(line []byte, first bool) bool {
	numbers, words := countWords(line)
	word, _ := nextWord(notation.UTF8(line))
	if _, isPiece := notation.Piece(word); isPiece || words == 5 && numbers == 4 {
		return numbers >= 3
	}
	return isNumber(word) && (first && words == 1 || numbers >= 2 && words-numbers <= 1 || numbers >= 5)
}

func countWords(line []byte) (numbers, words int) {
	for word, rest := nextWord(notation.UTF8(line)); word != nil && words < 8; word, rest = nextWord(rest) {
		words++
		if isNumber(word) {
			numbers++
		}
	}
	return numbers, words
}

func isNumber(word []byte) bool {
	_, err := notation.Integer(word)
	return err == nil
}
