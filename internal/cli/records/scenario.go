package records

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records/csv"
	"github.com/knightly/knightly/internal/cli/records/naming"
)

// A scenario is a Moving AI .scen file: a line with its version, and then a table that has no header.
type scenario struct {
	firstMap []byte // All rows must name the same map, since --board gives only one.
}

// scenarioColumns are the names that we give the columns. The last is a length in which a diagonal step counts as √2.
var scenarioColumns = []string{
	"bucket", "map", "map_width", "map_height", "start_x", "start_y", "target_x", "target_y", "octile_length",
}

const scenarioMap, scenarioWidth, scenarioHeight = 1, 2, 3

var scenarioVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^"?version[\s,;"]+1(\.0)?[\s,;"]*$`)
})

// scenarioSeparator returns the separator of the scenario that starts with line, or "" if none does.
// The following line is pending from next.
func (f *File) scenarioSeparator(line []byte, next int) string {
	if !bytes.Contains(line, []byte("1")) || !bytes.ContainsAny(line, "vV") || !scenarioVersion().Match(line) {
		return ""
	}
	for range maxTitleLines {
		line, next, _ = f.in.lineAt(next)
		if len(bytes.Trim(line, " \t,;")) > 0 {
			break
		}
	}
	for _, separator := range []string{"\t", ";", ",", " "} {
		row := csv.Splitter{Separator: separator, Encoding: f.in.source.Encoding}
		isRow := row.Split(line) == csv.RowComplete && row.Len() >= len(scenarioColumns)
		if isRow && isNumber(row.Text(scenarioWidth)) && isNumber(row.Text(scenarioHeight)) {
			return separator
		}
	}
	return ""
}

// useScenario adopts the scenario whose version is pending from start to next.
func (f *File) useScenario(separator string, start, next int) error {
	f.in.consume(start)
	line, version := f.in.line, string(notation.Trim(f.in.pending[:next-start]))
	switch {
	case f.Schema.Kind != chess.Query:
		return f.wrongCommand(line)
	case f.Numbering != notation.Numbering{FromTop: true, FromZero: true}:
		return broken(line, "a Moving AI scenario counts from 0 at the top left; add --origin top-left --zero-based")
	case f.Defaults.Board.Infinite():
		return broken(line, "a Moving AI scenario needs its map as --board")
	}
	f.scenario = new(scenario)
	t := f.in.newTable(separator, version)
	t.Header = slices.Clone(scenarioColumns)
	t.Binding = f.Schema.bindColumns(naming.Of(scenarioColumns), new(Defaults))
	return f.useHeader(t, 0, next-start)
}

// checkMap refuses a row that is meant for another map than the board.
func (s *scenario) checkMap(row *csv.Splitter, q *Question) *fault.Error {
	width, badWidth := integer(scenarioColumns[scenarioWidth], row.Text(scenarioWidth))
	height, badHeight := integer(scenarioColumns[scenarioHeight], row.Text(scenarioHeight))
	name := notation.Trim(row.Text(scenarioMap))
	if s.firstMap == nil {
		s.firstMap = slices.Clone(name)
	}
	switch {
	case badWidth != nil:
		return badWidth
	case badHeight != nil:
		return badHeight
	case height != q.Rows || width != q.Columns:
		return fault.New(fault.InvalidBoard, "map", "%s has %d rows and %d columns, but --board is %dx%d",
			fault.Quote(string(name)), height, width, q.Rows, q.Columns)
	case !strings.EqualFold(string(name), string(s.firstMap)):
		return fault.New(fault.InvalidBoard, "map",
			"%s is not %s, as in the first row; give each map a run of its own",
			fault.Quote(string(name)), fault.Quote(string(s.firstMap)))
	}
	return nil
}
