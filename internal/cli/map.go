package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/notation"
)

// mapFlags are the flags of map.
type mapFlags struct {
	position
	connection connection

	window      string
	corner      squareFlag
	output, svg string
}

func newMap() *cobra.Command {
	m := &mapFlags{position: position{kind: chess.Query}}
	cmd := &cobra.Command{
		Use:   "map",
		Short: "Give the distance from one square to every square",
		Long: `Give the distance from one square to every square of a board, or of a window on
the infinite one: as a heat map in the terminal or in SVG, or as CSV.

Each flag from --server on can also be set as KNIGHTLY_<FLAG>.`,
		Example: `  knightly map --pieces N --board 8x8 --start a1
  knightly map --betza zebra --start 0,0 --window 201x201 --svg zebra.svg
  knightly map --pieces R --board maze.txt --start 1,1 --output csv`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return m.run(cmd.Context()) },
	}
	cmd.Flags().SortFlags = false
	m.registerPiece(cmd)
	registerSquare(cmd, &m.from, "start", "where the piece starts")
	m.registerBoard(cmd)
	cmd.Flags().StringVar(&m.window, "window", "", "show `ROWSxCOLUMNS` around the start (default: the whole board, or 17x17)")
	registerSquare(cmd, &m.corner, "corner", "put the window's bottom left here instead")
	cmd.Flags().StringVarP(&m.output, "output", "o", "", "`format`: terminal or csv (default: terminal, unless --svg is given)")
	cmd.Flags().StringVar(&m.svg, "svg", "", "write a picture to this `file`")
	once(cmd, "window")
	complete(cmd, "window")
	complete(cmd, "output", "terminal", "csv")
	m.connection.register(cmd)
	return cmd
}

func (m *mapFlags) run(ctx context.Context) error {
	query, err := m.query()
	if err != nil {
		return err
	}
	warnIfNotSVG(m.svg)
	m.output = strings.ToLower(m.output)
	if m.output == "" && m.svg == "" {
		m.output = "terminal"
	}
	switch w := query.Window; {
	case m.output != "" && m.output != "terminal" && m.output != "csv":
		return fmt.Errorf("--output is %q, not terminal or csv", m.output)
	case m.output == "terminal" && !draw.FitsTerminal(w):
		return fmt.Errorf("%dx%d is too large for a terminal; use --svg, --output csv or a smaller --window", w.Rows, w.Columns)
	}
	service, err := m.connection.open()
	if err != nil {
		return err
	}
	defer m.connection.close()

	picture := draw.Map{
		Caption: fmt.Sprintf("%v from %s", query.Piece, m.style().Square(query.Start)),
		Style:   m.style(), Window: query.Window,
	}
	for band, err := range service.MapDistancesWith(ctx, query, m.connection.callOptions()...) {
		if bad, ok := errors.AsType[*client.Error](err); ok {
			return badInput(errors.New(explainFlags(bad)))
		} else if err != nil {
			return failure(m.connection.explain(err))
		}
		picture.Moves = append(picture.Moves, band.Moves...)
	}
	if w := query.Window; int64(len(picture.Moves)) != w.Rows*w.Columns {
		return failure(fmt.Errorf("the server gave %d distances for %dx%d squares", len(picture.Moves), w.Rows, w.Columns))
	}
	if err := m.write(picture); err != nil {
		return failure(err)
	}
	return nil
}

func (m *mapFlags) query() (query client.MapQuery, err error) {
	const defaultSide = 17
	given, err := m.read()
	switch {
	case err != nil:
		return query, err
	case given.Piece == client.Piece{}:
		return query, errors.New("a map needs --pieces or --betza")
	case m.from.square == nil:
		return query, errors.New("a map needs --start")
	}
	query = client.MapQuery{Piece: given.Piece, Start: *m.from.square, Board: given.Board}

	w := &query.Window
	low := client.Square{Row: -chess.MaxCoordinate, Column: -chess.MaxCoordinate}
	high := client.Square{Row: chess.MaxCoordinate, Column: chess.MaxCoordinate}
	w.Rows, w.Columns = defaultSide, defaultSide
	if !given.Board.Infinite() {
		rows, columns := given.Board.Size()
		low, high = client.Square{Row: 1, Column: 1}, client.Square{Row: rows, Column: columns}
		if rows <= chess.MaxSearchSquares/columns {
			w.Rows, w.Columns = rows, columns
		}
	}
	if m.window != "" {
		w.Rows, w.Columns, err = notation.Size(m.window)
		if err != nil {
			return query, fmt.Errorf("--window: %w", err)
		}
	}
	// Around the start, but slid back from an edge.
	w.Corner.Row = max(low.Row, min(query.Start.Row-w.Rows/2, high.Row-w.Rows+1))
	w.Corner.Column = max(low.Column, min(query.Start.Column-w.Columns/2, high.Column-w.Columns+1))
	if m.corner.square != nil {
		w.Corner = *m.corner.square
	}
	if m.window == "" {
		w.Rows = max(1, min(w.Rows, high.Row-w.Corner.Row+1))
		w.Columns = max(1, min(w.Columns, high.Column-w.Corner.Column+1))
	}
	return query, nil
}

func (m *mapFlags) write(picture draw.Map) error {
	if m.svg != "" {
		if err := os.WriteFile(m.svg, picture.SVG(), 0o666); err != nil {
			return err
		}
	}
	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(os.Stdout)
	switch m.output {
	case "terminal":
		_, _ = out.WriteString(picture.Terminal(wantsColour()))
	case "csv":
		_, _ = out.WriteString("row,column,outcome,moves\n")
		for i, moves := range picture.Moves {
			w := picture.Window
			_, _ = out.Write(appendMapRow(out.AvailableBuffer(), w.Corner.Row+int64(i)/w.Columns, w.Corner.Column+int64(i)%w.Columns, moves))
		}
	}
	return out.Flush()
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
