package cli

import (
	"bufio"
	"iter"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records/csv"
)

// This file writes the CSV of the commands that read no files. A map or a matrix has millions of records, so the
// cells are appended by hand. Each cell is followed by a comma, and endRecord replaces the last.

// pairColumns are the first columns of a matrix, of the nearest targets and of a tour.
const pairColumns = "start_row,start_column,target_row,target_column,outcome,moves"

const mapHeader = "row,column,outcome,moves\n"

// writeMapCSV writes a record for each square. out keeps any error.
func writeMapCSV(out *bufio.Writer, m draw.Map) {
	_, _ = out.WriteString(mapHeader)
	for i, square := range inOrderOfNumbers(m.Window, m.Style) {
		record := appendSquareCells(out.AvailableBuffer(), m.Style, square)
		record = appendDistanceCells(record, m.Moves[i])
		_, _ = out.Write(endRecord(record))
	}
}

// writePawnMapCSV writes a record for each square but the pawn's. out keeps any error.
func writePawnMapCSV(out *bufio.Writer, m draw.PawnMap) {
	_, _ = out.WriteString(mapHeader)
	for i, square := range inOrderOfNumbers(m.Window, m.Style) {
		if square == m.Pawn {
			continue
		}
		record := appendSquareCells(out.AvailableBuffer(), m.Style, square)
		record = append(record, m.Outcomes[i].String()...)
		record = append(record, ',')
		record = strconv.AppendInt(record, m.Moves[i], 10)
		_, _ = out.Write(append(record, '\n'))
	}
}

// inOrderOfNumbers yields a window's squares in the order of the user's numbers, each with its index in a map.
func inOrderOfNumbers(w client.Window, style notation.Style) iter.Seq2[int64, client.Square] {
	return func(yield func(int64, client.Square) bool) {
		for row := range w.Rows {
			if style.FromTop {
				row = w.Rows - 1 - row
			}
			for column := range w.Columns {
				square := client.Square{Row: w.Corner.Row + row, Column: w.Corner.Column + column}
				if !yield(row*w.Columns+column, square) {
					return
				}
			}
		}
	}
}

func appendSquareCells(b []byte, style notation.Style, square client.Square) []byte {
	numbers := style.Numbers(square)
	b = strconv.AppendInt(b, numbers.Row, 10)
	b = append(b, ',')
	b = strconv.AppendInt(b, numbers.Column, 10)
	return append(b, ',')
}

// appendDistanceCells appends the outcome and the moves of a distance as a map or a matrix gives it.
func appendDistanceCells(b []byte, moves int64) []byte {
	switch moves {
	case client.MapUnreachable:
		return append(b, "unreachable,,"...)
	case client.MapBlocked:
		return append(b, "blocked,,"...)
	}
	b = append(b, "reachable,"...)
	b = strconv.AppendInt(b, moves, 10)
	return append(b, ',')
}

// appendSceneCells appends the cells of pairColumns for a route.
func appendSceneCells(b []byte, scene draw.Scene) []byte {
	b = appendSquareCells(b, scene.Style, scene.From)
	if scene.LacksTo {
		b = append(b, ",,"...)
	} else {
		b = appendSquareCells(b, scene.Style, scene.To)
	}
	if scene.Result.Outcome == client.Unreachable {
		return appendDistanceCells(b, client.MapUnreachable)
	}
	return appendDistanceCells(b, scene.Result.Moves)
}

// appendTextCell appends a route or a list of squares. Those have commas, but never a quote of their own.
func appendTextCell(b, text []byte) []byte {
	if len(text) == 0 {
		return append(b, ',')
	}
	b = append(b, '"')
	b = append(b, csv.MarkFormulas(text, ',')...)
	return append(b, '"', ',')
}

func endRecord(b []byte) []byte {
	b[len(b)-1] = '\n'
	return b
}
