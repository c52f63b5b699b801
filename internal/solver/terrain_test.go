package solver

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// askAtRandom has one session answer random queries, as a batch would.
func askAtRandom(
	ctx context.Context, t fataler, s *Solver, piece *chess.Piece, board chess.Board, rng *rand.Rand, count int,
) {
	session := s.Session(Caller{})
	defer session.Pause()
	for range count {
		q := query(piece, board, chesstest.OpenSquare(rng, board), chesstest.OpenSquare(rng, board))
		if err := session.SolveNext(ctx, q, chess.Options{}, Place{}, new(chess.Result)); err != nil {
			t.Fatalf("%+v: %v", q, err)
		}
	}
}

func isIndexed(s *Solver, piece *chess.Piece, board chess.Board) bool {
	kept, isKept := s.cache.get(terrainKey(&chess.Question{Piece: piece, Board: board}))
	return isKept && kept.terrain.indexFor(chess.Board{}) != nil && kept.terrain.indexFor(chess.Board{}).IsComplete()
}

// askUntilIndexed fails if that takes more queries than any of the tests' boards should need.
func askUntilIndexed(t *testing.T, s *Solver, piece *chess.Piece, board chess.Board) {
	t.Helper()
	rng := chesstest.Rand()
	for asked := 0; !isIndexed(s, piece, board); asked += 100 {
		if asked > 100_000 {
			t.Fatal("the index is not complete")
		}
		askAtRandom(t.Context(), t, s, piece, board, rng, 100)
	}
}

func TestEveryWayMatchesTheOracle(t *testing.T) {
	pieces := chesstest.UsualOrOddPiece(func(*chess.Piece) bool { return true }, "K", "N", "nN", "walker", "gold", "R4", "Q", "amazon")
	chesstest.Check(t, func(t *rapid.T) {
		piece := pieces.Draw(t, "piece")
		board, rng := chesstest.OddBoard(t)
		start, session := chesstest.OpenSquare(rng, board), New(testShare).Session(Caller{})
		defer session.Pause()
		want := chesstest.Distances(piece, board, start)
		terrain := session.terrainOf(query(piece, board, start, start))
		session.prepareNow(terrain)
		for range 10 {
			q := query(piece, board, start, chesstest.OpenSquare(rng, board))
			for way := range wayCount {
				found, _, err := session.findBy(t.Context(), way, end(rng.IntN(2)), terrain, q, needAnswer)
				if err != nil || found.Distance != want(q.To) {
					t.Fatalf("%v to %v, in way %d: got %d, %v, want %d", q.From, q.To, way, found.Distance, err, want(q.To))
				}
			}
			terrain.ledger.credit = 1 << (16 + rng.IntN(4))
			session.growIndex(t.Context(), terrain)
		}
	})
}

func TestConcurrentCallersGetExactAnswersWhileTheIndexGrows(t *testing.T) {
	board := chesstest.Caves(75)
	for _, test := range []struct {
		piece      string
		share      int64
		isComplete bool
	}{{"K", testShare, true}, {"nN", testShare, true}, {"Q", testShare, true}, {"N", 224 << 10, false}} {
		s, piece, rng := New(test.share), parse(t, test.piece), chesstest.Rand()
		var starts []chess.Square
		var want []func(chess.Square) chess.Distance
		for range 40 {
			start := chesstest.OpenSquare(rng, board)
			starts, want = append(starts, start), append(want, chesstest.Distances(piece, board, start))
		}
		var callers sync.WaitGroup
		for seed := range uint64(4) {
			callers.Go(func() {
				rng, session := rand.New(rand.NewPCG(seed, 0)), s.Session(Caller{})
				defer session.Pause()
				for range 5000 {
					i := rng.IntN(len(starts))
					q := query(piece, board, starts[i], chesstest.OpenSquare(rng, board))
					var result chess.Result
					err := session.LookUp(t.Context(), q, chess.Options{}, &result)
					session.EndLookUps()
					if errors.Is(err, ErrCostly) {
						err = session.SolveNext(t.Context(), q, chess.Options{}, Place{}, &result)
					}
					if answer, _ := want[i](q.To).Answer(); err != nil || result.Answer != answer {
						t.Errorf("%s, %v to %v: got %v, %v, want %v", test.piece, q.From, q.To, result.Answer, err, answer)
						return
					}
				}
			})
		}
		callers.Wait()
		work, cache := s.Usage()
		indexed, searched := s.BoardQueries()
		if isIndexed(s, piece, board) != test.isComplete || cache.IndexBytes == 0 || cache.Bytes > test.share ||
			work.Bytes != 0 || indexed == 0 || indexed+searched != 20_000 {
			t.Errorf("%s: complete is %v, with %+v and %+v; %d were indexed and %d searched",
				test.piece, isIndexed(s, piece, board), work, cache, indexed, searched)
		}
	}
}

func TestAFewQueriesOrShortOnesOrRoutesBuildNoIndex(t *testing.T) {
	s, board, rng := New(testShare), chesstest.Rooms(150), chesstest.Rand()
	askAtRandom(t.Context(), t, s, chess.King.Piece(), board, rng, 200)
	session := s.Session(Caller{})
	for i := range 50_000 {
		start := chesstest.OpenSquare(rng, board)
		q, options := query(chess.King.Piece(), board, start, start.Plus(chess.Offset{Rows: 1, Columns: 1})), chess.Options{}
		if i < 2000 {
			q.To, options = chesstest.OpenSquare(rng, board), routed
		}
		if board.Open(q.To) {
			if _, err := session.Solve(t.Context(), q, options); err != nil {
				t.Fatal(err)
			}
		}
	}
	if _, cache := s.Usage(); cache.Indexes != 0 {
		t.Errorf("the cache has %+v", cache)
	}
}

func TestRouteIsTheSameWithAnIndex(t *testing.T) {
	board, rng := chesstest.Rooms(100), chesstest.Rand()
	for _, piece := range []*chess.Piece{chess.King.Piece(), chess.Rook.Piece()} {
		s := New(testShare)
		askUntilIndexed(t, s, piece, board)
		for range 20 {
			q := query(piece, board, chesstest.OpenSquare(rng, board), chesstest.OpenSquare(rng, board))
			checkSameRoute(t.Context(), t, s, q)
			if err := s.Session(Caller{}).LookUp(t.Context(), q, routed, new(chess.Result)); !errors.Is(err, ErrCostly) {
				t.Fatalf("a look-up with a route got %v", err)
			}
		}
	}
}

func TestLookUpsKeepPiecesAndBoardsApart(t *testing.T) {
	s, rng := New(testShare), chesstest.Rand()
	boards, pieces := []chess.Board{chesstest.Maze(61), chesstest.Labyrinth(61, 1)}, []*chess.Piece{chess.King.Piece(), chess.Rook.Piece()}
	for i := range 4 {
		askUntilIndexed(t, s, pieces[i/2], boards[i%2])
	}
	session := s.Session(Caller{})
	defer session.Pause()
	for range 40 {
		piece, board := chesstest.OneOf(rng, pieces...), chesstest.OneOf(rng, boards...)
		q := query(piece, board, at(1, 1), chesstest.OpenSquare(rng, board))
		var result chess.Result
		if err := session.LookUp(t.Context(), q, chess.Options{}, &result); err != nil || result.Answer != solve(t, q) {
			t.Fatalf("%+v: got %v, %v, want %v", q, result, err, solve(t, q))
		}
	}
}

func TestQueriesWithNoWayAreCheapAfterTheFirst(t *testing.T) {
	board := chesstest.Pictured(400, 400, func(_, column int) bool { return column/4 == 50 })
	for _, notation := range []string{"K", "nN", "Q", "amazon"} {
		s, piece := New(testShare), parse(t, notation)
		mustSolve(t, s, query(piece, board, at(200, 100), at(200, 300)))
		synctest.Test(t, func(t *testing.T) {
			// With no memory left for work, a query that needed a search would wait for ever.
			if err := s.gate.NewJob("another").Reserve(t.Context(), testShare); err != nil {
				t.Fatal(err)
			}
			for row := int64(1); row <= 400; row += 7 {
				if got := mustSolve(t, s, query(piece, board, at(row, 50), at(401-row, 350))); got.Outcome != chess.Unreachable {
					t.Fatalf("%s: got %v", notation, got)
				}
			}
		})
	}
}

func TestOneWayPieceMayEnterARegionThatItCannotLeave(t *testing.T) {
	s, piece, board := New(testShare), parse(t, "fWsW"), chesstest.Blocked(chesstest.Board(400, 400), at(399, 200), at(400, 200))
	terrain := s.terrainOf(query(piece, board, at(1, 1), at(1, 1)))
	s.prepareNow(terrain)
	session := s.Session(Caller{})
	defer session.Pause()
	if !session.learnRegion(t.Context(), terrain, query(piece, board, at(200, 1), at(1, 1))) {
		t.Fatal("the region was not kept")
	}
	session.Pause()
	if got := mustSolve(t, s, query(piece, board, at(1, 1), at(200, 1))); got.Moves != 199 {
		t.Errorf("got %v", got)
	}
}

// roomsWithAMark returns one of many boards that are alike.
func roomsWithAMark(mark int64) chess.Board {
	board := chesstest.Rooms(100)
	marked, _ := board.Cleared().Block([]chess.Square{at(5, 5+mark)}, board.Bitmap())
	return marked
}

func TestADozenBoardsInTurnDoNotThrash(t *testing.T) {
	const share = 1536 << 10
	s, rng := New(share), chesstest.Rand()
	for turn := range int64(12 * 25) {
		askAtRandom(t.Context(), t, s, chess.King.Piece(), roomsWithAMark(turn%12), rng, 100)
	}
	// Work that is not an index takes the room of other such work only.
	for column := range int64(12) {
		q := query(chess.King.Piece(), roomsWithAMark(column), at(1, 1+column), at(1, 1))
		if _, err := mapOf(t.Context(), s.Session(Caller{}), q); err != nil {
			t.Fatal(err)
		}
	}
	if _, cache := s.Usage(); cache.Indexes < 8 || cache.IndexBytes < share/2 || cache.Bytes > share || cache.Evictions > 40 {
		t.Errorf("the cache has %+v", cache)
	}
}

func TestIndexThatIsNoLongerUsedGivesWay(t *testing.T) {
	king, s := chess.King.Piece(), New(testShare)
	askUntilIndexed(t, s, king, roomsWithAMark(0))
	_, one := s.Usage()

	s = New(one.IndexBytes * 5 / 2)
	for mark := range int64(4) {
		askUntilIndexed(t, s, king, roomsWithAMark(mark))
	}
	if isIndexed(s, king, roomsWithAMark(0)) {
		t.Error("there was room for all of them")
	}
}

func TestGrowthStopsWithItsCallerAndIsKept(t *testing.T) {
	s, board, king := New(testShare), chesstest.Rooms(200), chess.King.Piece()
	terrain := s.terrainOf(query(king, board, at(1, 1), at(1, 1)))
	s.prepareNow(terrain)
	session, callers := s.Session(Caller{}), 0
	defer session.Pause()
	for ; !isIndexed(s, king, board) && callers < 1000; callers++ {
		terrain.ledger.credit = 1 << 40
		session.growIndex(&leavingContext{Context: t.Context(), asked: -40}, terrain)
	}
	if callers < 4 || callers == 1000 {
		t.Errorf("it took %d callers", callers)
	}
}

func TestGrowthOnALargeBoardWaitsItsTurnForMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(testShare)
		terrain := s.terrainOf(query(chess.King.Piece(), chesstest.Rooms(300), at(1, 1), at(1, 1)))
		s.prepareNow(terrain)
		terrain.ledger.credit = 1 << 16
		another := s.gate.NewJob("another")
		if err := another.Reserve(t.Context(), testShare); err != nil {
			t.Fatal(err)
		}
		go func() {
			session := s.Session(Caller{})
			defer session.Pause()
			session.growIndex(t.Context(), terrain)
		}()
		synctest.Wait()
		another.Unreserve()
		synctest.Wait()
		if work, cache := s.Usage(); cache.Indexes != 1 || work.Bytes != 0 {
			t.Errorf("the gate has %+v, and the cache %+v", work, cache)
		}
	})
}

func TestGrowthOnASmallBoardNeverWaitsForMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, board := New(testShare), chesstest.Rooms(100)
		if err := s.gate.NewJob("another").Reserve(t.Context(), testShare); err != nil {
			t.Fatal(err)
		}
		askAtRandom(t.Context(), t, s, chess.King.Piece(), board, chesstest.Rand(), 3000)
		if _, cache := s.Usage(); cache.Indexes != 0 {
			t.Errorf("an index grew with no memory for the work: %+v", cache)
		}
	})
}

func TestSpareWorkStopsWellBeforeItsCallersDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		session, start := New(testShare).Session(Caller{}), time.Now()
		defer session.Pause()
		session.runSpareWork(ctx, 1, func(meter *budget.Meter) {
			for meter.Checkpoint() == nil {
				time.Sleep(time.Millisecond)
			}
		})
		if took := time.Since(start); took == 0 || took > 600*time.Millisecond {
			t.Errorf("it took %v of the bubble's time", took)
		}
	})
}

func TestSessionWithNoFreeWorkKeepsATerrainAtItsSecondShortQuery(t *testing.T) {
	s := New(testShare)
	q, session := query(chess.King.Piece(), chesstest.Maze(1024), at(1, 5), at(1, 6)), s.Session(Caller{})
	defer session.Pause()
	for i, wantsTerrain := range []bool{false, true} {
		session.freeProbes = 0
		if err := session.SolveNext(t.Context(), q, chess.Options{}, Place{}, new(chess.Result)); err != nil {
			t.Fatal(err)
		}
		if isKept := s.keptTerrain(q) != nil; isKept != wantsTerrain {
			t.Errorf("after %d queries, the cache keeps the board: got %v, want %v", i+1, isKept, wantsTerrain)
		}
	}
}
