package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/cli/records"
)

// A position is the flags that give a piece, a board and squares on it.
type position struct {
	kind          chess.Kind
	pieces, betza string
	from, to      squareFlag
	boardFlags
}

func (p *position) registerPiece(cmd *cobra.Command) {
	cmd.Flags().StringVar(&p.pieces, "pieces", "", "the piece may move as any of these `letters` of QRBNKP")
	cmd.Flags().StringVar(&p.betza, "betza", "", "any `piece`, in Betza notation (NC) or by name (camel)")
	once(cmd, "pieces", "betza")
	cmd.MarkFlagsMutuallyExclusive("pieces", "betza")
	var names []string
	for _, name := range betza.Names {
		names = append(names, cobra.CompletionWithDesc(name.Name, name.Notation))
	}
	complete(cmd, "betza", names...)
	complete(cmd, "pieces")
}

// read returns all that the flags give. If --board names a picture, that may mark squares.
func (p *position) read() (given records.Defaults, err error) {
	if p.pieces+p.betza != "" {
		word, _ := notation.Piece([]byte(p.pieces))
		given.Piece = cmp.Or(word, client.Betza(p.betza))
		// Checked here, so that a mistake is reported once and not for every item of a file.
		letters, betza := given.Piece.Fields()
		name := piecename.Name{Pieces: letters, Betza: betza}
		if _, bad := name.Piece(p.kind); bad != nil {
			return given, badInput(fmt.Errorf("--%w", bad))
		}
	}
	given.Board, err = p.readBoard(p.kind, p.from.mark+p.to.mark)
	if err != nil {
		return given, err
	}
	if p.picture != nil {
		given.Men = records.MenOn(p.picture.Men)
	}
	given.From, err = p.squareOf(&p.from)
	if err == nil {
		given.To, err = p.squareOf(&p.to)
	}
	return given, err
}

// withMarkedEnds lets a picture's S and T stand in for squares that no flag gave.
func (p *position) withMarkedEnds(given records.Defaults) records.Defaults {
	if p.picture != nil {
		given.From, given.To = cmp.Or(given.From, p.picture.Start), cmp.Or(given.To, p.picture.Target)
	}
	return given
}
