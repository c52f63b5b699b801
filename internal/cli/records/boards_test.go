package records

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/knightly/knightly/client"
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
		if bad := r.Err(); bad != nil {
			t.Fatalf("line %d: %v", r.Line, bad)
		}
		records = append(records, *r)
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
	const board = "8x8,a2 a3 a4 a5"
	records := readBoardRows(t, Defaults{}, board, board, board)
	if records[0].Board != records[1].Board || records[1].Board != records[2].Board {
		t.Error("the rows do not share one board")
	}
	const textBytes, blockedBytes = len("N,1,1,2,3," + board), 4 * 16
	got := []int{records[0].Extra.Bytes, records[1].Extra.Bytes, records[2].Extra.Bytes}
	if want := []int{textBytes + blockedBytes, textBytes, textBytes}; !slices.Equal(got, want) {
		t.Errorf("the records are charged %v bytes, want %v", got, want)
	}
}
