// Package command has what the two programs' command lines share.
package command

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
)

// version is set by the linker in make build and make dist.
var version string

// Version returns the version of the running program.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// VariableOf returns the name of the variable that sets a flag.
func VariableOf(flag string) string {
	return "KNIGHTLY_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// FromEnvironment sets each flag that the command line did not from the
// variable KNIGHTLY_<FLAG>, if that is not empty.
func FromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := VariableOf(flag.Name)
		if value := os.Getenv(name); value != "" && !flag.Changed && err == nil {
			err = flags.Set(flag.Name, value)
			if err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
		}
	})
	return err
}
