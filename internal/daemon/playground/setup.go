package playground

import (
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/look"
)

// A Server is what the page must know of its server to write commands that call it.
type Server struct {
	GRPCAddress      string `json:"grpcAddress"`
	HasTLS           bool   `json:"hasTLS"`
	NeedsCertificate bool   `json:"needsCertificate"`
	NeedsToken       bool   `json:"needsToken"`
}

// A setup is all that the page takes from Go. setup.js gives its type in JavaScript.
type setup struct {
	Server       Server                 `json:"server"`
	Notations    map[string]string      `json:"notations"`
	Colours      map[string]look.Colour `json:"colours"`
	Heat         []look.Colour          `json:"heat"`
	Grounds      map[string]look.Ground `json:"grounds"`
	Signs        map[string]look.Sign   `json:"signs"`
	Pieces       map[string]look.Sign   `json:"pieces"`
	OutlineWidth float64                `json:"outlineWidth"`
}

func newSetup(server Server) setup {
	notations := map[string]string{}
	for _, piece := range betza.Names {
		notations[piece.Name] = piece.Notation
	}
	return setup{
		Server:    server,
		Notations: notations,
		Colours: map[string]look.Colour{
			"ink": look.Ink, "paper": look.Paper, "lightSquare": look.LightSquare, "darkSquare": look.DarkSquare,
			"piece": look.PieceColour, "pawn": look.PawnColour,
		},
		Heat: look.Heat,
		Grounds: map[string]look.Ground{
			"wall": look.Wall, "unreachable": look.Unreachable,
			"win": look.Win, "stalemate": look.Stalemate, "loss": look.Loss,
		},
		Signs: map[string]look.Sign{
			"pawn": look.Pawn, "target": look.Target, "stop": look.Stop, "man": look.Man, "fairy": look.Fairy,
		},
		Pieces:       look.Pieces,
		OutlineWidth: look.OutlineWidth,
	}
}
