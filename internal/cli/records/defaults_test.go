package records_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

func given(text string) *notation.Given {
	square, _ := notation.Square(text)
	return &square
}

var (
	knight, board = client.Pieces("N"), client.NewBoard(8, 9)

	withTarget  = records.Options{Defaults: records.Defaults{Piece: knight, To: given("5,6")}}
	withBoth    = records.Options{Defaults: records.Defaults{From: given("b1"), To: given("5,6")}}
	withBoard   = records.Options{Defaults: records.Defaults{Piece: knight, Board: board}}
	withPawn    = records.Options{Defaults: records.Defaults{Board: board, To: given("b2")}}
	withFEN     = records.Options{Defaults: records.Defaults{Piece: knight, Board: board, Men: []client.Square{{Row: 1, Column: 1}, {Row: 2, Column: 2}}}}
	onAMap      = records.Options{Defaults: withBoard.Defaults, Numbering: likeAnArray.Numbering}
	likeAnArray = records.Options{Defaults: records.Defaults{Piece: knight, Board: board, To: given("a1")}, Numbering: notation.Numbering{FromTop: true, FromZero: true}}
)

func TestDefaultsAndNumberings(t *testing.T) {
	for _, test := range []struct {
		schema  *records.Schema
		options records.Options
		text    string
		want    []string // the starts of the lines, with the API's numbers
	}{
		{records.Superpiece, withTarget, "6\n1 2\nK c4\n1 2 3 4\n7\nB\n2 1\nh8", []string{"2: N 1 2 5 6", "3: K 4 3 5 6", "4: N 1 2 3 4", "5: the item has 1", "6: B 2 1 5 6", "8: N 8 8 5 6"}},
		{records.Superpiece, withTarget, "3,0\n-1,2\nK 0,0 3,0\n1,000,000 2", []string{"1: N 3 0 5 6", "2: N -1 2 5 6", "3: K 0 0 3 0", "4: N 1000000 2 5 6"}},
		{records.Superpiece, withTarget, "start\na2\n\"3,4\"", []string{"2: N 2 1 5 6", "3: N 3 4 5 6"}},
		{records.Superpiece, withTarget, "a,b,c,d\n1,2,,\n1,2,3,\n1,2,3,4", []string{"2: N 1 2 5 6", "3: d: is empty", "4: N 1 2 3 4"}},
		{records.Superpiece, withTarget, "start_row,start_col,target_row\n1,2,3", []string{"line 1: the header has no column target_column"}},
		{records.Superpiece, withTarget, `{"start": "a1"} {"start": "a1", "target": {}} {}`, []string{"1: N 1 1 5 6", "1: target.row: is required", "1: start.row: is required"}},
		{records.Superpiece, withBoth, "N\nK\n1 2 3 4\ncamel", []string{"1: N 1 2 5 6", "2: K 1 2 3 4", "4: camel 1 2 5 6"}},
		{records.Superpiece, withBoth, "pieces\nB", []string{"2: B 1 2 5 6"}},
		{records.Superpiece, withBoard, "e2 e4\n1 2\n3 4", []string{"1: N 2 5 4 5 on 8x9", "2: N 1 2 3 4 on 8x9"}},
		{records.Pursuit, withBoard, "b2 h7\n5 5 2 2\n3 3", []string{"1: N 8 9 2 2 7 8", "2: N 5 5 2 2 3 3"}},
		{records.Pursuit, withPawn, "h7\n3 3 4 4\n5 5 1 1 3 3", []string{"1: 8 9 2 2 7 8", "2: 8 9 3 3 4 4", "3: 5 5 1 1 3 3"}},
		{records.Superpiece, withFEN, "a1 c3\nc3 b2\nc3 d4\nb2 a1", []string{"1: N 1 1 3 3 on 8x9[2,2]", "2: N 3 3 2 2 on 8x9[1,1]", "3: N 3 3 4 4 on 8x9[1,1 2,2]", "4: N 2 2 1 1 on 8x9"}},
		{records.Superpiece, withFEN, "start,target,blocked,board\na1,c3,d4,\na1,c3,,5x5", []string{"2: N 1 1 3 3 on 8x9[2,2 4,4]", "3: N 1 1 3 3 on 5x5"}},
		{records.Superpiece, withFEN, "start,target,fen\na1,c3,\na1,c3,2p/3/1Pp", []string{"2: N 1 1 3 3 on 8x9[2,2]", "3: N 1 1 3 3 on 3x3[1,2 1,3]"}},
		{records.Superpiece, withTarget, "start,to\na2,Bob", []string{"2: N 2 1 5 6"}},
		{records.Superpiece, withTarget, `{"start": "a2", "to": "b3"} {"from": "a2", "to": "b3"} {"from": "a2"}`, []string{"1: N 2 1 5 6", "1: N 2 1 3 2", "1: N 2 1 5 6"}},
		{records.Superpiece, withTarget, "start,target_x,target_y\na2,3,4", []string{"2: N 2 1 4 3"}},
		{records.Superpiece, onAMap, "version 1\n0\ta.map\t9\t8\t1\t0\t8\t7\t9.5\n", []string{"2: N 8 2 1 9 on 8x9"}},
		{records.Superpiece, onAMap, "\ufeffversion 1.0\r\n\r\n0 a.map 9 8 1 0 8 7 9.5\r\nversion 1.0\r\n", []string{"3: N 8 2 1 9 on 8x9"}},
		{records.Superpiece, onAMap, "version 1;;;;;;;;\n0;a.map;9;8;1;0;8;7;9,5\n", []string{"2: N 8 2 1 9 on 8x9"}},
		{records.Superpiece, onAMap, "version 1\n0 a 9 8 1 0 8 7 9\n0 a 8 9 1 0 7 7 9\n0 b 9 8 1 0 8 7 9\n0 a 9 8 1 0\n0 a x 8 1 0 8 7 9\n0 a 10 8 1 0 8 7 9\n0 a 9 9 1 0 8 7 9", []string{
			"2: N", `3: map: "a" has 9 rows and 8 columns, but --board is 8x9`, `4: map: "b" is not "a"`, "5: target_y: is required", `6: map_width: "x"`,
			`7: map: "a" has 8 rows and 10 columns`, `8: map: "a" has 9 rows and 9 columns`,
		}},
		{records.Superpiece, withBoard, "version 1\n0 a 9 8 1 0 8 7 9", []string{"line 1: a Moving AI scenario counts from 0 at the top left; add --origin top-left --zero-based"}},
		{records.Superpiece, records.Options{Numbering: onAMap.Numbering}, "version 1\n0 a 9 8 1 0 8 7 9", []string{"line 1: a Moving AI scenario needs its map"}},
		{records.Pursuit, onAMap, "version 1\n0 a 9 8 1 0 8 7 9", []string{`line 1: this looks like input for "knightly superpiece"`}},
		{records.Superpiece, withBoard, "version 1\nstart,target\na1,b2", []string{"3: N 1 1 2 2"}},
		{records.Superpiece, likeAnArray, "a,b,board,blocked\n1,2,,\n0,0,3x3,\"2,2 b1\"", []string{"2: N 7 3 8 1 on 8x9", "3: N 3 1 3 1 on 3x3[1,3 3,2]"}},
		{records.Superpiece, likeAnArray, `{"start": "0,0", "board": {"infinite": true}}`, []string{"1: board: the infinite board has no top row"}},
		{records.Pursuit, likeAnArray, "5 5 4 0 0 1", []string{"1: N 5 5 1 1 5 2"}},
	} {
		if got := readWith(strings.NewReader(test.text), test.schema, test.options); !slices.EqualFunc(got, test.want, strings.HasPrefix) {
			t.Errorf("%q:\ngot  %q\nwant %q", test.text, got, test.want)
		}
	}
}

func TestFastPathsHeedDefaultsAndNumberings(t *testing.T) {
	for _, options := range []records.Options{withTarget, withPawn, likeAnArray} {
		options.NeverWaits = true
		for _, file := range regularFiles {
			checkFastPaths(t, fill(file.head, file.item, 300, 40), file.schema, options, records.CSV, records.JSONL)
		}
		for _, schema := range []*records.Schema{records.Superpiece, records.Pursuit} {
			checkFastPaths(t, fill("", "N N\n", 2*records.BlockRecords, 5000), schema, options, records.CSV)
		}
	}
}

func FuzzDefaults(f *testing.F) {
	f.Add("N a1\n1 2\n1 2\n1 2\nK\nb2 3 4\n"+strings.Repeat("1 2\n", 20), false, uint8(0))
	f.Add("pawn,kr,kc\na1,2,2\n"+strings.Repeat(",3,4\n", 20), true, uint8(5))
	f.Add(`{"board":"8x8","queries":[{"start":"a1"}]}`, false, uint8(4))
	f.Fuzz(func(t *testing.T, text string, isGame bool, which uint8) {
		all := []records.Options{withTarget, withBoth, withBoard, withPawn, withFEN, likeAnArray}
		checkFastPaths(t, []byte(text), schemaOf(isGame), all[int(which)%len(all)], "", records.JSONL, records.CSV)
	})
}
