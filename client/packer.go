package client

import (
	"sync"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc/clientside"
)

const (
	// blockedChunkItems is fewer than a chunk can hold, so that queries which each
	// need a search are spread over processors and replicas.
	blockedChunkItems = 1024

	// Routes make results large, so a chunk with them is bounded in items and in
	// the steps that its searched routes could have.
	routeChunkItems = 256
	routeChunkSteps = 2 * chess.MaxRouteSteps
)

// A packer divides a batch's blocks into chunks, each within the server's limits.
type packer struct {
	options chess.Options
	limits  Limits
	packed  int64 // chunks so far

	// Of the block being packed.
	filling *fillingChunk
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
	stepsLeft           int64

	// Each piece's index in the dictionary, plus one. Sets of orthodox pieces have
	// an array, because a map would be most of an item's cost.
	setIndexes   [chess.SetCount]byte
	otherIndexes map[Piece]byte
}

var requestPool = sync.Pool{New: func() any { return new(clientside.RequestBuilder) }}

func newPacker(options chess.Options, limits Limits) *packer {
	return &packer{options: options, limits: limits}
}

// pack returns the chunks that hold a block of questions, and the order in which their results belong.
func pack[Q Game | Query](p *packer, questions []Q) ([]*chunk, []run) {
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
	chunks, runs := p.chunks, p.runs
	p.filling, p.chunks, p.runs = nil, nil, nil
	return chunks, runs
}

func (p *packer) addGame(game *Game) {
	request := p.add(setting{kind: chess.Game, sized: true}, game.Piece, game.Pursuer, game.Pawn, 0)
	request.AddSize(game.Rows, game.Columns)
}

func (p *packer) addQuery(query *Query) {
	board := query.Board
	var steps int64
	if p.options.Route && board != nil {
		steps = board.longestRoute()
	}
	if board == nil || board.hasBlocked() {
		p.add(setting{kind: chess.Query, board: board}, query.Piece, query.Start, query.Target, steps)
		return
	}
	request := p.add(setting{kind: chess.Query, sized: true}, query.Piece, query.Start, query.Target, steps)
	request.AddSize(board.Size())
}

// add puts an item, whose route may have so many steps, in a chunk that has room. It returns that chunk's request.
func (p *packer) add(s setting, piece Piece, from, to Square, steps int64) *clientside.RequestBuilder {
	ch := p.filling
	if ch == nil || ch.setting != s || ch.request.Len() >= ch.maxItems || steps > ch.stepsLeft {
		ch = p.startChunk(s)
	}
	index := ch.indexOf(piece)
	if index == 0 {
		if len(ch.request.Dictionary) == ch.maxPieces {
			ch = p.startChunk(s)
		}
		index = ch.define(piece)
	}
	ch.request.Add(index-1, chess.Square(from), chess.Square(to))
	ch.stepsLeft -= steps
	p.runs[len(p.runs)-1].items++
	return ch.request
}

// startChunk starts a chunk that has room for at least one item.
func (p *packer) startChunk(s setting) *fillingChunk {
	request := requestPool.Get().(*clientside.RequestBuilder)
	request.Kind, request.Options, request.Board = s.kind, p.options, s.board.encoding()
	p.packed++
	ch := &fillingChunk{
		chunk:   &chunk{order: p.packed, request: request, changed: make(chan struct{}, 1)},
		setting: s, stepsLeft: routeChunkSteps,
	}

	// A quarter of the bytes are for the dictionary, which rows repeat in each item instead.
	bytes := p.limits.MessageBytes - len(request.Board)
	ch.maxPieces = max(1, min(clientside.MaxPieces, bytes/4/clientside.MaxNameBytes))
	ch.maxItems = min(p.limits.ChunkItems, bytes*3/4/clientside.MaxItemBytes)
	if p.options.Route {
		ch.maxItems = min(ch.maxItems, routeChunkItems, bytes/(clientside.MaxItemBytes+clientside.MaxNameBytes+1))
	}
	if s.board != nil {
		ch.maxItems = min(ch.maxItems, blockedChunkItems)
	}

	p.filling = ch
	p.chunks = append(p.chunks, ch.chunk)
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
