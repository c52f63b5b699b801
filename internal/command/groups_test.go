package command

import (
	"testing"

	"github.com/spf13/cobra"
)

func TestFlagsInNoGroupComeFirstAndEmptyGroupsAreLeftOut(t *testing.T) {
	cmd := &cobra.Command{Use: "solve", Run: func(*cobra.Command, []string) {}}
	cmd.Flags().SortFlags = false
	for _, name := range []string{"tls", "start", "server", "board"} {
		cmd.Flags().Bool(name, false, "usage")
	}
	root := &cobra.Command{Use: "program"}
	root.AddCommand(cmd)
	GroupFlags(root, []FlagGroup{
		{Heading: "Files", Names: []string{"input"}},
		{Heading: "Connection", Names: []string{"server", "tls", "token"}},
	})

	const want = `Usage:
  program solve [flags]

Flags:
      --start   usage
      --board   usage

Connection:
      --tls      usage
      --server   usage
`
	if got := cmd.UsageString(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
