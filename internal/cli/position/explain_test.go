package position

import (
	"testing"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
)

func TestRefusedPairIsInTheUsersNumbers(t *testing.T) {
	numbering := notation.Numbering{FromTop: true, FromZero: true}
	plan := Plan{Style: notation.Style{Numbering: numbering}.On(8, 8)}
	refusal := &client.Error{
		Reason: client.ReasonLimitExceeded, Field: "board", Message: "from 8,1 to 1,3, the answer, alas, is unproved",
	}
	const want = "--board: from 0,0 to 7,2, the answer, alas, is unproved"
	var flags Flags
	flags.RegisterPiece(new(cobra.Command))
	if got := flags.Explain(plan.Reword(refusal)); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
