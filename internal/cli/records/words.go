package records

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/knightly/knightly/internal/cli/notation"
)

// isWord reports whether text starts with a letter.
func isWord(text []byte) bool {
	first, _ := utf8.DecodeRune(text)
	return unicode.IsLetter(first)
}

func isNumber(word []byte) bool {
	_, err := notation.Integer(word)
	return err == nil
}

// mostCountedWords is more than any item has. Counting no further keeps a line of many items linear.
const mostCountedWords = 8

func countWords(line []byte) (numbers, words int) {
	for words < mostCountedWords {
		var word []byte
		if word, line = notation.NextWord(line); word == nil {
			break
		}
		words++
		if isNumber(word) {
			numbers++
		}
	}
	return numbers, words
}

// numbersOnLine counts each word as a number, and a square's name as two.
func numbersOnLine(text []byte) (numbers int) {
	for numbers < mostCountedWords {
		var word []byte
		if word, text = notation.NextWord(text); word == nil {
			break
		}
		if numbers%2 == 0 && notation.IsAlgebraic(word) {
			numbers++
		}
		numbers++
	}
	return numbers
}

// shortFields returns the fields of an item whose numbers are the rest of a line, if the defaults give its
// others: its board, or that and the squares too. A board alone serves only names, since numbers may span lines.
func (d *Description) shortFields(text []byte) []FieldID {
	if d.Defaults.squareCount() == 0 && (d.Defaults.Board == nil || d.Schema == Superpiece) {
		return nil
	}
	if first, _ := notation.NextWord(text); d.Defaults.squareCount() == 0 && !notation.IsAlgebraic(first) {
		return nil
	}
	numbers, fields := numbersOnLine(text), slices.Clone(d.Schema.Numbers)
	fields = slices.DeleteFunc(fields, func(id FieldID) bool { return id >= BoardRows && d.Defaults.has(id) })
	if len(fields) != numbers {
		fields = slices.DeleteFunc(fields, d.Defaults.has)
	}
	if len(fields) != numbers || numbers == len(d.Schema.Numbers) {
		return nil
	}
	return fields
}

var commaPair = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?\d+,-?\d+$`) })

// splitPairs writes each ROW,COLUMN as two numbers, if there is a default square. A file may
// then list squares as the flags give them, so 3,0 is no longer a number with a decimal comma.
func (d *Description) splitPairs(line []byte) []byte {
	if d.Defaults.squareCount() == 0 || bytes.IndexByte(line, ',') < 0 {
		return line
	}
	words := bytes.FieldsFunc(line, notation.IsSpace)
	for i, word := range words {
		if commaPair().Match(word) {
			words[i] = bytes.Replace(word, []byte(","), []byte(" "), 1)
		}
	}
	return bytes.Join(words, []byte(" "))
}
