package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// TestDocsPicture checks that the manual's picture is what its command draws now.
func TestDocsPicture(t *testing.T) {
	path := filepath.Join(root, "docs", "pursuit.svg")
	drawn := output(t, knightly(t, "pursuit", "--board", "8x8", "--pawn", "b2", "--pursuer", "h7", "--svg", "-"))
	if *update {
		must(t, os.WriteFile(path, drawn, 0o666))
	}
	saved, err := os.ReadFile(path)
	must(t, err)
	if !bytes.Equal(saved, drawn) {
		t.Errorf("%s is out of date; run this test with -update", path)
	}
}
