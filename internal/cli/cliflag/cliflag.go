// Package cliflag adds to cobra what the flags of several commands need: a value that is one of some words, a value
// that may be given only once, other spellings, and completion by fixed words.
package cliflag

import "github.com/spf13/cobra"

// Complete offers fixed words for a flag, or none, in place of file names.
func Complete(cmd *cobra.Command, flag string, words ...string) {
	completions := cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	// Registering fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, completions))
}
