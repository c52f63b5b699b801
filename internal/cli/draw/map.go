package draw

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/look"
)

// A Map is the distances to the squares of a window, row by row from the bottom left.
type Map struct {
	Piece  client.Piece
	Start  client.Square
	Style  notation.Style
	Window client.Window
	Moves  []int64
	Men    []client.Square
}

// A bandedMap gives one colour to each band of distances. Their borders are the contours that a smooth gradient lacks.
type bandedMap struct {
	Map
	frame
	least, most int64 // most is below least if nothing is reachable
	step        int64 // how many distances a band has
	base        int64 // is left out of the labels, if they would be long

	men map[client.Square]bool // men has those that the window shows, but not the piece itself.
}

const mostBands = 12

func (m Map) banded() *bandedMap {
	b := &bandedMap{Map: m, frame: newFrame(m.Window, m.Style.For(m.Start)), most: slices.Max(m.Moves)}
	b.least = max(b.most, 0)
	for _, moves := range m.Moves {
		if moves >= 0 {
			b.least = min(b.least, moves)
		}
	}
	b.step = roundStep(func(step int64) bool { return b.most/step-b.least/step < mostBands })
	b.men = b.shownOf(m.Men)
	maps.DeleteFunc(b.men, func(square client.Square, _ bool) bool {
		return square == m.Start || b.movesTo(square) == client.MapBlocked
	})
	return b
}

// shorten takes a round number off the labels, if they are long and that leaves them short.
func (b *bandedMap) shorten() {
	const long = 10_000
	if b.most < long || b.most-b.least >= long/2 {
		return
	}
	unit := int64(100)
	for unit < b.most-b.least {
		unit *= 10
	}
	b.base = b.least - b.least%unit
}

func (b *bandedMap) caption() string {
	return notation.Title(b.Piece) + " from " + b.style.Square(b.Start)
}

func (b *bandedMap) baseNote() string {
	if b.base == 0 {
		return ""
	}
	return fmt.Sprintf("add %d to each distance", b.base)
}

func (b *bandedMap) movesTo(square client.Square) int64 { return b.Moves[b.index(square)] }

// has reports whether any square has the given distance, or what stands in place of one.
func (b *bandedMap) has(moves int64) bool { return slices.Contains(b.Moves, moves) }

func (b *bandedMap) label(moves int64) string { return strconv.FormatInt(moves-b.base, 10) }

func (b *bandedMap) bands() int64 {
	if b.most < b.least {
		return 0
	}
	return b.most/b.step - b.least/b.step + 1
}

func (b *bandedMap) band(moves int64) int64 { return moves/b.step - b.least/b.step }

func (b *bandedMap) fill(moves int64) look.Colour {
	switch moves {
	case client.MapUnreachable:
		return look.Unreachable.Colour
	case client.MapBlocked:
		return look.Wall.Colour
	}
	return heatAt(float64(b.band(moves)) / float64(max(1, b.bands()-1)))
}

func (b *bandedMap) colourOf(square client.Square) look.Colour { return b.fill(b.movesTo(square)) }

// A legendEntry is a band's least distance, and its label.
type legendEntry struct {
	moves int64
	text  string
}

// legend lists each band.
func (b *bandedMap) legend() (entries []legendEntry) {
	for band := range b.bands() {
		first := (b.least/b.step + band) * b.step
		last := first + min(b.step-1, b.most-first)
		first = max(first, b.least)
		entry := legendEntry{first, b.label(first)}
		if last > first {
			entry.text += "–" + b.label(last)
		}
		entries = append(entries, entry)
	}
	return entries
}
