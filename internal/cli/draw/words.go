package draw

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
)

func (l *layout) caption() string {
	piece, from, to := notation.Title(l.Piece), l.style.Square(l.From), l.style.Square(l.To)
	moves := notation.Plural(l.Result.Moves, "move")
	switch {
	case l.IsGame:
		return fmt.Sprintf("%s on %s, pawn on %s: %s in %s", piece, from, to, l.Result.Outcome, moves)
	case l.Result.Outcome == client.Unreachable:
		moves = "no way"
	}
	way := "from " + from
	if len(l.Stops) > 0 {
		way += " by " + notation.Plural(int64(len(l.Stops)), "stop")
	}
	if !l.LacksTo {
		way += " to " + to
	}
	return fmt.Sprintf("%s %s: %s", piece, way, moves)
}

// visits returns the moves after which the piece stands on a square.
func (l *layout) visits(square client.Square) (moves []int) {
	for move, at := range l.path {
		if at == square {
			moves = append(moves, move)
		}
	}
	return moves
}

// visitLabel lists the visits to a square, as "0,2,4". If they do not
// fit, it gives the first and a star, for a note to explain.
func (l *layout) visitLabel(square client.Square) string {
	const longest = 5
	visits := l.visits(square)
	if label := join(visits, ","); len(label) <= longest {
		return label
	}
	return strconv.Itoa(visits[0]) + "*"
}

func join(numbers []int, separator string) string {
	return strings.Join(strings.Fields(strings.Trim(fmt.Sprint(numbers), "[]")), separator)
}

// listOf leaves out the middle of a long list that rises by even steps.
func listOf(numbers []int) string {
	isEven := len(numbers) > 5
	for i := 2; i < len(numbers); i++ {
		isEven = isEven && numbers[i]-numbers[i-1] == numbers[1]-numbers[0]
	}
	if isEven {
		return join(numbers[:3], ", ") + ", ..., " + strconv.Itoa(numbers[len(numbers)-1])
	}
	return join(numbers, ", ")
}

// notes returns the lines that stand under the legend.
func (l *layout) notes() (notes []string) {
	for move, square := range l.path {
		if label := l.visitLabel(square); strings.HasSuffix(label, "*") && slices.Index(l.path, square) == move {
			notes = append(notes, label+": after moves "+listOf(l.visits(square)))
		}
	}
	switch moves := l.Result.Moves; {
	case l.Result.Outcome != client.Loss:
		return notes
	case len(l.pawnPath) == 1:
		return []string{"The pawn starts on the top row, which ends the game."}
	case moves == 0:
		return []string{"The pawn reaches the top row before the pursuer can move."}
	}
	notes = []string{
		fmt.Sprintf("The pawn reaches the top row on its move %d.", l.Result.Moves+1),
		fmt.Sprintf("In its %s the pursuer cannot land on the pawn, or just above it.",
			notation.Plural(l.Result.Moves, "move")),
	}
	if len(l.Needs) > 1 && slices.Min(l.Needs[1:]) < 0 {
		notes = append(notes, `It can never get to a square that has "`+neverLabel+`".`)
	}
	return notes
}

// need returns how far the pursuer of a lost game is from the square that the pawn has after a turn, or "".
func (l *layout) need(turn int) string {
	switch {
	case turn == 0 || turn >= len(l.Needs):
		return ""
	case l.Needs[turn] < 0:
		return neverLabel
	}
	return strconv.FormatInt(l.Needs[turn], 10)
}

const (
	needsLegend = "moves that the pursuer needs to get there"
	neverLabel  = "no"
)

// namedMovers returns the names of the route's moves, each once, unless the piece has only one.
func (l *layout) namedMovers() (names []string) {
	for _, name := range l.movers {
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 1 && notation.Title(client.Betza(names[0])) == notation.Title(l.Piece) {
		return nil
	}
	return names
}

// moverTitle returns what a move's name stands for: "knight" for N.
func moverTitle(name string) string {
	if title := notation.Title(client.Betza(name)); title != name {
		return strings.ToLower(title)
	}
	return name
}

// wrap breaks text between its words, into lines of at most width characters. A longer word has a line to itself.
func wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
