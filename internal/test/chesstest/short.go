package chesstest

import "testing"

// SkipIfShort skips a long test that has one goroutine, and so nothing for the race detector to find.
func SkipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes seconds")
	}
}
