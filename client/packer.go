package client

import (
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

const (
	// blockedChunkItems is fewer than a chunk can hold, because each item may need
	// a search, and a chunk that fails loses all its work.
	blockedChunkItems = 1024

	// Routes make results large, so a chunk with them is bounded in items and in
	// the steps that its searched routes could have.
	routeChunkItems = 256
	routeChunkSteps = 2 * chess.MaxRouteSteps
)

// A packer fills one request after another, each within the server's limits.
type packer struct {
	maxItems, maxBytes int

	// The request being filled.
	setting             setting
	capacity, maxPieces int
	stepsLeft           int64

	// The dictionary's indexes, plus one. The usual pieces have an array, because
	// a map would be most of an item's cost.
	slotIndexes  [noSlot]byte
	otherIndexes map[Piece]byte

	draft rpc.Draft
}

// A parcel is a request that is ready to send.
type parcel struct {
	request *rpc.Frame
	kind    chess.Kind
	items   int
}

func newPacker(kind chess.Kind, withRoute bool, limits *pb.GetLimitsResponse) *packer {
	p := &packer{
		maxItems: int(min(limits.GetMaxChunkItems(), rpc.MaxDraftItems)), maxBytes: int(limits.GetMaxMessageBytes()),
		otherIndexes: map[Piece]byte{},
	}
	p.draft.Kind, p.draft.WithRoute = kind, withRoute
	return p
}

// start begins a request for items in the given setting. It has room for at least one.
func (p *packer) start(s setting) {
	p.setting, p.draft.Sized, p.draft.Board = s, s.sized, s.board.encoding()
	p.draft.Dictionary = p.draft.Dictionary[:0]
	clear(p.slotIndexes[:])
	clear(p.otherIndexes)

	// A quarter of the bytes are for the dictionary, which rows repeat in each item instead.
	bytes := p.maxBytes - len(p.draft.Board)
	p.maxPieces = max(1, min(rpc.MaxDraftPieces, bytes/4/rpc.MaxDraftNameBytes))
	p.capacity, p.stepsLeft = min(p.maxItems, bytes*3/4/rpc.MaxDraftItemBytes), routeChunkSteps
	if p.draft.WithRoute {
		p.capacity = min(p.capacity, routeChunkItems, bytes/(rpc.MaxDraftItemBytes+rpc.MaxDraftNameBytes+1))
	}
	if s.board != nil {
		p.capacity = min(p.capacity, blockedChunkItems)
	}
	p.capacity = max(p.capacity, 1)
}

// claimRoute reports whether the results have room for the item's route, and takes it.
func (p *packer) claimRoute(it *item) bool {
	rows, columns := it.rows, it.columns
	switch {
	case it.setting.board != nil:
		rows, columns = it.setting.board.Size()
	case !it.setting.sized, p.draft.Kind == chess.Game, it.piece.slot == uint8(chess.Knight):
		return true // its route is short
	}
	side := func(n int64) int64 { return min(max(n, 0), chess.MaxRouteSteps) }
	steps := min(side(rows)*side(columns), chess.MaxRouteSteps)
	if steps > p.stepsLeft {
		return false
	}
	p.stepsLeft -= steps
	return true
}

// index returns a piece's place in the dictionary plus one, or 0 if it has none.
func (p *packer) index(piece Piece) byte {
	if piece.slot < noSlot {
		return p.slotIndexes[piece.slot]
	}
	return p.otherIndexes[piece]
}

// define adds a piece to the dictionary, if it is new and there is room.
func (p *packer) define(piece Piece) {
	if p.index(piece) != 0 || len(p.draft.Dictionary) == p.maxPieces {
		return
	}
	p.draft.Dictionary = append(p.draft.Dictionary, piece.name())
	if index := byte(len(p.draft.Dictionary)); piece.slot == noSlot {
		p.otherIndexes[piece] = index
	} else {
		p.slotIndexes[piece.slot] = index
	}
}

func (p *packer) parcel(items int, buffer *rpc.Buffer) parcel {
	return parcel{p.draft.Frame(items, buffer), p.draft.Kind, items}
}
