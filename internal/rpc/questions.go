package rpc

import (
	"cmp"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/chess/piecename"
)

// The limits on the parts of a request that are the same on every server.
const (
	// MaxLabelBytes bounds ids and tags, so that echoing one never fills a response.
	MaxLabelBytes = 1024

	// MaxDictionaryEntries bounds the pieces that one set of columns may name.
	MaxDictionaryEntries = 256
)

// A Converter turns the API's messages into questions. It keeps the pieces that
// it has read, for the later items of a chunk. Its zero value is ready to use.
type Converter struct {
	// The chunk's board, which serves the items that have none, or why it is not valid.
	SharedBoard    chess.Board
	SharedBoardErr *fault.Error

	pieces map[pieceKey]*chess.Piece
}

// A pieceKey has the kind because a game refuses some notation that a query takes.
type pieceKey struct {
	kind  chess.Kind
	betza string
}

// Game returns the question that a game asks.
func (c *Converter) Game(game *pb.Game) (*chess.Question, *fault.Error) {
	if err := CheckLabel("id", game.GetId()); err != nil {
		return nil, err
	}
	return c.question(chess.Game, game, game.GetPursuer(), game.GetPawn())
}

// Query returns the question that a query asks.
func (c *Converter) Query(query *pb.Query) (*chess.Question, *fault.Error) {
	if err := CheckLabel("id", query.GetId()); err != nil {
		return nil, err
	}
	return c.question(chess.Query, query, query.GetStart(), query.GetTarget())
}

// Map returns the window that a request asks about, and a query from its start to its start.
func (c *Converter) Map(request *pb.MapDistancesRequest) (*chess.Question, chess.Window, *fault.Error) {
	q, err := c.question(chess.Query, request, request.GetStart(), request.GetStart())
	if err != nil {
		return nil, chess.Window{}, err
	}
	window, err := windowOf(request.GetWindow(), q.Board)
	if err != nil {
		return nil, chess.Window{}, err
	}
	return q, window, q.Board.CheckWindow(window)
}

// A placement is a message that puts a piece on a board.
type placement interface {
	proto.Message
	GetPieces() string
	GetBetza() string
	GetBoard() *pb.Board
}

func (c *Converter) pieceAndBoard(kind chess.Kind, message placement) (*chess.Piece, chess.Board, *fault.Error) {
	if err := CheckKnown("", message); err != nil {
		return nil, chess.Board{}, err
	}
	piece, badPiece := c.Piece(kind, piecename.Name{Pieces: message.GetPieces(), Betza: message.GetBetza()})
	board, badBoard := c.SharedBoard, c.SharedBoardErr
	if message.GetBoard() != nil {
		board, badBoard = BoardOf(message.GetBoard())
	}
	return piece, board, cmp.Or(badPiece, badBoard)
}

func (c *Converter) question(kind chess.Kind, message placement, from, to *pb.Square) (*chess.Question, *fault.Error) {
	piece, board, badPlacement := c.pieceAndBoard(kind, message)
	start, badStart := squareOf(kind.FromField(), from)
	end, badEnd := squareOf(kind.ToField(), to)
	if err := cmp.Or(badPlacement, badStart, badEnd); err != nil {
		return nil, err
	}
	setup := chess.Setup{Kind: kind, Piece: piece, Board: board, From: start, To: end}
	return setup.Check()
}

// Piece returns the piece that an item of the given kind names.
func (c *Converter) Piece(kind chess.Kind, name piecename.Name) (*chess.Piece, *fault.Error) {
	if name.Pieces != "" || name.Betza == "" {
		return name.Piece(kind)
	}
	key := pieceKey{kind, name.Betza}
	if piece, known := c.pieces[key]; known {
		return piece, nil
	}
	piece, err := name.Piece(kind)
	if err != nil {
		return nil, err
	}
	if c.pieces == nil || len(c.pieces) == MaxDictionaryEntries {
		c.pieces = map[pieceKey]*chess.Piece{}
	}
	c.pieces[key] = piece
	return piece, nil
}

// DecodedSquareBytes is the memory of one listed square, as a message and on its way into a board.
const DecodedSquareBytes = 112

// DecodedBytes returns about how much memory a request takes, as a message and as the values that it is converted to.
// Only its lists of squares and its bitmaps can be large.
func DecodedBytes(message protoreflect.Message) (bytes int64) {
	for field, value := range message.Range {
		switch {
		case field.IsList():
			bytes += DecodedSquareBytes * int64(value.List().Len())
		case field.Message() != nil:
			bytes += DecodedBytes(value.Message())
		case field.Kind() == protoreflect.BytesKind:
			bytes += 2 * int64(len(value.Bytes()))
		}
	}
	return bytes
}

// BoardOf returns the board that a message describes.
func BoardOf(message *pb.Board) (chess.Board, *fault.Error) {
	if err := CheckKnown("board", message); err != nil {
		return chess.Board{}, err
	}
	blocked, badBlocked := squaresOf(message.GetBlocked(), func(int) string { return "board.blocked" })
	occupied, badOccupied := squaresOf(message.GetOccupied(), func(int) string { return "board.occupied" })
	board, badSize := chess.EmptyBoard(message.GetRows(), message.GetColumns(), message.GetInfinite())
	if err := cmp.Or(badBlocked, badOccupied, badSize); err != nil {
		return chess.Board{}, err
	}
	board, err := board.Block(blocked, message.GetBlockedBitmap())
	if err != nil {
		return chess.Board{}, err
	}
	return board.Occupy(occupied)
}

// squaresOf reads a list of squares. It calls pathOf only to name one that is not valid.
func squaresOf(messages []*pb.Square, pathOf func(index int) string) ([]chess.Square, *fault.Error) {
	squares := make([]chess.Square, len(messages))
	for i, message := range messages {
		square, err := squareOf("", message)
		if err != nil {
			_, err = squareOf(pathOf(i), message)
			return nil, err
		}
		squares[i] = square
	}
	return squares, nil
}

func squareOf(path string, message *pb.Square) (chess.Square, *fault.Error) {
	if message == nil {
		return chess.Square{}, fault.Missing(path)
	}
	if err := CheckKnown(path, message); err != nil {
		return chess.Square{}, err
	}
	switch {
	case message.Row == nil:
		return chess.Square{}, fault.Missing(path + ".row")
	case message.Column == nil:
		return chess.Square{}, fault.Missing(path + ".column")
	}
	return chess.Square{Row: message.GetRow(), Column: message.GetColumn()}, nil
}

func windowOf(message *pb.Window, board chess.Board) (chess.Window, *fault.Error) {
	if message == nil && !board.Bounded() {
		return chess.Window{}, fault.New(fault.MissingField, "window", "is required on the infinite board")
	}
	if message == nil {
		return board.Whole(), nil
	}
	corner, err := squareOf("window.corner", message.GetCorner())
	window := chess.Window{Corner: corner, Rows: message.GetRows(), Columns: message.GetColumns()}
	return window, cmp.Or(CheckKnown("window", message), err)
}

// CheckLabel refuses an id or a tag that is too long.
func CheckLabel(field, label string) *fault.Error {
	if len(label) > MaxLabelBytes {
		return fault.New(fault.LimitExceeded, field, "has %d bytes, more than %d", len(label), MaxLabelBytes)
	}
	return nil
}
