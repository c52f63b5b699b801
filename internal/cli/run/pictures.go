package run

import (
	"context"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/console"
	"github.com/knightly/knightly/internal/cli/draw"
	"github.com/knightly/knightly/internal/cli/records"
	"github.com/knightly/knightly/internal/cli/records/output"
)

// pictures draws the items of a batch, for --draw and --svg. It numbers the SVG files by their items, and
// counts the skipped items too, so that a run that is completed with --skip writes the same files.
type pictures struct {
	options  *Options
	service  *client.Client
	writer   *output.Writer
	reporter *reporter

	terminal draw.Terminal
	count    uint64 // count is the number of items so far.
	chosen   uint64 // chosen is the number of those that --svg is for.
}

func (p *pictures) scene(ctx context.Context, record *records.Record, result *client.Result) draw.Scene {
	return SceneOf(ctx, p.service, p.options.Schema.Kind, &record.Question, result, p.writer.Style(&record.Question))
}

// drawing returns what --draw adds after an answer.
func (p *pictures) drawing(ctx context.Context, record *records.Record, result *client.Result) string {
	if !p.options.Draw {
		return ""
	}
	return p.terminal.SceneOrRoute(p.scene(ctx, record, result), !p.options.Route)
}

// writeSVG is called for every item, and draws those that the flags choose.
func (p *pictures) writeSVG(
	ctx context.Context, s *source, record *records.Record, result *client.Result, differs bool,
) error {
	path := p.options.SVG
	p.count++
	if path == "" || p.options.Differing && !differs {
		return nil
	}
	p.chosen++
	most, drawn := console.MostSVGs(path, "item")
	if p.chosen == most+1 {
		p.reporter.note("knightly: --svg draws only the first %s%s", drawn, p.whichItems())
	}
	if result.Outcome == client.Failed || p.chosen > most {
		return nil
	}
	path = console.NumberedSVG(path, p.count)
	picture, err := p.scene(ctx, record, result).SVG()
	if err == nil {
		return p.save(path, picture)
	}
	if p.options.Differing {
		p.chosen-- // most of a contest's queries are too large to draw, and would use up the files
	}
	p.reporter.note("%s: %v, so %s is not written", s.place(record.Line), err, console.SVGName(path))
	if !p.options.Route && !p.options.Draw && !differs && len(result.Route) > 0 {
		p.reporter.note("  %s", p.writer.Style(&record.Question).Route(result.Route))
	}
	return nil
}

func (p *pictures) save(path string, picture []byte) error {
	err := console.SaveSVG(path, picture)
	if err == nil && p.options.Differing {
		p.reporter.note("  drawn in %s", console.SVGName(path))
	}
	return err
}

func (p *pictures) whichItems() string {
	switch {
	case p.options.Differing:
		return " that differ"
	case p.options.Expect != "":
		return "; with --differing it draws those that differ"
	}
	return ""
}
