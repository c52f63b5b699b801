package daemon

import (
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/command"
)

// warnOfUnknownVariables names each KNIGHTLY_* variable that sets no flag. One that was meant
// for --token-file would leave the server open. It never logs a value, which may be a token.
func warnOfUnknownVariables(flags *pflag.FlagSet, log *slog.Logger) {
	var known []string
	flags.VisitAll(func(flag *pflag.Flag) { known = append(known, command.VariableOf(flag.Name)) })
	bare := func(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "_", "")) }
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if value == "" || !strings.HasPrefix(strings.ToUpper(name), "KNIGHTLY_") || slices.Contains(known, name) {
			continue
		}
		line := log.With("name", name)
		if i := slices.IndexFunc(known, func(other string) bool { return strings.HasPrefix(bare(other), bare(name)) }); i >= 0 {
			line = line.With("nearest", known[i])
		}
		line.Warn("ignoring a variable that sets no flag of knightlyd")
	}
}

// choices returns the known values in a variable of OpenTelemetry's, which is a list or one value
// of any case. As its specification says, any other draws a warning and is ignored. The
// variable is left with just the known ones, because the SDK reads some for itself.
func choices(log *slog.Logger, name string, known ...string) (values []string) {
	for value := range strings.SplitSeq(os.Getenv(name), ",") {
		switch value = strings.ToLower(strings.TrimSpace(value)); {
		case value == "":
		case slices.Contains(known, value):
			values = append(values, value)
		default:
			log.Warn("ignoring an unknown value", "name", name, "value", value, "known", strings.Join(known, ","))
		}
	}
	// These fail only for a name that is not valid.
	_ = os.Unsetenv(name)
	if len(values) > 0 {
		_ = os.Setenv(name, strings.Join(values, ","))
	}
	return values
}
