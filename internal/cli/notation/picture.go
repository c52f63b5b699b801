package notation

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess/fault"
)

// A Picture is a board drawn as text, with its top row first: . is open, # or X
// is blocked, and S and T may mark a start and a target. Spaces mean nothing.
type Picture struct {
	Rows, Columns int64
	Blocked       []client.Square
	Start, Target *client.Square
}

// ReadPicture reads a Picture. An error that has a place starts with its line's number.
func ReadPicture(text string) (Picture, error) {
	var p Picture
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range slices.Backward(lines) {
		at := client.Square{Row: p.Rows + 1}
		for _, mark := range line {
			if IsSpace(mark) {
				continue
			}
			at.Column++
			if err := p.place(mark, at); err != nil {
				return Picture{}, fmt.Errorf("line %d: %w", i+1, err)
			}
		}
		if at.Column == 0 {
			continue
		}
		if p.Rows > 0 && at.Column != p.Columns {
			return Picture{}, fmt.Errorf("line %d: has %d squares, but the rows below it have %d", i+1, at.Column, p.Columns)
		}
		p.Rows, p.Columns = at.Row, at.Column
	}
	if p.Rows == 0 {
		return Picture{}, errors.New("has no squares")
	}
	return p, nil
}

func (p *Picture) place(mark rune, at client.Square) error {
	switch {
	case mark == '.' || mark == '·':
	case mark == '#' || mark == 'X' || mark == 'x':
		p.Blocked = append(p.Blocked, at)
	case mark == 'S' && p.Start == nil:
		p.Start = new(at)
	case mark == 'T' && p.Target == nil:
		p.Target = new(at)
	default:
		return fmt.Errorf("%s in column %d is not . (open), # (blocked), or the one S or T", fault.Quote(string(mark)), at.Column)
	}
	return nil
}
