package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// helpColumns is the width at which the help wraps a flag's usage.
const helpColumns = 100

// A FlagGroup is a heading of the help, and the names of the flags that stand under it.
type FlagGroup struct {
	Heading string
	Names   []string
}

// GroupFlags divides the flags in the help of root and of every command beneath it. The flags that are in no group come
// first, so the groups are for the less common ones. A command shows only the groups of which it has a flag.
func GroupFlags(root *cobra.Command, groups []FlagGroup) {
	// This is no usage template, because running one keeps the linker from dropping unused methods.
	defaultUsage := root.UsageFunc()
	root.SetUsageFunc(func(cmd *cobra.Command) error {
		out := cmd.OutOrStderr()
		var usage strings.Builder
		cmd.SetOut(&usage)
		defer cmd.SetOut(out)
		if err := defaultUsage(cmd); err != nil {
			return err
		}
		flags := cmd.LocalFlags()
		_, err := fmt.Fprint(out, strings.Replace(usage.String(), flags.FlagUsages(), groupedUsages(flags, groups), 1))
		return err
	})
}

// groupedUsages lists the flags that are in no group, and then each group under its heading.
func groupedUsages(flags *pflag.FlagSet, groups []FlagGroup) string {
	isUngrouped := func(name string) bool {
		return !slices.ContainsFunc(groups, func(group FlagGroup) bool { return group.has(name) })
	}
	sections := []string{usagesOf(flags, isUngrouped)}
	for _, group := range groups {
		if usages := usagesOf(flags, group.has); usages != "" {
			sections = append(sections, group.Heading+":\n"+usages)
		}
	}
	return strings.Join(sections, "\n")
}

func (g FlagGroup) has(name string) bool { return slices.Contains(g.Names, name) }

// usagesOf lists the chosen flags, in the order that they have in flags.
func usagesOf(flags *pflag.FlagSet, isChosen func(name string) bool) string {
	chosen := pflag.NewFlagSet("", pflag.ContinueOnError)
	chosen.SortFlags = false
	flags.VisitAll(func(flag *pflag.Flag) {
		if isChosen(flag.Name) {
			chosen.AddFlag(flag)
		}
	})
	return chosen.FlagUsagesWrapped(helpColumns)
}
