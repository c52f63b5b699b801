package records

import (
	"slices"
	"sync"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/cli/notation"
)

// A Block is some consecutive records of a file, held as columns. A batch sends those columns as they are, so no
// record needs memory of its own. Blocks are large, and are used again once they are released.
type Block struct {
	schema     *Schema
	first, end int // The records are those from first to end in the arrays. Any before first were skipped.

	numbers [BoardColumns + 1][BlockRecords]int64 // numbers has a column for each FieldID of a number.
	indexes [BlockRecords]uint8                   // indexes has each record's place in pieces.

	pieces []client.Piece  // pieces has each orthodox set at its own number, and then any others.
	boards []*client.Board // boards has one board for each record, or one that they all share.
	errs   map[int]*fault.Error

	firstLine int64
	lines     [BlockRecords]int64 // lines counts from firstLine.
	forms     [BlockRecords]TextForm
	text      []byte // text holds the records' CSV rows or JSON objects, end to end.
	textEnds  [BlockRecords]int32

	boardBytes int
}

// A block is full when it reaches any of these limits.
const (
	BlockRecords = 8192
	blockBytes   = 1 << 20
	blockPieces  = 256
)

var blockPool = sync.Pool{New: func() any {
	b := new(Block)
	for set := range chess.Set(chess.SetCount) {
		b.pieces = append(b.pieces, notation.Set(set))
	}
	return b
}}

func newBlock(schema *Schema) *Block {
	b := blockPool.Get().(*Block)
	b.schema = schema
	return b
}

// Release lets b's memory be used for a later block.
func (b *Block) Release() {
	clear(b.boards)
	b.first, b.end, b.firstLine, b.boardBytes = 0, 0, 0, 0
	b.pieces, b.boards, b.errs = b.pieces[:chess.SetCount], b.boards[:0], nil
	b.text = b.text[:0]
	if cap(b.text) > 2*blockBytes {
		b.text = nil
	}
	blockPool.Put(b)
}

// Len returns the number of records.
func (b *Block) Len() int { return b.end - b.first }

// Skip drops the first n records.
func (b *Block) Skip(n int) { b.first += n }

// Bytes returns about how much memory the records hold.
func (b *Block) Bytes() int {
	const recordBytes = 48
	return recordBytes*b.end + len(b.text) + b.boardBytes
}

func (b *Block) isFull() bool {
	return b.end == BlockRecords || len(b.text)+b.boardBytes >= blockBytes || len(b.pieces) == blockPieces
}

// add adds a record to a block that is not full.
func (b *Block) add(r *Record) {
	i := b.end
	for _, id := range b.schema.Numbers {
		b.numbers[id][i] = *r.Number(id)
	}
	board := r.Board
	if r.Err != nil {
		if b.errs == nil {
			b.errs = map[int]*fault.Error{}
		}
		b.errs[i] = r.Err
		if len(b.boards) > 0 {
			board = b.boards[0] // so that the others can still be sent as they are
		}
	}
	b.boardBytes += r.boardBytes
	b.text = append(b.text, r.Raw...)
	b.endRecord(b.indexOf(r.Piece), board, r.Line, unusual)
}

// endRecord completes the record whose numbers and text are in place.
func (b *Block) endRecord(piece uint8, board *client.Board, line int64, form TextForm) {
	i := b.end
	if len(b.boards) != 1 || b.boards[0] != board {
		b.addBoard(board)
	}
	b.indexes[i], b.lines[i], b.forms[i], b.textEnds[i] = piece, line-b.firstLine, form, int32(len(b.text))
	b.end++
}

// renumberLast changes the squares of the last records from the user's numbering to the API's.
func (b *Block) renumberLast(records int, numbering notation.Numbering) {
	for i := b.end - records; i < b.end; i++ {
		var rows int64
		if board := b.boards[min(i, len(b.boards)-1)]; b.schema.Kind == chess.Game {
			rows = b.numbers[BoardRows][i]
		} else if board != nil {
			rows, _ = board.Size()
		}
		for _, end := range ends {
			row, column := &b.numbers[end.row][i], &b.numbers[end.column][i]
			square := numbering.ToAPI(notation.Given{Square: client.Square{Row: *row, Column: *column}}, rows)
			*row, *column = square.Row, square.Column
		}
	}
}

func (b *Block) addBoard(board *client.Board) {
	for len(b.boards) < b.end {
		b.boards = append(b.boards, b.boards[0])
	}
	b.boards = append(b.boards, board)
}

func (b *Block) indexOf(piece client.Piece) uint8 {
	if letters, betza := piece.Fields(); betza == "" && (letters == "" || chess.SetOf(letters) != 0) {
		return uint8(chess.SetOf(letters))
	}
	others := b.pieces[chess.SetCount:]
	if i := slices.Index(others, piece); i >= 0 {
		return uint8(chess.SetCount + i)
	}
	b.pieces = append(b.pieces, piece)
	return uint8(len(b.pieces) - 1)
}

// Record returns record i, which is valid until the block is released.
func (b *Block) Record(i int) Record {
	r := Record{Raw: b.TextOf(i)}
	i += b.first
	r.Line, r.Err = b.firstLine+b.lines[i], b.errs[i]
	if r.Err != nil {
		return r
	}
	r.Piece, r.Board = b.pieces[b.indexes[i]], b.boards[min(i, len(b.boards)-1)]
	if r.Board != nil {
		r.Rows, r.Columns = r.Board.Size()
	}
	for _, id := range b.schema.Numbers {
		*r.Number(id) = b.numbers[id][i]
	}
	return r
}

// FormOf says whether the text of record i can be copied to the output.
func (b *Block) FormOf(i int) TextForm { return b.forms[b.first+i] }

// TextOf returns the CSV row or the JSON object of record i.
func (b *Block) TextOf(i int) []byte {
	i += b.first
	if i == 0 {
		return b.text[:b.textEnds[0]]
	}
	return b.text[b.textEnds[i-1]:b.textEnds[i]]
}

func (b *Block) column(id FieldID) []int64 { return b.numbers[id][b.first:b.end] }

// Queries returns the records as queries. One that cannot be read has no piece, and so keeps its place with an error.
func (b *Block) Queries() client.QueryColumns {
	boards := b.boards
	if len(boards) > 1 {
		boards = boards[b.first:]
	}
	return client.QueryColumns{
		Pieces: b.pieces, PieceIndex: b.indexes[b.first:b.end], Boards: boards,
		StartRow: b.column(fromRow), StartColumn: b.column(fromColumn),
		TargetRow: b.column(toRow), TargetColumn: b.column(toColumn),
	}
}

// Games returns the records as games. One that cannot be read has no board, and so keeps its place with an error.
func (b *Block) Games() client.GameColumns {
	return client.GameColumns{
		Pieces: b.pieces, PieceIndex: b.indexes[b.first:b.end],
		Rows: b.column(BoardRows), Columns: b.column(BoardColumns),
		PursuerRow: b.column(fromRow), PursuerColumn: b.column(fromColumn),
		PawnRow: b.column(toRow), PawnColumn: b.column(toColumn),
	}
}
