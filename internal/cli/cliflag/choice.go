package cliflag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A Choice is a flag's value that is one of some words, in any case. It is empty until set.
type Choice struct {
	Word  string
	words []string
}

// Register adds the flag to cmd, with the words that it accepts.
func (c *Choice) Register(cmd *cobra.Command, name, usage string, words ...string) {
	c.RegisterWithShorthand(cmd, name, "", usage, words...)
}

// RegisterWithShorthand is Register for a flag that may also be written as one letter.
func (c *Choice) RegisterWithShorthand(cmd *cobra.Command, name, shorthand, usage string, words ...string) {
	c.words = words
	cmd.Flags().VarP(c, name, shorthand, usage)
	Complete(cmd, name, words...)
}

// Set implements pflag.Value.
func (c *Choice) Set(text string) error {
	c.Word = strings.ToLower(text)
	if !slices.Contains(c.words, c.Word) {
		return fmt.Errorf("want one of %s", strings.Join(c.words, ", "))
	}
	return nil
}

func (c *Choice) String() string { return c.Word }

// Type implements pflag.Value.
func (*Choice) Type() string { return "word" }
