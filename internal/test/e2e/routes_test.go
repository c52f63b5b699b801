package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// quotedSquare matches a square's chess name, with its quotes, in a request of routeCases.
var quotedSquare = regexp.MustCompile(`"([a-i])([1-9])"`)

func withSquares(request string) string {
	return quotedSquare.ReplaceAllStringFunc(request, func(name string) string {
		return fmt.Sprintf(`{"row": %c, "column": %d}`, name[2], name[1]-'a'+1)
	})
}

// routeCases are questions on a chessboard. The CLI has no command for a reach.
var routeCases = []struct {
	method, request, response string // The response is a pattern.
	command, output           string // The output is a pattern too.
}{
	{
		"SolveTour", `"pieces": "N", "start": "c7", "stops": ["b4", "b5", "c6", "c8", "d4", "d5", "e3", "e7", "f5"], "board": {SIZE}`,
		`"moves":"9"},"order":\[1,4,2,0,5,6,8,7,3\]} OK$`,
		"tour --pieces N --start c7 --stops b4;b5;c6;c8;d4;d5;e3;e7;f5", `^9\nb5 d4 c6 b4 d5 e3 f5 e7 c8\n$`,
	},
	{
		"SolveTour", `"pieces": "R", "start": "a1", "stops": ["a8", "a4"], "target": "a1", "in_order": true, "board": {SIZE}`,
		`"moves":"3"},"order":\[0,1\]} OK$`,
		"tour --pieces R --start a1 --stops a8;a4 --target a1 --in-order", `^3\na8 a4`,
	},
	{
		"SolveTour", `"pieces": "B", "start": "a1", "stops": ["a2"], "board": {SIZE}`, `^{"result":{"outcome":"OUTCOME_UNREACHABLE"}} OK$`,
		"tour --pieces B --start a1 --stops a2", `^-1\n$`,
	},
	{
		"SolveTour", `"pieces": "N", "start": "a1", "stops": ["a2", "b2"], "board": {SIZE, "occupied": ["b2"]}`,
		`^InvalidArgument SQUARE_BLOCKED stops\[1\]$`,
		"tour --pieces N --start a1 --stops a2;b2 --occupied b2", `--stops: b2 is occupied.*exit status 1$`,
	},
	{
		"SolveMatrix", `"pieces": "R", "starts": ["a1", "a4"], "targets": ["a1", "a4", "a8"], "board": {SIZE, "occupied": ["a1", "a4"]}`,
		`"moves":\["0","1","3","1","0","1"\].* OK$`,
		"matrix --pieces R --starts a1;a4 --targets a1;a4;a8 --occupied a1;a4", `^0 1 3\n1 0 1\n$`,
	},
	{
		"SolveMatrix", `"betza": "walker", "starts": ["a1"], "targets": ["b2", "h8"], "max_moves": 2, "board": {SIZE, "blocked": ["a2"]}`,
		`"moves":\["2","-1"\].* OK$`,
		"matrix --betza walker --starts a1 --targets b2;h8 --max-moves 2 --blocked a2", `^2 -1\n$`,
	},
	{
		"SolveMatrix", `"pieces": "N", "starts": ["a1"], "targets": ["a2", "a9"], "board": {SIZE}`,
		`^InvalidArgument SQUARE_OFF_BOARD targets\[1\].row$`,
		"matrix --pieces N --starts a1 --targets a2;a9", `--targets: a9: .*exit status 1$`,
	},
	{
		"FindNearest", `"pieces": "B", "starts": ["c1", "h8", "b1"], "targets": ["a3", "h6", "a1"], "board": {SIZE}`,
		`"targetIndex":0,.*"moves":"1".*"targetIndex":2,.*"moves":"1".*,{"result":{"outcome":"OUTCOME_UNREACHABLE"}}\]} OK$`,
		"nearest --pieces B --starts c1;h8;b1 --targets a3;h6;a1", `^c1 a3 1\nh8 a1 1\nb1 - -1\n$`,
	},
	{
		"FindNearest", `"betza": "mao", "starts": ["b1"], "targets": ["c3", "d2"], "board": {SIZE, "occupied": ["b1", "b2", "d2"]}`,
		`"targetIndex":1,.*"moves":"1".* OK$`,
		"nearest --betza mao --starts b1 --targets c3;d2 --occupied b1;b2;d2", `^b1 d2 1\n$`,
	},
	{
		"SolveQuery", `"query": {"pieces": "R", "start": "a1", "target": "a8", "board": {SIZE, "occupied": ["a1", "a4", "a8"]}}`,
		`"moves":"3".* OK$`,
		"superpiece --pieces R --start a1 --target a8 --occupied a1;a4;a8", `^3\n$`,
	},
	{
		"MapDistances", `"pieces": "R", "start": "a1", "window": {"corner": "a1", "rows": 3, "columns": 1}, "board": {SIZE, "occupied": ["a2"]}`,
		`"moves":\["0","1","3"\].* OK$`,
		"map --pieces R --start a1 --corner a1 --window 3x1 --occupied a2 -o csv", `2,1,reachable,1\n3,1,reachable,3\n$`,
	},
	{
		"CountRoutes", `"query": {"id": "x", "pieces": "N", "start": "a1", "target": "h8", "board": {SIZE}}`,
		`^{"result":{"id":"x","outcome":"OUTCOME_REACHABLE","moves":"6"},"count":"108"} OK$`,
		"count --pieces N --start a1 --target h8", `^6 108\n$`,
	},
	{
		"CountRoutes", `"modulus": 100, "query": {"pieces": "K", "start": "e1", "target": "e8", "board": {SIZE}}`, `"count":"93"} OK$`,
		"count --pieces K --start e1 --target e8 --modulo 100 -o csv", `moves,count\n1,5,8,5,reachable,7,93\n$`,
	},
	{
		"CountRoutes", `"query": {"pieces": "P", "start": "a1", "target": "a3", "board": {SIZE, "occupied": ["a2"]}}`,
		`UNREACHABLE"},"count":"0"} OK$`,
		"count --pieces P --start a1 --target a3 --occupied a2", `^-1 0\n$`,
	},
	{
		"CountRoutes", `"modulus": 0, "query": {"pieces": "K", "start": "e1", "target": "e8"}`, `^InvalidArgument OUT_OF_RANGE modulus$`,
		"count --pieces K --start e1 --target e8 --modulo 0", `--modulo: 0 is outside 2 to 10\^18.*exit status 1$`,
	},
	{
		"CountRoutes", `"modulus": "1000000000000000001", "query": {"pieces": "K", "start": "e1", "target": "e8"}`,
		`^InvalidArgument OUT_OF_RANGE modulus$`,
		"count --pieces K --start e1 --target e8 --modulo 1", `--modulo: 1 is outside 2 to 10\^18.*exit status 1$`,
	},
	{
		"CountRoutes", `"query": {"pieces": "R", "start": "a1", "target": "b2"}`, `^InvalidArgument UNSUPPORTED_PIECE query.board$`,
		"count --pieces R --start a1", `needs --start and --target.*exit status 2$`,
	},
	{"CountRoutes", ``, `^InvalidArgument MISSING_FIELD query$`, "", ""},
	{
		"FindReachable", `"pieces": "P", "starts": ["a1", "h8"], "max_moves": 5, "board": {SIZE, "occupied": ["a3"]}`,
		`"rows":\["1","2","3"\],"columns":\["1","1","1"\],"moves":\["0","1","2"\].*"startIndex":1,"rows":\["8"\].* OK$`, "", "",
	},
	{"FindReachable", `"pieces": "R", "starts": ["a1"], "max_moves": 1`, `^ResourceExhausted LIMIT_EXCEEDED max_moves$`, "", ""},
}

func TestRouteCasesOverEachProtocol(t *testing.T) {
	flags, trusted := secured(t)
	s := startSite(t, flags...)
	overEachProtocol(t, func(t *testing.T, open protocol) {
		for _, test := range routeCases {
			request := strings.Replace(withSquares(test.request), "SIZE", `"rows": 8, "columns": 8`, 1)
			got := open(t, s, identity{tls: trusted}, test.method).all("{" + request + "}")
			if !regexp.MustCompile(test.response).MatchString(got) {
				t.Errorf("%s %s gives %s, want %s", test.method, test.request, got, test.response)
			}
		}
	})
}

func TestRouteCasesInTheCLI(t *testing.T) {
	for _, connection := range []string{"", "--server " + startServer(t).address} {
		for _, test := range routeCases {
			if test.command == "" {
				continue
			}
			args := strings.Fields(test.command + " --board 8x8 " + connection)
			for i := range args {
				args[i] = strings.ReplaceAll(args[i], ";", " ")
			}
			output, err := knightly(t, args...).CombinedOutput()
			if err != nil {
				output = append(output, err.Error()...)
			}
			if !regexp.MustCompile("(?s)" + test.output).Match(output) {
				t.Errorf("%q gives %q, want %q", args, output, test.output)
			}
		}
	}
}
