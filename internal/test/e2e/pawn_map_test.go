package e2e

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/knightly/knightly/internal/test/oracle"
)

// playedOut returns the CSV of a pawn's map, as the oracle finds it.
func playedOut(board oracle.Board, moves []oracle.Move, pawn oracle.Square) string {
	var csv strings.Builder
	csv.WriteString("row,column,outcome,moves\n")
	for row := 1; row <= board.Rows; row++ {
		for column := 1; column <= board.Columns; column++ {
			if pursuer := (oracle.Square{Row: row, Column: column}); pursuer != pawn {
				outcome, turns := board.Play(moves, pawn, pursuer)
				fmt.Fprintf(&csv, "%d,%d,%s,%d\n", row, column, outcome, turns)
			}
		}
	}
	return csv.String()
}

func TestPawnsMapAgreesWithTheOracle(t *testing.T) {
	var camel []oracle.Move
	for _, leap := range [][2]int{{1, 3}, {3, 1}, {-1, 3}, {-3, 1}, {1, -3}, {3, -1}, {-1, -3}, {-3, -1}} {
		camel = append(camel, oracle.Move{Row: leap[0], Column: leap[1], Range: 1})
	}
	movesOf := map[string][]oracle.Move{
		"":              oracle.Orthodox("N"),
		"--pieces B":    oracle.Orthodox("B"),
		"--pieces KP":   oracle.Orthodox("KP"),
		"--betza camel": camel,
	}
	for _, game := range []struct{ rows, columns, pawnRow, pawnColumn int }{
		{3, 2, 1, 1}, {8, 8, 4, 2}, {5, 9, 5, 9}, {17, 12, 3, 11},
	} {
		board := oracle.Board{Rows: game.rows, Columns: game.columns}
		pawn := oracle.Square{Row: game.pawnRow, Column: game.pawnColumn}
		for pieceFlag, moves := range movesOf {
			command := fmt.Sprintf("map --output csv --board %dx%d --pawn %d,%d %s",
				board.Rows, board.Columns, pawn.Row, pawn.Column, pieceFlag)
			got := string(output(t, knightly(t, strings.Fields(command)...)))
			if want := playedOut(board, moves, pawn); got != want {
				t.Errorf("%s gives\n%s\nwant\n%s", command, got, want)
			}
		}
	}
}

func TestPawnsMapWaitsForAFrozenServerWithItsPatience(t *testing.T) {
	const pastTheDefault = 4 * time.Second // By default a server that has never answered gets two seconds.
	s := startServer(t)
	s.signal(syscall.SIGSTOP)
	thaw := time.AfterFunc(pastTheDefault, func() { _ = s.cmd.Process.Signal(syscall.SIGCONT) })
	defer thaw.Stop()
	pawnMap := knightly(t, "map", "--board", "8x8", "--pawn", "b4", "--server", s.address, "--patience", "24h")
	if got := string(output(t, pawnMap)); !strings.HasPrefix(got, "Knight against the pawn on b4") {
		t.Errorf("got %s", got)
	}
}
