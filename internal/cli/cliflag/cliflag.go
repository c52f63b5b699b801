package cliflag

import "github.com/spf13/cobra"

// Complete offers fixed words for a flag, or none, in place of file names.
func Complete(cmd *cobra.Command, flag string, words ...string) {
	// It fails only for a flag that does not exist.
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}
