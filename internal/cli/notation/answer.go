package notation

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/knightly/knightly/client"
)

// AppendAnswer writes an answer as its contest does, or "error", with no line end.
func AppendAnswer(b []byte, outcome client.Outcome, moves int64) []byte {
	switch outcome {
	case client.Reachable:
		if moves < 10 {
			return append(b, '0'+byte(moves))
		}
		return strconv.AppendInt(b, moves, 10)
	case client.Unreachable:
		return append(b, "-1"...)
	case client.Win:
		b = append(b, "Win in "...)
	case client.Stalemate:
		b = append(b, "Stalemate in "...)
	case client.Loss:
		b = append(b, "Loss in "...)
	default:
		return append(b, "error"...)
	}
	return append(strconv.AppendInt(b, moves, 10), " knight move(s)."...)
}

// Route writes a route on one line, or "" if it has no moves:
//
//	from 1,1: 499 times N(+2,+1) N(+2,-1) to 1997,1; N to 1999,2
func (s Style) Route(route client.Route) string {
	const mostSpelledOut = 4 // moves in a repeated leg
	if len(route) == 0 {
		return ""
	}
	var parts []string
	for _, leg := range route {
		if leg.Times == 1 || leg.Times <= mostSpelledOut/int64(max(1, len(leg.Steps))) {
			for step, to := range (client.Route{leg}).Walk() {
				parts = append(parts, fmt.Sprintf("%s to %s", stepName(step), s.Square(to)))
			}
			continue
		}
		part, to := fmt.Sprintf("%d times", leg.Times), leg.Start
		for _, step := range leg.Steps {
			part += fmt.Sprintf(" %s(%+d,%+d)", stepName(step), step.RowDelta, step.ColumnDelta)
			to = client.Square{Row: to.Row + leg.Times*step.RowDelta, Column: to.Column + leg.Times*step.ColumnDelta}
		}
		parts = append(parts, part+" to "+s.Square(to))
	}
	return "from " + s.Square(route[0].Start) + ": " + strings.Join(parts, "; ")
}

func stepName(step client.Step) string {
	if step.Piece == "" {
		return "pass"
	}
	return step.Piece
}
