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
	finished, board := make(chan struct{}), chesstest.Maze(250)
	q := &chess.Question{Kind: chess.Query, Piece: chess.Rook.Piece(), Board: board, From: chess.Square{Row: 1, Column: 1}}
	go func() {
		session := s.solver.Session(solver.Caller{Name: "another"})
		_ = session.Map(ctx, q, board.Whole(), func([]int64) {
			session.Pause() // it keeps its memory, but not its processor
			<-finished
		})
	}()
	synctest.Wait()
	return func() {
		close(finished)
		synctest.Wait()
	}
}
