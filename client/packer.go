package client

import (
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/wire"
)

// Items in a chunk that asks for routes, which make results large: a searched one can take megabytes.
const (
	routeChunkItems         = 256
	searchedRouteChunkItems = 32
)

// A packer fills one request after another, each within the server's limits.
type packer struct {
	maxItems, maxBytes int

	// The request being filled.
	setting             setting
	capacity, maxPieces int

	// The dictionary's indexes, plus one. The usual pieces have an array, because
	// a map would be most of an item's cost.
	slotIndexes  [noSlot]byte
	otherIndexes map[Piece]byte

	draft wire.Draft
}

// A parcel is a request that is ready to send.
type parcel struct {
	request *wire.Frame
	kind    chess.Kind
	items   int
}

func newPacker(kind chess.Kind, withRoute bool, limits *pb.GetLimitsResponse) *packer {
	p := &packer{
		maxItems: int(min(limits.GetMaxChunkItems(), wire.MaxDraftItems)), maxBytes: int(limits.GetMaxMessageBytes()),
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
	p.maxPieces = max(1, min(wire.MaxDraftPieces, bytes/4/wire.MaxDraftNameBytes))
	switch rows := bytes / (wire.MaxDraftItemBytes + wire.MaxDraftNameBytes + 1); {
	case !p.draft.WithRoute:
		p.capacity = bytes * 3 / 4 / wire.MaxDraftItemBytes
	case s.board == nil:
		p.capacity = min(rows, routeChunkItems)
	default:
		p.capacity = min(rows, searchedRouteChunkItems)
	}
	p.capacity = max(1, min(p.capacity, p.maxItems))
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

func (p *packer) parcel(items int, buffer *wire.Buffer) parcel {
	return parcel{p.draft.Frame(items, buffer), p.draft.Kind, items}
}
