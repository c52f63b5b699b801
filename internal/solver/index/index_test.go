package index

import (
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/wave"
	"github.com/knightly/knightly/internal/test/chesstest"
)

var indexedPiece = chesstest.UsualOrOddPiece(
	func(piece *chess.Piece) bool { return !piece.Rides() || ridesAlongLines(piece) },
	"K", "N", "W", "camel", "nN", "nZ", "walker", "gold", "R4", "R", "B", "Q", "NN", "RDD", "vRB")

func anyRoom(int64) bool { return true }

func newIndex(piece *chess.Piece, board chess.Board, room Room) *Index {
	return New(piece, wave.NewGrid(piece, board), room)
}

// A checker holds an index against the oracle's distances from a few starts.
type checker struct {
	board  chess.Board
	starts []chess.Square
	want   []func(chess.Square) chess.Distance
}

func newChecker(piece *chess.Piece, board chess.Board, rng *rand.Rand, starts int) *checker {
	c := &checker{board: board}
	for range starts {
		start := chesstest.OpenSquare(rng, board)
		c.starts, c.want = append(c.starts, start), append(c.want, chesstest.Distances(piece, board, start))
	}
	return c
}

func (c *checker) check(t interface{ Errorf(string, ...any) }, x *Index, rng *rand.Rand, queries int) {
	if !x.IsReady() {
		return
	}
	reader := x.NewReader()
	defer reader.Release()
	for range queries {
		i, target := rng.IntN(len(c.starts)), chesstest.OpenSquare(rng, c.board)
		if near := c.starts[i].Plus(chess.Offset{Rows: rng.Int64N(9) - 4, Columns: rng.Int64N(9) - 4}); c.board.Open(near) && rng.IntN(3) == 0 {
			target = near
		}
		// A query that is stopped must leave nothing behind for the next.
		_, _ = reader.Distance(target, c.starts[i], stoppingMeter(rng))
		if got, err := reader.Distance(c.starts[i], target, budget.Unlimited(nil)); err != nil || got != c.want[i](target) {
			t.Errorf("%v to %v, with %d hubs: got %d, %v, want %d", c.starts[i], target, x.hubs.Load(), got, err, c.want[i](target))
			return
		}
	}
}

// stoppingMeter stops work after anything from a few probes to a million.
func stoppingMeter(rng *rand.Rand) *budget.Meter {
	return budget.NewMeter(budget.Budget{Probes: 1 << rng.IntN(21)}, func() error { return nil })
}

func TestIndexMatchesTheOracleAtEveryStage(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := indexedPiece.Draw(t, "piece")
		board, rng := chesstest.OddBoard(t)
		x, c := newIndex(piece, board, anyRoom), newChecker(piece, board, rng, 4)
		for !x.IsComplete() {
			// The first hubs come one at a time, and some searches are stopped part way.
			err := x.Grow(1+200*int64(x.hubs.Load()/8), stoppingMeter(rng))
			if err != nil && !errors.Is(err, budget.ErrOutOfProbes) {
				t.Fatal(err)
			}
			c.check(t, x, rng, 4)
		}
		c.check(t, x, rng, 200)
	})
}

func TestIndexUnderATinyCapStopsGrowingAndStaysExact(t *testing.T) {
	board, rng := chesstest.Caves(67), chesstest.Rand()
	for _, name := range []string{"K", "nN", "Q"} {
		piece := chesstest.Named(name)
		var whole int64
		mustComplete(t, newIndex(piece, board, func(bytes int64) bool {
			whole = bytes
			return true
		}))
		c, stages := newChecker(piece, board, rng, 4), map[int32]bool{}
		var limit int64
		x := newIndex(piece, board, func(bytes int64) bool { return bytes <= limit })
		for ; !x.IsComplete(); limit += whole / 16 {
			err := growAllTheWay(x)
			if x.IsComplete() != (err == nil) || x.IsReady() && x.labelling.bytes() > limit {
				t.Fatalf("%s: got %v, with %d bytes of %d", name, err, x.labelling.bytes(), limit)
			}
			stages[x.hubs.Load()] = true
			c.check(t, x, rng, 100)
		}
		if len(stages) < 4 {
			t.Errorf("%s: it stopped at only these counts of hubs: %v", name, stages)
		}
	}
}

func growAllTheWay(x *Index) (err error) {
	for err == nil && !x.IsComplete() {
		err = x.Grow(math.MaxInt64, budget.Unlimited(nil))
	}
	return err
}

func TestNarrowCorridorsFitTheDrafts(t *testing.T) {
	for _, name := range []string{"K", "gold", "nN"} {
		mustComplete(t, newIndex(chesstest.Named(name), chesstest.Labyrinth(127, 1), anyRoom))
	}
}

func mustComplete(t *testing.T, x *Index) {
	t.Helper()
	if err := growAllTheWay(x); err != nil || !x.IsComplete() {
		t.Fatalf("got %v, with %d hubs of %d", err, x.hubs.Load(), len(x.order))
	}
}

func TestCallersGrowAndReadAnIndexAtOnce(t *testing.T) {
	board := chesstest.Caves(101)
	for _, name := range []string{"K", "N", "nN", "Q"} {
		piece := chesstest.Named(name)
		x, c := newIndex(piece, board, anyRoom), newChecker(piece, board, chesstest.Rand(), 6)
		var callers sync.WaitGroup
		for seed := range uint64(6) {
			callers.Go(func() {
				rng := rand.New(rand.NewPCG(seed, 0))
				for !x.IsComplete() {
					// Others take their turns in the middle of a hub's search.
					_ = x.Grow(100_000, budget.Unlimited(func() error {
						runtime.Gosched()
						return nil
					}))
					c.check(t, x, rng, 10)
				}
				c.check(t, x, rng, 300)
			})
		}
		callers.Wait()
	}
}

func TestHubThatCameInDuringASearchIsIgnoredByIt(t *testing.T) {
	chesstest.Check(t, func(t *rapid.T) {
		piece := indexedPiece.Draw(t, "piece")
		board, rng := chesstest.OddBoard(t)
		x, start := newIndex(piece, board, anyRoom), chesstest.OpenSquare(rng, board)
		if err := growAllTheWay(x); err != nil {
			t.Fatal(err)
		}
		w, want := x.labelling.newWorker(), chesstest.Distances(piece, board, start)
		defer w.release()
		for range 30 {
			hubs, target := rng.Int32N(x.hubs.Load()+1)>>rng.IntN(6), chesstest.OpenSquare(rng, board)
			if got, _ := w.distance(start, target, hubs, false, budget.Unlimited(nil)); target != start && got != want(target) {
				t.Fatalf("%v to %v, with %d hubs: got %d, want %d", start, target, hubs, got, want(target))
			}
		}
	})
}

func TestLinesOfEarlierSearchesAreForgottenBeforeTheCountWraps(t *testing.T) {
	w := lineWorker{searches: math.MaxUint32, seenBy: []uint32{1, 1}}
	w.startSearch()
	if w.enqueue(1); len(w.queue) != 1 {
		t.Error("a line still counts as seen")
	}
}

func TestSortingTheLinesCanBeStopped(t *testing.T) {
	x := newIndex(chess.Queen.Piece(), chesstest.Caves(101), anyRoom)
	for x.labelling.(*lineLabels).trees < lineTrees {
		_ = x.Grow(1, budget.Unlimited(nil))
	}
	meter := budget.NewMeter(budget.Budget{Probes: 100}, t.Context().Err)
	if err := x.Grow(1, meter); !errors.Is(err, budget.ErrOutOfProbes) || x.IsReady() {
		t.Errorf("got %v, and ready is %v", err, x.IsReady())
	}
	mustComplete(t, x)
}

func TestDistancesPast65535(t *testing.T) {
	chesstest.SkipIfShort(t)
	stairs := chesstest.Pictured(3, 140_000, func(row, column int) bool { return column%2 == 1 && row != column/2%2*2 })
	for name, board := range map[string]chess.Board{"K": chesstest.Maze(401), "R": stairs} {
		piece, rng, start := chesstest.Named(name), chesstest.Rand(), chess.Square{Row: 1, Column: 1}
		c := &checker{board, []chess.Square{start}, []func(chess.Square) chess.Distance{chesstest.Distances(piece, board, start)}}
		if longest := c.want[0](chess.Square{Row: board.Rows(), Column: board.Columns() - 1}); longest < 70_000 || longest == chess.NoRoute {
			t.Fatalf("%s: the far corner is %d away", name, longest)
		}
		x := newIndex(piece, board, anyRoom)
		for !x.IsComplete() {
			if err := x.Grow(20_000_000, budget.Unlimited(nil)); err != nil {
				t.Fatal(err)
			}
			c.check(t, x, rng, 20)
		}
		c.check(t, x, rng, 2000)
	}
}

func TestIndexAsksForTheMemoryThatItHolds(t *testing.T) {
	chesstest.SkipIfShort(t)
	liveBytes := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // This one empties the pools.
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for _, name := range []string{"K", "nN", "Q"} {
		piece, granted := chesstest.Named(name), int64(0)
		x := newIndex(piece, chesstest.Caves(200), func(bytes int64) bool {
			granted = bytes
			return true
		})
		before := liveBytes()
		for probes := int64(100_000); !x.IsComplete(); probes *= 3 {
			_ = x.Grow(probes, budget.Unlimited(nil))
			if held := liveBytes() - before; held > granted+16<<10 || x.IsComplete() && held < granted*3/4 {
				t.Errorf("%s, with %d hubs: it holds %d bytes, and asked for %d", name, x.hubs.Load(), held, granted)
			}
		}
	}
}

func TestCompleteIndexIsFarCheaperThanASearch(t *testing.T) {
	for name, board := range map[string]chess.Board{"rooms": chesstest.Rooms(250), "labyrinth": chesstest.Labyrinth(250, 3)} {
		for _, piece := range []*chess.Piece{chess.King.Piece(), chess.Rook.Piece()} {
			x, rng, meter := newIndex(piece, board, anyRoom), chesstest.Rand(), budget.Unlimited(nil)
			mustComplete(t, x)
			reader := x.NewReader()
			const queries = 1000
			for range queries {
				_, _ = reader.Distance(chesstest.OpenSquare(rng, board), chesstest.OpenSquare(rng, board), meter)
			}
			if each := meter.Used().Probes / queries; each > 400 {
				t.Errorf("%s, %v: a query takes %d probes", name, piece.Set(), each)
			}
		}
	}
}

func TestPieceThatBothRidesAndLeapsHasNoIndex(t *testing.T) {
	for _, name := range []string{"amazon", "lance", "RNN", "QNN"} {
		if newIndex(chesstest.Named(name), chesstest.Maze(9), anyRoom) != nil {
			t.Errorf("%s has one", name)
		}
	}
}
