package e2e

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/measure"
)

func BenchmarkSharedMemory(b *testing.B) {
	for _, test := range []struct {
		name  string
		board *pb.Board
	}{{"waiting-for-searches", maze(1000).message()}, {"never-read", nil}} {
		request := largeChunk(b, test.board)
		for _, connections := range []int{1, 256} {
			b.Run(fmt.Sprintf("%s/%d-connections", test.name, connections), func(b *testing.B) {
				s := startServer(b)
				for b.Loop() {
					sendWithoutReading(b, s, connections, request)
					time.Sleep(2 * time.Second)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(peakMemory(b, s.cmd.Process), "MB-server")
			})
		}
	}
	b.Run("a-blocked-square-a-row", func(b *testing.B) {
		const rows = 200
		text, picture := "pieces,a,b,c,d,blocked\n", maze(1000).picture(b)
		for i := range rows {
			text += fmt.Sprintf("K,1,1,999,1,\"999,%d\"\n", i+2)
		}
		for b.Loop() {
			b.ReportMetric(cliPeak(b, []byte(text), 1, rows+1, "superpiece", "--board", picture), "MB-cli")
		}
		b.ReportMetric(0, "ns/op")
	})
}

// medianCall returns the median time of a cheap unary call, made now and then.
func medianCall(b *testing.B, stub pb.SolverServiceClient) time.Duration {
	request, times := &pb.SolveQueryRequest{Query: mixedRows(1)[0]}, make([]time.Duration, 201)
	for i := range times {
		times[i] = measure.Time(func() {
			_, err := stub.SolveQuery(b.Context(), request)
			must(b, err)
		})
		time.Sleep(5 * time.Millisecond)
	}
	slices.Sort(times)
	return times[len(times)/2]
}

// BenchmarkNewcomer reports the longest that each of a newcomer's runs took beside
// a load, and a cheap call's median time against that on the idle server. It
// also reports how full a scrape says that the server is.
func BenchmarkNewcomer(b *testing.B) {
	for _, test := range []struct {
		name string
		load load
	}{{"hard-pieces", hardPieces}, {"17-runs", seventeenRuns}, {"idle-streams", idleStreams}, {"small-searches", smallSearches}} {
		b.Run(test.name, func(b *testing.B) {
			admin := freeAddress(b)
			s, rng := startServer(b, "--admin-listen", admin), chesstest.Rand()
			stub := pb.NewSolverServiceClient(s.dial())
			picture, cheap := maze(300).picture(b), generated(b, "superpiece", 25_000)
			idle := medianCall(b, stub)
			test.load(b, s)
			time.Sleep(3 * time.Second)

			metrics := scrape(b, admin)

			longest := map[string]float64{}
			run := func(unit string, args ...string) {
				took := measure.Time(func() { must(b, knightly(b, append(args, "--server", s.address)...).Run()) })
				longest[unit] = max(longest[unit], took.Seconds())
			}
			for b.Loop() {
				run("s-maze", "superpiece", "--board", picture, maze(300).queries(b, rng, 5))
				run("s-cheap", "superpiece", cheap)
				run("s-map", "map", "--pieces", "N", "--board", "8x8", "--start", "a1")
			}
			b.ReportMetric(0, "ns/op")
			for unit, seconds := range longest {
				b.ReportMetric(seconds, unit)
			}
			b.ReportMetric(float64(medianCall(b, stub))/float64(idle), "x-unary")
			b.ReportMetric(metrics[`knightly_open{kind="streams"}`], "streams")
			b.ReportMetric(metrics[`knightly_queue_length{resource="processor"}`]+metrics[`knightly_queue_length{resource="memory"}`], "queued")
		})
	}
}

// BenchmarkCostlyBatch kills and restarts the server every 4 s, and reports the fewest answers between two restarts.
func BenchmarkCostlyBatch(b *testing.B) {
	const restarts, m = 4, maze(1000)
	picture, input := m.picture(b), m.queries(b, chesstest.Rand(), 100_000)
	for b.Loop() {
		s := startServer(b)
		cli := knightly(b, "superpiece", "--server", s.address, "--patience", "3s", "--board", picture, input)
		output, err := cli.StdoutPipe()
		must(b, err)
		lines := bufio.NewScanner(output)
		first := measure.Time(func() {
			must(b, cli.Start())
			lines.Scan()
		})
		var answered atomic.Int64
		var reading sync.WaitGroup
		reading.Go(func() {
			for lines.Scan() {
				answered.Add(1)
			}
		})
		var counts []int64
		for range restarts {
			time.Sleep(4 * time.Second)
			counts = append(counts, answered.Swap(0))
			s.end(syscall.SIGKILL)
			s.start()
		}
		must(b, cli.Process.Kill())
		reading.Wait()
		_ = cli.Wait() // it was killed
		b.ReportMetric(first.Seconds(), "s-first-answer")
		b.ReportMetric(float64(slices.Min(counts)), "answers/restart")
	}
	b.ReportMetric(0, "ns/op")
}

// onNewServer returns a function that times a job on a server with nothing in its cache.
func onNewServer(b *testing.B, job func(*client.Client)) func() time.Duration {
	return func() time.Duration {
		s := startServer(b)
		defer s.end(syscall.SIGKILL)
		return measure.Time(func() { job(s.client()) })
	}
}

func BenchmarkInterleavedAgainstGrouped(b *testing.B) {
	const m = maze(1000)
	rng, king, board := chesstest.Rand(), client.Pieces("K"), m.board()
	var boards []*client.Board
	for i := range int64(24) {
		boards = append(boards, client.NewBoard(int64(m), int64(m), append(m.walls(), client.Square{Row: 999, Column: 1 + i})...))
	}
	var starts []client.Square
	for range 24 {
		starts = append(starts, m.openSquare(rng))
	}
	onBoards := func(group int) client.Query {
		return client.Query{Piece: king, Board: boards[group], Start: client.Square{Row: 1, Column: 1}, Target: m.openSquare(rng)}
	}
	fromStarts := func(group int) client.Query {
		return client.Query{Piece: king, Board: board, Start: starts[group], Target: m.openSquare(rng)}
	}
	routes := []client.CallOption{client.WithRoute()}
	// The default cache has room for 12 of these searches, but not for 24.
	for _, test := range []struct {
		name          string
		groups, items int
		options       []client.CallOption
		query         func(group int) client.Query
	}{
		{"12-boards", 12, 1200, nil, onBoards},
		{"24-boards", 24, 1200, nil, onBoards},
		{"12-starts-with-routes", 12, 1200, routes, fromStarts},
		{"24-starts-with-routes", 24, 1200, routes, fromStarts},
		{"3-large-pieces", 3, 30, nil, func(group int) client.Query {
			return client.Query{Piece: client.Betza(largePieces[group]), Target: m.openSquare(rng)}
		}},
	} {
		b.Run(test.name, func(b *testing.B) {
			interleaved, grouped := make([]client.Query, test.items), make([]client.Query, test.items)
			for i := range interleaved {
				group := i % test.groups
				interleaved[i] = test.query(group)
				grouped[group*test.items/test.groups+i/test.groups] = interleaved[i]
			}
			solving := func(queries []client.Query) func() time.Duration {
				return onNewServer(b, func(service *client.Client) {
					for result, err := range service.SolveQueries(b.Context(), slices.Values(queries), test.options...) {
						if err != nil || result.Err != nil {
							b.Fatal(err, result.Err)
						}
					}
				})
			}
			measure.Compare(b, test.items, solving(interleaved), solving(grouped))
		})
	}

	// The server's time is compared, since slow readers set the pace themselves.
	b.Run("8-slow-maps", func(b *testing.B) {
		const readers = 8
		large := client.NewBoard(2048, 2048, client.Square{Row: 9, Column: 9})
		reading := func(atOnce int, pause time.Duration) func() time.Duration {
			return func() time.Duration {
				s := startServer(b)
				service := s.client(client.WithGRPC(smallWindow))
				inParallel(b, atOnce, readers, func(next func() (int, bool)) (err error) {
					for i, more := next(); more && err == nil; i, more = next() {
						err = readMap(b.Context(), service, client.MapQuery{Piece: king, Board: large, Start: client.Square{Row: 1, Column: 1 + int64(i)}}, pause)
					}
					return err
				})
				state := s.end(syscall.SIGKILL)
				return state.UserTime() + state.SystemTime()
			}
		}
		measure.Compare(b, readers, reading(readers, 30*time.Millisecond), reading(1, 0))
	})
}

// largePieces have tables of which the default cache cannot keep all three.
var largePieces = []string{"(26,25)", "(27,26)", "(26,23)"}

func readMap(ctx context.Context, service *client.Client, query client.MapQuery, pause time.Duration) error {
	for _, err := range service.MapDistances(ctx, query) {
		if err != nil {
			return err
		}
		time.Sleep(pause)
	}
	return nil
}

func BenchmarkDrainUnderUnaryCalls(b *testing.B) {
	var longest time.Duration
	for b.Loop() {
		longest = max(longest, drainUnderUnaryCalls(b))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(longest.Seconds(), "s-drain")
}
