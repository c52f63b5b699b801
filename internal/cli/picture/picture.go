// Package picture reads a board from text: a drawing with a character for each square, an array of rows, a Moving AI
// map or a FEN.
//
// Reading has three steps. Any header is taken off, the remaining lines are cut into a grid with one character for
// each square, and a dialect gives the characters their meaning. People paste labels and titles along with a board,
// and those would silently become squares, so text that looks like one is refused.
package picture

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A Picture is a board drawn as text, with its top row first, or given as a FEN.
type Picture struct {
	Rows, Columns int64
	Blocked       []client.Square
	Start, Target *notation.Given // Start and Target are where an S and a T stand, or nil.
	Doubt         string          // Doubt says how the text was read, if it could have been meant otherwise.

	Starts, Targets []notation.Given // Starts and Targets have every S and every T, in reading order.

	IsFEN bool
	Men   []client.Square // Only a FEN has men.

	marks map[rune]*mark
}

// A mark is where a character stands, and how often it does.
type mark struct {
	character rune
	count     int
	// squares is in reading order. It is complete only for a character that may be asked for.
	squares []notation.Given
}

// A Legend says what the characters of a picture mean. Without one, . is open, # and X
// are blocked, and one S and one T may mark a start and a target.
type Legend struct {
	Walls string // if not empty, these are blocked and all others are open
	Marks string // these are open, as they mark squares

	AllowsManyEnds bool // S and T may each occur more than once.
}

// A dialect is the characters that a picture may have.
type dialect struct {
	walls   string
	open    string // if empty, all others
	hasEnds bool   // S and T mark a start and a target
	advice  string // for any other character
}

var (
	plainDialect = dialect{
		walls: "#Xx", open: ".·ST", hasEnds: true, advice: "is not . (open), # (blocked), or the one S or T",
	}
	movingAIDialect = dialect{walls: "@OTW", open: ".GS", advice: "is not one of .GS (open) or @OTW (blocked)"}
)

// Read reads a Picture. An error that has a place starts with its line's number.
func Read(text string, legend Legend) (*Picture, error) {
	lines := linesOf(text)
	if fen, found, err := onlyFEN(lines); found && legend.Walls != "" {
		return nil, errors.New("is a FEN, whose men are its walls; leave out --walls")
	} else if found && err == nil {
		return ReadFEN(fen)
	} else if found {
		return nil, err
	}
	h, rest := splitPicture(lines, legend.Walls)
	rest, err := withoutArray(rest, legend.Walls)
	if err != nil {
		return nil, err
	}
	p, g, err := drawnPicture(h, rest, legend)
	if err == nil && h.size != nil {
		return p, nil
	}
	if legend.Walls == "" {
		err = cmp.Or(checkSpaces(rest), err)
	} else {
		err = cmp.Or(checkForLeftovers(rest, legend), err)
	}
	if err != nil {
		return nil, err
	}
	if legend.Walls != "" {
		p.Doubt = doubtOf(p, g)
	}
	return p, nil
}

// drawnPicture reads the lines below a header.
func drawnPicture(h header, lines []line, legend Legend) (*Picture, *grid, error) {
	g, err := gridOf(lines, legend.Walls)
	if err != nil {
		return nil, nil, err
	}
	d := plainDialect
	if h.isMovingAI {
		d = movingAIDialect
	}
	if legend.Walls != "" {
		d.walls, d.open = legend.Walls, ""
	}
	p, err := g.picture(d, legend)
	if err != nil {
		return nil, nil, err
	}
	return p, g, h.check(g)
}

// picture gives the characters their meaning.
func (g *grid) picture(d dialect, legend Legend) (*Picture, error) {
	p := &Picture{Rows: int64(len(g.rows)), Columns: int64(g.width), marks: map[rune]*mark{}}
	p.Blocked = slices.Grow(p.Blocked, g.countOf(d.walls)) // Otherwise most of the time would go on its growth.
	for i, row := range g.rows {
		if err := p.placeRow(row.text, p.Rows-int64(i), d, legend); err != nil {
			return nil, fmt.Errorf("line %d: %w", row.number, err)
		}
		if err := g.checkWidth(row); err != nil {
			return nil, err
		}
	}
	if d.hasEnds {
		p.Start, _ = p.Find('S')
		p.Target, _ = p.Find('T')
		p.Starts, _ = p.FindAll('S')
		p.Targets, _ = p.FindAll('T')
	}
	return p, nil
}

// countOf returns how many squares have one of the given characters.
func (g *grid) countOf(characters string) (count int) {
	for _, row := range g.rows {
		for _, character := range characters {
			count += strings.Count(row.text, string(character))
		}
	}
	return count
}

// onlyFEN finds the FEN of a text that has one, apart from comments.
func onlyFEN(lines []line) (fen string, found bool, err error) {
	isFiller := func(l line) bool {
		return l.isBlank() || strings.HasPrefix(l.text, "# ") || strings.HasPrefix(l.text, "//")
	}
	first := slices.IndexFunc(lines, func(l line) bool { return !isFiller(l) })
	if first < 0 || !IsFEN(lines[first].text) {
		return "", false, nil
	}
	for _, l := range lines[first+1:] {
		if !isFiller(l) {
			return "", true, fmt.Errorf("line %d: more follows the FEN, but a file may hold only one", l.number)
		}
	}
	return lines[first].text, true, nil
}

func (p *Picture) placeRow(text string, row int64, d dialect, legend Legend) error {
	at := client.Square{Row: row}
	var repeated *mark // most squares have one open character, which needs no more checks once it may repeat
	for _, character := range text {
		at.Column++
		if repeated != nil && character == repeated.character {
			repeated.count++
			continue
		}
		isMark := strings.ContainsRune(legend.Marks, character)
		if !isMark && strings.ContainsRune(d.walls, character) {
			p.Blocked = append(p.Blocked, at)
			continue
		}
		isEnd := d.hasEnds && (character == 'S' || character == 'T')
		m := p.note(character, at, isMark || isEnd)
		isSecondEnd := isEnd && m.count > 1 && !legend.AllowsManyEnds
		if !isMark && d.open != "" && (isSecondEnd || !strings.ContainsRune(d.open, character)) {
			return fmt.Errorf("%s in column %d %s; --walls names the blocked characters and opens all others",
				fault.Quote(string(character)), at.Column, d.advice)
		}
		if m.count > 1 && !isMark && !isEnd {
			repeated = m
		}
	}
	return nil
}

// note counts an open square's character. Most squares are never asked for, so only a character's first is always kept.
func (p *Picture) note(character rune, at client.Square, keepsSquare bool) *mark {
	m := p.marks[character]
	if m == nil {
		m = &mark{character: character}
		p.marks[character] = m
	}
	m.count++
	if m.count == 1 || keepsSquare {
		m.squares = append(m.squares, notation.Given{Square: at, Form: notation.Mark})
	}
	return m
}

// Find returns the one square that has a character.
func (p *Picture) Find(character rune) (*notation.Given, error) {
	m := cmp.Or(p.marks[character], new(mark))
	if m.count != 1 {
		return nil, fmt.Errorf("%s occurs %d times on the board, and must occur once",
			fault.Quote(string(character)), m.count)
	}
	square := m.squares[0]
	return &square, nil
}

// FindAll returns the squares that have a character, in reading order: the top line first, from left to right.
// Unless p is a FEN, the character must be one of the legend's marks.
func (p *Picture) FindAll(character rune) ([]notation.Given, error) {
	m := p.marks[character]
	if m == nil {
		return nil, fmt.Errorf("%s does not occur on the board", fault.Quote(string(character)))
	}
	return slices.Clone(m.squares), nil
}
