package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/spelling"
)

// mostSuggestions keeps the advice for a flag of one letter short. Flags are declared with the common ones first.
const mostSuggestions = 3

// WithFlagAdvice adds a line to the error of a command whose arguments have a mistyped flag. The line names the flag
// that was probably meant. Any other error is returned as it is.
func WithFlagAdvice(err error, cmd *cobra.Command, args []string) error {
	name := mistypedFlag(err, cmd, args)
	if name == "" {
		return err
	}
	advice := adviceOnFlag(cmd, name)
	if advice == "" {
		return err
	}
	return fmt.Errorf("%w\n%s", err, advice)
}

// mistypedFlag returns the name of the flag that caused err, without its dashes, or "".
func mistypedFlag(err error, cmd *cobra.Command, args []string) string {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if isUnknown && unknown.GetSpecifiedShortnames() == "" {
		return unknown.GetSpecifiedName()
	}
	// After one dash, pflag reads each letter as a flag. So its error has only the end of the word, and it need not be
	// about an unknown flag: -origin is -o with the value "rigin".
	for i, arg := range args {
		if arg == "--" {
			break
		}
		word, hasDash := strings.CutPrefix(arg, "-")
		isValue := i > 0 && awaitsValue(cmd, args[i-1])
		if !hasDash || strings.HasPrefix(word, "-") || isValue {
			continue
		}
		name, _, _ := strings.Cut(word, "=")
		isLongFlag := cmd.Flags().Lookup(name) != nil
		hasUnknownLetter := isUnknown && strings.HasSuffix(word, unknown.GetSpecifiedShortnames())
		if isLongFlag || hasUnknownLetter {
			return name
		}
	}
	return ""
}

// awaitsValue reports whether arg is a long flag that takes the next argument as its value.
func awaitsValue(cmd *cobra.Command, arg string) bool {
	name, isLong := strings.CutPrefix(arg, "--")
	flag := cmd.Flags().Lookup(name)
	return isLong && flag != nil && flag.NoOptDefVal == ""
}

// adviceOnFlag returns a sentence about a flag that cmd could not read, or "" if nothing is like it.
func adviceOnFlag(cmd *cobra.Command, typed string) string {
	name := strings.ReplaceAll(strings.ToLower(typed), "_", "-")
	known := flagNames(cmd)
	if nearest := spelling.Nearest(name, known); len(nearest) > 0 {
		return suggestFlags(nearest)
	}
	if owners := commandsWithFlag(cmd.Root(), name); len(owners) > 0 {
		return fmt.Sprintf("--%s is a flag of %s.", name, joinAsProse(owners, "and"))
	}
	if overlapping := spelling.Overlapping(name, known); len(overlapping) > 0 {
		return suggestFlags(overlapping)
	}
	return ""
}

// flagNames includes the hidden flags, which are other spellings.
func flagNames(cmd *cobra.Command) []string {
	var names []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}

func commandsWithFlag(root *cobra.Command, flag string) []string {
	var names []string
	for _, cmd := range root.Commands() {
		if slices.Contains(flagNames(cmd), flag) {
			names = append(names, cmd.Name())
		}
	}
	return names
}

func suggestFlags(names []string) string {
	var flags []string
	for _, name := range names[:min(len(names), mostSuggestions)] {
		flags = append(flags, "--"+name)
	}
	return "Did you mean " + joinAsProse(flags, "or") + "?"
}

// joinAsProse writes one or more words as in "a, b and c".
func joinAsProse(words []string, conjunction string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
