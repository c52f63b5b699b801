package cliflag

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/chess/fault"
)

// Once makes it an error to give a flag two different values. It is for the parts
// of a question, where keeping the last would answer only one of the two asked.
func Once(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		flag.Value = &singleValue{Value: flag.Value}
	}
}

type singleValue struct {
	pflag.Value
	given bool
}

func (v *singleValue) Set(text string) error {
	before := v.String()
	if err := v.Value.Set(text); err != nil {
		return err
	}
	if v.given && v.String() != before {
		return fmt.Errorf("it is already %s, and takes one value", fault.Quote(before))
	}
	v.given = true
	return nil
}
