package server

import (
	"context"
	"testing/synctest"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver"
	"github.com/knightly/knightly/internal/test/chesstest"
)

// StartSearch has another caller take most of the memory for work, on a server with
// a budget of 2 MiB, until finish is called. It must be called in a synctest bubble.
func (s *Server) StartSearch(ctx context.Context) (finish func()) {
	finished, board := make(chan struct{}), chesstest.Board(250, 250)
	q := &chess.Question{Kind: chess.Query, Piece: chess.Rook.Piece(), Board: board, From: chess.Square{Row: 1, Column: 1}}
	go func() {
		_ = s.solver.Session(solver.Caller{Name: "another"}).Map(ctx, q, board.Whole(), func([]int64) { <-finished })
	}()
	synctest.Wait()
	return func() {
		close(finished)
		synctest.Wait()
	}
}
