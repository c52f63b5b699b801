package batch

import (
	"sync"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// Limits are the limits of a server that a request must keep within.
type Limits struct {
	MessageBytes int
	ChunkItems   int
}

// leastLimits are what every server allows.
var leastLimits = Limits{MessageBytes: 1 << 10, ChunkItems: 1}

// maxCostlyChunkItems bounds a chunk whose items may each need a search or a route.
// It is fewer than a chunk can hold, so that such work spreads over processors and replicas.
const maxCostlyChunkItems = 1024

// On a board with blocked squares, a batch's first chunks are small, and their size
// doubles every few chunks. Even a few hundred searches then spread evenly over processors.
const firstBoardChunkItems, chunksOfOneSize, mostDoublings = 24, 10, 6

// A Packer divides each block into chunks that are within the server's limits.
//
// The questions on one board go together wherever they stand in the block, so that
// the board is sent once and its searches are shared. Questions that ask for routes keep
// their order, because routes that came out of order would take too much memory.
//
// A Packer copies what it is given, except for boards, which must not change.
type Packer struct {
	options    chess.Options
	backlog    *backlog
	chunkCount int64 // chunkCount is the number of chunks that the batch has had so far.

	// A block of one item with no board fits any server. The limits are therefore
	// leastLimits until another kind of block comes, which saves a small batch a round trip.
	limits    Limits
	askLimits func() (Limits, error) // askLimits is nil once it has been called.
	limitsErr error                  // limitsErr is the error that askLimits returned.

	// These fields describe the block that is being packed.
	filling map[setting]*fillingChunk // filling has the newest chunk for each setting.
	last    *fillingChunk             // last is the chunk of the last span.
	chunks  []*chunk
	spans   []span
}

// A setting is what all the items of a chunk have in common.
type setting struct {
	kind     chess.Kind
	hasSizes bool   // hasSizes says that each item gives the size of an empty board of its own.
	board    *Board // board is the board of all the items, if hasSizes is false.
}

// A fillingChunk is a chunk that may have room for more items.
type fillingChunk struct {
	*chunk
	setting             setting
	maxItems, maxPieces int

	// These hold each piece's number, which is its index in the dictionary plus one. Sets of
	// orthodox pieces have an array, because a look-up in a map would be most of an item's cost.
	setNumbers   [chess.SetCount]byte
	otherNumbers map[Piece]byte
}

var requestPool = sync.Pool{New: func() any { return new(clientside.RequestBuilder) }}

func newPacker(options chess.Options, askLimits func() (Limits, error)) *Packer {
	p := &Packer{options: options, limits: leastLimits, askLimits: askLimits, filling: map[setting]*fillingChunk{}}
	if options.Route {
		p.backlog = newBacklog()
	}
	return p
}

// AddQuery adds a query on a board that other queries may share.
func (p *Packer) AddQuery(piece Piece, start, target chess.Square, board *Board) {
	p.add(setting{kind: chess.Query, board: board}, piece, start, target)
}

// AddOnEmptyBoard adds a query or a game on an empty board of the given size. Such
// items share a chunk whatever their sizes. In a game, from is the pursuer and to is the pawn.
func (p *Packer) AddOnEmptyBoard(kind chess.Kind, piece Piece, from, to chess.Square, rows, columns int64) {
	request := p.add(setting{kind: kind, hasSizes: true}, piece, from, to)
	request.AddSize(rows, columns)
}

// AddColumns adds games, or else queries that are all on one board, by copying whole columns. It must be
// the block's only addition. If the pieces do not fit one chunk's dictionary, it adds nothing and returns false.
func (p *Packer) AddColumns(columns *Columns, board *Board) bool {
	s := setting{kind: columns.Kind, hasSizes: columns.Kind == chess.Game, board: board}
	if _, maxPieces := p.roomIn(s); len(columns.Pieces) > maxPieces {
		return false
	}
	for first := 0; first < columns.Len(); {
		ch := p.startChunk(s)
		end := min(first+max(1, ch.maxItems), columns.Len())
		for _, piece := range columns.Pieces {
			ch.request.Dictionary = append(ch.request.Dictionary, piece.Name())
		}
		items := columns.Slice(first, end)
		ch.request.SetColumns(items.PieceIndex, items.Numbers)
		p.spans[len(p.spans)-1].items = items.Len()
		first = end
	}
	return true
}

// learnLimits asks the server for its limits, unless that has been done.
func (p *Packer) learnLimits() {
	if p.askLimits == nil {
		return
	}
	var limits Limits
	limits, p.limitsErr = p.askLimits()
	p.askLimits = nil
	if p.limitsErr == nil {
		p.limits = limits
	}
}

// startBlock prepares for a block that has the given number of items.
func (p *Packer) startBlock(items int) {
	if items > leastLimits.ChunkItems {
		p.learnLimits()
	}
}

// endBlock returns the chunks that hold the block, and the spans that put their answers back in order.
func (p *Packer) endBlock() ([]*chunk, []span, error) {
	chunks, spans := p.chunks, p.spans
	clear(p.filling)
	p.last, p.chunks, p.spans = nil, nil, nil
	return chunks, spans, p.limitsErr
}

// add puts an item in a chunk that has room, and returns that chunk's request.
func (p *Packer) add(s setting, piece Piece, from, to chess.Square) *clientside.RequestBuilder {
	ch := p.last
	if ch == nil || ch.setting != s || ch.isFull() {
		ch = p.chunkFor(s)
	}
	number := ch.numberOf(piece)
	if number == 0 {
		if len(ch.request.Dictionary) == ch.maxPieces {
			ch = p.startChunk(s)
		}
		number = ch.addToDictionary(piece)
	}
	ch.request.Add(number-1, from, to)
	p.spans[len(p.spans)-1].items++
	return ch.request
}

// chunkFor starts a span in a chunk that has room for an item in the given setting.
func (p *Packer) chunkFor(s setting) *fillingChunk {
	mayReorder := !p.options.Route
	if ch := p.filling[s]; mayReorder && ch != nil && !ch.isFull() {
		return p.startSpan(ch)
	}
	return p.startChunk(s)
}

// startChunk starts a span in a new chunk. The chunk takes at least one item, even if its board leaves no room.
func (p *Packer) startChunk(s setting) *fillingChunk {
	request := requestPool.Get().(*clientside.RequestBuilder)
	request.Kind, request.Options, request.Board = s.kind, p.options, s.board.parts()
	p.chunkCount++
	ch := &fillingChunk{
		chunk:   &chunk{order: p.chunkCount, request: request, backlog: p.backlog, changed: make(chan struct{}, 1)},
		setting: s,
	}
	ch.maxItems, ch.maxPieces = p.roomIn(s)
	ch.maxBytes = p.limits.MessageBytes
	p.filling[s] = ch
	p.chunks = append(p.chunks, ch.chunk)
	return p.startSpan(ch)
}

// roomIn returns how many items and pieces a chunk can have in the given setting.
func (p *Packer) roomIn(s setting) (items, pieces int) {
	if s.board != nil {
		p.learnLimits()
	}
	// Of the bytes that the board leaves, three quarters are for the items and one is for the dictionary.
	bytes := p.limits.MessageBytes - clientside.BoardBytes(s.board.parts())
	items = min(p.limits.ChunkItems, bytes*3/4/clientside.MaxItemBytes)
	pieces = max(1, min(clientside.MaxPieces, bytes/4/clientside.MaxNameBytes))
	if p.options.Route {
		// A request for routes is sent as rows, each of which has its piece's name.
		const maxRowBytes = clientside.MaxItemBytes + clientside.MaxNameBytes + 1
		items = min(items, bytes/maxRowBytes)
	}
	if isCostly := p.options.Route || s.board != nil; isCostly {
		items = min(items, maxCostlyChunkItems)
	}
	// Routes are left in whole chunks, since they gain most from the searches that a chunk shares.
	if s.board != nil && !p.options.Route {
		items = min(items, firstBoardChunkItems<<min(p.chunkCount/chunksOfOneSize, mostDoublings))
	}
	return items, pieces
}

func (p *Packer) startSpan(ch *fillingChunk) *fillingChunk {
	p.last = ch
	p.spans = append(p.spans, span{chunk: ch.chunk})
	return ch
}

func (ch *fillingChunk) isFull() bool { return ch.request.Len() >= ch.maxItems }

// numberOf returns a piece's number, or 0 if the piece is not in the dictionary.
func (ch *fillingChunk) numberOf(piece Piece) byte {
	if piece.set < notASet {
		return ch.setNumbers[piece.set]
	}
	return ch.otherNumbers[piece]
}

// addToDictionary adds a piece to the dictionary, and returns its number.
func (ch *fillingChunk) addToDictionary(piece Piece) byte {
	ch.request.Dictionary = append(ch.request.Dictionary, piece.Name())
	number := byte(len(ch.request.Dictionary))
	if piece.set < notASet {
		ch.setNumbers[piece.set] = number
		return number
	}
	if ch.otherNumbers == nil {
		ch.otherNumbers = map[Piece]byte{}
	}
	ch.otherNumbers[piece] = number
	return number
}
