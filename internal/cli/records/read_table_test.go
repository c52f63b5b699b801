package records

import (
	"strings"
	"testing"

	"github.com/knightly/knightly/internal/cli/records/csv"
)

func TestARowWithEndlessQuotesIsNotFollowedToTheEnd(t *testing.T) {
	const row = "N,0,0,1,2,x\",\"\n"
	f, err := Open(strings.NewReader("pieces,a,b,c,d,note\n"+strings.Repeat(row, 1000)), Superpiece, Options{})
	if err != nil {
		t.Fatal(err)
	}
	cells := csv.Splitter{Separator: ","}
	if _, bad, _ := f.nextRow(&cells); bad == nil || cells.Len() > 20 {
		t.Errorf("got %v after %d cells", bad, cells.Len())
	}
}
