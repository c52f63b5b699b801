package client

import (
	"sync"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

// costlyChunkItems is fewer than a chunk can hold. It spreads queries that may each
// need a search, or a route, over processors and replicas.
const costlyChunkItems = 1024

// A packer divides a batch's blocks into chunks, each within the server's limits.
//
// The questions on one board go together wherever they stand in the block, so that
// the board is sent once and its searches are shared. Those with routes keep
// their order, because results that came out of order would take too much memory.
type packer struct {
	options chess.Options
	backlog *backlog
	packed  int64 // chunks so far

	// A block of one plain item fits any server, so the limits are asked for only once another comes.
	limits    Limits
	askLimits func() (Limits, error) // nil once it has been called
	err       error                  // that it gave

	// Of the block being packed.
	filling map[setting]*fillingChunk
	last    *fillingChunk // that of the last run
	chunks  []*chunk
	runs    []run
}

// A setting is what all the items of a chunk have in common.
type setting struct {
	kind  chess.Kind
	sized bool   // each item gives the size of an empty board
	board *Board // or else all are on this one, which may be nil
}

// A fillingChunk is a chunk that may have room for more items.
type fillingChunk struct {
	*chunk
	setting             setting
	maxItems, maxPieces int

	// Each piece's index in the dictionary, plus one. Sets of orthodox pieces have
	// an array, because a map would be most of an item's cost.
	setIndexes   [chess.SetCount]byte
	otherIndexes map[Piece]byte
}

var requestPool = sync.Pool{New: func() any { return new(clientside.RequestBuilder) }}

func newPacker(options chess.Options, askLimits func() (Limits, error)) *packer {
	p := &packer{options: options, limits: leastLimits, askLimits: askLimits, filling: map[setting]*fillingChunk{}}
	if options.Route {
		p.backlog = newBacklog()
	}
	return p
}

func (p *packer) learnLimits() {
	if p.askLimits == nil {
		return
	}
	var limits Limits
	limits, p.err = p.askLimits()
	p.askLimits = nil
	if p.err == nil {
		p.limits = limits
	}
}

// pack adds questions to the block, and keeps no reference to them.
func pack[Q Game | Query](p *packer, questions []Q) {
	if len(questions) > 1 {
		p.learnLimits()
	}
	switch questions := any(questions).(type) {
	case []Game:
		for i := range questions {
			p.addGame(&questions[i])
		}
	case []Query:
		for i := range questions {
			p.addQuery(&questions[i])
		}
	}
}

// endBlock returns the chunks that hold the block, and the order in which their results belong.
func (p *packer) endBlock() ([]*chunk, []run, error) {
	chunks, runs := p.chunks, p.runs
	clear(p.filling)
	p.last, p.chunks, p.runs = nil, nil, nil
	return chunks, runs, p.err
}

func (p *packer) addGame(game *Game) {
	request := p.add(setting{kind: chess.Game, sized: true}, game.Piece, game.Pursuer, game.Pawn)
	request.AddSize(game.Rows, game.Columns)
}

func (p *packer) addQuery(query *Query) {
	board := query.Board
	if board.Infinite() || board.hasBlocked() {
		p.add(setting{kind: chess.Query, board: board}, query.Piece, query.Start, query.Target)
		return
	}
	request := p.add(setting{kind: chess.Query, sized: true}, query.Piece, query.Start, query.Target)
	request.AddSize(board.Size())
}

// add puts an item in a chunk that has room, and returns that chunk's request.
func (p *packer) add(s setting, piece Piece, from, to Square) *clientside.RequestBuilder {
	ch := p.last
	if ch == nil || ch.setting != s || ch.request.Len() >= ch.maxItems {
		ch = p.chunkFor(s)
	}
	index := ch.indexOf(piece)
	if index == 0 {
		if len(ch.request.Dictionary) == ch.maxPieces {
			ch = p.startChunk(s)
		}
		index = ch.define(piece)
	}
	ch.request.Add(index-1, chess.Square(from), chess.Square(to))
	p.runs[len(p.runs)-1].items++
	return ch.request
}

// chunkFor starts a run in a chunk that has room for an item in the given setting.
func (p *packer) chunkFor(s setting) *fillingChunk {
	if ch := p.filling[s]; ch != nil && ch.request.Len() < ch.maxItems && !p.options.Route {
		return p.startRun(ch)
	}
	return p.startChunk(s)
}

// startChunk starts a run in a new chunk, which has room for at least one item.
func (p *packer) startChunk(s setting) *fillingChunk {
	request := requestPool.Get().(*clientside.RequestBuilder)
	request.Kind, request.Options, request.Board = s.kind, p.options, s.board.encoding()
	p.packed++
	ch := &fillingChunk{
		chunk:   &chunk{order: p.packed, request: request, backlog: p.backlog, changed: make(chan struct{}, 1)},
		setting: s,
	}
	ch.maxItems, ch.maxPieces = p.roomIn(s)
	ch.maxBytes = p.limits.MessageBytes
	p.filling[s] = ch
	p.chunks = append(p.chunks, ch.chunk)
	return p.startRun(ch)
}

// roomIn returns how many items and pieces a chunk can have.
func (p *packer) roomIn(s setting) (items, pieces int) {
	if s.board != nil {
		p.learnLimits()
	}
	// A quarter of the bytes are for the dictionary, which rows repeat in each item instead.
	bytes := p.limits.MessageBytes - clientside.BoardBytes(s.board.encoding())
	items = min(p.limits.ChunkItems, bytes*3/4/clientside.MaxItemBytes)
	if p.options.Route {
		items = min(items, costlyChunkItems, bytes/(clientside.MaxItemBytes+clientside.MaxNameBytes+1))
	}
	if s.board != nil {
		items = min(items, costlyChunkItems)
	}
	return items, max(1, min(clientside.MaxPieces, bytes/4/clientside.MaxNameBytes))
}

func (p *packer) startRun(ch *fillingChunk) *fillingChunk {
	p.last = ch
	p.runs = append(p.runs, run{chunk: ch.chunk})
	return ch
}

// indexOf returns a piece's index in the dictionary plus one, or 0 if it is not there.
func (ch *fillingChunk) indexOf(piece Piece) byte {
	if piece.set < notASet {
		return ch.setIndexes[piece.set]
	}
	return ch.otherIndexes[piece]
}

// define adds a piece to the dictionary, and returns what indexOf now will.
func (ch *fillingChunk) define(piece Piece) byte {
	ch.request.Dictionary = append(ch.request.Dictionary, piece.name())
	index := byte(len(ch.request.Dictionary))
	if piece.set < notASet {
		ch.setIndexes[piece.set] = index
		return index
	}
	if ch.otherIndexes == nil {
		ch.otherIndexes = map[Piece]byte{}
	}
	ch.otherIndexes[piece] = index
	return index
}
