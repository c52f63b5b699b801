package draw

import (
	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/cli/notation"
	"github.com/knightly/knightly/internal/look"
)

func squareColour(s client.Square) look.Colour {
	if (s.Row+s.Column)&1 == 0 {
		return look.DarkSquare
	}
	return look.LightSquare
}

// heatAt takes a position from 0, for the nearest squares, to 1.
func heatAt(position float64) look.Colour {
	position *= float64(len(look.Heat) - 1)
	i := min(int(position), len(look.Heat)-2)
	from, to, share := look.Heat[i], look.Heat[i+1], position-float64(i)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return look.Colour{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B)}
}

// signOf goes by the piece's title, so that its letter, its notation and its name all give the same sign.
func signOf(piece client.Piece) look.Sign { return look.PieceSign(notation.Title(piece)) }
