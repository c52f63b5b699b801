package draw

import (
	"fmt"
	"strings"

	"github.com/knightly/knightly/client"
)

// A cellFunc says how to show each square.
type cellFunc func(client.Square) cell

// tableMargin is how many characters stand before the cells, besides the row's label.
const tableMargin = 4

// table lays out a frame's cells with their labels. If they are too
// wide for the terminal, they go in panels one below another.
func (t Terminal) table(f frame, cellOf cellFunc) string {
	width := 2
	for x := range f.Columns {
		width = max(width, len(f.columnLabel(x)))
		for y := range f.Rows {
			width = max(width, len(cellOf(f.at(y, x)).text))
		}
	}
	width++

	panels := int64(1)
	if t.Width > 0 {
		fit := int64(max(1, (t.Width-f.rowLabelWidth()-tableMargin)/width))
		panels = (f.Columns + fit - 1) / fit
	}
	var texts []string
	for i := range panels {
		texts = append(texts, t.panel(f, cellOf, f.Columns*i/panels, f.Columns*(i+1)/panels, width))
	}
	return strings.Join(texts, "\n") + t.lines(f.columnNote())
}

// panel lays out the columns from first up to end.
func (t Terminal) panel(f frame, cellOf cellFunc, first, end int64, width int) string {
	centred := func(text string) string {
		padding := width - len(text)
		return strings.Repeat(" ", (padding+1)/2) + text + strings.Repeat(" ", padding/2)
	}
	var panel strings.Builder
	line := func(start string, each func(x int64) string) {
		for x := first; x < end; x++ {
			start += each(x)
		}
		panel.WriteString(strings.TrimRight(start, " ") + "\n")
	}
	for y := range f.Rows {
		line(fmt.Sprintf("  %*s |", f.rowLabelWidth(), f.rowLabel(y)), func(x int64) string {
			padded := cellOf(f.at(y, x))
			padded.text = centred(padded.text)
			return t.paint(padded)
		})
	}
	margin := strings.Repeat(" ", f.rowLabelWidth()+tableMargin-1)
	line(margin+"+", func(int64) string { return strings.Repeat("-", width) })
	line(margin+" ", func(x int64) string { return centred(f.columnLabel(x)) })
	return panel.String()
}
