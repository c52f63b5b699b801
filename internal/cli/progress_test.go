package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/knightly/knightly/internal/cli/records"
)

func TestProgressText(t *testing.T) {
	for _, c := range []struct {
		items, total int64
		want         string
	}{
		{0, 100, "0 items, 0 a second"},
		{500, 0, "500 items, 250 a second"},
		{500, 2000, " 25% [#####               ] 6 s left: 500 items, 250 a second"},
		{998, 999, " 99% [################### ] 0 s left: 998 items, 499 a second"},
		{600, 500, "100% [####################] 0 s left: 600 items, 300 a second"},
	} {
		if got := progressText(c.items, c.total, 2*time.Second); got != c.want {
			t.Errorf("%d of %d: got %q, want %q", c.items, c.total, got, c.want)
		}
	}
}

func TestLineIsCutBetweenWords(t *testing.T) {
	const text = "500 items, 250 a second"
	for length, want := range map[int]string{-2: "", 2: "", 10: "500 items", 13: "500 items", 14: "500 items, 250", len(text): text} {
		if got := wordsWithin(text, length); got != want {
			t.Errorf("within %d: got %q, want %q", length, got, want)
		}
	}
}

func TestTotalCountsItemsThatWaitForAnswersButNotThoseSkipped(t *testing.T) {
	s := &source{origin: origin{path: filepath.Join(t.TempDir(), "queries"), schema: records.Superpiece}}
	if err := os.WriteFile(s.path, []byte(strings.Repeat("N 0 0 2 2\n", 3000)), 0o600); err != nil {
		t.Fatal(err)
	}
	p := &pipeline{flags: &solveFlags{skip: 1000}, queue: semaphore.NewWeighted(queueBytes)}
	for block := range p.blocks(t.Context(), s) {
		block.Release()
	}
	if got := s.itemsToAnswer(); got != 2000 || s.err != nil {
		t.Errorf("got %d, %v", got, s.err)
	}
}

func TestEachFileHasItsOwnRate(t *testing.T) {
	c := new(connection)
	service, err := c.embedded()
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()

	earlierFile := time.Now().Add(-time.Hour)
	p := &pipeline{flags: new(solveFlags), service: service, out: new(output), progress: &progress{start: earlierFile}}
	empty := &source{origin: origin{path: os.DevNull, schema: records.Superpiece, ifEmpty: io.EOF}}
	if err := p.solve(t.Context(), empty); !errors.Is(err, io.EOF) || !p.progress.start.After(earlierFile) {
		t.Errorf("the clock runs from %v, %v", p.progress.start, err)
	}
}
