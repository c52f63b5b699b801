package records_test

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/output"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// resultFor makes up a result from all of a record's question and its line, so that the output shows any difference in them.
func resultFor(r *records.Record) client.Result {
	if r.Err != nil {
		return client.Result{Err: &client.Error{Field: r.Err.Field, Message: fmt.Sprint(r.Line, r.Err.Message)}}
	}
	sum := r.Line + 3*r.From.Row + 5*r.From.Column + 7*r.To.Row + 11*r.To.Column + 13*r.Rows + 17*r.Columns
	for _, letter := range r.Piece.String() {
		sum = 19*sum + int64(letter)
	}
	if r.Board != nil {
		sum += 1 + int64(len(r.Board.Blocked()))
	}
	if sum%7 == 0 {
		return client.Result{Outcome: client.Unreachable}
	}
	return client.Result{Outcome: client.Reachable, Moves: sum & (1<<62 - 1)}
}

// withCare converts a file one record at a time, with none of the fast paths.
func withCare(text []byte, schema *records.Schema, options records.Options, format records.Format) (out []byte, err error) {
	f, err := records.Open(bytes.NewReader(text), schema, options)
	if err != nil {
		return nil, err
	}
	w, started := output.Writer{Format: format}, false
	err = f.Each(func(record *records.Record) bool {
		if !started {
			started = true
			w.Start(&f.Description, record)
		}
		result := resultFor(record)
		out = w.Append(out, record, &result)
		return true
	})
	return out, err
}

// inBlocks converts a file as the CLI does.
func inBlocks(text []byte, schema *records.Schema, options records.Options, format records.Format) (_ []byte, err error) {
	f, err := records.Open(bytes.NewReader(text), schema, options)
	if err != nil {
		return nil, err
	}
	w, out, started := output.Writer{Format: format}, new(output.Buffer), false
	err = f.EachBlock(func(block *records.Block) bool {
		defer block.Release()
		if !started {
			started = true
			w.Start(&f.Description, block.Record(0).Clone())
		}
		span := output.Span{Block: block, Results: new(client.ResultColumns)}
		writeSpan := func() {
			flush := func(part *output.Buffer) bool {
				out.Text = append(out.Text, part.Text...)
				part.Reset()
				return true
			}
			pending := new(output.Buffer)
			w.WriteSpan(pending, span, flush)
			flush(pending)
		}
		for i := range block.Len() {
			record := block.Record(i)
			result := resultFor(&record)
			span.Results.Outcomes, span.Results.Moves = append(span.Results.Outcomes, result.Outcome), append(span.Results.Moves, result.Moves)
			if result.Err != nil {
				writeSpan()
				out.Text = w.Append(out.Text, &record, &result)
				span.From = i + 1
			}
			span.To = i + 1
		}
		writeSpan()
		return true
	})
	return out.Text, err
}

func checkFastPaths(t *testing.T, text []byte, schema *records.Schema, options records.Options, formats ...records.Format) {
	t.Helper()
	for _, format := range formats {
		want, wantErr := withCare(text, schema, options, format)
		got, err := inBlocks(text, schema, options, format)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || !bytes.Equal(got, want) {
			same := 0
			for same < min(len(got), len(want)) && got[same] == want[same] {
				same++
			}
			same = max(0, same-100)
			t.Fatalf("%.200q as %q:\ngot  %.300q, %v\nwant %.300q, %v", text, format, got[same:], err, want[same:], wantErr)
		}
	}
}

// Files as programs write them. In an item, P stands for letters, N for a number, and T for the user's text.
var regularFiles = []struct {
	schema     *records.Schema
	head, item string
}{
	{records.Superpiece, "", "P\nN N N N\n"},
	{records.Superpiece, "", "camel N N\tN N\r\n"},
	{records.Pursuit, "1000000\n", "N\nN\nN\nN\nN\nN\n"},
	{records.Pursuit, "", "P N N N N N N\n"},
	{records.Superpiece, header, "P,N,N,N,N\n"},
	{records.Superpiece, "note;a;b;c;d;betza;board;blocked;last\r\n", "T;N;N;N;N;zebra;8x8;c3;T\r\n"},
	{records.Superpiece, "\"note\",pieces,a,b,c,d,blocked\n", "\"T\",\"P\", N, N, N, N,\"1,2 3,4\"\n"},
	{records.Superpiece, "pieces|a|b|c|d\n", "P|N|N|N|N\n"},
	{records.Superpiece, "[\n", "\t" + `{"pieces":"P","a":N,"b":N,"c":N,"d":N},` + "\n"},
	{records.Pursuit, "r\tc\tpr\tpc\tkr\tkc\tid\n", "N\tN\tN\tN\tN\tN\tT\n"},
	{records.Superpiece, "", `{"pieces":"P","start":{"row":"N","column":"N"},"target":{"row":"N","column":"N"}}` + "\n"},
	{records.Superpiece, "[\n", `  {"id": "T", "betza": "W", "a": N, "b": N, "target": {"column": N, "row": N}, "x": N.5, "y": ["a b\\"], "board": {"rows": 8, "columns": 9}},` + "\n"},
	{records.Pursuit, "", `{"result":N,"board":{"rows":N,"columns":N},"pawn":{"row":N,"column":N},"kr":N,"kc":N}` + "\r\n"},
}

// fill returns a file of items in which one value in oddEvery is not plain.
func fill(head, item string, items, oddEvery int) []byte {
	rng, text := chesstest.Rand(), []byte(head)
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	for _, c := range []byte(strings.Repeat(item, items)) {
		switch isOdd := rng.IntN(oddEvery) == 0; {
		case isOdd && strings.IndexByte("PNT", c) >= 0:
			text = append(text, pick("", "007", "-", "1e3", "3,0", "=1", " 2", "\"", "\n", "\\", "a;b", "-1+1", "\xff", "＝1", "```", "1234567890123456789")...)
		case c == 'P':
			text = append(text, pick("N", "qrb", "KP", "QRBNKP")...)
		case c == 'N':
			text = fmt.Append(text, (rng.Int64N(2e18)-1e18)>>rng.IntN(64))
		case c == 'T':
			text = append(text, pick("", "mine", "Zoë's 2nd try", "-1.5", "a=b")...)
		default:
			text = append(text, c)
		}
	}
	return text
}

func TestLongFilesComeOutTheSameByTheFastPaths(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	for _, file := range regularFiles {
		checkFastPaths(t, fill(file.head, file.item, 1000, 40), file.schema, records.Options{}, "", records.CSV, records.TSV, records.JSONL, records.Contest)
		checkFastPaths(t, fill(file.head, file.item, 4*records.BlockRecords, 80_000), file.schema, records.Options{NeverWaits: true}, "")
	}
}

func TestACountIsHeldToAmongRegularItems(t *testing.T) {
	for _, count := range []int{100, 5*records.BlockRecords - 1, 5 * records.BlockRecords, 5*records.BlockRecords + 1} {
		text := fill(fmt.Sprintln(count), "N N N N\n", 5*records.BlockRecords, 1e9)
		checkFastPaths(t, text, records.Superpiece, records.Options{NeverWaits: true, Defaults: records.Defaults{Piece: client.Betza("camel"), Board: client.NewBoard(8, 8)}}, records.JSONL)
	}
}

func TestRegularItemsTakeTheFastPath(t *testing.T) {
	for _, file := range regularFiles {
		f, _ := records.Open(bytes.NewReader(fill(file.head, file.item, 1000, 1e9)), file.schema, records.Options{NeverWaits: true})
		parsed, items := f.CountParsed()
		if parsed > 20 || items != 1000 {
			t.Errorf("%q: %d of %d items went to the full parser", file.item, parsed, items)
		}
	}
}

func TestRegularItemsCostNoAllocation(t *testing.T) {
	const items = 20_000
	for _, file := range regularFiles {
		text, read := fill(file.head, file.item, items, 1e9), 0
		allocations := testing.AllocsPerRun(1, func() {
			f, _ := records.Open(bytes.NewReader(text), file.schema, records.Options{NeverWaits: true})
			_ = f.EachBlock(func(block *records.Block) bool { // some of the files are cut short
				read += block.Len()
				block.Release()
				return true
			})
		})
		if read != 2*items || allocations > items/5 {
			t.Errorf("%q: %v allocations for %d items", file.item, allocations, read/2)
		}
	}
}

// The second item is tried against the layout of the first.
func FuzzFastPathsAgainstCarefulOnes(f *testing.F) {
	for _, file := range regularFiles {
		f.Add(file.head, string(fill("", file.item, 1, 1e9)), string(fill("", file.item, 2, 20)), file.schema == records.Pursuit)
	}
	f.Fuzz(func(t *testing.T, head, first, second string, isGame bool) {
		text := head + strings.Repeat(first, 3) + cmp.Or(second, first) + strings.Repeat(first, 4)
		checkFastPaths(t, []byte(text), schemaOf(isGame), records.Options{NeverWaits: len(text)%2 == 0}, "", records.JSONL, records.CSV)
	})
}
