package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/knightly/knightly/client"
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/test/measure"
)

// mixedColumns returns mixedQueries as columns.
func mixedColumns(n int) (columns client.QueryColumns) {
	for set := chess.Set(1); set < chess.SetCount; set++ {
		columns.Pieces = append(columns.Pieces, client.Pieces(set.String()))
	}
	for _, q := range mixedQueries(n) {
		columns.PieceIndex = append(columns.PieceIndex, uint8(chess.SetOf(q.Piece.String())-1))
		columns.StartRow, columns.StartColumn = append(columns.StartRow, q.Start.Row), append(columns.StartColumn, q.Start.Column)
		columns.TargetRow, columns.TargetColumn = append(columns.TargetRow, q.Target.Row), append(columns.TargetColumn, q.Target.Column)
	}
	return columns
}

// solvingColumns returns a job that sends one batch, which repeats a chunk of mixed queries.
func solvingColumns(b *testing.B, service *client.Client, times int) func() {
	chunks := slices.Repeat([]client.QueryColumns{mixedColumns(columnChunk)}, times)
	return func() {
		for part, err := range client.SolveColumns(b.Context(), service, slices.All(chunks)) {
			if err != nil || len(part.Errors) > 0 {
				b.Fatal(err, part.Errors)
			}
		}
	}
}

func solvingEach(b *testing.B, service *client.Client, queries []client.Query) func() {
	return func() {
		for result, err := range service.SolveQueries(b.Context(), slices.Values(queries)) {
			if err != nil || result.Err != nil {
				b.Fatal(err, result.Err)
			}
		}
	}
}

// mixedFile returns the path of a file that has a head, and then mixed queries in the given format.
func mixedFile(tb testing.TB, head, format string, items int) string {
	const distinct = 100_000
	var text strings.Builder
	for _, q := range mixedQueries(distinct) {
		fmt.Fprintf(&text, format, q.Piece, q.Start.Row, q.Start.Column, q.Target.Row, q.Target.Column)
	}
	return tempFile(tb, head+strings.Repeat(text.String(), items/distinct))
}

const (
	contestItem = "%s\n%d %d %d %d\n"
	csvHead     = "pieces,start_row,start_column,target_row,target_column\n"
	csvItem     = "%s,%d,%d,%d,%d\n"
	jsonItem    = `{"pieces":"%s","start":{"row":"%d","column":"%d"},"target":{"row":"%d","column":"%d"}}` + "\n"
)

func BenchmarkFilesAgainstTheContestFormat(b *testing.B) {
	const items = 2_000_000
	s, contest := startServer(b), mixedFile(b, "", contestItem, items)
	running := func(args ...string) func() {
		return func() { must(b, knightly(b, append([]string{"superpiece"}, args...)...).Run()) }
	}
	for name, args := range map[string][]string{
		"csv":        {"--server", s.address, mixedFile(b, csvHead, csvItem, items)},
		"jsonl":      {"--server", s.address, mixedFile(b, "", jsonItem, items)},
		"route":      {"--server", s.address, contest, "--route"},
		"in-process": {contest},
	} {
		b.Run(name, func(b *testing.B) { measure.Ratio(b, items, running(args...), running("--server", s.address, contest)) })
	}
}

func BenchmarkAlternatingBoardsAgainstGrouped(b *testing.B) {
	const items = 1 << 20
	service, chessboard := startServer(b).client(), client.NewBoard(8, 8)
	alternating := mixedQueries(items)
	var onInfinite, onChessboard []client.Query
	for i := range alternating {
		q := &alternating[i]
		if i%2 == 0 {
			onInfinite = append(onInfinite, *q)
			continue
		}
		onto := func(s client.Square) client.Square { return client.Square{Row: 1 + s.Row&7, Column: 1 + s.Column&7} }
		q.Board, q.Start, q.Target = chessboard, onto(q.Start), onto(q.Target)
		onChessboard = append(onChessboard, *q)
	}
	measure.Ratio(b, items, solvingEach(b, service, alternating), solvingEach(b, service, append(onInfinite, onChessboard...)))
}

func BenchmarkBatchOfOneAgainstUnary(b *testing.B) {
	const calls = 200
	service, queries := startServer(b).client(), mixedQueries(1)
	one := solvingEach(b, service, queries)
	batches := func() {
		for range calls {
			one()
		}
	}
	measure.Ratio(b, calls, batches, func() {
		for range calls {
			_, err := service.SolveQuery(b.Context(), queries[0])
			must(b, err)
		}
	})
	b.ReportMetric(measure.Allocated(batches)/calls/1e3, "KB/batch")
}

// startLongLink returns an address on loopback that leads to a server, with so long a round trip.
func startLongLink(b *testing.B, s *server, roundTrip time.Duration) string {
	listener, err := new(net.ListenConfig).Listen(b.Context(), "tcp", freeAddress(b))
	must(b, err)
	b.Cleanup(func() { _ = listener.Close() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := new(net.Dialer).DialContext(b.Context(), "tcp", s.address); err == nil {
				go copyLate(far, near, roundTrip/2)
				go copyLate(near, far, roundTrip/2)
			}
		}
	}()
	return listener.Addr().String()
}

// copyLate passes on each read after a delay, with no limit on the rate.
func copyLate(to io.WriteCloser, from io.Reader, delay time.Duration) {
	type packet struct {
		bytes []byte
		due   time.Time
	}
	packets := make(chan packet, 1<<16)
	go func() {
		defer to.Close()
		for p := range packets {
			time.Sleep(time.Until(p.due))
			_, _ = to.Write(p.bytes) // the reader will see that the connection has ended
		}
	}()
	defer close(packets)
	buffer := make([]byte, 256<<10)
	for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
		packets <- packet{bytes.Clone(buffer[:n]), time.Now().Add(delay)}
	}
}

// The window's limit is the rate at which all of it would be answered on each round trip.
func BenchmarkLongLinkAgainstTheWindow(b *testing.B) {
	const roundTrip, windowChunks, chunks = 100 * time.Millisecond, 64, 3200
	s := startServer(b)
	address := startLongLink(b, s, roundTrip)
	b.Run("go-client", func(b *testing.B) {
		far := &server{tb: b, address: address}
		solving := solvingColumns(b, far.client(), chunks)
		measure.Compare(b, chunks*columnChunk, func() time.Duration { return measure.Time(solving) }, func() time.Duration { return roundTrip * chunks / windowChunks })
	})
	b.Run("cli", func(b *testing.B) {
		const items = 10_000_000
		path := mixedFile(b, "", contestItem, items)
		for b.Loop() {
			start := time.Now()
			b.ReportMetric(cliPeak(b, nil, 0, items, "superpiece", "--server", address, path, "-"), "MB-cli")
			b.ReportMetric(float64(time.Since(start))/items, "ns/item")
		}
	})
}
