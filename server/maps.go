package server

import (
	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
)

// bandSquares keeps a band well under a stock client's 4 MiB, at ten bytes a square.
const bandSquares = 1 << 16

// MapDistances gives the distance from one square to every square of a window.
func (s *Server) MapDistances(
	request *pb.MapDistancesRequest, call grpc.ServerStreamingServer[pb.MapDistancesResponse],
) error {
	return answerStream(s, request, call, func(st stream, send func(*pb.MapDistancesResponse) error) error {
		return st.sendMap(request, send)
	})
}

// sendMap works out the whole map before it sends any. A search that had to last
// as long as a slow reader would be evicted from the cache, and done again for each band.
func (st stream) sendMap(request *pb.MapDistancesRequest, send func(*pb.MapDistancesResponse) error) error {
	q, window, invalid := new(rpc.Converter).Map(request)
	if invalid != nil {
		return invalid
	}

	distances, err := st.packMap(q, window)
	if err != nil {
		return err
	}
	st.session.NoteAnswered()

	for band := range window.Bands(bandSquares) {
		// Each band has a slice of its own, because an interceptor may keep the response.
		response := &pb.MapDistancesResponse{
			Band: rpc.WindowMessage(band), Moves: distances.take(band.Rows * band.Columns),
		}
		if err := send(response); err != nil {
			return err
		}
	}
	return nil
}

// packMap waits for room for a map, and works it out. If that proves too little, it does so again with the exact size.
func (st stream) packMap(q *chess.Question, window chess.Window) (*packedMap, error) {
	// A band is decoded and encoded while it is sent.
	squares := window.Rows * window.Columns
	otherBytes := st.requestBytes + encodedNumberBytes*min(squares, bandSquares)

	for bytes := usualPackedBytes(squares); ; {
		if err := st.awaitCharge(otherBytes + bytes); err != nil {
			return nil, err
		}
		distances := newPackedMap(bytes)
		if err := st.session.Map(st.ctx, q, window, distances.add); err != nil {
			return nil, err
		}
		if distances.size <= bytes {
			return distances, nil
		}
		bytes = distances.size
		st.lowerCharge(st.requestBytes) // Otherwise maps that all need more would wait for each other.
	}
}
