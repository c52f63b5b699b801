package solver

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/fault"
	"github.com/knightly/knightly/internal/chess/referee"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

func drawSurvey(t *rapid.T) *chess.Survey {
	piece := anyPiece.Draw(t, "piece")
	board, rng, draw := crowdedBoard(t)
	return &chess.Survey{
		Piece: piece, Board: board, MaxMoves: drawMaxMoves(rng),
		Starts: draw(chesstest.OneOf(rng, 1, 3, 12)), Targets: draw(chesstest.OneOf(rng, 1, 2, 7, 40)),
	}
}

func drawMaxMoves(rng *rand.Rand) chess.Distance {
	return chesstest.OneOf(rng, 0, 1, 2, 5, chess.TooFar, chess.TooFar, chess.TooFar)
}

// literalMatrix returns the oracle's matrix of a survey, as on the given board.
func literalMatrix(v *chess.Survey, board chess.Board) (moves []int64) {
	for _, start := range v.Starts {
		distanceTo := chesstest.Distances(v.Piece, board, start)
		for _, target := range v.Targets {
			if distance := distanceTo(target); distance <= v.MaxMoves {
				moves = append(moves, int64(distance))
			} else {
				moves = append(moves, chess.MapUnreachable)
			}
		}
	}
	return moves
}

func matrixOf(t fataler, s *Solver, v *chess.Survey) (moves []int64) {
	t.Helper()
	err := s.Session(Caller{}).Matrix(context.Background(), v, func(band []int64) error {
		if work, _ := s.Usage(); s != shared && work.Bytes > 0 {
			t.Fatalf("%d bytes for work are held while a band is sent", work.Bytes)
		}
		moves = append(moves, band...)
		return nil
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return moves
}

func TestMatrixMatchesTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		v := drawSurvey(t)
		// The small share has room for only a few rows at a time.
		s := New(rapid.SampledFrom([]int64{testShare, 16 * 5 * int64(len(v.Targets))}).Draw(t, "share"))
		if got, want := matrixOf(t, s, v), literalMatrix(v, v.Board); !slices.Equal(got, want) {
			t.Fatalf("%+v: got %v, want %v", v, got, want)
		}
	})
}

func TestMatrixFromTheIndexMatchesTheOracle(t *testing.T) {
	walls, rng := chesstest.Rooms(160), chesstest.Rand()
	for _, name := range []string{"K", "gold", "nN", "R"} {
		s, piece := New(testShare), chesstest.Named(name)
		completeIndex(t, s, query(piece, walls, chess.Square{}, chess.Square{}))
		for _, size := range [][2]int{{2, 3}, {3, 2}} {
			v := &chess.Survey{
				Piece: piece, Board: walls, MaxMoves: chesstest.OneOf(rng, 90, chess.TooFar),
				Starts: chesstest.OpenSquares(rng, walls, size[0]), Targets: chesstest.OpenSquares(rng, walls, size[1]),
			}
			if got, want := matrixOf(t, s, v), literalMatrix(v, walls); !slices.Equal(got, want) {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
		}
		if indexed, _ := s.BoardQueries(); indexed == 0 {
			t.Errorf("%s: the index was not used", name)
		}
	}
}

func TestMatrixFromTheIndexAllowsExactlyItsMaxMoves(t *testing.T) {
	s, piece, walls := New(testShare), chess.King.Piece(), chesstest.Rooms(160)
	completeIndex(t, s, query(piece, walls, chess.Square{}, chess.Square{}))
	// The first line is searched, and its cost sends the second to the index.
	open := slices.DeleteFunc(slices.Collect(walls.Whole().Squares()), walls.IsWall)
	v := &chess.Survey{Piece: piece, Board: walls, Starts: slices.Repeat(open[:1], 2), Targets: slices.Repeat(open[len(open)-1:], 2)}
	moves := chesstest.Distances(piece, walls, v.Starts[0])(v.Targets[0])
	for maxMoves, want := range map[chess.Distance]int64{moves: int64(moves), moves - 1: chess.MapUnreachable} {
		v.MaxMoves = maxMoves
		if got := matrixOf(t, s, v); !slices.Equal(got, slices.Repeat([]int64{want}, 4)) {
			t.Errorf("within %d moves: got %v, want %d for each", maxMoves, got, want)
		}
	}
	if indexed, _ := s.BoardQueries(); indexed == 0 {
		t.Error("the index was not used")
	}
}

func TestAStartsManIsBackForTheNextRow(t *testing.T) {
	horses := []chess.Square{at(2, 2), at(1, 2)} // The first stands on the second's way to the target.
	v := &chess.Survey{
		Piece: chesstest.Named("nN"), Board: chesstest.Occupied(chesstest.Board(10, 9), horses...),
		Starts: horses, Targets: []chess.Square{at(3, 3)}, MaxMoves: chess.TooFar,
	}
	if got, want := matrixOf(t, shared, v), literalMatrix(v, v.Board); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMatricesGrowAnIndex(t *testing.T) {
	s, walls, rng := New(testShare), chesstest.Rooms(256), chesstest.Rand()
	for range 400 {
		squares := chesstest.OpenSquares(rng, walls, 8)
		matrixOf(t, s, &chess.Survey{Piece: chess.King.Piece(), Board: walls, Starts: squares, Targets: squares, MaxMoves: chess.TooFar})
		if indexed, _ := s.BoardQueries(); indexed > 0 {
			return
		}
	}
	t.Error("no matrix used an index")
}

// probesOf returns the work of a call on a new session.
func probesOf(t *testing.T, call func(*Session) error) int64 {
	t.Helper()
	session := New(testShare).Session(Caller{})
	defer session.Pause()
	if err := call(session); err != nil {
		t.Fatal(err)
	}
	return session.spentProbes
}

func TestSurveysCostOnlyTheSearchesThatTheyNeed(t *testing.T) {
	walls, rng := chesstest.Rooms(256), chesstest.Rand()
	many := chesstest.OpenSquares(rng, walls, 500)
	near := slices.DeleteFunc(chesstest.OpenSquares(rng, walls, 5000), func(s chess.Square) bool { return max(s.Row, s.Column) > 20 })
	board := chesstest.Occupied(walls, many[:50]...)
	for _, name := range []string{"K", "walker", "R", "R4", "gold"} {
		survey := func(starts, targets []chess.Square) *chess.Survey {
			return &chess.Survey{Piece: chesstest.Named(name), Board: board, Starts: starts, Targets: targets, MaxMoves: chess.TooFar}
		}
		matrix := func(starts, targets []chess.Square) int64 {
			return probesOf(t, func(s *Session) error {
				return s.Matrix(t.Context(), survey(starts, targets), func([]int64) error { return nil })
			})
		}
		one := matrix(many[:1], many)
		if got := matrix(many, many[:2]); got > 3*one {
			t.Errorf("%s: 500 starts and 2 targets take %d probes, and one search %d", name, got, one)
		}
		if got := matrix(near[:1], near[1:3]); got > one/2 {
			t.Errorf("%s: near squares take %d probes, and a whole search %d", name, got, one)
		}
		got := probesOf(t, func(s *Session) error {
			return s.Nearest(t.Context(), survey(many[:400], many[400:]), chess.Options{}, func(int, chess.Nearest) error { return nil })
		})
		if got > 8*one {
			t.Errorf("%s: the nearest of 100 for 400 starts takes %d probes, and one search %d", name, got, one)
		}
	}
}

func checkNearest(t *rapid.T, v *chess.Survey, literal chess.Board) {
	matrix, given := literalMatrix(v, literal), 0
	err := shared.Session(Caller{}).Nearest(t.Context(), v, routed, func(start int, got chess.Nearest) error {
		given++
		row := matrix[start*len(v.Targets):][:len(v.Targets)]
		want := slices.MinFunc(row, func(a, b int64) int { return cmp.Compare(uint64(a), uint64(b)) })
		if int64(distance(got.Answer)) != want || want >= 0 && got.Target != slices.Index(row, want) {
			t.Fatalf("start %d: got target %d and %v, but the distances are %v", start, got.Target, got.Answer, row)
		}
		if want < 0 {
			return nil
		}
		q := v.Query(v.Starts[start], v.Targets[got.Target])
		if !chesstest.Literal(literal).ReplayQuery(chesstest.Moves(v.Piece), chesstest.Path(q.From, got.Route)) {
			t.Fatalf("the oracle rejects %v", got.Route)
		}
		return referee.Check(&q, got.Answer, got.Route)
	})
	if err != nil || given != len(v.Starts) {
		t.Fatalf("got %d of %d answers, %v", given, len(v.Starts), err)
	}
}

func TestNearestMatchesTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		v := drawSurvey(t)
		checkNearest(t, v, v.Board)
	})
}

func TestNearestGivesTheFirstOfEqualsInEitherOrder(t *testing.T) {
	for _, test := range []struct {
		name, piece string
		board       chess.Board
		one, other  chess.Square
	}{
		{"a start with its own search", "nN", chesstest.Occupied(chesstest.Board(9, 9), at(5, 5)), at(7, 6), at(3, 4)},
		{"a target that only seems nearer", "K", chesstest.Blocked(chess.Board{}, at(6, 4), at(6, 5), at(6, 6)), at(7, 5), at(5, 1)},
	} {
		for _, targets := range [][]chess.Square{{test.one, test.other}, {test.other, test.one}} {
			v := &chess.Survey{
				Piece: chesstest.Named(test.piece), Board: test.board,
				Starts: []chess.Square{at(5, 5)}, Targets: targets, MaxMoves: chess.TooFar,
			}
			var got chess.Nearest
			err := shared.Session(Caller{}).Nearest(t.Context(), v, chess.Options{}, func(_ int, nearest chess.Nearest) error {
				got = nearest
				return nil
			})
			if err != nil || got.Outcome != chess.Reachable || got.Target != 0 {
				t.Errorf("%s: of %v, got %+v, %v", test.name, targets, got, err)
			}
		}
	}
}

// Riders tie often, and their rides cross each other's squares. This asks about every square.
func TestNearestOfRidersGoesToTheFirstOfEquals(t *testing.T) {
	manyRides := "RBNNDDAA(3,1)0"
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.Named(rapid.SampledFrom([]string{"R", "Q", "R3", "B2", "NN", "fRbW", manyRides}).Draw(t, "piece"))
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		board := chesstest.Board(7, 19)
		board = chesstest.Blocked(board, chesstest.OpenSquares(rng, board, 1+rng.IntN(40))...)
		starts := slices.DeleteFunc(slices.Collect(board.Whole().Squares()), board.IsWall)
		targets := chesstest.OpenSquares(rng, board, 2+rng.IntN(6))
		checkNearest(t, &chess.Survey{Piece: piece, Board: board, Starts: starts, Targets: targets, MaxMoves: chess.TooFar}, board)
	})
}

func TestSurveysOnTheInfiniteBoardMatchTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.Named(rapid.SampledFrom([]string{"K", "N", "walker", "nN", "gold"}).Draw(t, "piece"))
		infinite, bounded, _, men := nearTheMiddle(t)
		if rapid.Bool().Draw(t, "empty") {
			infinite, bounded = chess.Board{}, bounded.Cleared()
		}
		squares := rapid.SliceOfN(rapid.SampledFrom(men), 1, 4)
		v := &chess.Survey{
			Piece: piece, Board: infinite, Starts: squares.Draw(t, "starts"), Targets: squares.Draw(t, "targets"),
			MaxMoves: rapid.SampledFrom([]chess.Distance{0, 3, chess.TooFar}).Draw(t, "max"),
		}
		if got, want := matrixOf(t, shared, v), literalMatrix(v, bounded); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		checkNearest(t, v, bounded)
		v.MaxMoves = min(v.MaxMoves, 4)
		checkReach(t, v, bounded)
	})
}

func checkReach(t *rapid.T, v *chess.Survey, literal chess.Board) {
	type found struct {
		square chess.Square
		moves  int64
	}
	var got, want []found
	distanceTo := chesstest.Distances(v.Piece, literal, v.Starts[0])
	for square := range literal.Whole().Squares() {
		if distance := distanceTo(square); distance <= v.MaxMoves {
			want = append(want, found{square, int64(distance)})
		}
	}
	slices.SortStableFunc(want, func(a, b found) int { return cmp.Compare(a.moves, b.moves) })

	session := shared.Session(Caller{})
	defer session.Pause()
	squares, err := session.Reach(t.Context(), v, v.Starts[0])
	for err == nil && squares.Len() > 0 {
		square, moves := squares.Take()
		got = append(got, found{square, moves})
	}
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("got %v, %v; want %v", got, err, want)
	}
}

func TestReachMatchesTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		v := drawSurvey(t)
		v.MaxMoves = min(v.MaxMoves, chess.TooFar-1)
		checkReach(t, v, v.Board)
	})
}

func wantRefusal(t *testing.T, err error, reason fault.Reason, words string) {
	t.Helper()
	if failure, isFault := errors.AsType[*fault.Error](err); !isFault || failure.Reason != reason || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %s with %q", err, reason, words)
	}
}

func TestReachCostsWhatItReturns(t *testing.T) {
	room := chesstest.Blocked(chess.Board{}, at(3, 0), at(-1, 0), at(0, 500), at(0, -1))
	for _, test := range []struct {
		piece    string
		board    chess.Board
		maxMoves chess.Distance
		want     int // is 0 for a refusal
	}{
		{"K", chesstest.Board(2048, 2048), 8, 10 * 10},
		{"K", chess.Board{}, 8, 17 * 17},
		{"R", chess.Board{}, 0, 1},
		{"R", chess.Board{}, 1, 0},
		{"R", chesstest.Board(1e18, 1e18), 1, 0},
		{"K", chess.Board{}, 1e18, 0},
		{"R", room, 2, 0},
	} {
		session, start := New(testShare).Session(Caller{}), at(2, 2)
		if test.board == room {
			start = at(0, 0)
		}
		v := &chess.Survey{Piece: chesstest.Named(test.piece), Board: test.board, MaxMoves: test.maxMoves}
		squares, err := session.Reach(t.Context(), v, start)
		session.Pause()
		if test.want == 0 {
			wantRefusal(t, err, fault.LimitExceeded, "max_search_squares")
		} else if err != nil || squares.Len() != test.want {
			t.Errorf("%+v: got %v, %v", test, squares, err)
		}
		if session.spentProbes > 3000 {
			t.Errorf("%+v: it took %d probes", test, session.spentProbes)
		}
	}
}

func TestReachIsNotEndlessIfAWallOrAManEndsIt(t *testing.T) {
	for _, piece := range []string{"fW", "fR"} {
		for _, board := range []chess.Board{chesstest.Blocked(chess.Board{}, at(501, 0)), chesstest.Occupied(chess.Board{}, at(500, 0))} {
			session := shared.Session(Caller{})
			squares, err := session.Reach(t.Context(), &chess.Survey{Piece: chesstest.Named(piece), Board: board, MaxMoves: 1e18}, at(0, 0))
			session.Pause()
			if err != nil || squares.Len() != 501 {
				t.Errorf("%s: got %v, want 501 squares", piece, err)
			}
		}
	}
}

func TestReachCoversTheLargestBoardsAndNoMore(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes seconds")
	}
	reach := func(piece string, board chess.Board) (int, error) {
		session := New(testShare).Session(Caller{})
		defer session.Pause()
		squares, err := session.Reach(t.Context(), &chess.Survey{Piece: chesstest.Named(piece), Board: board, MaxMoves: 1e18}, at(1, 1))
		if err != nil {
			return 0, err
		}
		return squares.Len(), nil
	}
	for piece, board := range map[string]chess.Board{"R": chesstest.Board(2048, 2048), "W": chesstest.Board(chess.MaxSearchSquares, 1)} {
		if count, err := reach(piece, board); count != chess.MaxSearchSquares {
			t.Errorf("%s on %v: got %d squares, %v", piece, board, count, err)
		}
	}
	_, err := reach("R", chesstest.Board(2048, 2049))
	wantRefusal(t, err, fault.LimitExceeded, "max_search_squares")
}

// A narrow board has few squares in each tile, and a rider puts all its tiles in one level.
func TestReachCoversNarrowBoards(t *testing.T) {
	const length = 1 << 19
	for _, test := range []struct {
		piece string
		board chess.Board
	}{{"R", chesstest.Board(1, length)}, {"R", chesstest.Board(length, 1)}, {"(9,0)0W", chesstest.Board(1, length)}} {
		session := New(testShare).Session(Caller{})
		v := &chess.Survey{Piece: chesstest.Named(test.piece), Board: test.board, MaxMoves: 99}
		squares, err := session.Reach(t.Context(), v, at(1, 1))
		session.Pause()
		if err != nil || squares.Len() != length {
			t.Errorf("%s on %v: got %v, want all %d squares", test.piece, test.board, err, length)
		}
	}
}

func TestTourMatchesTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := anyPiece.Draw(t, "piece")
		board, rng, draw := crowdedBoard(t)
		tour := &chess.Tour{Piece: piece, Board: board, Start: draw(1)[0], InOrder: rng.IntN(2) == 0}
		for _, stop := range draw(1 + rng.IntN(4)) {
			if board.IsOccupied(stop) {
				stop = tour.Start
			}
			tour.Stops = append(tour.Stops, stop)
		}
		var target oracle.Square
		if rng.IntN(2) == 0 {
			tour.Target = &draw(1)[0]
			target = chesstest.Square(*tour.Target)
		}
		var stops []oracle.Square
		for _, stop := range tour.Stops {
			stops = append(stops, chesstest.Square(stop))
		}
		literal, moves := chesstest.Literal(board), chesstest.Moves(piece)
		want := literal.Tour(moves, chesstest.Square(tour.Start), stops, target, tour.InOrder)

		plain, plainErr := shared.Session(Caller{}).Tour(t.Context(), tour, chess.Options{})
		got, err := shared.Session(Caller{}).Tour(t.Context(), tour, routed)
		if cmp.Or(plainErr, err) != nil || distance(got.Answer) != want || got.Answer != plain.Answer || !slices.Equal(got.Order, plain.Order) {
			t.Fatalf("%+v: got %v, %v, and without a route %v, %v; want %d", tour, got, err, plain, plainErr, want)
		}
		if want < 0 {
			return
		}
		path := chesstest.Path(tour.Start, got.Route)
		if err := referee.CheckTour(tour, got); err != nil || !literal.ReplayQuery(moves, path) {
			t.Fatalf("%+v: the route %v is rejected: %v", tour, got.Route, err)
		}
		byFirstVisit := func(a, b int) int { return slices.Index(path, stops[a]) - slices.Index(path, stops[b]) }
		if !tour.InOrder && !slices.IsSortedFunc(got.Order, byFirstVisit) {
			t.Fatalf("the order %v of %v is not that of the visits in %v", got.Order, stops, path)
		}
	})
}

func TestLongestTours(t *testing.T) {
	rng := chesstest.Rand()
	for _, test := range []struct {
		stops   int
		inOrder bool
	}{{chess.MaxTourStops, false}, {chess.MaxOrderedTourStops, true}} {
		tour := &chess.Tour{Piece: chess.King.Piece(), InOrder: test.inOrder}
		var last, want int64
		for _, place := range rng.Perm(test.stops) {
			column := int64(place+1) * 1e11
			tour.Stops = append(tour.Stops, at(0, column))
			want, last = want+chess.Abs(column-last), column
		}
		if !test.inOrder {
			want = int64(test.stops) * 1e11
		}
		got, err := shared.Session(Caller{}).Tour(t.Context(), tour, routed)
		if err != nil || got.Moves != want || referee.CheckTour(tour, got) != nil {
			t.Errorf("%+v: got %v, %v; want %d", test, got.Answer, cmp.Or(err, referee.CheckTour(tour, got)), want)
		}
	}
}

func TestATourWhoseLegsTogetherHaveTooManySteps(t *testing.T) {
	board := chesstest.Rooms(160)
	open := slices.DeleteFunc(slices.Collect(board.Whole().Squares()), board.IsWall)
	ends := []chess.Square{open[len(open)-1], open[0]}
	tour := &chess.Tour{Piece: chess.Knight.Piece(), Board: board, Start: open[0], Stops: slices.Repeat(ends, 2000), InOrder: true}
	if _, err := shared.Session(Caller{}).Tour(t.Context(), tour, routed); !errors.Is(err, chess.ErrRouteTooLong) {
		t.Errorf("got %v, want %v", err, chess.ErrRouteTooLong)
	}
}

func TestToursAndMatricesThatOverflow(t *testing.T) {
	stops := slices.Repeat([]chess.Square{at(0, 1e18), at(0, -1e18)}, 3)
	_, err := shared.Session(Caller{}).Tour(t.Context(), &chess.Tour{Piece: chess.King.Piece(), Stops: stops, InOrder: true}, routed)
	wantRefusal(t, err, fault.Overflow, "stops")

	v := &chess.Survey{
		Piece: chesstest.Named("frNblF"), MaxMoves: chess.TooFar,
		Starts: []chess.Square{at(1e18, -1e18), at(-1e18, 1e18)}, Targets: []chess.Square{at(1e18, -1e18), at(-1e18, 1e18)},
	}
	err = shared.Session(Caller{}).Matrix(t.Context(), v, func([]int64) error { return nil })
	wantRefusal(t, err, fault.Overflow, "1000000000000000000")
	v.MaxMoves = 1e18
	if got := matrixOf(t, shared, v); !slices.Equal(got, []int64{0, -1, -1, 0}) {
		t.Errorf("with a limit on the moves, got %v", got)
	}
}

func TestOneBudgetCoversACall(t *testing.T) {
	walls := []chess.Square{at(1, 2), at(2, 1), at(3, 3)}
	squares := []chess.Square{at(1, 1), at(5, 5), at(8, 2)}
	for name, board := range map[string]chess.Board{
		"max_search_probes": chesstest.Blocked(chess.Board{}, walls...),
		"max_call_probes":   chesstest.Blocked(chesstest.Board(99, 99), walls...),
	} {
		v := &chess.Survey{Piece: chess.King.Piece(), Board: board, Starts: squares, Targets: []chess.Square{at(90, 90), at(70, 9)}, MaxMoves: 1000}
		tour := &chess.Tour{Piece: v.Piece, Board: board, Start: squares[0], Stops: v.Targets, InOrder: true}
		for _, call := range []func(*Session) error{
			func(s *Session) error { return s.Matrix(t.Context(), v, func([]int64) error { return nil }) },
			func(s *Session) error {
				return s.Nearest(t.Context(), v, chess.Options{}, func(int, chess.Nearest) error { return nil })
			},
			func(s *Session) error { _, err := s.Reach(t.Context(), v, squares[0]); return err },
			func(s *Session) error { _, err := s.Tour(t.Context(), tour, chess.Options{}); return err },
		} {
			session := shared.Session(Caller{})
			session.spentProbes = session.probesLeft(board) - 1
			wantRefusal(t, call(session), fault.LimitExceeded, name)
			session.Pause()
		}
	}
}

func TestSurveysOfALargeEmptyBoardNeedNoSearch(t *testing.T) {
	board := chesstest.Board(2048, 2048)
	squares := chesstest.OpenSquares(chesstest.Rand(), board, 20)
	for _, name := range []string{"K", "N", "walker", "camel"} {
		v := &chess.Survey{Piece: chesstest.Named(name), Board: board, Starts: squares, Targets: squares, MaxMoves: chess.TooFar}
		probes := probesOf(t, func(s *Session) error { return s.Matrix(t.Context(), v, func([]int64) error { return nil }) })
		if probes > int64(board.Area())/100 {
			t.Errorf("%s: it takes %d probes", name, probes)
		}
	}
}
