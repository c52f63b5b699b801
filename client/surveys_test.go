package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/rpc/clientside"
	"github.com/knightly/knightly/server"
)

func collect[T any](items iter.Seq2[T, error]) (all []T, _ error) {
	for item, err := range items {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}

// alongRow returns the first squares of row 1.
func alongRow(count int) (squares []client.Square) {
	for column := range int64(count) {
		squares = append(squares, client.Square{Row: 1, Column: 1 + column})
	}
	return squares
}

// connectFlakily returns a client of a server that fails or freezes at some of its responses.
func connectFlakily(t *testing.T) *client.Client {
	var sends atomic.Int64
	return connect(t, server.Limits{}, func(stream grpc.ServerStream, response any) error {
		switch sends.Add(1) % 11 {
		case 2:
			return status.Error(codes.Unavailable, "gone")
		case 7:
			<-stream.Context().Done()
		}
		return stream.SendMsg(response)
	})
}

func TestMatrixResumesAtItsRow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		query := client.MatrixQuery{Piece: client.Pieces("K"), Starts: alongRow(40), Targets: alongRow(20_000)}
		rows, err := collect(connectFlakily(t).SolveMatrix(t.Context(), query))
		if len(rows) != 40 || err != nil {
			t.Fatalf("got %d rows, %v", len(rows), err)
		}
		for i, row := range rows {
			if row.Start != i || len(row.Moves) != 20_000 || row.Moves[0] != int64(i) || row.Moves[19_999] != int64(19_999-i) {
				t.Errorf("row %d is that of start %d, and begins with %d", i, row.Start, row.Moves[0])
			}
		}
	})
}

func TestReachResumesAtItsStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		query := client.ReachQuery{Piece: client.Pieces("K"), Starts: alongRow(7), MaxMoves: 100}
		got, err := collect(connectFlakily(t).FindReachable(t.Context(), query))
		want, _ := collect(connect(t, server.Limits{}, nil).FindReachable(t.Context(), query))
		if err != nil || len(got) != 7 || len(got[6].Squares) != 201*201 || !reflect.DeepEqual(got, want) {
			t.Errorf("got %d reaches, %v, which are not those of a sound server", len(got), err)
		}
	})
}

func TestBreakEndsAMatrixAndAReach(t *testing.T) {
	c, king := connect(t, server.Limits{}, nil), client.Pieces("K")
	for last := range 2 {
		var yields int
		for row, err := range c.SolveMatrix(t.Context(), client.MatrixQuery{Piece: king, Starts: alongRow(2), Targets: alongRow(2)}) {
			if yields++; err != nil || row.Start == last {
				break
			}
		}
		for reach, err := range c.FindReachable(t.Context(), client.ReachQuery{Piece: king, Starts: alongRow(2)}) {
			if yields++; err != nil || reach.Start == last {
				break
			}
		}
		if yields != 2*(last+1) {
			t.Errorf("got %d yields up to start %d", yields, last)
		}
	}
}

// scriptedRoutes gives the same responses to every request.
type scriptedRoutes struct {
	pb.UnimplementedRouteServiceServer
	bands   [][]int64
	reaches []*pb.FindReachableResponse
	nearest []*pb.Nearest
	order   []uint32
}

func (s scriptedRoutes) SolveMatrix(_ *pb.SolveMatrixRequest, call grpc.ServerStreamingServer[pb.SolveMatrixResponse]) (err error) {
	for _, band := range s.bands {
		err = errors.Join(err, call.Send(&pb.SolveMatrixResponse{Moves: band}))
	}
	return err
}

func (s scriptedRoutes) FindReachable(_ *pb.FindReachableRequest, call grpc.ServerStreamingServer[pb.FindReachableResponse]) (err error) {
	for _, response := range s.reaches {
		err = errors.Join(err, call.Send(response))
	}
	return err
}

func (s scriptedRoutes) FindNearest(context.Context, *pb.FindNearestRequest) (*pb.FindNearestResponse, error) {
	return &pb.FindNearestResponse{Nearest: s.nearest}, nil
}

func (s scriptedRoutes) SolveTour(context.Context, *pb.SolveTourRequest) (*pb.SolveTourResponse, error) {
	return &pb.SolveTourResponse{Result: fakeResult(pb.Outcome_OUTCOME_REACHABLE), Order: s.order}, nil
}

func (s scriptedRoutes) connect(t *testing.T) *client.Client {
	host := grpc.NewServer()
	pb.RegisterRouteServiceServer(host, s)
	return dial(t, host)
}

func TestMatrixRowsMaySpanResponses(t *testing.T) {
	c := scriptedRoutes{bands: [][]int64{{1}, {2, 3, 4, 5}, {6}}}.connect(t)
	got, err := collect(c.SolveMatrix(t.Context(), client.MatrixQuery{Starts: alongRow(2), Targets: alongRow(3)}))
	want := []client.MatrixRow{{Start: 0, Moves: []int64{1, 2, 3}}, {Start: 1, Moves: []int64{4, 5, 6}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSenselessRouteResponsesAreErrors(t *testing.T) {
	two, one, reachable := alongRow(2), []int64{1}, fakeResult(pb.Outcome_OUTCOME_REACHABLE)
	reachOf := func(start uint32) *pb.FindReachableResponse {
		return &pb.FindReachableResponse{StartIndex: start, Rows: one, Columns: one, Moves: one}
	}
	for name, s := range map[string]scriptedRoutes{
		"too many distances":  {bands: [][]int64{{1, 2, 3, 4, 5}}},
		"a start is skipped":  {reaches: []*pb.FindReachableResponse{reachOf(1)}},
		"too many starts":     {reaches: []*pb.FindReachableResponse{reachOf(0), reachOf(1), reachOf(2)}},
		"a column is missing": {reaches: []*pb.FindReachableResponse{{Rows: one, Moves: one}}},
		"too few answers":     {nearest: []*pb.Nearest{{TargetIndex: new(uint32(0)), Result: reachable}}},
		"no target":           {nearest: slices.Repeat([]*pb.Nearest{{Result: reachable}}, 2)},
		"no such target":      {nearest: slices.Repeat([]*pb.Nearest{{TargetIndex: new(uint32(2)), Result: reachable}}, 2)},
		"no such stop":        {order: []uint32{0, 2}},
	} {
		var err error
		switch c := s.connect(t); {
		case s.bands != nil:
			_, err = collect(c.SolveMatrix(t.Context(), client.MatrixQuery{Starts: two, Targets: two}))
		case s.reaches != nil:
			_, err = collect(c.FindReachable(t.Context(), client.ReachQuery{Starts: two}))
		case s.nearest != nil:
			_, err = c.FindNearest(t.Context(), client.NearestQuery{Starts: two, Targets: two})
		default:
			_, err = c.SolveTour(t.Context(), client.Tour{Stops: two})
		}
		if !errors.Is(err, clientside.ErrInvalidResponse) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCheckOfATour(t *testing.T) {
	right, left := client.Step{ColumnDelta: 1}, client.Step{ColumnDelta: -1}
	at := func(column int64) client.Square { return client.Square{Column: column} }
	there := client.Route{{Steps: []client.Step{right}, Times: 1e15}}
	toAndFro := client.Route{{Steps: []client.Step{right, left}, Times: 2}}
	for _, test := range []struct {
		name    string
		tour    client.Tour
		route   client.Route
		order   []int
		isValid bool
	}{
		{"stops on a long leg", client.Tour{Stops: []client.Square{at(1e15), at(7), at(0)}}, there, []int{2, 1, 0}, true},
		{"stops in another order", client.Tour{Stops: []client.Square{at(1e15), at(7), at(9)}}, there, []int{2, 1, 0}, false},
		{"a stop beside the route", client.Tour{Stops: []client.Square{{Row: 1, Column: 7}, at(1e15)}}, there, []int{0, 1}, false},
		{"a stop past the route", client.Tour{Stops: []client.Square{at(1e15 + 1)}, Target: new(at(1e15))}, there, []int{0}, false},
		{"a stop left out", client.Tour{Stops: []client.Square{at(1e15), at(-1)}}, there, []int{0, 0}, false},
		{"too short an order", client.Tour{Stops: []client.Square{at(1e15), at(-1)}}, there, []int{0}, false},
		{"not the order given", client.Tour{Stops: []client.Square{at(1e15), at(7)}, InOrder: true}, there, []int{1, 0}, false},
		{"another end", client.Tour{Stops: []client.Square{at(7)}}, there, []int{0}, false},
		{"a man on the way", client.Tour{Stops: []client.Square{at(1e15)}, Board: client.NewInfiniteBoard().Occupy(at(5))}, there, []int{0}, false},
		{"a man on the target", client.Tour{Stops: []client.Square{at(7)}, Target: new(at(1e15)), Board: client.NewInfiniteBoard().Occupy(at(0), at(1e15))}, there, []int{0}, true},
		{"a man who is taken twice", client.Tour{Stops: []client.Square{at(0)}, Target: new(at(1)), Board: client.NewInfiniteBoard().Occupy(at(1))},
			append(slices.Clone(toAndFro), client.Leg{Steps: []client.Step{right}, Times: 1}), []int{0}, false},
		{"a loop played often enough", client.Tour{Stops: []client.Square{at(1), at(0), at(1), at(0)}}, toAndFro, []int{0, 1, 2, 3}, true},
		{"a loop played too seldom", client.Tour{Stops: []client.Square{at(1), at(0), at(1), at(0), at(1), at(0)}}, toAndFro, []int{0, 1, 2, 3, 4, 5}, false},
	} {
		result := client.TourResult{Result: client.Result{Outcome: client.Reachable, Route: test.route}, Order: test.order}
		for _, leg := range test.route {
			result.Moves += leg.Times * int64(len(leg.Steps))
		}
		test.tour.Piece = client.Pieces("K")
		if err := test.tour.Check(result); (err == nil) != test.isValid {
			t.Errorf("%s: got %v", test.name, err)
		}
	}
}

func TestMenGoWithTheirBoard(t *testing.T) {
	c, row := connect(t, server.Limits{}, nil), alongRow(5)
	walls := client.NewBoard(2, 5)
	crowded := walls.Occupy(row[2]).Block(client.Square{Row: 2, Column: 3}).Occupy(row[0])
	var decoded *client.Board
	encoded, _ := json.Marshal(crowded)
	if err := json.Unmarshal(encoded, &decoded); err != nil || !slices.Equal(decoded.Occupied(), []client.Square{row[0], row[2]}) {
		t.Fatalf("%s gives the men %v, %v", encoded, decoded.Occupied(), err)
	}

	var queries []client.Query
	for _, board := range []*client.Board{walls, walls.Occupy(row[2]), crowded, decoded, (*client.Board)(nil).Occupy(row[2])} {
		queries = append(queries, client.Query{Piece: client.Pieces("R"), Board: board, Start: row[0], Target: row[4]})
	}
	for _, options := range [][]client.CallOption{nil, {client.WithRoute()}} {
		var moves []int64
		for result, err := range c.SolveQueries(t.Context(), slices.Values(queries), options...) {
			if err := errors.Join(err, result.Err); err != nil {
				t.Fatal(err)
			}
			moves = append(moves, result.Moves)
		}
		if want := []int64{1, 3, 0, 0, 3}; !slices.Equal(moves, want) {
			t.Errorf("got %v, want %v", moves, want)
		}
	}
}

// Each caller has a gap of its own in a row of men, on walls that all share.
func TestConcurrentCallersKeepTheirOwnMen(t *testing.T) {
	const side = 96
	c, walls := connect(t, server.Limits{}, nil), client.NewBoard(side, side, client.Square{Row: side, Column: side})
	wazir, start, target := client.Betza("wazir"), client.Square{Row: 1, Column: 1}, client.Square{Row: 3, Column: 1}
	var callers sync.WaitGroup
	for gap := range int64(8) {
		men := []client.Square{start, target}
		for column := range int64(side) {
			if column != 10*gap {
				men = append(men, client.Square{Row: 2, Column: 1 + column})
			}
		}
		board, starts, targets, want := walls.Occupy(men...), []client.Square{start}, []client.Square{target}, 2+20*gap
		callers.Go(func() {
			for range 10 {
				result, err1 := c.SolveQuery(t.Context(), client.Query{Piece: wazir, Board: board, Start: start, Target: target})
				rows, err2 := collect(c.SolveMatrix(t.Context(), client.MatrixQuery{Piece: wazir, Board: board, Starts: starts, Targets: targets}))
				nearest, err3 := c.FindNearest(t.Context(), client.NearestQuery{Piece: wazir, Board: board, Starts: starts, Targets: targets})
				tour, err4 := c.SolveTour(t.Context(), client.Tour{Piece: wazir, Board: board, Start: start, Stops: starts, Target: &target})
				reaches, err5 := collect(c.FindReachable(t.Context(), client.ReachQuery{Piece: wazir, Board: board, Starts: starts, MaxMoves: want}))
				if err := errors.Join(err1, err2, err3, err4, err5); err != nil {
					t.Error(err)
					return
				}
				reached := reaches[0].Moves[max(0, slices.Index(reaches[0].Squares, target))]
				if got := []int64{result.Moves, rows[0].Moves[0], nearest[0].Moves, tour.Moves, reached}; slices.Min(got) != want || slices.Max(got) != want {
					t.Errorf("got %v, want all to be %d", got, want)
				}
			}
		})
	}
	callers.Wait()
}
