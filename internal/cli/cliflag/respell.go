package cliflag

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/chess/fault"
)

// typedAs is the key of the annotation that has the other spelling by which a flag was given.
const typedAs = "typed as"

// Respell lets cmd's flags be written in other ways. The map gives the flag that each other spelling stands for.
// A spelling is a hidden flag and no rule of normalization, so that messages and suggestions can name it.
func Respell(cmd *cobra.Command, flagOf map[string]string) {
	for _, spelling := range slices.Sorted(maps.Keys(flagOf)) {
		original := cmd.Flags().Lookup(flagOf[spelling])
		value := respeltValue{Value: original.Value, original: original, spelling: spelling}
		cmd.Flags().AddFlag(&pflag.Flag{Name: spelling, Value: value, Hidden: true})
		Complete(cmd, spelling)
	}
}

// A respeltValue sets the original flag, as if the user had given that.
type respeltValue struct {
	pflag.Value
	original *pflag.Flag
	spelling string
}

func (v respeltValue) Set(text string) error {
	v.original.Changed = true
	if v.original.Annotations == nil {
		v.original.Annotations = map[string][]string{}
	}
	v.original.Annotations[typedAs] = []string{v.spelling}
	return v.Value.Set(text)
}

// AsTyped returns a flag's name with its dashes, in the spelling by which the user gave it.
func AsTyped(flag *pflag.Flag) string {
	if spellings := flag.Annotations[typedAs]; len(spellings) > 0 {
		return "--" + spellings[0]
	}
	return "--" + flag.Name
}

// CheckAgreement returns an error if two flags that say the same thing are both given, with different values.
func CheckAgreement(flags *pflag.FlagSet, oneName, otherName string) error {
	one, other := flags.Lookup(oneName), flags.Lookup(otherName)
	if !one.Changed || !other.Changed || one.Value.String() == other.Value.String() {
		return nil
	}
	return fmt.Errorf("--%s is %s, but --%s is %s; give only one of them",
		oneName, fault.Quote(one.Value.String()), otherName, fault.Quote(other.Value.String()))
}
