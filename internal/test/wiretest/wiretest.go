// Package wiretest is the service as it would be with generated decoding and
// encoding. It is the reference for the tests of package rpc, and the baseline
// for its benchmarks.
package wiretest

import (
	"cmp"
	"context"
	"errors"
	"io"

	"google.golang.org/grpc"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

// Question returns the question of a game or a query. shared is the chunk's board.
func Question[Item *pb.Game | *pb.Query](item Item, shared *pb.Board) (*chess.Question, *fault.Error) {
	if game, ok := any(item).(*pb.Game); ok {
		return question(chess.Game, game.GetPieces(), game.GetBetza(), cmp.Or(game.GetBoard(), shared), game.GetPursuer(), game.GetPawn())
	}
	query := any(item).(*pb.Query)
	return question(chess.Query, query.GetPieces(), query.GetBetza(), cmp.Or(query.GetBoard(), shared), query.GetStart(), query.GetTarget())
}

func question(kind chess.Kind, letters, notation string, b *pb.Board, from, to *pb.Square) (*chess.Question, *fault.Error) {
	setup := chess.Setup{Kind: kind}
	var errs [4]*fault.Error
	setup.Piece, errs[0] = rpc.Piece(kind, letters, notation)
	setup.Board, errs[1] = board(b)
	setup.From, errs[2] = square(from)
	setup.To, errs[3] = square(to)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return setup.Check()
}

func square(s *pb.Square) (chess.Square, *fault.Error) {
	if s == nil || s.Row == nil || s.Column == nil {
		return chess.Square{}, fault.Missing("square")
	}
	return chess.Square{Row: s.GetRow(), Column: s.GetColumn()}, nil
}

func board(b *pb.Board) (chess.Board, *fault.Error) {
	if b == nil {
		return chess.Board{}, nil
	}
	empty, err := chess.NewBoard(b.GetRows(), b.GetColumns())
	blocked := make([]chess.Square, len(b.GetBlocked()))
	for i := 0; i < len(blocked) && err == nil; i++ {
		blocked[i], err = square(b.GetBlocked()[i])
	}
	if err != nil {
		return chess.Board{}, err
	}
	return empty.Block(blocked, b.GetBlockedBitmap())
}

// Result returns the message for an answer or an error.
func Result(id string, answer chess.Answer, route chess.Route, err *fault.Error) *pb.Result {
	result := &pb.Result{Id: id, Outcome: pb.Outcome(answer.Outcome)}
	if err != nil {
		result.Error = &pb.Error{Reason: string(err.Reason), Field: err.Field, Message: err.Message}
	}
	if answer.Outcome.HasMoves() {
		result.Moves = new(answer.Moves)
	}
	for _, leg := range route {
		message := &pb.Leg{Start: &pb.Square{Row: &leg.Start.Row, Column: &leg.Start.Column}, Times: leg.Times}
		for _, step := range leg.Steps {
			message.Steps = append(message.Steps, &pb.Step{Piece: step.Piece, RowDelta: step.Rows, ColumnDelta: step.Columns})
		}
		result.Route = append(result.Route, message)
	}
	return result
}

// Service answers batches of queries that come as rows.
type Service struct {
	pb.UnimplementedSolverServiceServer
	Solver *solver.Solver
}

// SolveBatch implements pb.SolverServiceServer.
func (s Service) SolveBatch(stream grpc.BidiStreamingServer[pb.SolveBatchRequest, pb.SolveBatchResponse]) error {
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = stream.Send(s.solve(stream.Context(), request))
		}
		if err != nil {
			return err
		}
	}
}

func (s Service) solve(ctx context.Context, request *pb.SolveBatchRequest) *pb.SolveBatchResponse {
	session := s.Solver.Session(nil)
	response := &pb.SolveBatchResponse{Tag: request.GetTag(), Queries: make([]*pb.Result, len(request.GetQueries()))}
	for i, query := range request.GetQueries() {
		var answer chess.Answer
		q, failure := Question(query, request.GetBoard())
		if failure == nil {
			var err error
			answer, err = session.Solve(ctx, q, nil)
			failure, _ = errors.AsType[*fault.Error](err)
		}
		response.Queries[i] = Result(query.GetId(), answer, nil, failure)
	}
	return response
}
