package count

import (
	"github.com/knightly/knightly/internal/chess"
)

// rideThrough plays a term that rides, for all of the last level's squares on one's line, unless that has been done.
//
// A ride of a shortest route passes only squares that are as far from the target as its origin, or one less. Such
// squares make unbroken lines. Along one, a window slides that has the sum of the origins within a move behind it.
func (c *counter) rideThrough(t *term, place int32) error {
	if c.hasRidden[place] {
		return nil
	}
	at, back := c.q.Board.SquareAt(int(c.last.squares[place])), t.leap.Times(-1)
	for c.isOnLine(at.Plus(back)) && c.isOpen(t, at.Plus(back)) {
		at = at.Plus(back)
		if err := c.spendSometimes(); err != nil {
			return err
		}
	}

	c.window, c.inWindow = append(c.window[:0], make(number, c.last.counts.width)...), c.inWindow[:0]
	isLimited := t.times < c.q.Board.Room(at, t.leap)
	for leaps, origins := int64(0), 0; ; leaps++ {
		if isLimited && origins > 0 && leaps-c.inWindow[0].leaps > t.times {
			c.add(c.window, c.last.counts.at(c.inWindow[0].place), -1)
			c.inWindow = c.inWindow[1:]
			origins--
		}
		switch slot := c.slots[c.q.Board.Index(at)]; {
		case c.distanceOf(at) < c.left:
			if origins > 0 {
				c.addTo(at, c.window, t.weight)
			}
		case slot > 0:
			c.hasRidden[slot-1] = true
			c.add(c.window, c.last.counts.at(slot-1), 1)
			origins++
			if isLimited {
				c.inWindow = append(c.inWindow, origin{slot - 1, leaps})
			}
		}
		if err := c.spendSometimes(); err != nil || !c.isOnLine(at.Plus(t.leap)) || !c.isOpen(t, at) {
			return err
		}
		at = at.Plus(t.leap)
	}
}

func (c *counter) isOnLine(x chess.Square) bool {
	distance := c.distanceOf(x)
	return distance == c.left || distance == c.left-1
}
