package records_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/internal/cli/records"
)

func blockSizes(t *testing.T, r io.Reader, options records.Options) (sizes []int) {
	t.Helper()
	f, err := records.Open(r, records.Superpiece, options)
	if err != nil {
		t.Fatal(err)
	}
	err = f.EachBlock(func(block *records.Block) bool {
		sizes = append(sizes, block.Len())
		block.Release()
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
	return sizes
}

func TestBlockEndsBeforeAReadThatMayWait(t *testing.T) {
	const line = "N 100000000 100000000 3 4\n"
	writes := io.MultiReader(strings.NewReader(line), strings.NewReader(line+line+line[:5]), strings.NewReader(line[5:]))
	if got := blockSizes(t, writes, records.Options{}); !slices.Equal(got, []int{1, 2, 1}) {
		t.Errorf("got blocks of %v", got)
	}
}

func TestBlocksOfAFileAreLarge(t *testing.T) {
	file := generated(records.Superpiece, 1e8, 10*records.BlockRecords)
	if got := blockSizes(t, bytes.NewReader(file), records.Options{NeverWaits: true}); len(got) > 14 {
		t.Errorf("got blocks of %v", got)
	}
	wide := "pieces,a,b,c,d,note\n" + strings.Repeat("N,1,2,3,4,"+strings.Repeat("x", records.BlockBytes/2)+"\n", 5)
	if got := blockSizes(t, strings.NewReader(wide), records.Options{NeverWaits: true}); !slices.Equal(got, []int{2, 2, 1}) {
		t.Errorf("long rows give blocks of %v", got)
	}
}
