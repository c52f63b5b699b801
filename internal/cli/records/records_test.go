package records_test

import (
	"bytes"
	"compress/gzip"
	standard "encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/generate"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/csv"
	"github.com/knightly/knightly/internal/cli/records/output"
)

// read returns a line for each item, and one for an error that ends the file.
func read(r io.Reader, schema *records.Schema, format records.Format) []string {
	return readWith(r, schema, records.Options{Format: format})
}

func readWith(r io.Reader, schema *records.Schema, options records.Options) (items []string) {
	f, err := records.Open(r, schema, options)
	if err == nil {
		err = f.Each(func(record *records.Record) bool {
			item := schema.Describe(&record.Question, notation.Numbering{})
			if bad := record.Err; bad != nil {
				item = f.Explain(&client.Error{Field: bad.Field, Message: bad.Message})
			} else if record.Board != nil && len(record.Board.Blocked()) > 0 {
				item += fmt.Sprint(record.Board.Blocked())
			}
			items = append(items, fmt.Sprintf("%d: %s", record.Line, item))
			return true
		})
	}
	if err != nil {
		items = append(items, err.Error())
	}
	return items
}

const (
	header = "pieces,start_row,start_column,target_row,target_column\n"
	query  = `{"pieces": "N", "start": {"row": 1, "column": 2}, "target": {"row": 3, "column": 4}}`
)

// with returns query with more keys.
func with(keys string) string { return query[:len(query)-1] + ", " + keys + "}" }

// Each wanted line is the start of the one that read gives.
var readings = []struct {
	schema *records.Schema
	text   string
	want   []string
}{
	{records.Superpiece, "", nil},
	{records.Superpiece, "2\nNK\n1 2 3 4\nb\n-1 -2 -3 -4", []string{"2: NK 1 2 3 4", "4: B -1 -2 -3 -4"}},
	{records.Superpiece, "2 N 1 2 3 4 K 5 6 7 8\x1a", []string{"1: N 1 2 3 4", "1: K 5 6 7 8"}},
	{records.Superpiece, "```\r# mine\rcamel\u00a01 2 −3 4,0\r\rbetza=NN 1 2 3 4\r```", []string{"3: camel 1 2 -3 4", "5: betza=NN 1 2 3 4"}},
	{records.Superpiece, "3\nN\n1 2 3\nK\n1 2 3 4 5\nB\n1 2 3 4\n", []string{"2: the item has 3 numbers", "4: the item has 5 numbers", "6: B 1 2 3 4"}},
	{records.Superpiece, "2\nN\n1 b 3 4\nNX\n1 2 3 4\n", []string{`2: start_column: "b"`, "4: NX 1 2 3 4"}},
	{records.Superpiece, "1\nN 1 2 3 4\nK 1 2 3 4", []string{"2: N", "line 3: there are more items than the count, 1"}},
	{records.Superpiece, "3\nN 1 2 3 4\n", []string{"2: N", "line 3: the file is cut short: it has 1 items"}},
	{records.Superpiece, "N 1 2 3 4\nK 1 2", []string{"1: N", "line 2: the file is cut short: item 2"}},
	{records.Superpiece, "N g1 f3\nb b1 3 4\nK\na1\nH8\nN 1 a1 2\nN a1 b2 c3", []string{"1: N 1 7 3 6", "2: B 1 2 3 4", "3: K 1 1 8 8", "6: the item has 3", "7: the item has 6"}},
	{records.Superpiece, "2\nR4\n1 2 3 4\nW2 1 2 3 4", []string{"2: R4 1 2 3 4", "4: W2 1 2 3 4"}},
	{records.Pursuit, "8 9 b2 h7\n8\n9\nl2\n2\n3\n4", []string{"1: 8 9 2 2 7 8", `2: pawn_row: "l2"`}},
	{records.Superpiece, "N 1 2", []string{"line 1: the file is cut short: item 1 has 2 of its 4 numbers; --start or --target"}},
	{records.Superpiece, "..#\n.#.\n", []string{"it starts with"}},
	{records.Superpiece, "2 2\n..\n.#\n", []string{"it starts with"}},
	{records.Superpiece, "3 4\n####\n#A.#\n#.B#\n", []string{"it starts with"}},
	{records.Superpiece, "1\n#a.b\n#c.d\nN 1 2 3 4", []string{"4: N 1 2 3 4"}},
	{records.Superpiece, "0\n#a.b\n#c.d", nil},
	{records.Superpiece, "Start;Target\nmonday;x\npieces;a;b;c;d\nN;1;2;3;4", []string{"4: N 1 2 3 4"}},
	{records.Pursuit, "8/8/8/4k3 w - - 0 1\n", []string{"it starts with"}},
	{records.Superpiece, "<html>\nsome words here", []string{"it starts with"}},
	{records.Superpiece, "\x7fELF\x02\x01", []string{"it starts with"}},
	{records.Superpiece, "x,y\n1,2\n", []string{"it starts with"}},
	{records.Superpiece, "Dear reader\nthese are not queries at all", []string{`it starts with "Dear reader", and is in no known format; expected items such as`}},
	{records.Superpiece, "-1\n", []string{"line 1: the count of items, -1"}},
	{records.Superpiece, "1\n9\n9\n1\n1\n2\n2\n", []string{`line 2: this looks like input for "knightly pursuit"`}},
	{records.Pursuit, "1\nN\n1 2 3 4\n", []string{`line 2: this looks like input for "knightly superpiece"`}},
	{records.Pursuit, "2 9 8 1 2 3 4 7 6 4 3 2 1", []string{"1: 9 8 1 2 3 4", "1: 7 6 4 3 2 1"}},
	{records.Pursuit, "9 8\n1 2\n3 4\nking 7 6 4 3 2 1", []string{"1: 9 8 1 2 3 4", "4: king 7 6 4 3 2 1"}},
	{records.Pursuit, "3\n9 8 1 2 3\n9 8 1 2 3 4 5\n9 8 1 2 3 4", []string{"2: the item has 5", "3: the item has 7", "4: 9 8 1 2 3 4"}},
	{records.Pursuit, "2\nx\n8\n1\n2\n3\n4\n7\n6\n4\n3\n2\n1\n", []string{`2: rows: "x"`, "8: 7 6 4 3 2 1"}},

	{records.Superpiece, "sep=;\nMy tests\n\nD ; C;B;A;Pieces;note\n4;3,0;2;1; n ;\"a\r\n\"\"b\"\n;;;\n8;7;6;5;K", []string{"5: N 1 2 3 4", "8: K 5 6 7 8"}},
	{records.Pursuit, "Knight Row\tknightColumn\tPAWN_ROW\tpawn col\trows\tcolumns\tc\n3\t4\t1\t2\t9\t8\tmine", []string{"2: 9 8 1 2 3 4"}},
	{records.Superpiece, "betza,a,b,c,d,board,blocked\nNN,1,2,3,4,8x9,\"2,2 c3\"\nW,1,2,3,4,,", []string{"2: betza=NN 1 2 3 4 on 8x9[2,2 3,3]", "3: betza=W 1 2 3 4"}},
	{records.Superpiece, header + "N,1,,3,4\nN,1,2,3\nN,1,0,2,3,4\n" + header + "N,1,2,3,4,,", []string{"2: start_column: is empty", "3: target_column: is required", "4: the row has 6 cells", "6: N 1 2 3 4"}},
	{records.Superpiece, header + "\"N,1,2,3,4\nK,1,2,3,4\n\"B\",1,2,3,4\n\"R", []string{"2: a cell's opening quote", "3: K", "4: B", "5: a cell's opening quote"}},
	{records.Superpiece, "pieces,a,b,c,d,note\nK,1,3,0,5,6,\nK,1,2,3,4,mine,\n# mine\npieces,c,d,a,b\nK,1,2,3,4", []string{"2: the row has 7 cells", "3: K 1 2 3 4", "line 5: a second header"}},
	{records.Superpiece, "pieces\ta\tb\tc\td\tColumn1\nK\t1\t2\t3\t4\t\"\nN\t1\t2\t3\t4\t\"\nB\t1\t2\t3\t4\t\"best\" move", []string{"2: K", "3: N", "4: B"}},
	{records.Superpiece, "Round 3 of 5, 25 12 2026\nnote,pieces,a,b,c,d\n\"two\nlines\",N,1,2,3,4", []string{"3: N 1 2 3 4"}},
	{records.Superpiece, "Pieces,Start,Target,a\nN,a1,\"2,3\",mine\nN,a1,\nN,1,2,3,4\nN,a,b2", []string{"2: N 1 1 2 3", "3: Target: is empty", "4: the row has 5 cells", `5: Start: "a" is not a square`}},
	{records.Superpiece, "start,pieces,a,b,c,d,targets\nnoon,N,1,2,3,4,5", []string{"2: N 1 2 3 4"}},
	{records.Superpiece, "Piece,Start,,Target,\n" + header + "N,1,2,3,4", []string{"3: N 1 2 3 4"}},
	{records.Superpiece, "Piece,From,To\nR,a1,e5", []string{"2: R 1 1 5 5"}},
	{records.Superpiece, "piece,start_x,start_y,To X,toY,a\nN,1,2,3,4,mine", []string{"2: N 2 1 4 3"}},
	{records.Superpiece, "piece,from_row,from_col,to_row,to_column\nN,1,2,3,4", []string{"2: N 1 2 3 4"}},
	{records.Pursuit, "piece,r,c,pawn_x,pawn_y,knight_x,knight_y,fen\nK,9,8,1,2,3,4,8/8", []string{"2: K 9 8 2 1 4 3"}},
	{records.Superpiece, "pieces,piece,start,from,a,b,c,d,to,start_x\nN,K,x,x,1,2,3,4,x,x", []string{"2: N 1 2 3 4"}},
	{records.Superpiece, "pieces,start,from,target,to\nN,a1,me,b2,you", []string{"2: N 1 1 2 2"}},
	{records.Superpiece, "pieces,start_x,from_x,start_y,target\nN,1,1,1,b2", []string{`2: "start_x" and "from_x" mean the same`}},
	{records.Superpiece, "pieces,start_row,start_x,target\nN,1,1,b2", []string{`2: "start_x" is not a known name`}},
	{records.Superpiece, "pieces,start,target,form,fens,pice\nN,a1,b2,x,x,x", []string{"2: N 1 1 2 2"}},
	{records.Superpiece, "From,To\npieces,start,target\nN,a1,b2", []string{"3: N 1 1 2 2"}},
	{records.Superpiece, "# from, to\nN 1 2 3 4", []string{"2: N 1 2 3 4"}},
	{records.Superpiece, "pieces,start,target,FEN,blocked\nR,a1,c2,p1k/R*1 w,\nR,a1,c2,p1k/R*1 w,c1\nR,a2,c1,p1k/R*1 w,\nR,a1,c2,2x3,\nR,a1,c2,,\nR,a1,c2,3/2,\nR,a1,c2,N/A,", []string{
		"2: R 1 1 2 3 on 2x3[1,2 2,1]", "3: R 1 1 2 3 on 2x3[1,2 1,3 2,1]", "4: R 2 1 1 3 on 2x3[1,1 1,2 2,3]", "5: R 1 1 2 3 on 2x3", "6: R 1 1 2 3",
		"7: FEN: rank 1 of the FEN", `8: FEN: "N/A" is not a size such as 8x8 (ROWSxCOLUMNS), nor a FEN`,
	}},
	{records.Superpiece, "pieces,start,target,fen,rows,columns\nR,a1,c2,pp/pp w,4,5", []string{"2: R 1 1 2 3 on 4x5"}},
	{records.Superpiece, "pieces,start,target,fen,board\nR,a1,b2,3/3,pp/pp w", []string{"2: R 1 1 2 2 on 2x2[1,2 2,1]"}},
	{records.Pursuit, "board,pawn,knight\n8/8/8,a1,b3", []string{`2: board: "8/8/8" is not a size such as 8x8 (ROWSxCOLUMNS); a game takes only a size`}},
	{records.Superpiece, `{"piece": "N", "from": {"x": 2, "y": 1}, "to": {"Y": 3, "column": 4}, "board": {"rows": 4, "columns": 5, "blocked": [{"x": 5, "y": 4}]}}`, []string{"1: N 1 2 3 4 on 4x5[4,5]"}},
	{records.Superpiece, `{"pieces": "N", "start": {"x": 2, "y": 1, "row": 1}, "target": "a1"}`, []string{"1: start: has both row and y"}},
	{records.Superpiece, `{"board": "pp/pp w", "queries": [{"piece": "K", "from": "a1", "to": "b2"}, {"piece": "K", "from": "a2", "to": "b1"}, {"piece": "K", "from": "a1", "to": "b2", "fen": "2/2"}]}`, []string{
		"1: K 1 1 2 2 on 2x2[1,2 2,1]", "1: K 2 1 1 2 on 2x2[1,1 2,2]", "1: K 1 1 2 2 on 2x2",
	}},
	{records.Pursuit, "board,pawn,knight\n8x9,b2,h7", []string{"2: 8 9 2 2 7 8"}},
	{records.Superpiece, "sep=^\npieces^a^b^c^d\nN^1^2^3,0^4", []string{"3: N 1 2 3 4"}},
	{records.Superpiece, "\"SEP=§\"\nnote§pieces§a§b§c§d\n°§N§1§2§3§4", []string{"3: N 1 2 3 4"}},
	{records.Superpiece, "sep=;\n" + header + "N,1,2,3,4", []string{"3: N 1 2 3 4"}},
	{records.Superpiece, "PAWN 1 2 3 4 # mine", []string{"1: PAWN 1 2 3 4"}},
	{records.Superpiece, "peices,a,b,c,d\nN,1,2,3,4", []string{`2: "peices" is not a known name`}},
	{records.Superpiece, "pieces,piece,a,b,c,d\nN,mine,1,2,3,4", []string{"2: N 1 2 3 4"}},
	{records.Superpiece, "pieces,a,b,c,d,D\nN,1,2,3,4,5", []string{`2: "d" is given twice`}},
	{records.Superpiece, "pieces,a,b,c\nN,1,2,3", []string{"line 1: the header has no column target_column"}},
	{records.Superpiece, "N,1,2,3,4\n", []string{"line 1: no header line"}},
	{records.Pursuit, header, []string{`line 1: this looks like input for "knightly superpiece"`}},

	{records.Superpiece, "// mine\n" + query + "\r\n\n" + with(`"note": "}{\""`), []string{"2: N 1 2 3 4", "4: N 1 2 3 4"}},
	{records.Superpiece, "[\n  " + strings.ReplaceAll(query, ", ", ",\n    ") + ",\n  null, " + query + ",\n]", []string{"2: N", `7: "null" is not`, "7: N"}},
	{records.Superpiece, query[:30] + "\n" + query + "\n" + query[:13] + "\n" + query, []string{"1: the object is not valid", "2: N", "3: the object is not valid", "4: N"}},
	{records.Superpiece, with("\"a\": 7, \"board\":\n{\"rows\": 3, \"columns\": 4, \"blocked\": [\n{\"row\": 1, \"column\": 1},\n{\"row\": 2, \"column\": 1}]}"), []string{"1: N 1 2 3 4 on 3x4[1,1 2,1]"}},
	{records.Superpiece, "[" + query, []string{"1: N", "line 1: the file is cut short"}},
	{records.Superpiece, with(`"board": {"rows": "3", "columns": 4.0, "blocked": [{"row": 1, "column": 1}], "blockedBitmap": "IAA="}`), []string{"1: N 1 2 3 4 on 3x4[1,1 2,2]"}},
	{records.Superpiece, with(`"bord": {}`) + with(`"board": {}`) + with(`"pieces": "K"`), []string{`1: "bord" is not`, "1: board.rows: is required", `1: "pieces" is given twice`}},
	{records.Superpiece, strings.Replace(query, "column", "colum", 1), []string{`1: start: has the key "colum"`}},
	{records.Superpiece, `{"pieces": "N", "a": 1e3, "b": "-2.5E1", "target": {"row": 1.000, "column": 1e18}}`, []string{"1: N 1000 -25 1 1000000000000000000"}},
	{records.Superpiece, strings.Replace(query, "1", "1e-1", 1) + strings.Replace(query, "1", `"1.000"`, 1), []string{`1: start.row: "1e-1" is not`, `1: start.row: "1.000" is ambiguous`}},
	{records.Superpiece, `{"pieces": "N", "start": "a1", "target": "2,3", "board": {"rows": 3, "columns": 3, "blocked": ["b1"]}}`, []string{"1: N 1 1 2 3 on 3x3[1,2]"}},
	{records.Superpiece, "{\"queries\": [\n" + query + ",\n7, {\"pieces\": N},\n" + with(`"board": "5x5"`) + "],\n\"board\": {\"rows\": 8, \"columns\": 9}, \"withRoute\": true}\n" + query,
		[]string{"2: N 1 2 3 4 on 8x9", `3: "7" is not`, "3: the object is not valid", "4: N 1 2 3 4 on 5x5", "6: N 1 2 3 4"}},
	{records.Pursuit, `{"board": "8x9", "games": [{"pawn": "b2", "pursuer": "h7"}], "queries": [{}]}`, []string{"1: 8 9 2 2 7 8", "line 1: the chunk also has"}},
	{records.Superpiece, with(`"queries": [1]`), []string{"1: N 1 2 3 4"}},
	{records.Superpiece, `{"bord": {}, "queries": []}`, []string{`line 1: chunk: has the key "bord"`}},
	{records.Superpiece, `{"queries": [` + query + `]`, []string{"line 1: the chunk that opens here is not valid JSON: unexpected end"}},
	{records.Superpiece, `{"queryColumns": {}}`, []string{"line 1: the chunk has columns"}},
	{records.Superpiece, `{"games": []}`, []string{`line 1: this looks like input for "knightly pursuit"`}},
	{records.Pursuit, `{"board": {"rows": 9, "columns": 8}, "pawn": {"row": 1, "column": 2}, "knight_row": 3, "kc": 4}`, []string{"1: 9 8 1 2 3 4"}},
	{records.Pursuit, query, []string{`line 1: this looks like input for "knightly superpiece"`}},
}

func TestReadings(t *testing.T) {
	for _, test := range readings {
		if got := read(strings.NewReader(test.text), test.schema, ""); !slices.EqualFunc(got, test.want, strings.HasPrefix) {
			t.Errorf("%q:\ngot  %q\nwant %q", test.text, got, test.want)
		}
	}
}

func gzipped(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a Buffer never fails
	_ = w.Close()
	return packed.Bytes()
}

func TestEncodings(t *testing.T) {
	const text = "März\r\n" + header + "N,–4,2,3,4\r\n"
	for _, e := range []encoding.Encoding{
		unicode.UTF8BOM, charmap.Windows1252, utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	} {
		encoded, err := e.NewEncoder().Bytes([]byte(text))
		for _, data := range [][]byte{encoded, gzipped(encoded)} {
			if got := read(bytes.NewReader(data), records.Superpiece, ""); err != nil || !slices.Equal(got, []string{"3: N -4 2 3 4"}) {
				t.Errorf("%v: got %q, %v", e, got, err)
			}
		}
	}
}

func TestFailedReadNeverGivesPartOfANumber(t *testing.T) {
	for _, text := range []string{"N 1 2 3 4\nN 1 2 3 45", header + "N,1,2,3,4\nN,1,2,3,45"} {
		got := read(io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF)), records.Superpiece, "")
		if len(got) != 2 || !strings.Contains(got[1], "cannot read on") {
			t.Errorf("got %q", got)
		}
	}
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("x", records.MaxLineBytes+10)
	for _, text := range []string{
		header + long + "\nN,1,2,3,4",
		header + long[:csv.MaxFieldBytes+1] + "\nN,1,2,3,4",
		header + strings.Repeat(",", csv.MaxColumns) + "\nN,1,2,3,4",
		with(`"note": "`+long+`"`) + "\n" + query,
	} {
		got := read(strings.NewReader(text), records.Superpiece, "")
		if len(got) != 2 || !strings.Contains(got[0], " MiB") || !strings.HasSuffix(got[1], "N 1 2 3 4") {
			t.Errorf("%.70q: got %.200q", text, got)
		}
	}
}

func generated(schema *records.Schema, size int64, items int) []byte {
	scope := generate.Contest(chess.Query)
	if schema == records.Pursuit {
		scope = generate.Contest(chess.Game)
	}
	scope.Size = size
	g, text := generate.New(1, scope), fmt.Appendln(nil, items)
	for range items {
		text = g.Next().AppendTo(text)
	}
	return text
}

// convert writes a file in another format, with the same result for every readable item.
func convert(text []byte, schema *records.Schema, format records.Format) (converted []byte, items int) {
	f, err := records.Open(bytes.NewReader(text), schema, records.Options{})
	if err != nil {
		return nil, 0
	}
	w := output.Writer{Format: format}
	_ = f.Each(func(record *records.Record) bool { // the items before an error are all that is wanted
		items++
		if items == 1 {
			w.Start(&f.Description, record)
		}
		result := client.Result{Outcome: client.Loss}
		if bad := record.Err; bad != nil {
			result = client.Result{Err: &client.Error{Field: bad.Field, Message: bad.Message}}
		}
		converted = w.Append(converted, record, &result)
		return true
	})
	return converted, items
}

func TestConversionsKeepTheQuestions(t *testing.T) {
	sameQuestion := func(a, b string) bool { return strings.TrimLeft(a, "0123456789") == strings.TrimLeft(b, "0123456789") }
	for _, schema := range []*records.Schema{records.Superpiece, records.Pursuit} {
		text := generated(schema, 1e18, 300)
		want := read(bytes.NewReader(text), schema, "")
		for _, format := range []records.Format{records.CSV, records.JSONL, records.JSONL, records.TSV, records.CSV} {
			text, _ = convert(text, schema, format)
			if got := read(bytes.NewReader(text), schema, ""); len(got) != 300 || !slices.EqualFunc(got, want, sameQuestion) {
				t.Fatalf("as %s: %.300s", format, text)
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	got, _ := convert([]byte("=h,Moves,pieces,a,b,c,d\n=1+1, @x,N,-1,+2,\"-3,0\",4\n-2+3,\"a\"\"\nb\",N,1,2,3,4\n"), records.Superpiece, records.CSV)
	want := "'=h,Moves,pieces,a,b,c,d,outcome,moves_2,error\n'=1+1,' @x,N,-1,+2,\"-3,0\",4,loss,0,\n'-2+3,\"a\"\"\nb\",N,1,2,3,4,loss,0,\n"
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func addSeeds(f *testing.F) {
	for _, test := range readings {
		f.Add([]byte(test.text), test.schema == records.Pursuit)
	}
	f.Add(generated(records.Superpiece, 1e8, 12), false)
	f.Add(bytes.ReplaceAll(generated(records.Pursuit, 1e18, 6), []byte("\n"), []byte("\r\n")), true)
}

func schemaOf(isGame bool) *records.Schema {
	if isGame {
		return records.Pursuit
	}
	return records.Superpiece
}

func FuzzReadingIsTheSameHoweverItArrives(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text []byte, isGame bool) {
		for _, format := range []records.Format{"", records.Contest, records.JSONL} {
			whole, dripped := read(bytes.NewReader(text), schemaOf(isGame), format), read(iotest.OneByteReader(bytes.NewReader(text)), schemaOf(isGame), format)
			if !slices.Equal(whole, dripped) {
				t.Fatalf("at once: %q\ndripped: %q", whole, dripped)
			}
		}
	})
}

func FuzzOutputIsWellFormed(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text []byte, isGame bool) {
		lines, items := convert(text, schemaOf(isGame), records.JSONL)
		for line := range bytes.Lines(lines) {
			items--
			if !json.Valid(line) {
				t.Fatalf("not JSON: %s", line)
			}
		}
		if items != 0 {
			t.Fatalf("%d lines are missing from %s", items, lines)
		}

		table, items := convert(text, schemaOf(isGame), records.TSV)
		reader := standard.NewReader(bytes.NewReader(bytes.TrimPrefix(table, []byte("\ufeff"))))
		reader.Comma, reader.FieldsPerRecord = '\t', -1
		rows, err := reader.ReadAll()
		if err != nil || items > 0 && len(rows) != items+1 {
			t.Fatalf("%d rows for %d items, %v: %q", len(rows), items, err, table)
		}
		for _, cell := range slices.Concat(rows...) {
			if strings.HasPrefix(cell, "=") || strings.HasPrefix(cell, "@") {
				t.Fatalf("a formula: %q", cell)
			}
		}
	})
}

func FuzzExpectedLosesNothing(f *testing.F) {
	f.Add("2 -1\r\n\nWin in 1 knight move(s). Loss in 2 knight move(s).\nno way")
	f.Fuzz(func(t *testing.T, text string) {
		all, err := records.ReadText(strings.NewReader(text))
		if err != nil || all != text {
			return
		}
		expected, _ := records.NewExpected(strings.NewReader(text))
		var answers []string
		for answer, _, err := expected.Next(); err == nil; answer, _, err = expected.Next() {
			answers = append(answers, string(answer))
		}
		if strings.Join(answers, " ") != strings.Join(strings.FieldsFunc(text, notation.IsSpace), " ") {
			t.Fatalf("the answers are %q", answers)
		}
	})
}
