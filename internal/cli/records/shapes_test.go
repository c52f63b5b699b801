package records_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/output"
	"github.com/knightly/knightly/internal/test/measure"
)

// chunkOnABitmap returns a chunk whose board has an eighth of its squares blocked.
func chunkOnABitmap(side, queries int) string {
	bitmap := base64.StdEncoding.EncodeToString(slices.Repeat([]byte{0x80}, side*side/8))
	items := strings.Join(slices.Repeat([]string{query}, queries), ",")
	return fmt.Sprintf(`{"board": {"rows": %d, "columns": %[1]d, "blocked_bitmap": %q}, "queries": [%s]}`, side, bitmap, items)
}

func eachBlockOf(t *testing.T, text string, use func(*records.File, *records.Block)) {
	t.Helper()
	f, err := records.Open(strings.NewReader(text), records.Superpiece, records.Options{NeverWaits: true})
	if err != nil {
		t.Fatal(err)
	}
	err = f.EachBlock(func(block *records.Block) bool {
		use(f, block)
		block.Release()
		return true
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheBoardOfAChunkIsReadOnce(t *testing.T) {
	cost := func(queries int) float64 {
		text := chunkOnABitmap(800, queries)
		return measure.Allocated(func() { eachBlockOf(t, text, func(*records.File, *records.Block) {}) })
	}
	if few, many := cost(10), cost(500); many > 2*few {
		t.Errorf("10 queries allocate %.0f bytes, and 500 allocate %.0f", few, many)
	}
}

func TestLongOutputIsFlushedAsItIsWritten(t *testing.T) {
	const mostBytes = 1100 << 10 // a share of a span, and one item more
	if lines, longest := writeChunk(t, 600, true); lines != 600 || longest > mostBytes {
		t.Errorf("got %d items, in parts of up to %d bytes", lines, longest)
	}
	if lines, _ := writeChunk(t, 600, false); lines > 100 {
		t.Errorf("%d items were written, though the first flush said to stop", lines)
	}
}

// writeChunk returns how many items of a chunk are written as JSON, and the most bytes between two flushes.
func writeChunk(t *testing.T, queries int, goesOn bool) (lines, longest int) {
	flush := func(out *output.Buffer) bool {
		lines, longest = lines+len(out.Ends), max(longest, len(out.Text))
		out.Reset()
		return goesOn
	}
	eachBlockOf(t, chunkOnABitmap(64, queries), func(f *records.File, block *records.Block) {
		var w output.Writer
		w.Start(&f.Description, block.Record(0).Clone())
		results := &client.ResultColumns{Outcomes: slices.Repeat([]client.Outcome{client.Reachable}, block.Len()), Moves: make([]int64, block.Len())}
		out := new(output.Buffer)
		w.WriteSpan(out, output.Span{Block: block, Results: results, To: block.Len()}, flush)
		flush(out)
	})
	return lines, longest
}

func TestAnItemAmongMenTeachesNoLayout(t *testing.T) {
	for _, text := range []string{
		"pieces,a,b,c,d,fen\n" + strings.Repeat("K,1,1,2,2,pp/pp w\nK,1,2,2,1,pp/pp w\n", 20),
		strings.Repeat(`{"pieces":"K","a":1,"b":1,"c":2,"d":2,"fen":"pp/pp w"}`+"\n"+`{"pieces":"K","a":1,"b":2,"c":2,"d":1,"fen":"pp/pp w"}`+"\n", 20),
	} {
		eachBlockOf(t, text, func(_ *records.File, block *records.Block) {
			for i := range block.Len() {
				if r := block.Record(i); slices.Contains(r.Board.Blocked(), r.From) {
					t.Errorf("line %d starts on a man", r.Line)
				}
			}
		})
	}
}

func TestRemarks(t *testing.T) {
	var manyKeys []string
	for i := range records.MostUnusedNames + 1 {
		manyKeys = append(manyKeys, fmt.Sprint("key", i))
	}
	for text, want := range map[string]records.Remarks{
		"N 1 2 3 4":                    {},
		"N 1 2 3 4\nN 1 2 c3":          {NamesSquareOfInfiniteBoard: true},
		"N 1 2 3 4\nN c3 1\nN 1 2 3 4": {},
		with(`"id": "a"`):              {},
		with(`"fen": "8/8/8"`):         {HasFEN: true},

		"id,pieces,start,target,Width,board,\nx,N,a1,b2,8,8x8,":           {UnusedNames: []string{"Width"}},
		query + with(`"mine": 1`) + with(`"obstacles": [], "mine": 2`):    {UnusedNames: []string{"mine", "obstacles"}},
		"pieces,a,b,c,d," + strings.Join(manyKeys, ",") + "\nN,1,2,3,4\n": {UnusedNames: manyKeys[:records.MostUnusedNames], HasMoreUnusedNames: true},
	} {
		var got records.Remarks
		var file *records.File
		eachBlockOf(t, text+"\n", func(f *records.File, _ *records.Block) { file = f })
		got.Add(file.Remarks())
		got.Add(file.Remarks())
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}
