package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/records"
)

// mostPictureFiles keeps --svg on a large batch from filling a folder.
const mostPictureFiles = 100

// pictures is the part of a pipeline that serves --draw and --svg.
type pictures struct {
	*pipeline
	coloured bool
	count    uint64 // of the items so far
}

func (p *pictures) drawOnTerminal(record *records.Record, result *client.Result) {
	if !p.flags.draw {
		return
	}
	picture, err := p.scene(record, result).Terminal(p.coloured)
	if err != nil {
		picture = "  (" + err.Error() + ")\n"
		if !p.flags.route && len(result.Route) > 0 {
			picture = "  (" + err.Error() + ", so here is the route)\n" + string(p.writer.AppendRoute(nil, result.Route))
		}
	}
	p.out.pending.Text = append(p.out.pending.Text, picture...)
}

func (p *pictures) writeSVG(s *source, record *records.Record, result *client.Result) error {
	path := p.flags.svg
	p.count++
	if path != "" && p.count == mostPictureFiles+1 {
		p.note("knightly: --svg draws only the first %d items", mostPictureFiles)
	}
	if path == "" || result.Outcome == client.Failed || p.count > mostPictureFiles {
		return nil
	}
	if extension := filepath.Ext(path); p.count > 1 {
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), p.count, extension)
	}
	picture, err := p.scene(record, result).SVG()
	if err == nil {
		return os.WriteFile(path, picture, 0o666)
	}
	p.note("%s: %v, so %s is not written", s.place(record.Line), err, records.Printable(path))
	if !p.flags.route && !p.flags.draw && len(result.Route) > 0 {
		p.note("  %s", p.writer.Style.Route(result.Route))
	}
	return nil
}

func (p *pictures) scene(record *records.Record, result *client.Result) draw.Scene {
	style := p.writer.Style
	scene := draw.Scene{Style: style, Board: record.Board, From: record.From, To: record.To, Result: *result}
	piece := cmp.Or(record.Piece.String(), "Knight")
	moves := plural(result.Moves, "move")
	switch {
	case p.flags.kind == chess.Game:
		scene.IsGame, scene.Board = true, client.NewBoard(record.Rows, record.Columns)
		scene.Caption = fmt.Sprintf("%s on %s, pawn on %s: %s in %s", piece, style.Square(record.From), style.Square(record.To), result.Outcome, moves)
	case result.Outcome == client.Unreachable:
		moves = "no way"
		fallthrough
	default:
		scene.Caption = fmt.Sprintf("%s from %s to %s: %s", piece, style.Square(record.From), style.Square(record.To), moves)
	}
	return scene
}

// warnIfNotSVG says so if a picture's name promises another format.
func warnIfNotSVG(path string) {
	if extension := filepath.Ext(path); extension != "" && !strings.EqualFold(extension, ".svg") {
		fmt.Fprintf(os.Stderr, "knightly: %s will hold SVG, whatever its name; rsvg-convert can turn that into PNG or PDF\n", records.Printable(path))
	}
}

func plural(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
