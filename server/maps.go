package server

import (
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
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

	stopHeartbeats := st.startMapHeartbeats(send)
	distances, err := st.packMap(q, window, requestBytes)
	stopHeartbeats()
	if err != nil {
		return err
	}
	st.session.NoteAnswered()

	for band := range window.Bands(bandSquares) {
		// Each band has a slice of its own, because an interceptor may keep the response.
		response := &pb.MapDistancesResponse{Band: rpc.WindowMessage(band), Moves: distances.take(band.Rows * band.Columns)}
		if err := st.send(func() error { return send(response) }); err != nil {
			return err
		}
	}
	return nil
}

// packMap waits for room for a map, and works it out. If that proves too little, it does so again with the exact size.
func (st stream) packMap(q *chess.Question, window chess.Window, requestBytes int64) (*packedMap, error) {
	// A band is decoded and encoded while it is sent.
	const bandBytesPerSquare = 10
	squares := window.Rows * window.Columns
	otherBytes := requestBytes + bandBytesPerSquare*min(squares, bandSquares)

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
		st.lowerCharge(requestBytes) // or maps that all need more would wait for each other
	}
}

// startMapHeartbeats sends empty responses until stop returns, if the caller asked for heartbeats.
func (st stream) startMapHeartbeats(send func(*pb.MapDistancesResponse) error) (stop func()) {
	if !st.hasHeader(rpc.HeartbeatHeader) {
		return func() {}
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var err error
		defer st.server.recoverInto(st.ctx, &err)
		for wait := rpc.FirstMapHeartbeat; err == nil; wait = rpc.HeartbeatInterval {
			select {
			case <-time.After(wait):
				err = send(new(pb.MapDistancesResponse))
			case <-stopping:
				return
			}
		}
	}()
	return func() {
		close(stopping)
		// A heartbeat may be stuck behind a caller who does not read. As a send, this wait is subject to the idle limit.
		_ = st.enter(sending)
		<-stopped
	}
}
