package records

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/test/measure"
)

// readBoardRows reads a CSV file that has a query for each "size,blocked" given.
func readBoardRows(t *testing.T, defaults Defaults, boards ...string) []Record {
	t.Helper()
	var text strings.Builder
	text.WriteString("pieces,start_row,start_column,target_row,target_column,board,blocked\n")
	for _, board := range boards {
		text.WriteString("N,1,1,2,3," + board + "\n")
	}
	f, err := Open(strings.NewReader(text.String()), Superpiece, Options{Format: CSV, Defaults: defaults})
	if err != nil {
		t.Fatal(err)
	}
	var records []Record
	err = f.each(func(r *Record) bool {
		if bad := r.Err; bad != nil {
			t.Fatalf("line %d: %v", r.Line, bad)
		}
		records = append(records, *r.Clone())
		return true
	})
	if err != nil || len(records) != len(boards) {
		t.Fatalf("got %d records of %d, and %v", len(records), len(boards), err)
	}
	return records
}

func describeBoard(board *client.Board) string {
	rows, columns := board.Size()
	return fmt.Sprintf("%dx%d %v", rows, columns, board.Blocked())
}

func TestABoardDoesNotDependOnTheRowBefore(t *testing.T) {
	defaults := Defaults{Board: client.NewBoard(8, 8, client.Square{Row: 5, Column: 5})}
	boards := []string{",", ",c3", ",d4", "8x8,", "8x8,c3", "8x8,d4", "8x8,c3 d4", "8x9,", "8x9,c3", "9x8,c3"}
	for _, board := range boards {
		want := describeBoard(readBoardRows(t, defaults, board)[0].Board)
		for _, before := range boards {
			if got := describeBoard(readBoardRows(t, defaults, before, board)[1].Board); got != want {
				t.Errorf("%q after %q: got %s, want %s", board, before, got, want)
			}
		}
	}
}

func TestARepeatedBoardIsSharedAndChargedOnce(t *testing.T) {
	const board, other = "8x8,a2 a3 a4 a5", "8x8,b2 b3 b4 b5"
	records := readBoardRows(t, Defaults{}, board, other, board)
	if records[0].Board != records[2].Board {
		t.Error("the rows do not share one board")
	}
	const blockedBytes = 4 * 16
	if first, again := records[0].boardBytes, records[2].boardBytes; first < blockedBytes || again != 0 {
		t.Errorf("the records are charged %d and %d bytes", first, again)
	}
}

func TestRowsShareTheBlockedSquaresOfTheDefaultBoard(t *testing.T) {
	var walls []client.Square
	for i := range int64(100_000) {
		walls = append(walls, client.Square{Row: 2 + i/1000, Column: 1 + i%1000})
	}
	defaults := Defaults{Board: client.NewBoard(1000, 1000, walls...)}
	var rows []string
	for i := range 200 {
		rows = append(rows, fmt.Sprintf(`,"500,%d"`, 1+i))
	}
	var records []Record
	if bytes := measure.Allocated(func() { records = readBoardRows(t, defaults, rows...) }); bytes > 2<<20 {
		t.Errorf("reading allocated %.0f bytes", bytes)
	}
	if want := slices.Concat(walls, []client.Square{{Row: 500, Column: 200}}); !slices.Equal(records[199].Board.Blocked(), want) {
		t.Error("the last row's board has other blocked squares")
	}
}
