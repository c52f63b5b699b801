// Package position turns the flags for a piece, a board and squares into the parts of a question. Commands share it,
// so that those flags mean the same in each. It also puts the server's errors into the flags' names and the user's
// numbering.
//
// A command embeds [Flags], registers the parts that it takes, and calls [Flags.Read] when it runs. One that takes
// lists of squares calls [Flags.ReadSurvey] or [Flags.ReadTour] instead.
package position

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/picture"
	"github.com/knightly/knightly/internal/cli/records"
)

// Flags are the flags that give a piece, a board and squares on it. They are read together, because a square may be a
// character of the board's picture, and its numbers depend on the board's size.
type Flags struct {
	Kind          chess.Kind
	pieces, betza string
	From, To      SquareFlag
	BoardFlags

	Starts, Stops, Targets ListFlag
}

// RegisterPiece adds --pieces and --betza to cmd.
func (p *Flags) RegisterPiece(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.pieces, "pieces", "", "the piece may move as any of these `letters` of QRBNKP")
	cmd.Flags().StringVar(&p.betza, "betza", "", "any `piece`, in Betza notation (NC) or by name (camel)")
	cliflag.Once(cmd, "pieces", "betza")
	cmd.MarkFlagsMutuallyExclusive("pieces", "betza")
	var names []string
	for _, name := range betza.Names {
		names = append(names, cobra.CompletionWithDesc(name.Name, name.Notation))
	}
	cliflag.Complete(cmd, "betza", names...)
	cliflag.Complete(cmd, "pieces")
}

// Read returns all that the flags give. If --board names a picture, that may mark squares.
func (p *Flags) Read() (records.Defaults, error) { return p.read(picture.Legend{}) }

// read is Read for a command whose lists add to the picture's legend.
func (p *Flags) read(legend picture.Legend) (given records.Defaults, err error) {
	if p.pieces+p.betza != "" {
		word, _ := notation.Piece([]byte(p.pieces))
		given.Piece = cmp.Or(word, client.Betza(p.betza))
		// Checked here, so that a mistake is reported once and not for every item of a file.
		letters, betza := given.Piece.Fields()
		name := piecename.Name{Pieces: letters, Betza: betza}
		if _, bad := name.Piece(p.Kind); bad != nil {
			return given, exit.BadInput(fmt.Errorf("--%w", bad))
		}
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
