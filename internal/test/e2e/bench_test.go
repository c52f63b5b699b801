package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/knightly/knightly/client"
	pb "github.com/knightly/knightly/gen/knightly/v1"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/measure"
)

// mixedQueries draws queries over all 63 sets, at contest size.
func mixedQueries(n int) []client.Query {
	rng := chesstest.Rand()
	square := func() client.Square { return client.Square{Row: rng.Int64N(2e8) - 1e8, Column: rng.Int64N(2e8) - 1e8} }
	queries := make([]client.Query, n)
	for i := range queries {
		queries[i] = client.Query{Piece: client.Pieces(chess.Set(1 + rng.IntN(63)).String()), Start: square(), Target: square()}
	}
	return queries
}

func mixedRows(n int) []*pb.Query {
	var rows []*pb.Query
	for _, q := range mixedQueries(n) {
		rows = append(rows, &pb.Query{
			Pieces: q.Piece.String(),
			Start:  &pb.Square{Row: &q.Start.Row, Column: &q.Start.Column}, Target: &pb.Square{Row: &q.Target.Row, Column: &q.Target.Column},
		})
	}
	return rows
}

// inParallel shares the numbers below n among some workers.
func inParallel(b *testing.B, workers, n int, work func(next func() (int, bool)) error) {
	var group errgroup.Group
	var taken atomic.Int64
	for range workers {
		group.Go(func() error {
			return work(func() (int, bool) {
				i := int(taken.Add(1)) - 1
				return i, i < n
			})
		})
	}
	must(b, group.Wait())
}

// streamBytes sends one request over and over, on as many streams as the Go client would.
func streamBytes(b *testing.B, conn *grpc.ClientConn, request []byte, times int) {
	inParallel(b, 16, times, func(next func() (int, bool)) error {
		stream, err := pb.NewSolverServiceClient(conn).SolveBatch(b.Context(), grpc.ForceCodecV2(noCodec{}))
		for _, more := next(); more && err == nil; _, more = next() {
			err = stream.SendMsg(request)
			if err == nil {
				err = stream.RecvMsg(nil)
			}
		}
		if err != nil {
			return err
		}
		return stream.CloseSend()
	})
}

// columnRequest returns a full chunk of mixed queries, as columns.
func columnRequest(b *testing.B) []byte {
	columns := new(pb.QueryColumns)
	for set := chess.Set(1); set < chess.SetCount; set++ {
		columns.Dictionary = append(columns.Dictionary, &pb.Piece{Pieces: set.String()})
	}
	for _, q := range mixedQueries(columnChunk) {
		columns.PieceIndex = append(columns.PieceIndex, uint32(chess.SetOf(q.Piece.String())-1))
		columns.StartRow, columns.StartColumn = append(columns.StartRow, q.Start.Row), append(columns.StartColumn, q.Start.Column)
		columns.TargetRow, columns.TargetColumn = append(columns.TargetRow, q.Target.Row), append(columns.TargetColumn, q.Target.Column)
	}
	request, err := proto.Marshal(&pb.SolveBatchRequest{QueryColumns: columns})
	must(b, err)
	return request
}

func BenchmarkColumnsAgainstNoCodec(b *testing.B) {
	const chunks, items = 512, 512 * columnChunk
	s := startServer(b)
	noOp := startBaseline(b, "no-op").dial()
	request := columnRequest(b)
	baseline := func() { streamBytes(b, noOp, request, chunks) }

	b.Run("same-bytes", func(b *testing.B) {
		conn := s.dial()
		measure.Ratio(b, items, func() { streamBytes(b, conn, request, chunks) }, baseline)
	})
	b.Run("go-columns", func(b *testing.B) { measure.Ratio(b, items, solvingColumns(b, s.client(), chunks), baseline) })
	b.Run("go-iterator", func(b *testing.B) {
		measure.Ratio(b, items, solvingEach(b, s.client(), slices.Repeat(mixedQueries(columnChunk), chunks)), baseline)
	})
}

func BenchmarkRowsServerCPUAgainstStock(b *testing.B) {
	const rows, chunks = 4096, 256
	request, err := proto.Marshal(&pb.SolveBatchRequest{Queries: mixedRows(rows)})
	must(b, err)
	cpu := func(s *server) time.Duration {
		streamBytes(b, s.dial(), request, chunks)
		state := s.end(syscall.SIGKILL)
		return state.UserTime() + state.SystemTime()
	}
	measure.Compare(b, rows*chunks,
		func() time.Duration { return cpu(startServer(b)) },
		func() time.Duration { return cpu(startBaseline(b, "stock")) })
}

func BenchmarkUnaryAgainstBareServer(b *testing.B) {
	const calls, inFlight = 10_000, 64
	rows := mixedRows(calls)
	calling := func(s *server) func() {
		stub := pb.NewSolverServiceClient(s.dial())
		return func() {
			inParallel(b, inFlight, calls, func(next func() (int, bool)) (err error) {
				for i, more := next(); more && err == nil; i, more = next() {
					_, err = stub.SolveQuery(b.Context(), &pb.SolveQueryRequest{Query: rows[i]})
				}
				return err
			})
		}
	}
	measure.Ratio(b, calls, calling(startServer(b)), calling(startBaseline(b, "bare")))
}

// generated returns a file of generated items.
func generated(tb testing.TB, problem string, count int) string {
	tb.Helper()
	file, err := os.Create(filepath.Join(tb.TempDir(), problem+".in"))
	must(tb, err)
	generate := knightly(tb, "generate", problem, "--count", fmt.Sprint(count))
	generate.Stdout = file
	must(tb, generate.Run())
	must(tb, file.Close())
	return file.Name()
}

// cliPeak returns the CLI's peak memory once it has answered count items, which it reads from a pipe.
func cliPeak(b *testing.B, block []byte, blocks, count int, args ...string) float64 {
	cli := knightly(b, args...)
	input, err := cli.StdinPipe()
	must(b, err)
	output, err := cli.StdoutPipe()
	must(b, err)
	must(b, cli.Start())
	var writing errgroup.Group
	writing.Go(func() (err error) {
		for i := 0; i < blocks && err == nil; i++ {
			_, err = input.Write(block)
		}
		return err
	})
	for lines := bufio.NewScanner(output); count > 0 && lines.Scan(); {
		count--
	}
	peak := peakMemory(b, cli.Process)
	must(b, writing.Wait())
	must(b, input.Close())
	must(b, cli.Wait())
	return peak
}

// uncounted returns generated items without the count.
func uncounted(b *testing.B, problem string, count int) []byte {
	file, err := os.Open(generated(b, problem, count))
	must(b, err)
	defer file.Close()
	lines := bufio.NewReader(file)
	_, err = lines.ReadString('\n')
	must(b, err)
	items, err := io.ReadAll(lines)
	must(b, err)
	return items
}

func BenchmarkPeakMemory(b *testing.B) {
	b.Run("100M-against-10M", func(b *testing.B) {
		const blockItems = 100_000
		block := uncounted(b, "superpiece", blockItems)
		peaks := func(blocks int) (cli, server float64) {
			s := startServer(b)
			defer s.end(syscall.SIGKILL)
			return cliPeak(b, block, blocks, blocks*blockItems, "superpiece", "--server", s.address), peakMemory(b, s.cmd.Process)
		}
		for b.Loop() {
			smallCLI, smallServer := peaks(100)
			cli, server := peaks(1000)
			b.ReportMetric(cli, "MB-cli")
			b.ReportMetric(cli/smallCLI, "x-cli")
			b.ReportMetric(server, "MB-server")
			b.ReportMetric(server/smallServer, "x-server")
		}
		b.ReportMetric(0, "ns/op")
	})
	for name, file := range map[string][2]string{"csv": {csvHead, csvItem}, "jsonl": {"", jsonItem}} {
		b.Run(name, func(b *testing.B) {
			const items = 5_000_000
			path, peak := mixedFile(b, file[0], file[1], items), 0.0
			for b.Loop() {
				peak = max(peak, cliPeak(b, nil, 0, items, "superpiece", path, "-"))
			}
			b.ReportMetric(peak, "MB-cli")
		})
	}
	b.Run("flood-of-empty-rows", func(b *testing.B) {
		peak := 0.0
		for b.Loop() {
			s := startServer(b)
			flood(b, s)
			peak = max(peak, peakMemory(b, s.cmd.Process))
			s.end(syscall.SIGKILL)
		}
		b.ReportMetric(peak, "MB-server")
	})
	b.Run("contest-file", func(b *testing.B) {
		block, peak := uncounted(b, "superpiece", 1000), 0.0
		for b.Loop() {
			peak = max(peak, cliPeak(b, block, 1, 1000, "superpiece"))
		}
		b.ReportMetric(peak, "MB-cli")
	})
}
