package records

import (
	"fmt"
	"strings"
	"testing"
)

// The files are long enough that readClean takes most items, and readLine the last few.
func TestLongContestFilesKeepTheirNumbersAndLines(t *testing.T) {
	const items = 100
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		for _, afterPiece := range []string{" ", lineEnd} {
			var text strings.Builder
			var want []string
			line := 1
			for i := range items {
				n := int64(987654321987654321) >> (i % 60)
				numbers := fmt.Sprintf("%d %d %d %d", n, -n, i, n/7)
				text.WriteString("NK" + afterPiece + numbers + lineEnd)
				want = append(want, fmt.Sprintf("%d: NK %s", line, numbers))
				line += strings.Count(afterPiece+lineEnd, lineEnd)
			}
			got := read(strings.NewReader(text.String()), Superpiece, Contest)
			if len(got) != items {
				t.Fatalf("line end %q: got %d items, want %d", lineEnd, len(got), items)
			}
			for i := range want {
				if got[i] != want[i] {
					t.Fatalf("line end %q: got %q, want %q", lineEnd, got[i], want[i])
				}
			}
		}
	}
}
