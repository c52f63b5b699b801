package position

import (
	"errors"
	"fmt"
	"slices"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/picture"
	"github.com/knightly/knightly/internal/cli/records"
)

// A Plan is a question about one piece and lists of squares, which are numbered as in the API.
// A tour has one start and at most one target, and only a tour has stops.
type Plan struct {
	Piece                  client.Piece
	Board                  *client.Board // A FEN's men are on its occupied squares.
	Starts, Stops, Targets []client.Square
	Style                  notation.Style // Style writes squares as the user gave them.
}

// ReadSurvey returns the plan of a command that takes --starts and --targets.
// Every S and every T of a picture stand in for a list that is not given.
func (p *Flags) ReadSurvey() (*Plan, error) {
	given, err := p.read(picture.Legend{Marks: p.Starts.marks() + p.Targets.marks(), AllowsManyEnds: true})
	if err != nil {
		return nil, err
	}
	var markedStarts, markedTargets []notation.Given
	if p.picture != nil {
		markedStarts, markedTargets = p.picture.Starts, p.picture.Targets
	}
	starts, err := p.requiredSquaresOf(&p.Starts, markedStarts)
	if err != nil {
		return nil, err
	}
	targets, err := p.requiredSquaresOf(&p.Targets, markedTargets)
	if err != nil {
		return nil, err
	}
	return p.newPlan(given, starts, nil, targets)
}

// ReadTour returns the plan of a command that takes --start, --stops and perhaps --target.
func (p *Flags) ReadTour() (*Plan, error) {
	given, err := p.read(picture.Legend{Marks: p.Stops.marks()})
	if err != nil {
		return nil, err
	}
	given = p.WithMarkedEnds(given)
	if given.From == nil {
		return nil, errors.New("this command needs --start (or --from)")
	}
	stops, err := p.requiredSquaresOf(&p.Stops, nil)
	if err != nil {
		return nil, err
	}
	var targets []notation.Given
	if given.To != nil {
		targets = []notation.Given{*given.To}
	}
	return p.newPlan(given, []notation.Given{*given.From}, stops, targets)
}

// ReadPair returns the plan of a command that takes one --start and one --target.
func (p *Flags) ReadPair() (*Plan, error) {
	given, err := p.read(picture.Legend{})
	if err != nil {
		return nil, err
	}
	given = p.WithMarkedEnds(given)
	if given.From == nil || given.To == nil {
		return nil, errors.New("this command needs --start and --target (or --from and --to)")
	}
	return p.newPlan(given, []notation.Given{*given.From}, nil, []notation.Given{*given.To})
}

// requiredSquaresOf returns a list's squares, or the marked ones if the list is not given.
func (p *Flags) requiredSquaresOf(list *ListFlag, marked []notation.Given) ([]notation.Given, error) {
	switch {
	case list.isGiven():
		return p.squaresOf(list)
	case len(marked) > 0:
		return marked, nil
	default:
		return nil, fmt.Errorf("this command needs --%s", list.flag.Name)
	}
}

func (p *Flags) newPlan(given records.Defaults, starts, stops, targets []notation.Given) (*Plan, error) {
	if given.Piece == (client.Piece{}) {
		return nil, errors.New("this command needs --piece")
	}
	if err := p.CheckOrigin(given.Board); err != nil {
		return nil, err
	}
	numbering := p.Numbering()
	rows, columns := given.Board.Size()
	plan := &Plan{
		Piece:   given.Piece,
		Board:   given.Board,
		Starts:  numbering.AllToAPI(starts, rows),
		Stops:   numbering.AllToAPI(stops, rows),
		Targets: numbering.AllToAPI(targets, rows),
	}
	if len(given.Men) > 0 {
		plan.Board = plan.Board.Occupy(given.Men...)
	}
	hasNames := hasForm(slices.Concat(starts, stops, targets), notation.Name)
	style := notation.Style{Algebraic: hasNames, Numbering: numbering}.On(rows, columns)
	plan.Style = style.For(slices.Concat(plan.Starts, plan.Stops, plan.Targets)...)
	p.WarnOfInfiniteBoard(plan.Board, hasNames)
	return plan, nil
}
