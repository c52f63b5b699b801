package position

import (
	"fmt"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A SquareFlag is a flag's value that is a square, or the character that marks one in a picture.
type SquareFlag struct {
	flag   *pflag.Flag
	square *notation.Given
	mark   string
}

// Register adds the flag to cmd.
func (s *SquareFlag) Register(cmd *cobra.Command, name, usage string) {
	s.flag = cmd.Flags().VarPF(s, name, "", usage)
	cliflag.Once(cmd, name)
	cliflag.Complete(cmd, name)
}

// AsTyped returns the flag's name with its dashes, as the user spelt it.
func (s *SquareFlag) AsTyped() string { return cliflag.AsTyped(s.flag) }

// Set implements pflag.Value.
func (s *SquareFlag) Set(text string) error {
	if utf8.RuneCountInString(text) == 1 {
		s.square, s.mark = nil, text
		return nil
	}
	square, err := notation.Square(text)
	s.square, s.mark = &square, ""
	return err
}

func (s *SquareFlag) String() string {
	if s.square == nil {
		return s.mark
	}
	return s.square.String()
}

// Type implements pflag.Value.
func (*SquareFlag) Type() string { return "square" }

// SquareOf returns a flag's square, or nil if it was not given. The board must have been read.
func (b *BoardFlags) SquareOf(s *SquareFlag) (*notation.Given, error) {
	if s.mark == "" {
		b.WarnOfOrigin(s.square != nil && s.square.Form == notation.Numbers)
		return s.square, nil
	}
	if b.picture == nil {
		_, err := notation.Square(s.mark)
		return nil, fmt.Errorf("%s: %w", s.AsTyped(), err)
	}
	mark, _ := utf8.DecodeRuneInString(s.mark)
	square, err := b.picture.Find(mark)
	if err != nil {
		return nil, exit.BadInput(fmt.Errorf("%s: %w", s.AsTyped(), err))
	}
	square.Form = b.formOfMarks()
	return square, nil
}

// formOfMarks makes a FEN's squares count as named, so that the output has names, as chess players expect.
func (b *BoardFlags) formOfMarks() notation.Form {
	if b.picture.IsFEN && !b.Numbering().FromTop {
		return notation.Name
	}
	return notation.Mark
}
