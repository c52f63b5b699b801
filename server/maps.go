package server

import (
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
)

// bandSquares keeps a band well under a stock client's 4 MiB, at ten bytes a square.
const bandSquares = 1 << 16

// MapDistances gives the distance from one square to every square of a window.
func (s *Server) MapDistances(request *pb.MapDistancesRequest, call grpc.ServerStreamingServer[pb.MapDistancesResponse]) error {
	return s.runStream(call.Context(), func(st stream) error { return st.sendMap(request, call.Send) })
}

// handleMap is the generated handler, except that the wait for the request is within the limits on streams.
func (s *Server) handleMap(_ any, call grpc.ServerStream) error {
	return s.runStream(call.Context(), func(st stream) error {
		request := new(pb.MapDistancesRequest)
		if err := st.receive(func() error { return call.RecvMsg(request) }); err != nil {
			return err
		}
		return st.sendMap(request, func(band *pb.MapDistancesResponse) error { return call.SendMsg(band) })
	})
}

// sendMap works out the whole map before it sends any. A search that had to last
// as long as a slow reader would be evicted from the cache, and done again for each band.
func (st stream) sendMap(request *pb.MapDistancesRequest, send func(*pb.MapDistancesResponse) error) error {
	if err := st.startRequest(proto.Size(request)); err != nil {
		return err
	}
	requestBytes := rpc.DecodedBytes(request.GetBoard())
	if err := st.charge(requestBytes); err != nil {
		return err
	}
	q, window, invalid := new(rpc.Converter).Map(request)
	if invalid != nil {
		return invalid
	}

	// A band is decoded and encoded while it is sent.
	const bandBytesPerSquare = 10
	squares := window.Rows * window.Columns
	otherBytes := requestBytes + bandBytesPerSquare*min(squares, bandSquares)
	if err := st.charge(otherBytes + squares); err != nil {
		return err
	}
	distances := newPackedMap(squares)
	if err := st.session.Map(st.ctx, q, window, distances.add); err != nil {
		return err
	}
	st.session.NoteAnswered()
	if err := st.charge(otherBytes + distances.bytes()); err != nil {
		return err
	}

	for band := range window.Bands(bandSquares) {
		// Each band has a slice of its own, because an interceptor may keep the response.
		response := &pb.MapDistancesResponse{Band: rpc.WindowMessage(band), Moves: distances.take(band.Rows * band.Columns)}
		if err := st.send(func() error { return send(response) }); err != nil {
			return err
		}
	}
	return nil
}
