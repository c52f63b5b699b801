package solver

import (
	"errors"
	"testing"
	"time"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/measure"
)

var walledBoards = []struct {
	name string
	make func(side int) chess.Board
}{
	{"rooms", chesstest.Rooms},
	{"maze", func(side int) chess.Board { return chesstest.Labyrinth(side, 4) }},
	{"caves", chesstest.Caves},
}

// plainSearch is the baseline: breadth-first search of a leaper, a square at a time. It stops at the target if asked to.
func plainSearch(q *chess.Question, stopsAtTarget bool) {
	moves, queue := make([]int32, q.Board.Area()), []chess.Square{q.From}
	moves[q.Board.Index(q.From)] = 1
	for i := 0; i < len(queue) && (!stopsAtTarget || queue[i] != q.To); i++ {
		for _, leap := range q.Piece.Leaps() {
			if to := queue[i].Plus(leap); q.Board.Contains(to) && moves[q.Board.Index(to)] == 0 && !q.Board.Blocks(to) {
				moves[q.Board.Index(to)] = moves[q.Board.Index(queue[i])] + 1
				queue = append(queue, to)
			}
		}
	}
	sink += int64(len(queue))
}

// answerColdly has a new solver answer random queries on one core, and returns its cache's usage.
func answerColdly(b *testing.B, piece *chess.Piece, board chess.Board, count int, options chess.Options) CacheUsage {
	s, rng := New(4*testShare), chesstest.Rand()
	session := s.Session(Caller{})
	defer session.Pause()
	var result chess.Result
	for range count {
		q := chess.Question{Kind: chess.Query, Piece: piece, Board: board}
		q.From, q.To = chesstest.OpenSquare(rng, board), chesstest.OpenSquare(rng, board)
		err := session.LookUp(b.Context(), &q, options, &result)
		if errors.Is(err, ErrCostly) {
			err = session.SolveNext(b.Context(), &q, options, Place{}, &result)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	_, cache := s.Usage()
	return cache
}

func BenchmarkWallsAgainstPlainSearch(b *testing.B) {
	for _, kind := range walledBoards {
		board := kind.make(512)
		for _, test := range []struct {
			name    string
			set     chess.Set
			count   int
			options chess.Options
		}{
			{"king/300", chess.King, 300, chess.Options{}},
			{"king/300-routes", chess.King, 300, routed},
			{"king/million", chess.King, 1_000_000, chess.Options{}},
			{"knight/million", chess.Knight, 1_000_000, chess.Options{}},
			{"queen/million", chess.Queen, 1_000_000, chess.Options{}},
		} {
			b.Run(kind.name+"/"+test.name, func(b *testing.B) {
				const sampled = 30
				var cache CacheUsage
				sample := pairsOn(chess.King.Piece(), board, sampled)
				measure.Compare(b, test.count, func() time.Duration {
					return measure.Time(func() { cache = answerColdly(b, test.set.Piece(), board, test.count, test.options) })
				}, func() time.Duration {
					return measure.Time(func() {
						for i := range sample {
							plainSearch(&sample[i], true)
						}
					}) * time.Duration(test.count) / sampled
				})
				b.ReportMetric(float64(cache.IndexBytes)/1e6, "MB-index")
			})
		}
	}
}

func BenchmarkIndexAtTenTimesTheArea(b *testing.B) {
	for _, kind := range walledBoards {
		b.Run(kind.name, func(b *testing.B) {
			var bytes [2]int64
			answering := func(i, side int) func() {
				board := kind.make(side)
				return func() { bytes[i] = answerColdly(b, chess.King.Piece(), board, 1_000_000, chess.Options{}).IndexBytes }
			}
			measure.Ratio(b, 1_000_000, answering(0, 1024), answering(1, 324))
			b.ReportMetric(float64(bytes[0])/float64(bytes[1]), "x-memory")
		})
	}
}

func BenchmarkMapAgainstPlainSearch(b *testing.B) {
	for _, kind := range walledBoards {
		board := kind.make(1024)
		start := pairsOn(plainKnight, board, 1)[0].From
		for _, name := range []string{"king", "knight"} {
			q := query(chesstest.Named(name), board, start, start)
			b.Run(kind.name+"/"+name, func(b *testing.B) {
				measure.Ratio(b, 1, func() {
					if err := New(testShare).Session(Caller{}).Map(b.Context(), q, board.Whole(), func([]int64) {}); err != nil {
						b.Fatal(err)
					}
				}, func() { plainSearch(q, false) })
			})
		}
	}
}
