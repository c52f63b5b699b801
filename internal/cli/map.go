package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/position"
)

// mapFlags are the flags of map.
type mapFlags struct {
	position.Flags
	connection connection

	window      string
	corner      position.SquareFlag
	output, svg string

	style notation.Style // once the flags are read
}

func newMap() *cobra.Command {
	m := &mapFlags{Flags: position.Flags{Kind: chess.Query}}
	cmd := &cobra.Command{
		Use:   "map",
		Short: "Give the distance to every square, or a pawn's pursuit from every square",
		Long: `Give the distance from one square to every square of a board, or of a window on
the infinite one: as a heat map in the terminal or in SVG, or as CSV.

With --pawn, give instead how that pawn's pursuit ends from every square: in a
win, a stalemate or a loss. The pursuer is a knight, unless a flag gives another.

` + environmentHelp,
		Example: `  knightly map --piece knight --board 8x8 --from a1
  knightly map --board 8x8 --pawn b4
  knightly map --piece zebra --from 0,0 --window 201x201 --svg zebra.svg
  knightly map --piece R --board maze.txt --origin top-left --from 1,1 --output csv`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return m.run(cmd) },
	}
	cmd.Flags().SortFlags = false
	m.RegisterPiece(cmd)
	m.From.Register(cmd, "start", startUsage)
	cliflag.Respell(cmd, map[string]string{"from": "start"})
	m.To.Register(cmd, "pawn", "map the pursuit of a pawn that starts here, as ROW,COLUMN or as e3")
	m.RegisterBoard(cmd, m.Kind)
	cmd.Flags().StringVar(&m.window, "window", "",
		"show `ROWSxCOLUMNS` around the start or the pawn (default: the whole board, or 17x17)")
	m.corner.Register(cmd, "corner", "put the window's first row and column here instead")
	cmd.Flags().StringVarP(&m.output, "output", "o", "",
		"`format`: terminal or csv (default: terminal, unless --svg is given)")
	cmd.Flags().StringVar(&m.svg, "svg", "", "write a picture to this `file`, or with - to standard output")
	cliflag.Once(cmd, "window")
	cliflag.Complete(cmd, "window")
	cliflag.Complete(cmd, "output", "terminal", "csv")
	m.connection.register(cmd)
	return cmd
}

func (m *mapFlags) run(cmd *cobra.Command) error {
	if cmd.Flags().Changed("pawn") {
		return m.mapPursuit(cmd)
	}
	return m.mapDistances(cmd.Context())
}

// chooseOutput settles the format of the text, and refuses a window that it cannot show.
func (m *mapFlags) chooseOutput(w client.Window) error {
	console.WarnIfNotSVG(m.svg)
	m.output = strings.ToLower(m.output)
	if m.output == "" && m.svg == "" {
		m.output = "terminal"
	}
	switch {
	case m.output != "" && m.output != "terminal" && m.output != "csv":
		return fmt.Errorf("--output is %q, not terminal or csv", m.output)
	case m.output == "terminal" && !draw.FitsTerminal(w):
		return fmt.Errorf("%dx%d is too large for a terminal, which shows up to %d rows and %d columns; use --svg, "+
			"--output csv or a smaller --window",
			w.Rows, w.Columns, draw.MostTerminalRows, draw.MostTerminalColumns)
	}
	return nil
}

func (m *mapFlags) mapDistances(ctx context.Context) error {
	query, err := m.query()
	if err != nil {
		return err
	}
	if err := m.chooseOutput(query.Window); err != nil {
		return err
	}
	service, err := m.connection.open()
	if err != nil {
		return err
	}
	defer m.connection.close()

	picture := draw.Map{Piece: query.Piece, Start: query.Start, Style: m.style, Window: query.Window}
	picture.Men = query.Board.Occupied()
	for band, err := range service.MapDistancesWith(ctx, query, m.connection.callOptions()...) {
		if bad, ok := errors.AsType[*client.Error](err); ok {
			return exit.BadInput(errors.New(m.Explain(m.reword(bad, query))))
		} else if err != nil {
			return exit.Failure(m.connection.explain(err))
		}
		picture.Moves = append(picture.Moves, band.Moves...)
	}
	if w := query.Window; int64(len(picture.Moves)) != w.Rows*w.Columns {
		return exit.Failure(fmt.Errorf("the server gave %d distances for %dx%d squares",
			len(picture.Moves), w.Rows, w.Columns))
	}
	return m.write(mapForms{
		svg:      picture.SVG,
		terminal: func(t draw.Terminal) string { return t.Map(picture) },
		csv:      func(out *bufio.Writer) { writeMapCSV(out, picture) },
	})
}

// mapForms make each form of a finished map. Only those that the flags ask for are called.
type mapForms struct {
	svg      func() []byte
	terminal func(draw.Terminal) string
	csv      func(*bufio.Writer)
}

func (m *mapFlags) write(forms mapForms) error {
	if m.svg != "" {
		if err := console.SaveSVG(m.svg, forms.svg()); err != nil {
			return exit.Failure(err)
		}
	}
	// A bufio.Writer keeps its first error for Flush.
	file := console.TextOutput(m.svg)
	out := bufio.NewWriter(file)
	switch m.output {
	case "terminal":
		_, _ = out.WriteString(forms.terminal(console.TerminalAt(file)))
	case "csv":
		forms.csv(out)
	}
	if err := out.Flush(); err != nil {
		return exit.Failure(err)
	}
	return nil
}
