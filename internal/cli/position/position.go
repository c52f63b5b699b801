// Package position turns the flags for a piece, a board and squares into the parts of a question. Commands share it,
// so that those flags mean the same in each. It also puts the server's errors into the flags' names and the user's
// numbering.
//
// A command embeds [Flags], registers the parts that it takes, and calls [Flags.Read] when it runs. One that takes
// lists of squares calls [Flags.ReadSurvey] or [Flags.ReadTour] instead.
package position

import (
	"cmp"

	"github.com/spf13/pflag"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/cli/picture"
	"github.com/knightly/knightly/internal/cli/records"
)

// Flags are the flags that give a piece, a board and squares on it. They are read together, because a square may be a
// character of the board's picture, and its numbers depend on the board's size.
type Flags struct {
	Kind                 chess.Kind
	piece, pieces, betza string
	From, To             SquareFlag
	BoardFlags

	Starts, Stops, Targets ListFlag

	flagSet *pflag.FlagSet // flagSet is set by RegisterPiece, which every command calls.
}

// Read returns all that the flags give. If --board names a picture, that may mark squares.
func (p *Flags) Read() (records.Defaults, error) { return p.read(picture.Legend{}) }

// read is Read for a command whose lists add to the picture's legend.
func (p *Flags) read(legend picture.Legend) (given records.Defaults, err error) {
	given.Piece, err = p.readPiece()
	if err != nil {
		return given, err
	}
	legend.Marks += p.From.mark + p.To.mark
	given.Board, err = p.readBoard(p.Kind, legend)
	if err != nil {
		return given, err
	}
	if p.picture != nil {
		given.Men = records.MenOn(p.picture.Men).Without(given.Board.Occupied())
	}
	given.From, err = p.SquareOf(&p.From)
	if err == nil {
		given.To, err = p.SquareOf(&p.To)
	}
	return given, err
}

// WithMarkedEnds lets a picture's S and T stand in for squares that no flag gave.
func (p *Flags) WithMarkedEnds(given records.Defaults) records.Defaults {
	if p.picture != nil {
		given.From, given.To = cmp.Or(given.From, p.picture.Start), cmp.Or(given.To, p.picture.Target)
	}
	return given
}
