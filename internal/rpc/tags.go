package rpc

import "github.com/knightly/knightly/internal/chess"

// The fields of proto/knightly/v1. Every number is below 16, so a tag is one byte.
const (
	squareRow    = 1<<3 | varint
	squareColumn = 2<<3 | varint

	boardRows    = 1<<3 | varint
	boardColumns = 2<<3 | varint
	boardBlocked = 3<<3 | delimited
	boardBitmap  = 4<<3 | delimited

	piecePieces = 1<<3 | delimited
	pieceBetza  = 2<<3 | delimited

	unaryItem      = 1<<3 | delimited // and the result
	unaryWithRoute = 2<<3 | varint

	chunkTag       = 1<<3 | delimited // in requests and responses alike, as are chunkRows and chunkColumns
	chunkWithRoute = 4<<3 | varint
	chunkBoard     = 5<<3 | delimited
	replyMore      = 4<<3 | varint

	columnsDictionary  = 1<<3 | delimited
	columnsPieceIndex  = 2 << 3 // packed or not
	columnsFirstNumber = 3      // the field of the first of the numberColumns

	resultID      = 1<<3 | delimited
	resultOutcome = 2<<3 | varint
	resultMoves   = 3<<3 | varint
	resultRoute   = 4<<3 | delimited
	resultError   = 5<<3 | delimited

	resultsOutcomes = 1<<3 | delimited
	resultsMoves    = 2<<3 | delimited
	resultsErrors   = 3<<3 | delimited
	indexedIndex    = 1<<3 | varint
	indexedError    = 2<<3 | delimited

	errorReason  = 1<<3 | delimited
	errorField   = 2<<3 | delimited
	errorMessage = 3<<3 | delimited

	legStart    = 1<<3 | delimited
	legSteps    = 2<<3 | delimited
	legTimes    = 3<<3 | varint
	stepPiece   = 1<<3 | delimited
	stepRows    = 2<<3 | varint
	stepColumns = 3<<3 | varint

	windowCorner  = 1<<3 | delimited
	windowRows    = 2<<3 | varint
	windowColumns = 3<<3 | varint
	mapWindow     = 5<<3 | delimited
	bandWindow    = 1<<3 | delimited
	bandMoves     = 2<<3 | delimited
)

// By kind.
var (
	chunkRows    = [chess.KindCount]tag{2<<3 | delimited, 3<<3 | delimited}
	chunkColumns = [chess.KindCount]tag{6<<3 | delimited, 7<<3 | delimited}
)

// A layout gives the fields of a message that asks about a piece on a board.
type layout struct{ id, pieces, betza, from, to, board, window tag }

// absent is the tag of a field that a layout lacks: next never gives wire type 7.
const absent tag = typeMask

var (
	itemLayouts = [chess.KindCount]layout{
		chess.Game:  {id: 1<<3 | delimited, board: 2<<3 | delimited, to: 3<<3 | delimited, from: 4<<3 | delimited, pieces: 5<<3 | delimited, betza: 6<<3 | delimited, window: absent},
		chess.Query: {id: 1<<3 | delimited, pieces: 2<<3 | delimited, betza: 3<<3 | delimited, from: 4<<3 | delimited, to: 5<<3 | delimited, board: 6<<3 | delimited, window: absent},
	}
	mapLayout = layout{pieces: 1<<3 | delimited, betza: 2<<3 | delimited, from: 3<<3 | delimited, board: 4<<3 | delimited, window: mapWindow, id: absent, to: absent}
)

// The columns of numbers, in the order of their fields.
const (
	fromRow = iota
	fromColumn
	toRow
	toColumn
	sizeRows
	sizeColumns

	numberColumns
)
