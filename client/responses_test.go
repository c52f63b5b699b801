package client_test

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
)

// A scriptedService answers each chunk that has items as respond says, and each unary query with result.
type scriptedService struct {
	pb.UnimplementedSolverServiceServer
	respond func(stream batchStream, request *pb.SolveBatchRequest) error
	result  *pb.Result
}

type batchStream = grpc.BidiStreamingServer[pb.SolveBatchRequest, pb.SolveBatchResponse]

func (scriptedService) GetLimits(context.Context, *pb.GetLimitsRequest) (*pb.GetLimitsResponse, error) {
	return &pb.GetLimitsResponse{MaxMessageBytes: 4 << 20, MaxChunkItems: 1000}, nil
}

func (s scriptedService) SolveQuery(context.Context, *pb.SolveQueryRequest) (*pb.SolveQueryResponse, error) {
	return &pb.SolveQueryResponse{Result: s.result}, nil
}

func (s scriptedService) SolveBatch(stream batchStream) error {
	for {
		request, err := stream.Recv()
		if err != nil {
			return err
		}
		if len(targetRows(request)) == 0 {
			err = stream.Send(&pb.SolveBatchResponse{Tag: request.GetTag()})
		} else {
			err = s.respond(stream, request)
		}
		if err != nil {
			return err
		}
	}
}

func targetRows(request *pb.SolveBatchRequest) []int64 {
	rows := request.GetQueryColumns().GetTargetRow()
	for _, query := range request.GetQueries() {
		rows = append(rows, query.GetTarget().GetRow())
	}
	return rows
}

func (s scriptedService) connect(t *testing.T) *client.Client {
	host := grpc.NewServer()
	pb.RegisterSolverServiceServer(host, s)
	return dial(t, host)
}

// reachable answers the queries of counting that have the given target rows.
func reachable(rows []int64) *pb.ResultColumns {
	return &pb.ResultColumns{Outcomes: slices.Repeat([]pb.Outcome{pb.Outcome_OUTCOME_REACHABLE}, len(rows)), Moves: slices.Clone(rows)}
}

func TestUnknownOutcomeFailsOnlyItsItem(t *testing.T) {
	outcomes := []pb.Outcome{pb.Outcome_OUTCOME_REACHABLE, 6, 260, -1, pb.Outcome_OUTCOME_REACHABLE}
	c := scriptedService{result: &pb.Result{Outcome: 6}, respond: func(stream batchStream, request *pb.SolveBatchRequest) error {
		response := &pb.SolveBatchResponse{Tag: request.GetTag()}
		columns := reachable(targetRows(request))
		for i, row := range targetRows(request) {
			columns.Outcomes[i] = outcomes[row]
			if request.GetWithRoute() {
				response.Queries = append(response.Queries, &pb.Result{Outcome: outcomes[row], Moves: &row})
			}
		}
		if !request.GetWithRoute() {
			response.QueryColumns = columns
		}
		return stream.Send(response)
	}}.connect(t)

	isUnknown := func(err error) bool {
		failure, ok := errors.AsType[*client.Error](err)
		return ok && failure.Reason == client.ReasonUnknownOutcome
	}
	for _, options := range [][]client.CallOption{nil, {client.WithRoute()}} {
		var got []int64
		for result, err := range c.SolveQueries(t.Context(), counting(5), options...) {
			if err != nil || isUnknown(result.Err) != (result.Outcome == client.Failed) {
				t.Fatalf("got %+v, %v", result, err)
			}
			got = append(got, result.Moves)
		}
		if !slices.Equal(got, []int64{0, 0, 0, 0, 4}) {
			t.Errorf("got the moves %v", got)
		}
	}
	if _, err := c.SolveQuery(t.Context(), client.Query{}); !isUnknown(err) || status.Code(err) != codes.Internal {
		t.Errorf("the unary call gives %v", err)
	}
}

func TestInvalidResponseEndsTheBatch(t *testing.T) {
	failure := func(index uint32) []*pb.IndexedError {
		return []*pb.IndexedError{{Index: &index, Error: &pb.Error{Reason: "MALFORMED"}}}
	}
	for name, spoil := range map[string]func(*pb.ResultColumns){
		"no outcome and no error": func(c *pb.ResultColumns) { c.Outcomes[0] = 0 },
		"an outcome and an error": func(c *pb.ResultColumns) { c.Errors = failure(0) },
		"an error past the end":   func(c *pb.ResultColumns) { c.Errors = failure(1) },
		"an error twice":          func(c *pb.ResultColumns) { c.Outcomes[0], c.Errors = 0, append(failure(0), failure(0)...) },
		"no moves":                func(c *pb.ResultColumns) { c.Moves = nil },
		"no answers":              func(c *pb.ResultColumns) { c.Reset() },
		"too many answers":        func(c *pb.ResultColumns) { c.Outcomes, c.Moves = append(c.Outcomes, 4), append(c.Moves, 1) },
	} {
		c := scriptedService{respond: func(stream batchStream, request *pb.SolveBatchRequest) error {
			columns := reachable(targetRows(request))
			spoil(columns)
			return stream.Send(&pb.SolveBatchResponse{Tag: request.GetTag(), QueryColumns: columns})
		}}.connect(t)
		if answered, err := count(t, c.SolveQueries(t.Context(), counting(1))); answered != 0 || err == nil {
			t.Errorf("%s: got %d answers and %v", name, answered, err)
		}
	}
}

func TestRetryAsksOnlyForWhatIsMissing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failures := make(chan error, 1)
		failures <- status.Error(codes.Unavailable, "gone")
		c := scriptedService{respond: func(stream batchStream, request *pb.SolveBatchRequest) error {
			response := &pb.SolveBatchResponse{Tag: request.GetTag(), QueryColumns: reachable(targetRows(request))}
			select {
			case failure := <-failures:
				response.QueryColumns, response.More = reachable(targetRows(request)[:1]), true
				if err := stream.Send(response); err != nil {
					return err
				}
				return failure
			default:
				if slices.Contains(targetRows(request), 0) {
					t.Error("the query that was answered is sent again")
				}
				return stream.Send(response)
			}
		}}.connect(t)
		if answered, err := count(t, c.SolveQueries(t.Context(), counting(10))); answered != 10 || err != nil {
			t.Errorf("got %d answers and %v", answered, err)
		}
		time.Sleep(time.Second)
	})
}

// streamsAtOnce solves eight chunks, an item a second, and returns the most that were in progress after the first few seconds.
func streamsAtOnce(t *testing.T, queued bool) (most int) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		start, inProgress := time.Now(), 0
		note := func(change int) {
			mu.Lock()
			defer mu.Unlock()
			inProgress += change
			if since := time.Since(start); change == 0 && since > 20*time.Second && since < 100*time.Second {
				most = max(most, inProgress)
			}
		}
		c := scriptedService{respond: func(stream batchStream, request *pb.SolveBatchRequest) (err error) {
			note(1)
			defer note(-1)
			for rows := targetRows(request); len(rows) > 0 && err == nil; rows = rows[1:] {
				time.Sleep(time.Second)
				note(0)
				err = stream.Send(&pb.SolveBatchResponse{QueryColumns: reachable(rows[:1]), More: len(rows) > 1, Queued: queued})
			}
			return err
		}}.connect(t)
		if answered, err := count(t, c.SolveQueries(t.Context(), counting(8000))); answered != 8000 || err != nil {
			t.Errorf("got %d answers and %v", answered, err)
		}
		time.Sleep(time.Minute)
	})
	return most
}

func TestBusyServerSeesFewerStreams(t *testing.T) {
	if busy, free := streamsAtOnce(t, true), streamsAtOnce(t, false); busy != 1 || free != 8 {
		t.Errorf("a busy server saw %d streams at once, and one that is only slow %d; want 1 and 8", busy, free)
	}
}

func TestLiveServerCountsAsProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var attempts atomic.Int64
		c := scriptedService{respond: func(stream batchStream, request *pb.SolveBatchRequest) error {
			for range 10 {
				time.Sleep(time.Second)
				if err := stream.Send(&pb.SolveBatchResponse{More: true}); err != nil {
					return err
				}
			}
			if attempts.Add(1) < 4 {
				return status.Error(codes.Unavailable, "restarting")
			}
			return stream.Send(&pb.SolveBatchResponse{QueryColumns: reachable(targetRows(request))})
		}}.connect(t)
		if answered, err := count(t, c.SolveQueries(t.Context(), counting(5), client.WithPatience(3*time.Second))); answered != 5 || err != nil {
			t.Errorf("got %d answers and %v", answered, err)
		}
		time.Sleep(time.Second)
	})
}
