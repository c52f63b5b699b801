package draw

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/look"
)

// A PawnMap says how the game against one pawn ends, for a pursuer that starts on each square of a window.
type PawnMap struct {
	Piece  client.Piece
	Pawn   client.Square
	Style  notation.Style
	Window client.Window
	// Outcomes and Moves run through the window row by row from the bottom left. They are zero on the pawn's square.
	Outcomes []client.Outcome
	Moves    []int64
}

// An ending is how a map shows one outcome.
type ending struct {
	outcome client.Outcome
	ground  look.Ground
	letter  string
}

var endings = []ending{
	{client.Win, look.Win, "W"}, {client.Stalemate, look.Stalemate, "S"}, {client.Loss, look.Loss, "."},
}

var pawnMapNotes = []string{
	"Each square shows how the game ends if the pursuer starts there.",
	"Here, unlike in chess, a pawn that reaches the top row cannot be taken.",
}

// A framedPawnMap is a pawn's map laid out.
type framedPawnMap struct {
	PawnMap
	frame
}

func (m PawnMap) framed() *framedPawnMap {
	return &framedPawnMap{m, newFrame(m.Window, m.Style.For(m.Pawn))}
}

func (f *framedPawnMap) caption() string {
	return notation.Title(f.Piece) + " against the pawn on " + f.style.Square(f.Pawn)
}

// endingOn takes any square but the pawn's.
func (f *framedPawnMap) endingOn(square client.Square) ending {
	outcome := f.Outcomes[f.index(square)]
	return endings[slices.IndexFunc(endings, func(e ending) bool { return e.outcome == outcome })]
}

// movesLabel is empty for a loss. Every loss is as long as the pawn's run, so the legend gives that number once.
func (f *framedPawnMap) movesLabel(square client.Square) string {
	i := f.index(square)
	if square == f.Pawn || f.Outcomes[i] == client.Loss {
		return ""
	}
	return strconv.FormatInt(f.Moves[i], 10)
}

// meaningOf returns an ending's entry in the legend, or "" if no square has that ending.
func (f *framedPawnMap) meaningOf(e ending) string {
	first := slices.Index(f.Outcomes, e.outcome)
	if first < 0 {
		return ""
	}
	least, most := f.Moves[first], f.Moves[first]
	for i, outcome := range f.Outcomes {
		if outcome == e.outcome {
			least, most = min(least, f.Moves[i]), max(most, f.Moves[i])
		}
	}
	if least == most {
		return fmt.Sprintf("%s in %s", e.outcome, notation.Plural(most, "move"))
	}
	return fmt.Sprintf("%s in %d to %d moves", e.outcome, least, most)
}
