package position

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A ListFlag is a flag that may be repeated, and gives squares or the characters that mark them in a picture.
type ListFlag struct {
	flag   *pflag.Flag
	values []string
}

// Register adds the flag to cmd.
func (l *ListFlag) Register(cmd *cobra.Command, name, usage string) {
	cmd.Flags().StringArrayVar(&l.values, name, nil, usage)
	l.flag = cmd.Flags().Lookup(name)
	cliflag.Complete(cmd, name)
}

func (l *ListFlag) isGiven() bool { return len(l.values) > 0 }

func isMark(word string) bool { return utf8.RuneCountInString(word) == 1 }

// words returns the words of all the values. A value of one character is a mark, even a space or a semicolon.
func (l *ListFlag) words() (words []string) {
	for _, value := range l.values {
		if isMark(value) {
			words = append(words, value)
		} else {
			words = slices.AppendSeq(words, notation.ListWords(value))
		}
	}
	return words
}

// marks returns the characters that the list takes from a picture.
func (l *ListFlag) marks() string {
	isSquare := func(word string) bool { return !isMark(word) }
	return strings.Join(slices.DeleteFunc(l.words(), isSquare), "")
}

// squaresOf returns a list's squares in the order given. The board must have been read.
func (b *BoardFlags) squaresOf(list *ListFlag) (squares []notation.Given, _ error) {
	for _, word := range list.words() {
		more, err := b.squaresOfWord(cliflag.AsTyped(list.flag), word)
		if err != nil {
			return nil, err
		}
		squares = append(squares, more...)
	}
	b.WarnOfOrigin(hasForm(squares, notation.Numbers))
	return squares, nil
}

func (b *BoardFlags) squaresOfWord(flag, word string) ([]notation.Given, error) {
	if !isMark(word) {
		squares, err := notation.Squares(word)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		return squares, nil
	}
	if b.picture == nil {
		return nil, fmt.Errorf("%s: %q is no square, and --board is no picture in which it could mark some",
			flag, word)
	}
	mark, _ := utf8.DecodeRuneInString(word)
	squares, err := b.picture.FindAll(mark)
	if err != nil {
		return nil, exit.BadInput(fmt.Errorf("%s: %w", flag, err))
	}
	for i := range squares {
		squares[i].Form = b.formOfMarks()
	}
	return squares, nil
}
