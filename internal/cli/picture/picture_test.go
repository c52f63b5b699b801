package picture

import (
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
)

// redraw writes a picture in the plainest way, with / between its rows and M for a man.
func redraw(p *Picture) string {
	rows := make([]string, p.Rows)
	for i := range rows {
		for column := range p.Columns {
			switch at := (client.Square{Row: p.Rows - int64(i), Column: column + 1}); {
			case slices.Contains(p.Blocked, at):
				rows[i] += "#"
			case slices.Contains(p.Men, at):
				rows[i] += "M"
			case p.Start != nil && p.Start.Square == at:
				rows[i] += "S"
			case p.Target != nil && p.Target.Square == at:
				rows[i] += "T"
			default:
				rows[i] += "."
			}
		}
	}
	return strings.Join(rows, "/")
}

// want is what redraw gives. doubt and err are parts of the texts, or empty if there must be none.
var pictures = []struct{ text, walls, marks, want, doubt, err string }{
	{text: "# . T\r\n\r\nS.x\t\r\n\x1a", want: "#.T/S.#"},
	{text: "```\n#,.,.,\n., ., #,\n```", want: "#../..#"},
	{text: "2 3\n#..\n..#", want: "#../..#"},
	{text: "\n3x2\n#..\n..#", want: "#../..#"},
	{text: "2\n#K\n..", marks: "K", want: "#./.."},
	{text: "type octile\nheight 2\nwidth 4\nmap\n@OTW\n.GSS\n", want: "####/...."},
	{text: "type octile\nheight 2\nwidth 2\nmap\n@W\n.T\n", walls: "@", want: "#./.."},

	{text: "2 3\n1 0 0\n0  0  1 ", walls: "1", want: "#../..#"},
	{text: "2 2\n1 0\n0 1", walls: "1", want: "#./.#"},
	{text: "1 1\n1 0\n0 1", walls: "1", want: "##/#./.#"},
	{text: "101\n001\n", walls: "1", want: "#.#/..#"},
	{text: "111\n1 1\n1", walls: "1", want: "###/#.#/#.."},
	{text: "A#   \n # #\n\n   #B\n\n", walls: "#", want: ".#.../.#.#./...../...#."},
	{text: "   \n#  \n   \n", walls: "#", want: ".../#../...", doubt: "column 3 has only spaces"},
	{text: "# # #\n# A #", walls: "#", want: "###/#.#"},
	{text: "*.. \n..* ", walls: "*", want: "#../..#"},
	{text: "█,,\n,,\n,S,T", walls: "█", want: "#../.../.ST"},
	{text: "x\t\tx\n\t\t\n", walls: "x", want: "#.#/..."},
	{text: "SS\nT#", walls: "#", want: "../T#"},

	{text: "    S#T\n    .#.", walls: "#", want: "S#T/.#."},
	{text: "[[0 1 0]\n [0 0 1]]", walls: "1", want: ".#./..#"},
	{text: "[[0, 1],\n [1, 0]]", walls: "1", want: ".#/#."},
	{text: "[\n  \"#. \",\n  \"  #\"\n]", walls: "#", want: "#../..#"},
	{text: "S|#|T\n.|#|.", walls: "#", want: "S#T/.#."},
	{text: "S,#,T\n.,#,.\n,,", walls: "#", want: "S#T/.#."},
	{text: "2 3\n123\n###", walls: "#", want: ".../###"},

	{text: "A# \n#  ", walls: "#", want: ".#./#..", doubt: "column 3 has only spaces"},
	{text: "2 3\nA# \n#  ", walls: "#", want: ".#./#.."},
	{text: "%. .%\n%  %%", walls: "%", want: "#...#/#..##", doubt: `read as 2x5, with each of " ."`},
	{text: "S  #  T\n#  #  #", want: "S#T/###"},

	{text: "[[0,1,0],[0,0,1]]", walls: "1", want: ".#./..#"},
	{text: "[\r\n [\r\n  0,\r\n  1.0\r\n ],\r\n [\r\n  \"1\",\r\n  0e+0\r\n ]\r\n]\r\n", walls: "1", want: ".#/#."},
	{text: `[[" ", " "], ["#", ","], [" ", ""]]`, walls: "#", want: "../#./.."},
	{text: `["S#", ".T"]`, want: "S#/.T"},
	{text: `["\u2588.", ".\u2588"]`, walls: "█", want: "#./.#"},
	{text: "2 3\n[[0,1,2],[0,0,1]]", walls: "1", want: ".#./..#"},
	{text: "[[0. 1. 1.]\n [0. 0. 1.]]", walls: "1", want: ".##/..#"},
	{text: "[[0 1\n  0 0]\n [0 0\n  1 0]]", walls: "1", want: ".#../..#."},
	{text: "[\n [\n  0,\n  1,\n ],\n [\n  1,\n  0,\n ],\n]", walls: "1", want: ".#/#."},
	{text: "[\n 0,\n 1\n]\n[\n 1,\n 0\n]", walls: "1", want: ".#/#."},
	{text: "[0, 1]\n[1, 0]", walls: "1", want: ".#/#."},
	{text: "[0 1 0\n 0 0 1]", walls: "1", want: ".#./..#"},
	{text: "[['#' ' ' '#']\n [' ' ' ' ' ']]", walls: "#", want: "#.#/..."},
	{text: "0.000e+00 1.000e+00\n1.000e+00 -0.000e+00", walls: "1", want: ".#/#."},
	{text: "0.0e+00\n1.0e+00", walls: "1", want: "./#"},
	{text: "0.0,1.000,S\n1,0,0.", walls: "1", want: ".#S/#.."},
	{text: "0010\n0100", walls: "1", want: "..#./.#.."},
	{text: "1.1\n1.1", walls: "1", want: "#.#/#.#"},
	{text: "1 1 1\n1 23 ", walls: "1", want: "#.#.#/#...."},
	{text: "######\n# 12 #\n#  1 #", walls: "#", want: "######/#....#/#....#", doubt: "read as 3x6"},
	{text: "\"0\",\"1\"\n\"1\",\"0\"", walls: "1", want: ".#/#."},
	{text: "0 1 2 0\n1 0 0 0\n0 0 0 0", walls: "1", want: ".#../#.../...."},
	{text: "SFFF\nFHFH\nHFFG", walls: "H", want: "S.../.#.#/#..."},
	{text: "XXSXXTX\nX     X", walls: "X", want: "##S##T#/#.....#"},
	{text: "#[].#\n#...#", walls: "#", want: "#...#/#...#"},
	{text: "|.|\n|.|", walls: "|", want: "#.#/#.#"},
	{text: "(.#\n..)", walls: "#", marks: "()", want: "..#/..."},
	{text: "3 3\n0 1 2\n0 0 1\n0 0 0", walls: "1", want: ".#./..#/..."},

	{text: `["     ", "S # T", "     "]`, walls: "#", want: "...../S.#.T/....."},
	{text: "FHFSH\nHHFFG\nFHFFF", walls: "H", want: ".#.S#/##.../.#..."},
	{text: "001\n100\n019", walls: "0", want: "##./.##/#.."},
	{text: " ,3,,,2,1\n#,,,,,", walls: "#", want: "....../#....."},
	{text: "R..\nS#.\nT..", walls: "#", want: ".../S#./T.."},
	{text: "0 0 1 2\n1 0 0 0", walls: "1", want: "..#./#..."},
	{text: "8/8/8/8/8/8/8/8/rnbqkbnr w", want: strings.Repeat("......../", 8) + "MMMMMMMM"},

	{text: "x a b c\n. . # .", walls: "#", err: "line 1: it counts a, b, c"},
	{text: "d e f g h\n. . # . .", walls: "#", err: "line 1: it counts d, e, f"},
	{text: ",0,1\n0,0,1\n1,0,1\n2,0,0", walls: "1", err: "the first column counts 0, 1, 2"},
	{text: "  ###\n3 #.#\n2 #.#\n1 #.#\n  ###", walls: "#", err: "the first column counts 3, 2, 1"},
	{text: "['.#..' '.#..'\n '.#..' '....']", walls: "#", err: "line 1: the outer"},
	{text: "[['.' '#' ... '.']\n ['.' '.' ... '#']]", walls: "#", err: "line 1: the outer"},
	{text: "maze = [\n [0, 1],\n [1, 0]\n]", walls: "1", err: `line 1: the bracket "["`},
	{text: "array([[0, 1],\n       [1, 0]])", walls: "1", err: `line 1: the bracket "]"`},
	{text: "{0 1}\n{1 0}", walls: "1", err: `line 1: the bracket "{"`},
	{text: "[[0 1] [1 0]]", walls: "1", err: "line 1: the bracket"},
	{text: "[[[0 1]\n  [1 0]]\n\n [[0 0]\n  [1 0]]]", walls: "1", err: "line 1: the bracket"},
	{text: "[0, 1, 0]", walls: "1", err: `line 1: "0" is no row`},
	{text: "[\n[0, 1],\n\n[0, true]]", walls: "1", err: `line 4: "true" is not one character`},
	{text: "[[0, 1],\n[0, 1],\n[0]]", walls: "1", err: "line 3: has 1 squares"},
	{text: "0.0,0.5\n1.0,0.0", walls: "1", err: `line 1: "0.5" is not one character or a whole number from 0 to 9`},
	{text: "0 0 0\n0 10 0\n0 0 10", walls: "9", err: `line 2: "10" is not one`},
	{text: "[[0 1 ... 0 0]\n [0 0 ... 1 0]]", walls: "1", err: `line 1: "..." is not one`},
	{text: "0001,0000\n0000,0000", walls: "1", err: `line 1: "0001" is not one`},
	{text: "| 0 | 1 |\n| 0 | 0 |", walls: "1", err: `line 1: the outer "|"`},
	{text: "+---+\n|.#.|\n+---+", walls: "#", err: `line 2: the outer "|"`},
	{text: "\"#.\"\n\".#\"", walls: "#", err: "line 1: the outer"},
	{text: "0,1,2\n0,0,1\n0,0,0", walls: "1", err: "line 1: it counts 0, 1, 2, as the columns' labels do"},
	{text: ",0,1,2\n0,0,0,1\n1,0,0,0", walls: "1", err: "line 1: it counts 0, 1, 2"},
	{text: "x;1;2;3;4\n0;0;0;1;0", walls: "1", err: "line 1: it counts 1, 2, 3"},
	{text: "V1 V2 V3\n0 0 1", walls: "1", err: "line 1: it counts V1, V2, V3"},
	{text: "012345678901\n000000100000", walls: "1", err: "line 1: it counts 0, 1, 2"},
	{text: "x.x\n...\n+-+\nabc", walls: "x", err: "line 4: it counts a, b, c"},
	{text: "3 0 1\n2 0 1\n1 0 0\n0 0 0\n", walls: "1", err: "the first column counts 3, 2, 1"},
	{text: "11.#\n10.#\n 9.#", walls: "#", err: "the first column counts 11, 10, 9"},
	{text: ".# A\n.# B\n.. C", walls: "#", err: "the last column counts A, B, C"},
	{text: "[[0,1,2],[0,0,1]]", walls: "1", err: "line 1: it counts 0, 1, 2"},
	{text: "Level 1\n0 1 0\n0 0 0", walls: "1", err: `line 1: the word "Level"`},
	{text: "Map1\n0100\n0000", walls: "1", err: `line 1: the word "Map1"`},
	{text: "True False\nFalse False", walls: "T", err: `line 1: the word "True"`},

	{text: "8/8/8/8/8/8/8/8/NNBPnnbp w", err: `ninth part, "NNBPnnbp", may be a crazyhouse pocket`},
	{text: "8/8/8/8/8/8/8/8/Np w", err: "pocket"},
	{text: "8/8/8/8/8/8/8/8/NNBPnnbp[] w", want: strings.Repeat("......../", 8) + "MMMMMMMM"},
	{text: "8/8/8/8/8/8/8/8/RNBQKBNR w", want: strings.Repeat("......../", 8) + "MMMMMMMM"},
	{text: "8/8/8/8/8/8/8/8/R7 w", want: strings.Repeat("......../", 8) + "M......."},
	{text: "2/2/2/2/2/2/2/2/RR w", want: strings.Repeat("../", 8) + "MM"},

	{text: "r2k/4/1P2 w - - 0 1", want: "M..M/..../.M.."},
	{text: "# a note\n\"10/*+P~7k[Qq] b\"\n", want: "........../#M.......M"},
	{text: "a2/3/3/3/2c", want: "M../.../.../.../..M"},
	{text: "K2k w", want: "M..M"},

	{text: " \n", err: "no squares"},
	{text: "...\n?..\n.!.\n..", err: `line 2: "?" in column 1`},
	{text: "..\n...\n...\n.?.", err: "line 1: has 2 squares, but other rows have 3"},
	{text: "0 1\n1 0", err: "--walls"},
	{text: "S#\n # #\n   #T", err: "line 2: its spaces look like open squares"},
	{text: "T.T", err: "column 3"},
	{text: "3 3\n#..\n..#", err: `line 1: "3 3" states a size, but the picture has 2 rows`},
	{text: "3 3\n#  \n  #", walls: "#", err: "states a size"},
	{text: "type octile\nheight 3\nwidth 2\nmap\n..\n..\n", err: "states a size"},
	{text: "type octile\nheight 3\nwidth 2\nmap\n...\n...\n", err: "states a size"},
	{text: "3 3\n101\n001", walls: "1", err: "states a size"},
	{text: "3 3\n1 1\n3 3\n.#.\n.#.\n.#.", walls: "#", err: `line 2: "1 1" looks like no row`},
	{text: "3 3 2\n.#.\n.#.\n.#.", walls: "#", err: `line 1: "3 3 2" looks like no row`},
	{text: "3 3\nS#T\n.#.\n.#.\n0 0", walls: "#", err: `line 5: "0 0" looks like no row`},
	{text: "Maze\nS# T\n #  ", walls: "#", err: `line 1: "Maze" looks like no row`},
	{text: "1 1 4\n1011\n1001", walls: "1", err: "line 1: has 3 squares"},
	{text: "0 -1 0\n0 0 0", walls: "1", err: `line 1: "-1" is not one character`},
	{text: "#\t#\n## ", walls: "#", err: "line 1: a tab"},
	{text: "8/7/8", err: `rank 2 of the FEN, "7", has 7 squares`},
	{text: "8/08", err: "no count"},
	{text: "8/8\n8/8", err: "line 2: more follows"},
	{text: "8/8", walls: "#", err: "leave out --walls"},
}

func TestPictures(t *testing.T) {
	matches := func(got, part string) bool { return strings.Contains(got, part) && (got == "") == (part == "") }
	for _, test := range pictures {
		p, err := Read(test.text, Legend{Walls: test.walls, Marks: test.marks})
		if err != nil && !matches(err.Error(), test.err) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want+test.err)
		} else if err == nil && (redraw(p) != test.want || !matches(p.Doubt, test.doubt)) {
			t.Errorf("%q: got %s with the doubt %q, want %q with %q", test.text, redraw(p), p.Doubt, test.want+test.err, test.doubt)
		}
	}
}

func TestAMarkMustOccurOnce(t *testing.T) {
	p, _ := Read("k1pp/3K w", Legend{})
	if got, err := p.Find('k'); err != nil || got.Square != (client.Square{Row: 2, Column: 1}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, mark := range "pQ" {
		if got, err := p.Find(mark); err == nil {
			t.Errorf("%c is at %v", mark, got)
		}
	}
}

func TestEveryOccurrenceIsCounted(t *testing.T) {
	p, err := Read("aaa#abba\nbaaaabbb", Legend{Walls: "#"})
	if err != nil {
		t.Fatal(err)
	}
	for mark, want := range map[rune]string{'a': "9 times", 'b': "6 times", 'c': "0 times"} {
		if _, err := p.Find(mark); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%c: got %v, want %s", mark, err, want)
		}
	}
}

func TestAPathIsNoFEN(t *testing.T) {
	for _, text := range []string{"data/maze", "data/map1", "boards/big/maze1", "maze1", "maps/8.txt", "8"} {
		if IsFEN(text) {
			t.Errorf("%q is taken for one", text)
		}
	}
}

func FuzzPicture(f *testing.F) {
	for _, test := range pictures {
		f.Add(test.text, test.walls)
	}
	f.Fuzz(func(t *testing.T, text, walls string) {
		p, err := Read(text, Legend{Walls: walls})
		if err != nil {
			return
		}
		for _, s := range slices.Concat(p.Blocked, p.Men) {
			if s.Row < 1 || s.Row > p.Rows || s.Column < 1 || s.Column > p.Columns {
				t.Fatalf("%v is off the %dx%d board", s, p.Rows, p.Columns)
			}
		}
		if p.IsFEN || p.Rows*p.Columns > 1000 {
			return
		}
		plain := redraw(p)
		if again, err := Read(strings.ReplaceAll(plain, "/", "\n"), Legend{}); err != nil || redraw(again) != plain {
			t.Fatalf("%s does not read back: %v", plain, err)
		}
	})
}
