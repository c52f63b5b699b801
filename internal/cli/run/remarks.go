package run

import (
	"strings"

	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/position"
	"github.com/knightly/knightly/internal/cli/records"
)

// explainRemarks returns the notes that end a run, on what may have been meant otherwise.
func explainRemarks(remarks records.Remarks, numbering notation.Numbering) (notes []string) {
	var names []string
	for _, name := range remarks.UnusedNames {
		names = append(names, fault.Quote(name))
	}
	if remarks.HasMoreUnusedNames {
		names = append(names, "and more")
	}
	if len(names) > 0 {
		notes = append(notes, "these columns or keys were kept as your own, and not used: "+strings.Join(names, ", "))
	}
	if remarks.NamesSquareOfInfiniteBoard {
		notes = append(notes, position.InfiniteBoardRemark)
	}
	if remarks.HasFEN && numbering.FromTop {
		notes = append(notes, "with --origin top-left, a1 is on a FEN's first rank as written, which is its top one")
	}
	return notes
}
