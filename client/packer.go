package client

import (
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/wire"
)

// Items in a chunk. Routes make results large, and searched ones can take megabytes each.
const (
	chunkItems              = 8192
	routeChunkItems         = 256
	searchedRouteChunkItems = 32
)

// A packer fills one request after another, each within the server's limits.
type packer struct {
	draft                  wire.Draft
	maxItems, maxBytes     int
	setting                setting
	room, roomForNewPieces int // items and dictionary entries that may yet be added

	// The dictionary's indexes, plus one. Sets have an array because a map would be most of an item's cost.
	setIndexes   [noSlot + 1]byte
	otherIndexes map[Piece]byte
}

// A parcel is a request that is ready to send.
type parcel struct {
	request *wire.Frame
	kind    chess.Kind
	items   int
}

func newPacker(kind chess.Kind, withRoute bool, limits *pb.GetLimitsResponse) *packer {
	return &packer{
		draft:    wire.Draft{Kind: kind, WithRoute: withRoute},
		maxItems: int(min(limits.GetMaxChunkItems(), chunkItems)), maxBytes: int(limits.GetMaxMessageBytes()),
		otherIndexes: map[Piece]byte{},
	}
}

// start begins a request with its first item.
func (p *packer) start(it *item) {
	p.setting, p.draft.Board = it.setting, it.setting.board.encoding()
	clear(p.setIndexes[:])
	clear(p.otherIndexes)

	// A quarter of the bytes are for the dictionary, which rows repeat in each item instead.
	bytes := p.maxBytes - len(p.draft.Board)
	p.roomForNewPieces = max(1, min(wire.MaxDraftPieces, bytes/4/wire.MaxDraftNameBytes))
	switch rows := bytes / (wire.MaxDraftItemBytes + wire.MaxDraftNameBytes + 1); {
	case !p.draft.WithRoute:
		p.room = bytes * 3 / 4 / wire.MaxDraftItemBytes
	case it.setting.board == nil:
		p.room = min(rows, routeChunkItems)
	default:
		p.room = min(rows, searchedRouteChunkItems)
	}
	p.room = max(1, min(p.room, p.maxItems))
	p.add(it)
}

// add adds an item, unless it needs a new request.
func (p *packer) add(it *item) bool {
	if p.room == 0 || it.setting != p.setting {
		return false
	}
	index := p.setIndexes[it.piece.slot()]
	if index == 0 {
		if index = p.index(it.piece); index == 0 {
			return false
		}
	}
	p.room--
	p.draft.Add(index-1, chess.Square(it.from), chess.Square(it.to))
	if it.setting.sized {
		p.draft.AddSize(it.rows, it.columns)
	}
	return true
}

// index returns a piece's index plus one, or 0 if the dictionary has no room for it.
func (p *packer) index(piece Piece) byte {
	index, known := p.otherIndexes[piece]
	if known || p.roomForNewPieces == 0 {
		return index
	}
	p.roomForNewPieces--
	index = p.draft.Define(piece.name()) + 1
	if slot := piece.slot(); slot != noSlot {
		p.setIndexes[slot] = index
	} else {
		p.otherIndexes[piece] = index
	}
	return index
}

func (p *packer) take() parcel {
	items := p.draft.Len()
	return parcel{p.draft.Take(), p.draft.Kind, items}
}
