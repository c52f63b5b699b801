package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// mostPictureFiles keeps --svg on a large batch from filling a folder.
const mostPictureFiles = 100

// pictures is the part of a pipeline that serves --draw and --svg.
type pictures struct {
	*pipeline
	terminal draw.Terminal
	count    uint64 // of the items so far
	chosen   uint64 // those of them that --svg is for
}

func (p *pictures) scene(ctx context.Context, record *records.Record, result *client.Result) draw.Scene {
	return sceneOf(ctx, p.service, p.flags.kind, &record.Question, result, p.writer.Style(&record.Question))
}

func (p *pictures) drawOnTerminal(ctx context.Context, record *records.Record, result *client.Result) {
	if !p.flags.draw {
		return
	}
	picture, err := p.terminal.Scene(p.scene(ctx, record, result))
	if err != nil {
		picture = "  (" + err.Error() + ")\n"
		if !p.flags.route && len(result.Route) > 0 {
			picture = "  (" + err.Error() + ", so here is the route)\n" + string(p.writer.AppendRoute(nil, &record.Question, result.Route))
		}
	}
	p.out.pending.Text = append(p.out.pending.Text, picture...)
}

// writeSVG is called for every item, and draws those that the flags choose.
func (p *pictures) writeSVG(ctx context.Context, s *source, record *records.Record, result *client.Result, differs bool) error {
	path := p.flags.svg
	p.count++
	if path == "" || p.flags.differing && !differs {
		return nil
	}
	p.chosen++
	most, drawn := uint64(mostPictureFiles), notation.Plural(mostPictureFiles, "item")
	if path == "-" {
		most, drawn = 1, "of the items"
	}
	if p.chosen == most+1 {
		p.note("knightly: --svg draws only the first %s%s", drawn, p.whichItems())
	}
	if result.Outcome == client.Failed || p.chosen > most {
		return nil
	}
	if extension := filepath.Ext(path); p.count > 1 && path != "-" {
		path = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), p.count, extension)
	}
	picture, err := p.scene(ctx, record, result).SVG()
	if err == nil {
		return p.save(path, picture)
	}
	if p.flags.differing {
		p.chosen-- // most of a contest's queries are too large to draw, and would use up the files
	}
	p.note("%s: %v, so %s is not written", s.place(record.Line), err, svgName(path))
	if !p.flags.route && !p.flags.draw && !differs && len(result.Route) > 0 {
		p.note("  %s", p.writer.Style(&record.Question).Route(result.Route))
	}
	return nil
}

func (p *pictures) save(path string, picture []byte) error {
	err := saveSVG(path, picture)
	if err == nil && p.flags.differing {
		p.note("  drawn in %s", svgName(path))
	}
	return err
}

func (p *pictures) whichItems() string {
	switch {
	case p.flags.differing:
		return " that differ"
	case p.flags.expect != "":
		return "; with --differing it draws those that differ"
	}
	return ""
}

// sceneOf returns the picture of an answered question. For a loss it asks how far the pursuer is from the pawn's path.
func sceneOf(ctx context.Context, service *client.Client, kind chess.Kind, q *records.Question, result *client.Result, style notation.Style) draw.Scene {
	scene := draw.Scene{Piece: q.Piece, Style: style, Board: q.Board, IsGame: kind == chess.Game, From: q.From, To: q.To, Result: *result}
	if scene.IsGame {
		scene.Board = client.NewBoard(q.Rows, q.Columns)
	}
	if result.Outcome != client.Loss || result.Moves == 0 || result.Moves > draw.MostMoves {
		return scene
	}
	path := client.MapQuery{
		Piece: cmp.Or(q.Piece, notation.Set(chess.Knight)), Start: q.From, Board: scene.Board,
		Window: client.Window{Corner: q.To, Rows: q.Rows - q.To.Row + 1, Columns: 1},
	}
	for band, err := range service.MapDistances(ctx, path) {
		if err == nil { // the picture is true without them
			scene.Needs = append(scene.Needs, band.Moves...)
		}
	}
	return scene
}
