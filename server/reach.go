package server

import (
	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver/reach"
)

// squaresInResponse keeps a response of FindReachable under 1 MiB.
const squaresInResponse = 1 << 15

// FindReachable gives each start every square that it can reach within some moves.
func (s *Server) FindReachable(
	request *pb.FindReachableRequest, call grpc.ServerStreamingServer[pb.FindReachableResponse],
) error {
	return answerStream(s, request, call, func(st stream, send func(*pb.FindReachableResponse) error) error {
		survey, invalid := rpc.ReachOf(request)
		if invalid != nil {
			return invalid
		}
		defer st.session.NoteAnswered()
		for start := 0; start < len(survey.Starts); {
			reaches, err := st.findReaches(survey, survey.Starts[start:])
			if err != nil {
				return err
			}
			for _, squares := range reaches {
				if err := sendReach(start, squares, send); err != nil {
					return err
				}
				start++
			}
		}
		return nil
	})
}

// findReaches works out the reaches of the first few starts, so that small ones do not each wait for a turn.
func (st stream) findReaches(survey *chess.Survey, starts []chess.Square) (reaches []*reach.Squares, err error) {
	defer st.session.Pause()
	const sentSquareBytes = 3 * (8 + encodedNumberBytes)
	heldBytes, longest := st.requestBytes, 0
	for count := 0; count < squaresInResponse && len(reaches) < len(starts); {
		squares, err := st.session.Reach(st.ctx, survey, starts[len(reaches)])
		if err != nil {
			return nil, err
		}
		reaches = append(reaches, squares)
		count += squares.Len()
		heldBytes += squares.Bytes()
		longest = max(longest, min(squares.Len(), squaresInResponse))
		if err := st.charge(heldBytes + sentSquareBytes*int64(longest)); err != nil {
			return nil, err
		}
	}
	return reaches, nil
}

func sendReach(start int, squares *reach.Squares, send func(*pb.FindReachableResponse) error) error {
	for squares.Len() > 0 {
		count := min(squares.Len(), squaresInResponse)
		rows, columns, moves := make([]int64, count), make([]int64, count), make([]int64, count)
		for i := range count {
			var square chess.Square
			square, moves[i] = squares.Take()
			rows[i], columns[i] = square.Row, square.Column
		}
		response := &pb.FindReachableResponse{StartIndex: uint32(start), Rows: rows, Columns: columns, Moves: moves}
		if err := send(response); err != nil {
			return err
		}
	}
	return nil
}
