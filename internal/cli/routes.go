package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/exit"
)

// routeFlags are the flags that show the moves behind an answer.
type routeFlags struct {
	route, draw bool
	svg         string
}

// register adds the flags to cmd. furtherPictures ends the usage of --svg, for a command that may draw several.
func (r *routeFlags) register(cmd *cobra.Command, furtherPictures string) {
	f := cmd.Flags()
	f.BoolVar(&r.route, "route", false, "show the moves behind each answer")
	f.BoolVar(&r.draw, "draw", false, "draw the board and the moves")
	f.StringVar(&r.svg, "svg", "", "write a picture to this `file`, or with - to standard output"+furtherPictures)
}

// callOptions returns those of the connection, and asks for routes if any flag shows them.
func (r *routeFlags) callOptions(c *connection) []client.CallOption {
	if r.route || r.draw || r.svg != "" {
		return append(c.callOptions(), client.WithRoute())
	}
	return c.callOptions()
}

// A routeWriter writes the answers of nearest and tour, each with the route and the pictures that the flags ask for.
type routeWriter struct {
	routeFlags
	isCSV    bool
	out      *bufio.Writer // out keeps its first error for flush.
	terminal draw.Terminal
	answers  uint64 // answers counts those written so far.
}

func (r *routeFlags) newWriter(isCSV bool) (*routeWriter, error) {
	if r.draw && isCSV {
		return nil, errors.New("--draw cannot go into csv output; use --svg or --route")
	}
	console.WarnIfNotSVG(r.svg)
	file := console.TextOutput(r.svg)
	out, terminal := bufio.NewWriter(file), console.TerminalAt(file)
	return &routeWriter{routeFlags: *r, isCSV: isCSV, out: out, terminal: terminal}, nil
}

// writeHeader names the columns of CSV. Text has no header.
func (w *routeWriter) writeHeader(columns string) {
	if w.route {
		columns += ",route"
	}
	if w.isCSV {
		_, _ = w.out.WriteString(columns + "\n")
	}
}

// write takes an answer as the cells of an unfinished record, or as whole lines of text.
func (w *routeWriter) write(ctx context.Context, answer []byte, scene draw.Scene) error {
	if ctx.Err() != nil {
		return exit.Failure(errors.Join(context.Cause(ctx), w.out.Flush())) // Many pictures may take minutes.
	}
	w.answers++
	_, _ = w.out.Write(w.appendRoute(answer, scene))
	if w.draw {
		_, _ = w.out.WriteString(w.terminal.SceneOrRoute(scene, !w.route))
	}
	if w.svg == "" {
		return nil
	}
	// The answer goes out first, so that a note on its picture stands after it.
	if err := w.flush(); err != nil {
		return err
	}
	return w.writeSVG(scene)
}

// appendRoute completes an answer, with its route if --route asks for that.
func (w *routeWriter) appendRoute(answer []byte, scene draw.Scene) []byte {
	switch route := scene.Result.Route; {
	case w.isCSV && w.route:
		return endRecord(appendTextCell(answer, scene.Style.AppendRoute(nil, route)))
	case w.isCSV:
		return endRecord(answer)
	case w.route && len(route) > 0:
		return fmt.Appendf(answer, "  %s\n", scene.Style.Route(route))
	default:
		return answer
	}
}

func (w *routeWriter) writeSVG(scene draw.Scene) error {
	most, drawn := console.MostSVGs(w.svg, "start")
	if w.answers == most+1 {
		fmt.Fprintln(os.Stderr, "knightly: --svg draws only the first", drawn)
	}
	if w.answers > most {
		return nil
	}
	path := console.NumberedSVG(w.svg, w.answers)
	picture, err := scene.SVG()
	if err != nil {
		w.noteUndrawn(scene, path, err)
		return nil
	}
	if err := console.SaveSVG(path, picture); err != nil {
		return exit.Failure(err)
	}
	return nil
}

// noteUndrawn says why a picture is not written, and gives its route unless the output has that.
func (w *routeWriter) noteUndrawn(scene draw.Scene, path string, reason error) {
	fmt.Fprintf(os.Stderr, "knightly: %v, so %s is not written\n", reason, console.SVGName(path))
	if !w.route && !w.draw && len(scene.Result.Route) > 0 {
		fmt.Fprintf(os.Stderr, "  %s\n", scene.Style.Route(scene.Result.Route))
	}
}

func (w *routeWriter) flush() error {
	if err := w.out.Flush(); err != nil {
		return exit.Failure(err)
	}
	return nil
}
