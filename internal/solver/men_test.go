package solver

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/referee"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

var anyPiece = chesstest.UsualOrOddPiece(func(*chess.Piece) bool { return true },
	"K", "N", "walker", "nN", "nN", "nZ", "nDnA", "nNfW", "gold", "R", "Q", "R4", "NN", "fRbW", "nNfR", "amazon")

// crowdedBoard draws a board with walls and men, and a function that draws squares of which about half have men.
func crowdedBoard(t *rapid.T) (chess.Board, *rand.Rand, func(count int) []chess.Square) {
	walls, rng := chesstest.OddBoard(t)
	if rng.IntN(3) == 0 {
		walls = chesstest.Board(chesstest.Between[int64](rng, 1, 9), chesstest.Between[int64](rng, 3, 9))
	}
	men := chesstest.OpenSquares(rng, walls, chesstest.OneOf(rng, 0, 1, 3, 1+walls.Area()/20, 1+walls.Area()/4))
	return chesstest.Occupied(walls, men...), rng, func(count int) []chess.Square {
		squares := chesstest.OpenSquares(rng, walls, count)
		for i := range squares {
			if len(men) > 0 && rng.IntN(2) == 0 {
				squares[i] = chesstest.OneOf(rng, men...)
			}
		}
		return squares
	}
}

func TestQueriesAndMapsAmongMenMatchTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := anyPiece.Draw(t, "piece")
		board, _, draw := crowdedBoard(t)
		start, literal, moves := draw(1)[0], chesstest.Literal(board), chesstest.Moves(piece)
		distances := literal.Distances(moves, chesstest.Square(start))
		for _, target := range draw(6) {
			matchQuery(t, query(piece, board, start, target), literal, moves, distances)
		}

		got, err := mapOf(t.Context(), shared.Session(Caller{}), query(piece, board, start, start))
		if err != nil {
			t.Fatal(err)
		}
		for i, moves := range got {
			square := board.SquareAt(i)
			want := int64(distances[square.Row][square.Column])
			if board.IsWall(square) {
				want = chess.MapBlocked
			}
			if moves != want {
				t.Fatalf("the map from %v has %d for %v, not %d", start, moves, square, want)
			}
		}
	})
}

func TestEveryWayGivesTheSameRouteAmongMen(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := anyPiece.Draw(t, "piece")
		board, _, draw := crowdedBoard(t)
		ends := draw(2)
		q := query(piece, board, ends[0], ends[1])
		want := chesstest.Distances(piece, board, q.From)(q.To)
		s := New(testShare).Session(Caller{})
		defer s.Pause()
		terrain := s.terrainOf(q)
		s.prepareNow(terrain)

		if found, _, err := s.findByWaves(t.Context(), terrain, q); err != nil || found.Distance != want {
			t.Fatalf("the waves give %v, %v; want %v", found.Distance, err, want)
		}
		var routes []chess.Result
		for _, way := range []struct {
			way
			end
		}{{aimedWay, fromStart}, {sharedWay, fromStart}, {sharedWay, fromTarget}} {
			found, _, err := s.findBy(t.Context(), way.way, way.end, terrain, q, needRoute)
			var result chess.Result
			if err != nil || found.Distance != want || fillResult(q, routed, found, &result) != nil {
				t.Fatalf("%v gives %v, %v; want %v", way, found.Distance, err, want)
			}
			if routes = append(routes, result); !sameSteps(result.Route, routes[0].Route) {
				t.Fatalf("%v gives the route %v, not %v", way, result.Route, routes[0].Route)
			}
		}
	})
}

func TestLameLeapersShareNoSearchThatLacksAnothersMan(t *testing.T) {
	horses, target := []chess.Square{at(2, 2), at(1, 2)}, at(3, 3) // The first stands on the second's way.
	piece, board := chesstest.Named("nN"), chesstest.Occupied(chesstest.Board(10, 9), horses...)
	s := New(testShare).Session(Caller{})
	defer s.Pause()
	for _, start := range horses {
		q := query(piece, board, start, target)
		terrain := s.terrainOf(q)
		s.prepareNow(terrain)
		found, _, err := s.findBy(t.Context(), sharedWay, fromTarget, terrain, q, needAnswer)
		if want := chesstest.Distances(piece, board, start)(target); err != nil || found.Distance != want {
			t.Errorf("from %v: got %v, %v; want %v", start, found.Distance, err, want)
		}
	}
}

func sameSteps(a, b chess.Route) bool {
	pathA, pathB := chesstest.Path(chess.Square{}, a), chesstest.Path(chess.Square{}, b)
	return slices.Equal(pathA, pathB)
}

func TestSmallWindowAmongMenMatchesTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := anyPiece.Draw(t, "piece")
		board, _, draw := crowdedBoard(t)
		ends := draw(2)
		window, want := chess.Window{Corner: ends[1], Rows: 1, Columns: 1}, chesstest.Distances(piece, board, ends[0])
		var got int64
		err := New(testShare).Session(Caller{}).Map(t.Context(), query(piece, board, ends[0], ends[0]), window,
			func(moves []int64) { got = moves[0] })
		if err != nil || chess.Distance(got) != want(ends[1]) {
			t.Fatalf("from %v to %v: got %d, %v; want %v", ends[0], ends[1], got, err, want(ends[1]))
		}
	})
}

// nearTheMiddle draws walls and men in the middle of a board that is wide enough to stand for the infinite one.
func nearTheMiddle(t *rapid.T) (infinite, bounded chess.Board, middle chess.Window, men []chess.Square) {
	rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	middle = chess.Window{Corner: at(26, 26), Rows: 6, Columns: 6}
	var walls []chess.Square
	for square := range middle.Squares() {
		switch rng.IntN(6) {
		case 0:
			walls = append(walls, square)
		case 1, 2:
			men = append(men, square)
		}
	}
	men = append(men, at(25, 28), at(28, 25))
	on := func(board chess.Board) chess.Board {
		return chesstest.Occupied(chesstest.Blocked(board, walls...), men...)
	}
	return on(chess.Board{}), on(chesstest.Board(56, 56)), middle, men
}

func TestMenOnTheInfiniteBoardMatchTheOracle(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := chesstest.Named(rapid.SampledFrom([]string{"K", "N", "walker", "nN", "nZ", "nDnA", "gold", "R2"}).Draw(t, "piece"))
		infinite, bounded, middle, men := nearTheMiddle(t)
		start := rapid.SampledFrom(men).Draw(t, "start")
		want := chesstest.Distances(piece, bounded, start)

		q := query(piece, infinite, start, rapid.SampledFrom(men).Draw(t, "target"))
		if answer, _ := solveWithRoute(t, q); chess.Distance(distance(answer)) != want(q.To) {
			t.Fatalf("%v to %v: got %v, want %v", q.From, q.To, answer, want(q.To))
		}
		var got []int64
		err := shared.Session(Caller{}).Map(t.Context(), query(piece, infinite, start, start), middle,
			func(moves []int64) { got = append(got, moves...) })
		if err != nil {
			t.Fatal(err)
		}
		for square := range middle.Squares() {
			if !infinite.IsWall(square) && chess.Distance(got[0]) != want(square) {
				t.Fatalf("the map from %v has %d for %v, not %v", start, got[0], square, want(square))
			}
			got = got[1:]
		}
	})
}

func TestRidersAmongMenOnTheInfiniteBoard(t *testing.T) {
	board := chesstest.Occupied(chess.Board{}, at(0, 0), at(0, 5), at(0, 1e15))
	for target, want := range map[chess.Square]int64{at(0, 5): 1, at(0, 1e15): 3, at(7, 1e15): 2, at(0, 0): 0} {
		if answer, _ := solveWithRoute(t, query(chess.Rook.Piece(), board, at(0, 0), target)); answer.Moves != want {
			t.Errorf("to %v: got %v, want %d", target, answer, want)
		}
	}
}

func TestTheRefereeMindsMen(t *testing.T) {
	mao, start := chesstest.Named("nN"), at(1, 1)
	route := func(offsets ...chess.Offset) (chess.Answer, chess.Route) {
		route, _ := chess.NewRoute(mao, start, []chess.Run{chess.Repeat(1, offsets...)})
		return chess.Reached(int64(len(offsets)), true), route
	}
	up, back, across := chess.Offset{Rows: 2, Columns: 1}, chess.Offset{Rows: -1, Columns: -2}, chess.Offset{Rows: -1, Columns: 2}
	for _, test := range []struct {
		name    string
		men     []chess.Square
		moves   []chess.Offset
		isLegal bool
	}{
		{"it takes a man", []chess.Square{start, at(5, 3)}, []chess.Offset{up, up}, true},
		{"it lands on a man on the way", []chess.Square{at(3, 2), at(5, 3)}, []chess.Offset{up, up}, false},
		{"a man is on its last path", []chess.Square{at(4, 2), at(5, 3)}, []chess.Offset{up, up}, false},
		{"it passes its own start", []chess.Square{start}, []chess.Offset{up, back, across.Times(-1), {Rows: -2, Columns: 1}, across, {Rows: 1, Columns: -2}}, true},
		{"it passes the man whom it takes later", []chess.Square{at(2, 1)}, []chess.Offset{up, back, {Rows: 2, Columns: -1}, {Rows: -2, Columns: 1}}, false},
	} {
		answer, played := route(test.moves...)
		end, _ := chess.Repeat(1, test.moves...).End(start)
		q := query(mao, chesstest.Occupied(chess.Board{}, test.men...), start, end)
		if err := referee.Check(q, answer, played); (err == nil) != test.isLegal {
			t.Errorf("%s: got %v", test.name, err)
		}
	}
}

func TestWallsStayPreparedWhileMenMove(t *testing.T) {
	s, walls, rng := New(testShare), chesstest.Rooms(256), chesstest.Rand()
	var first *terrain
	for range 5 {
		men := chesstest.OpenSquares(rng, walls, 20)
		q := query(chess.King.Piece(), chesstest.Occupied(walls, men...), men[0], men[1])
		if _, err := s.Session(Caller{}).Solve(t.Context(), q, chess.Options{}); err != nil {
			t.Fatal(err)
		}
		kept := s.keptTerrain(q)
		if first = cmp.Or(first, kept); kept != first {
			t.Fatal("the terrain was made again")
		}
	}
	if first == nil {
		t.Fatal("no terrain was kept")
	}
}

func TestMenAreNeverLookedUp(t *testing.T) {
	s, walls, king := New(testShare), chesstest.Maze(41), chess.King.Piece()
	q := query(king, walls, at(1, 1), at(41, 1))
	completeIndex(t, s, q)
	q.Board = chesstest.Occupied(walls, at(21, 20))
	session := s.Session(Caller{})
	defer session.Pause()
	var result chess.Result
	if err := session.LookUp(t.Context(), q, chess.Options{}, &result); !errors.Is(err, ErrCostly) {
		t.Errorf("a look-up gives %v, %v", result, err)
	}
	if result, err := session.Solve(t.Context(), q, chess.Options{}); err != nil || result.Outcome != chess.Unreachable {
		t.Errorf("a query gives %v, %v", result, err)
	}
	v := &chess.Survey{Piece: king, Board: q.Board, Starts: []chess.Square{q.From}, Targets: []chess.Square{q.To}, MaxMoves: chess.TooFar}
	if got := matrixOf(t, s, v); got[0] != chess.MapUnreachable {
		t.Errorf("a matrix gives %v", got)
	}
}

func completeIndex(t fataler, s *Solver, q *chess.Question) {
	terrain := s.terrainOf(q)
	s.prepareNow(terrain)
	for x := terrain.index.Load(); !x.IsComplete(); {
		if err := x.Grow(math.MaxInt64, budget.Unlimited(nil)); err != nil {
			t.Fatalf("%v", err)
		}
	}
}
