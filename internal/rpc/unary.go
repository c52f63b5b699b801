package rpc

import (
	"cmp"
	"encoding/binary"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
)

// A Request is a SolveGameRequest or a SolveQueryRequest.
type Request struct {
	Question  *chess.Question
	ID        []byte
	WithRoute bool
}

// DecodeRequest reads a unary request. The error's field is a path within the
// game or the query, unless inItem is false.
func DecodeRequest(kind chess.Kind, message []byte) (request Request, inItem bool, err *fault.Error) {
	var r row
	var present bool
	for f := (fields{rest: message}); f.next(); {
		switch f.tag {
		case unaryItem:
			present = true
			if err := r.merge(f.bytes, &itemLayouts[kind], kind); err != nil {
				return Request{}, true, err
			}
		case unaryWithRoute:
			request.WithRoute = f.number != 0
		default:
			return Request{}, false, f.unknown("")
		}
	}
	if !present {
		return Request{}, false, fault.Missing(kind.String())
	}
	request.ID = r.id
	request.Question, err = new(decoder).question(kind, &r, new(chess.Setup))
	return request, true, err
}

// EncodeResponse writes a SolveGameResponse or a SolveQueryResponse.
func EncodeResponse(id []byte, answer chess.Answer, route chess.Route) *Frame {
	return newFrame(&sharedPool, len(id)+24, func(b []byte) []byte { return appendResult(b, unaryItem, id, answer, route, nil) })
}

// DecodeEmpty reads a request that has no fields.
func DecodeEmpty(message []byte) *fault.Error {
	if f := (fields{rest: message}); f.next() {
		return f.unknown("")
	}
	return nil
}

// DecodeMapRequest reads a MapDistancesRequest. The question's target is its start.
func DecodeMapRequest(message []byte) (*chess.Question, chess.Window, *fault.Error) {
	var r row
	if err := r.merge(message, &mapLayout, chess.Query); err != nil {
		return nil, chess.Window{}, err
	}
	r.to = r.from
	q, err := new(decoder).question(chess.Query, &r, new(chess.Setup))
	switch w := r.window; {
	case err != nil:
		return nil, chess.Window{}, err
	case w.present:
		window := chess.Window{Corner: w.corner.Square, Rows: w.rows, Columns: w.columns}
		return q, window, cmp.Or(w.corner.missing("window.corner"), q.Board.CheckWindow(window))
	case q.Board.Bounded():
		return q, q.Board.Whole(), q.Board.CheckWindow(q.Board.Whole())
	}
	return nil, chess.Window{}, fault.New(fault.MissingField, "window", "is required on the infinite board")
}

// EncodeBand writes a MapDistancesResponse.
func EncodeBand(band chess.Window, moves []int64) *Frame {
	return newFrame(&sharedPool, 2*len(moves)+64, func(b []byte) []byte {
		b, start := begin(b, bandWindow)
		b = appendSquare(b, windowCorner, band.Corner)
		b = appendVarint(b, windowRows, uint64(band.Rows))
		b = end(appendVarint(b, windowColumns, uint64(band.Columns)), start)

		b, start = begin(b, bandMoves)
		for _, n := range moves {
			b = binary.AppendVarint(b, n)
		}
		return end(b, start)
	})
}
