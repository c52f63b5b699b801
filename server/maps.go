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
	return s.runStream(call.Context(), func(st *stream) error { return st.sendMap(request, call.Send) })
}

// handleMap is the generated handler, except that the wait for the request is within the limits on streams.
func (s *Server) handleMap(_ any, call grpc.ServerStream) error {
	return s.runStream(call.Context(), func(st *stream) error {
		request := new(pb.MapDistancesRequest)
		if err := st.receive(func() error { return call.RecvMsg(request) }); err != nil {
			return err
		}
		return st.sendMap(request, func(band *pb.MapDistancesResponse) error { return call.SendMsg(band) })
	})
}

func (st *stream) sendMap(request *pb.MapDistancesRequest, send func(*pb.MapDistancesResponse) error) error {
	if err := st.admit(proto.Size(request)); err != nil {
		return err
	}
	q, window, invalid := new(rpc.Converter).Map(request)
	if invalid != nil {
		return rpc.Refusal("", invalid)
	}
	for band := range window.Bands(bandSquares) {
		// Each band has a slice of its own, because an interceptor may keep the response.
		moves, err := st.session.Map(st.ctx, q, band, make([]int64, 0, band.Rows*band.Columns))
		if err != nil {
			return statusOf("", err)
		}
		response := &pb.MapDistancesResponse{Band: rpc.WindowMessage(band), Moves: moves}
		if err := st.send(func() error { return send(response) }); err != nil {
			return err
		}
	}
	return nil
}
