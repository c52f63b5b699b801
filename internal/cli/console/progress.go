package console

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/knightly/knightly/internal/cli/notation"
)

// A Progress is a bar on standard error. It shows only on a terminal that is not
// also getting the answers, and only once a run has proved long.
type Progress struct {
	StatusLine
	start, nextUpdate time.Time
}

// NewProgress returns a bar whose clock starts now.
func NewProgress() *Progress {
	now := time.Now()
	return &Progress{StatusLine{enabled: canShowProgress() && !IsTerminal(os.Stdout)}, now, now.Add(time.Second)}
}

// NewProgressBeforeOutput is NewProgress for a run that writes nothing until it ends, and so may share the terminal.
func NewProgressBeforeOutput() *Progress {
	progress := NewProgress()
	progress.enabled = canShowProgress()
	return progress
}

// Restart begins the count of another file.
func (p *Progress) Restart() { p.start = time.Now() }

// Update shows how many items are done. The total is 0 if it is not known.
func (p *Progress) Update(items, total int64) {
	if !p.enabled || time.Now().Before(p.nextUpdate) {
		return
	}
	p.nextUpdate = time.Now().Add(100 * time.Millisecond)
	p.Show(progressText(items, total, p.Elapsed()))
}

// Elapsed returns the time since the present file was begun.
func (p *Progress) Elapsed() time.Duration { return time.Since(p.start) }

func progressText(items, total int64, elapsed time.Duration) string {
	rate := float64(items) / elapsed.Seconds()
	done := fmt.Sprintf("%s, %.0f a second", notation.Plural(items, "item"), rate)
	if items <= 0 || total <= 0 {
		return done
	}
	const barWidth = 20
	share := min(1, float64(items)/float64(total))
	bar := strings.Repeat("#", int(share*barWidth))
	secondsLeft := float64(max(0, total-items)) / rate
	return fmt.Sprintf("%3d%% [%-*s] %.0f s left: %s", int(share*100), barWidth, bar, secondsLeft, done)
}

// A StatusLine is a line of ASCII on standard error that is rewritten, if that is a terminal.
type StatusLine struct {
	enabled bool
	shown   string
}

// NewStatusLine returns a line that shows nothing yet.
func NewStatusLine() *StatusLine { return &StatusLine{enabled: canShowProgress()} }

// Show replaces the line with text, cut to the width of the terminal.
func (s *StatusLine) Show(text string) {
	if !s.enabled || text == s.shown {
		return
	}
	// A line that wraps cannot be rewritten, and the terminal echoes Ctrl-C after it.
	const echo = len("^C")
	if width := TerminalAt(os.Stderr).Width; width > 0 {
		text = wordsWithin(text, width-echo-1)
	}
	fmt.Fprintf(os.Stderr, "\r%*s\r%s", len(s.shown)+echo, "", text)
	s.shown = text
}

// wordsWithin cuts text to a length, but not within a word, since part of a number would read as another.
func wordsWithin(text string, length int) string {
	for len(text) > max(0, length) {
		lastSpace := max(0, strings.LastIndexByte(text, ' '))
		text = strings.TrimRight(text[:lastSpace], " ,:")
	}
	return text
}

// Clear erases the line.
func (s *StatusLine) Clear() { s.Show("") }

// Hide keeps the line from being shown.
func (s *StatusLine) Hide() { s.enabled = false }
