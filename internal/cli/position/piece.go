package position

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/chess/piecename"
	"github.com/knightly/knightly/internal/cli/cliflag"
	"github.com/knightly/knightly/internal/cli/exit"
	"github.com/knightly/knightly/internal/cli/notation"
)

// RegisterPiece adds --piece, --pieces and --betza to cmd.
func (p *Flags) RegisterPiece(cmd *cobra.Command) {
	p.flagSet = cmd.Flags()
	p.flagSet.StringVar(&p.piece, "piece", "",
		"the `piece`: a name (camel), letters of QRBNKP to move as any of them (NK), or Betza notation (fW)")
	p.flagSet.StringVar(&p.pieces, "pieces", "", "the piece as `letters` of QRBNKP, where NN is a knight")
	p.flagSet.StringVar(&p.betza, "betza", "", "the piece in Betza `notation`, where NN is a nightrider")
	cliflag.Once(cmd, "piece", "pieces", "betza")
	cmd.MarkFlagsMutuallyExclusive("pieces", "betza")
	var names []string
	for _, name := range betza.Names {
		names = append(names, cobra.CompletionWithDesc(name.Name, name.Notation))
	}
	cliflag.Complete(cmd, "piece", names...)
	cliflag.Complete(cmd, "betza", names...)
	cliflag.Complete(cmd, "pieces")
}

// readPiece returns the piece that the flags give, or the zero piece. It checks the piece, so that a mistake is
// reported once and not for every item of a file.
func (p *Flags) readPiece() (client.Piece, error) {
	for _, other := range []string{"pieces", "betza"} {
		if err := cliflag.CheckAgreement(p.flagSet, "piece", other); err != nil {
			return client.Piece{}, err
		}
	}
	var piece client.Piece
	switch {
	case p.pieces != "" || p.betza != "":
		word, _ := notation.Piece([]byte(p.pieces))
		piece = cmp.Or(word, client.Betza(p.betza))
	case p.piece == "":
		return client.Piece{}, nil
	case hasTwoMeanings(p.piece):
		return client.Piece{}, exit.BadInput(fmt.Errorf(
			"--piece: %s is one piece as letters and another in Betza notation; write --pieces %s or --betza %[2]s",
			fault.Quote(p.piece), p.piece))
	default:
		piece = pieceInAnyForm(p.piece)
	}
	letters, betzaText := piece.Fields()
	name := piecename.Name{Pieces: letters, Betza: betzaText}
	if _, bad := name.Piece(p.Kind); bad != nil {
		return client.Piece{}, exit.BadInput(fmt.Errorf("%s: %s", p.flagFor(bad.Field), bad.Message))
	}
	return piece, nil
}

// pieceInAnyForm reads text as --pieces does if it can, and otherwise as --betza does.
func pieceInAnyForm(text string) client.Piece {
	if piece, isRecognised := notation.Piece([]byte(text)); isRecognised {
		return piece
	}
	return client.Betza(text)
}

// hasTwoMeanings reports whether text is both letters and notation, for pieces that move differently. Most such texts,
// like QN, mean the same either way. In notation, though, a doubled letter rides, as in NN, and a small n, r or b
// changes the next letter, as in nN.
func hasTwoMeanings(text string) bool {
	set := chess.SetOf(strings.TrimSpace(text))
	if set == 0 {
		return false
	}
	inNotation, bad := betza.Parse(text)
	return bad == nil && inNotation.Key() != set.Piece().Key()
}
