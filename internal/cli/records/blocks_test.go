package records

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
)

func blockSizes(t *testing.T, r io.Reader, options Options) (sizes []int) {
	t.Helper()
	f, err := Open(r, Superpiece, options)
	if err != nil {
		t.Fatal(err)
	}
	err = f.EachBlock(func(block *Block) bool {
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
	if got := blockSizes(t, writes, Options{}); !slices.Equal(got, []int{1, 2, 1}) {
		t.Errorf("got blocks of %v", got)
	}
}

func TestBlocksOfAFileAreLarge(t *testing.T) {
	file := generated(Superpiece, 1e8, 10*blockRecords)
	if got := blockSizes(t, bytes.NewReader(file), Options{NeverWaits: true}); len(got) > 14 {
		t.Errorf("got blocks of %v", got)
	}
	wide := "pieces,a,b,c,d,note\n" + strings.Repeat("N,1,2,3,4,"+strings.Repeat("x", BlockBytes/2)+"\n", 5)
	if got := blockSizes(t, strings.NewReader(wide), Options{NeverWaits: true}); !slices.Equal(got, []int{2, 2, 1}) {
		t.Errorf("long rows give blocks of %v", got)
	}
}
