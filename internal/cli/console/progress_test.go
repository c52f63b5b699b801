package console

import (
	"testing"
	"time"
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
