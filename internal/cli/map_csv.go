package cli

import (
	"bufio"
	"strconv"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/draw"
)

// writeMapCSV writes the rows in the order of their numbers. out keeps any error.
func writeMapCSV(out *bufio.Writer, m draw.Map) {
	_, _ = out.WriteString("row,column,outcome,moves\n")
	for row := range m.Window.Rows {
		if m.Style.FromTop {
			row = m.Window.Rows - 1 - row
		}
		for column, moves := range m.Moves[row*m.Window.Columns:][:m.Window.Columns] {
			corner := m.Window.Corner
			square := m.Style.Numbers(client.Square{Row: corner.Row + row, Column: corner.Column + int64(column)})
			_, _ = out.Write(appendMapRow(out.AvailableBuffer(), square.Row, square.Column, moves))
		}
	}
}

func appendMapRow(b []byte, row, column, moves int64) []byte {
	b = strconv.AppendInt(b, row, 10)
	b = append(b, ',')
	b = strconv.AppendInt(b, column, 10)
	switch moves {
	case client.MapUnreachable:
		return append(b, ",unreachable,\n"...)
	case client.MapBlocked:
		return append(b, ",blocked,\n"...)
	}
	b = append(b, ",reachable,"...)
	b = strconv.AppendInt(b, moves, 10)
	return append(b, '\n')
}
