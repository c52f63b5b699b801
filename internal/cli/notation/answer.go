package notation

import (
	"strconv"

	"github.com/knightly/knightly/client"
)

// AppendAnswer writes an answer as its contest does, or "error", with no line end.
func AppendAnswer(b []byte, outcome client.Outcome, moves int64) []byte {
	switch outcome {
	case client.Reachable:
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
func (s Style) Route(route client.Route) string { return string(s.AppendRoute(nil, route)) }

// AppendRoute appends what Route gives.
func (s Style) AppendRoute(b []byte, route client.Route) []byte {
	const mostSpelledOut = 4 // moves in a repeated leg
	if len(route) == 0 {
		return b
	}
	if s.Algebraic {
		s = s.For(furthestSquares(route)...)
	}
	b = s.AppendSquare(append(b, "from "...), route[0].Start)
	separator := ": "
	for _, leg := range route {
		if leg.Times != 1 && leg.Times > mostSpelledOut/int64(max(1, len(leg.Steps))) {
			b = s.appendRepeats(append(b, separator...), leg)
			separator = "; "
			continue
		}
		for step, to := range (client.Route{leg}).Walk() {
			b = append(append(b, separator...), stepName(step)...)
			b = s.AppendSquare(append(b, " to "...), to)
			separator = "; "
		}
	}
	return b
}

// furthestSquares returns the squares of the first and the last playing of each leg. All others lie between them.
func furthestSquares(route client.Route) (squares []client.Square) {
	for _, leg := range route {
		first := len(squares)
		squares = append(squares, leg.Start)
		for _, at := range (client.Route{{Start: leg.Start, Steps: leg.Steps, Times: 1}}).Walk() {
			squares = append(squares, at)
		}
		end, more := squares[len(squares)-1], leg.Times-1
		for _, at := range squares[first:] {
			squares = append(squares, client.Square{
				Row:    at.Row + more*(end.Row-leg.Start.Row),
				Column: at.Column + more*(end.Column-leg.Start.Column),
			})
		}
	}
	return squares
}

func (s Style) appendRepeats(b []byte, leg client.Leg) []byte {
	b = append(strconv.AppendInt(b, leg.Times, 10), " times"...)
	to := leg.Start
	for _, step := range leg.Steps {
		b = append(append(b, ' '), stepName(step)...)
		b = appendSigned(append(b, '('), s.RowDelta(step.RowDelta))
		b = append(appendSigned(append(b, ','), step.ColumnDelta), ')')
		to = client.Square{Row: to.Row + leg.Times*step.RowDelta, Column: to.Column + leg.Times*step.ColumnDelta}
	}
	return s.AppendSquare(append(b, " to "...), to)
}

func appendSigned(b []byte, n int64) []byte {
	if n >= 0 {
		b = append(b, '+')
	}
	return strconv.AppendInt(b, n, 10)
}

func stepName(step client.Step) string {
	if step.Piece == "" {
		return "pass"
	}
	return step.Piece
}
