package server

import (
	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc"
)

// SolveMatrix gives the fewest moves from every start to every target.
func (s *Server) SolveMatrix(
	request *pb.SolveMatrixRequest, call grpc.ServerStreamingServer[pb.SolveMatrixResponse],
) error {
	return answerStream(s, request, call, func(st stream, send func(*pb.SolveMatrixResponse) error) error {
		survey, invalid := rpc.MatrixOf(request)
		if invalid != nil {
			return invalid
		}
		bytes, bandDistances := s.solver.MatrixBytes(survey)
		if err := st.awaitCharge(st.requestBytes + bytes + encodedNumberBytes*int64(bandDistances)); err != nil {
			return err
		}
		defer st.session.NoteAnswered()
		return st.session.Matrix(st.ctx, survey, func(moves []int64) error {
			return send(&pb.SolveMatrixResponse{Moves: moves})
		})
	})
}

// encodedNumberBytes is the most that a number takes on the wire.
const encodedNumberBytes = 10
