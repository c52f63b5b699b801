package server

import (
	"context"
	"errors"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/protoadapt"

	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/rpc"
	"github.com/knightly/knightly/internal/solver"
)

type unaryHandler func(ctx context.Context, session *solver.Session, request []byte) (protoadapt.MessageV1, error)

// unary is what the generated code would be, if it left the request undecoded.
func (s *Server) unary(name string, handle unaryHandler) grpc.MethodDesc {
	info := &grpc.UnaryServerInfo{Server: s, FullMethod: "/" + pb.SolverService_ServiceDesc.ServiceName + "/" + name}
	guarded := func(ctx context.Context, request any) (_ any, err error) {
		defer s.recoverInto(ctx, &err)
		s.unaryCalls.Add(1)
		defer s.unaryCalls.Add(-1)

		message := request.(*rpc.Frame).Bytes()
		lease, err := s.admit(len(message))
		if err != nil {
			return nil, err
		}
		defer lease.release()

		// A call that queues for costly work counts as a stream from then on.
		queued := false
		defer func() {
			if queued {
				s.streams.Add(-1)
			}
		}()
		session := s.solver.Session(func() (err error) {
			if lease.release(); !queued {
				err = s.openStream()
				queued = err == nil
			}
			return err
		})
		return handle(ctx, &session, message)
	}
	return grpc.MethodDesc{
		MethodName: name,
		Handler: func(_ any, ctx context.Context, receive func(any) error, intercept grpc.UnaryServerInterceptor) (any, error) {
			request := new(rpc.Frame)
			if err := receive(request); err != nil {
				return nil, err
			}
			if intercept == nil {
				return guarded(ctx, request)
			}
			return intercept(ctx, request, info, guarded)
		},
	}
}

func (s *Server) solveOne(kind chess.Kind) unaryHandler {
	return func(ctx context.Context, session *solver.Session, message []byte) (protoadapt.MessageV1, error) {
		request, inItem, invalid := rpc.DecodeRequest(kind, message)
		if invalid != nil {
			s.observe(kind, &tally{chess.Failed: 1})
			if !inItem {
				return nil, rpc.Refusal("", invalid)
			}
			return nil, rpc.Refusal(kind.String(), invalid)
		}

		var route chess.Route
		answer, err := session.Solve(ctx, request.Question, wanted(&route, request.WithRoute))
		var counts tally
		counts[answer.Outcome]++
		s.observe(kind, &counts)
		if err != nil {
			return nil, callError(kind.String(), err)
		}
		return rpc.EncodeResponse(request.ID, answer, route), nil
	}
}

// wanted returns route if the caller asked for one.
func wanted(route *chess.Route, withRoute bool) *chess.Route {
	if !withRoute {
		return nil
	}
	return route
}

// callError returns the status for an error of the solver.
func callError(path string, err error) error {
	if failure, ok := errors.AsType[*fault.Error](err); ok {
		return rpc.Refusal(path, failure)
	}
	if _, isStatus := status.FromError(err); isStatus {
		return err
	}
	return status.FromContextError(err).Err()
}
