package client

import (
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// addColumns packs whole columns at once if all their items can share a chunk's board and dictionary.
func (p *packer) addColumns(c *columns) {
	if c.len() > 1 {
		p.learnLimits()
	}
	s := setting{kind: chess.Game, sized: true}
	if c.kind == chess.Query {
		s = setting{kind: chess.Query, board: c.boards[0]}
	}
	isOneBoard := !slices.ContainsFunc(c.boards, func(board *Board) bool { return board != c.boards[0] })
	if _, maxPieces := p.roomIn(s); !isOneBoard || len(c.pieces) > maxPieces {
		p.addEach(c)
		return
	}
	for first := 0; first < c.len(); {
		ch := p.startChunk(s)
		part := c.slice(first, min(first+max(1, ch.maxItems), c.len()))
		for _, piece := range c.pieces {
			ch.request.Dictionary = append(ch.request.Dictionary, piece.name())
		}
		ch.request.SetColumns(part.indexes, part.numbers)
		p.runs[len(p.runs)-1].items = part.len()
		first += part.len()
	}
}

func (p *packer) addEach(c *columns) {
	for i := range c.len() {
		piece := c.pieces[0]
		if len(c.indexes) > 0 {
			piece = c.pieces[c.indexes[i]]
		}
		from := Square{c.numbers[rpc.FromRow][i], c.numbers[rpc.FromColumn][i]}
		to := Square{c.numbers[rpc.ToRow][i], c.numbers[rpc.ToColumn][i]}
		if c.kind == chess.Game {
			p.addGame(&Game{Rows: c.numbers[rpc.SizeRows][i], Columns: c.numbers[rpc.SizeColumns][i], Pawn: to, Pursuer: from, Piece: piece})
		} else {
			p.addQuery(&Query{Piece: piece, Start: from, Target: to, Board: c.boards[min(i, len(c.boards)-1)]})
		}
	}
}
