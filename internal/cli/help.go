package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/internal/command"
	"github.com/knightly/knightly/internal/spelling"
)

// flagGroups follow a command's common flags in its help.
var flagGroups = []command.FlagGroup{
	{Heading: "Other piece flags", Names: []string{"pieces", "betza"}},
	{Heading: "Board flags", Names: []string{"walls", "blocked", "occupied", "origin", "zero-based"}},
	{Heading: "File flags", Names: []string{"input", "expect", "differing", "skip"}},
	{Heading: "Connection flags", Names: []string{
		"server", "tls", "tls-ca", "tls-cert", "tls-key", "tls-server-name",
		"token", "token-file", "insecure-token", "patience",
	}},
}

// addHelpAndCompletion adds cobra's own commands, and makes them suggest the right word for a mistyped one.
func addHelpAndCompletion(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			suggestTopics(cmd)
		case "completion":
			cmd.Args = refuseUnknownShell
			// Cobra checks the arguments only of a command that can run.
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}

// newServerSignpost returns a hidden command for those who look for the server in this program.
func newServerSignpost() *cobra.Command {
	return &cobra.Command{
		Use: "serve", Aliases: []string{"server", "playground"}, Hidden: true, DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("the server is another program: run knightlyd, or knightlyd --playground for its page")
		},
	}
}

// suggestTopics makes help suggest a command for a topic that it does not know. It still succeeds, as in every release.
func suggestTopics(help *cobra.Command) {
	showHelp := help.Run
	help.Run = func(cmd *cobra.Command, args []string) {
		if _, _, err := cmd.Root().Find(args); err != nil {
			cmd.PrintErrln("knightly:", err)
			return
		}
		showHelp(cmd, args)
	}
}

func refuseUnknownShell(completion *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var shells []string
	for _, cmd := range completion.Commands() {
		shells = append(shells, cmd.Name())
	}
	return fmt.Errorf("the shell %q is none of %s%s", args[0], strings.Join(shells, ", "), suggestion(args[0], shells))
}

// suggestion returns a further line for the error about a mistyped word, or "" if no known word is like it.
func suggestion(typed string, known []string) string {
	typed = strings.ToLower(typed)
	alike := slices.Concat(spelling.Nearest(typed, known), spelling.Overlapping(typed, known))
	if typed == "" || len(alike) == 0 {
		return ""
	}
	return "\nDid you mean " + alike[0] + "?"
}
