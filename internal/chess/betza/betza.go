// Package betza reads Betza notation, and the well-known names of pieces.
//
//	piece  = term { term }
//	term   = [ prefix ] atom [ atom again ] [ range ]
//	atom   = "W" | "F" | "D" | "N" | "A" | "H" | "C" | "Z" | "G" | "(" m "," n ")"
//	       | "K" | "Q" | "R" | "B" | "P"
//	prefix = letters of "fblrvsh" and "mcen"
//	range  = 0 for no limit, or 1 to 99
//
// Programs differ on parts of the notation. Parse refuses some disputed spellings,
// such as L and J, and gives others one reading, such as R12 and NN2.
// docs/pieces.md compares its readings with Fairy-Stockfish's and XBoard's.
package betza

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// Parse returns the piece that text spells or names, less the terms that only capture.
func Parse(text string) (*chess.Piece, *fault.Error) { return ParseFor(chess.Query, text) }

// ParseFor is Parse for a kind of question. A game refuses a lame leaper, and a piece that captures otherwise than it moves.
func ParseFor(kind chess.Kind, text string) (*chess.Piece, *fault.Error) {
	if len(text) > chess.MaxPieceBytes {
		return nil, fault.New(fault.InvalidBetza, "betza", "%s is longer than %d bytes", fault.Quote(text), chess.MaxPieceBytes)
	}
	text = strings.TrimSpace(text)
	// Names come first: PAWN is also notation, but nobody means it so.
	if notation, known := Lookup(text); notation == walker {
		return walkerFor(kind)
	} else if known {
		piece, err := parseNotation(kind, notation)
		if err != nil {
			err.Message = fault.Quote(text) + " is " + err.Message
		}
		return piece, err
	}
	piece, err := parseNotation(kind, text)
	if err == nil {
		return piece, nil
	}
	if near := Nearest(text); near != "" {
		err.Message = fmt.Sprintf("%s is neither notation nor a known name; did you mean %s?", fault.Quote(text), near)
	} else if len(text) > 3 && strings.Trim(text, lowerCase) == "" {
		err.Message = fault.Quote(text) + " is neither notation nor a known name, such as camel or nightrider"
	} else if len(text) > 3 && !strings.ContainsAny(text[1:], "(WFDNAHCZGKQRBP") {
		err.Message += "; nor is it a known name, such as camel or nightrider"
	}
	return nil, err
}

func parseNotation(kind chess.Kind, text string) (*chess.Piece, *fault.Error) {
	p := parser{kind: kind, text: text}
	for more := true; more; more = p.at < len(text) {
		if err := p.term(); err != nil {
			return nil, err
		}
	}
	if len(p.moves) == 0 {
		return nil, p.errorAt(0, "every term only captures, so the piece cannot move")
	}
	return chess.NewPiece(p.moves), nil
}

type parser struct {
	kind  chess.Kind
	text  string
	at    int
	moves []chess.Move
}

// An atom is a leap or two in all their reflections.
type atom struct {
	leaps []chess.Offset
	rides bool
}

func leaper(long, short int64) atom {
	return atom{leaps: []chess.Offset{{Rows: long, Columns: short}}}
}

var (
	wazir, ferz = chess.Offset{Rows: 1}, chess.Offset{Rows: 1, Columns: 1}

	atoms = map[string]atom{
		"W": leaper(1, 0), "F": leaper(1, 1),
		"D": leaper(2, 0), "N": leaper(2, 1), "A": leaper(2, 2),
		"H": leaper(3, 0), "C": leaper(3, 1), "Z": leaper(3, 2), "G": leaper(3, 3),
		"K": {leaps: []chess.Offset{wazir, ferz}},
		"Q": {leaps: []chess.Offset{wazir, ferz}, rides: true},
		"R": {leaps: []chess.Offset{wazir}, rides: true},
		"B": {leaps: []chess.Offset{ferz}, rides: true},
		"P": leaper(1, 0),
	}
)

func (p *parser) term() *fault.Error {
	start := p.at
	modifiers := p.take(lowerCase)
	if len(modifiers) > maxPrefixLetters {
		return p.errorAt(start, "%s is not a prefix, which has at most %d letters", fault.Quote(modifiers), maxPrefixLetters)
	}
	atomStart := p.at
	atom, err := p.atom()
	if err != nil {
		return err
	}
	spelling := p.text[atomStart:p.at]
	doubled := p.accept(spelling)
	limit, err := p.limit(atom.rides || doubled)
	if err != nil {
		return err
	}

	moves, captures := modeOf(modifiers)
	if p.kind == chess.Game && (!moves || !captures) {
		return p.errorAt(start, "%s only moves or only captures, and a game's pursuer must capture as it moves", p.text[start:p.at])
	}
	if !moves {
		return nil
	}
	return p.addMoves(term{start, modifiers, spelling, atom, doubled, limit})
}

// A term is one that has just been read.
type term struct {
	start               int
	modifiers, spelling string
	atom                atom
	doubled             bool
	limit               int64
}

func (p *parser) addMoves(t term) *fault.Error {
	name := p.text[t.start:p.at]
	prefix, places, badLetter := directionsIn(t.modifiers)
	if badLetter != nil {
		return p.errorAt(t.start+badLetter.at, "%s", badLetter.message)
	}
	if advice := unclear(prefix, t.spelling, t.doubled); advice != "" {
		return p.errorAt(t.start, "%s is read differently by different programs; write %s", name, advice)
	}
	if t.spelling == "P" {
		prefix = "f"
	}
	path := chess.NoPath
	if strings.ContainsRune(t.modifiers, lameLetter) && t.atom.leaps[0].Reach() > 1 {
		path = chess.StraightFirst
	}
	switch {
	case path != chess.NoPath && t.limit != 1:
		return p.errorAt(t.start, "%s is a lame leap that rides, and is not supported", name)
	case path != chess.NoPath && p.kind == chess.Game:
		return p.errorAt(t.start, "%s is a lame leap, which the pawn could block; a game's pursuer cannot have one", name)
	}
	for _, leap := range t.atom.leaps {
		leaps, err := directions(prefix, leap)
		if err != nil {
			return p.errorAt(t.start+places[err.at], "%s", err.message)
		}
		for _, d := range leaps {
			p.moves = append(p.moves, chess.Move{Leap: d, Range: t.limit, Name: name, Path: path})
		}
	}
	return nil
}

// limit reads a term's range, if it has one.
func (p *parser) limit(rides bool) (int64, *fault.Error) {
	switch {
	case p.at < len(p.text) && strings.IndexByte(digits, p.text[p.at]) >= 0:
		limit, err := p.number()
		return cmp.Or(limit, chess.Unlimited), err
	case rides:
		return chess.Unlimited, nil
	default:
		return 1, nil
	}
}

// unclear returns what to write instead of a term that has no agreed meaning, or "".
func unclear(prefix, atom string, doubled bool) string {
	switch {
	case prefix != "" && atom == "K":
		return fmt.Sprintf("a prefix on each of W and F, as in %sW%[1]sF", prefix[:1])
	case prefix != "" && atom == "Q":
		return fmt.Sprintf("a prefix on each of R and B, as in %sR%[1]sB", prefix[:1])
	case prefix != "" && atom == "P":
		return "the prefix on W: P is fW"
	case doubled && prefix != "" && (atom == "R" || atom == "B"):
		return prefix + atom + " or " + atom
	case doubled && atom == "K":
		return "K or Q"
	case doubled && atom == "P":
		return "fW or fR"
	}
	return ""
}

func (p *parser) atom() (atom, *fault.Error) {
	start := p.at
	if p.accept("(") {
		return p.leap(start)
	}
	letter, size := utf8.DecodeRuneInString(p.text[start:])
	if known, ok := atoms[string(letter)]; ok {
		p.at += size
		return known, nil
	}
	switch {
	case size == 0:
		return atom{}, p.errorAt(start, "an atom, such as N or (4,1), must come here")
	case letter == 'L' || letter == 'J':
		return atom{}, p.errorAt(start, "programs swap L and J; write C for the (3,1) camel or Z for the (3,2) zebra")
	}
	return atom{}, p.errorAt(start, "%s", notAnAtom(letter))
}

// leap reads the rest of "(m,n)".
func (p *parser) leap(start int) (atom, *fault.Error) {
	var sides [2]int64
	for i, closer := range []string{",", ")"} {
		var err *fault.Error
		p.accept(" ")
		sides[i], err = p.number()
		if err != nil {
			return atom{}, err
		}
		if !p.accept(closer) {
			return atom{}, p.errorAt(p.at, "%q must come here, as in (4,1)", closer)
		}
	}
	if sides == [2]int64{} {
		return atom{}, p.errorAt(start, "the leap (0,0) goes nowhere")
	}
	return leaper(max(sides[0], sides[1]), min(sides[0], sides[1])), nil
}

const digits = "0123456789"

func (p *parser) number() (int64, *fault.Error) {
	start := p.at
	switch text := p.take(digits); {
	case len(text) == 1:
		return int64(text[0] - '0'), nil
	case len(text) == 2 && text[0] != '0':
		return int64(text[0]-'0')*10 + int64(text[1]-'0'), nil
	}
	return 0, p.errorAt(start, "a number from 0 to 99 must come here")
}

// take consumes as many of the given characters as come next.
func (p *parser) take(characters string) string {
	start := p.at
	p.at = len(p.text) - len(strings.TrimLeft(p.text[start:], characters))
	return p.text[start:p.at]
}

func (p *parser) accept(text string) bool {
	found := strings.HasPrefix(p.text[p.at:], text)
	if found {
		p.at += len(text)
	}
	return found
}

// errorAt points at a character. All before it are ASCII, so bytes count characters.
func (p *parser) errorAt(at int, format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidBetza, "betza", "%s, character %d: %s", fault.Quote(p.text), at+1, fmt.Sprintf(format, args...))
}
