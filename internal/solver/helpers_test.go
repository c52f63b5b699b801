package solver

import (
	"context"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/betza"
	"github.com/knightly/knightly/internal/chess/referee"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

// fataler is what testing.T and rapid.T have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

const testShare = 64 << 20

var (
	shared      = New(testShare)
	plainKnight = chess.Knight.Piece()
)

func at(row, column int64) chess.Square { return chess.Square{Row: row, Column: column} }

func parse(t fataler, text string) *chess.Piece {
	piece, err := betza.Parse(text)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return piece
}

func query(piece *chess.Piece, board chess.Board, start, target chess.Square) *chess.Question {
	return &chess.Question{Kind: chess.Query, Piece: piece, Board: board, From: start, To: target}
}

func game(piece *chess.Piece, board chess.Board, pawn, pursuer chess.Square) *chess.Question {
	return &chess.Question{Kind: chess.Game, Piece: piece, Board: board, From: pursuer, To: pawn}
}

var routed = chess.Options{Route: true}

func try(q *chess.Question, options chess.Options) (chess.Result, error) {
	session := shared.Session(Caller{})
	return session.Solve(context.Background(), q, options)
}

func solve(t fataler, q *chess.Question) chess.Answer {
	result, err := try(q, chess.Options{})
	if err != nil {
		t.Fatalf("%+v: %v", q, err)
	}
	return result.Answer
}

// solveWithRoute also has the referee check the route, and checks its size.
func solveWithRoute(t fataler, q *chess.Question) (chess.Answer, chess.Route) {
	result, err := try(q, routed)
	answer, route := result.Answer, result.Route
	if plain := solve(t, q); err != nil || answer != plain {
		t.Fatalf("%+v: with a route %v, %v; without, %v", q, answer, err, plain)
	}
	if answer.Outcome.HasRoute() {
		if err := referee.Check(q, answer, route); err != nil {
			t.Fatalf("%+v: %v: route %v: %v", q, answer, route, err)
		}
	}
	steps := 0
	for _, leg := range route {
		steps += len(leg.Steps)
	}
	if byFormula := q.Board.Empty() && (!q.Board.Bounded() || q.Piece == plainKnight); byFormula && steps > 64 {
		t.Fatalf("%+v: the route has %d steps", q, steps)
	}
	return answer, route
}

// distance returns -1 for no way, as the oracle does.
func distance(answer chess.Answer) int {
	if answer.Outcome == chess.Unreachable {
		return -1
	}
	return int(answer.Moves)
}

// matchGame holds a game, and its route, against the oracle.
func matchGame(t fataler, g *chess.Question, moves []oracle.Move) {
	board := oracle.Board{Rows: int(g.Board.Rows()), Columns: int(g.Board.Columns())}
	answer, route := solveWithRoute(t, g)
	outcome, turns := board.Play(moves, chesstest.Square(g.To), chesstest.Square(g.From))
	if answer.Outcome.String() != outcome || answer.Moves != int64(turns) {
		t.Fatalf("%+v: got %v, want %s in %d", g, answer, outcome, turns)
	}
	if outcome != "loss" && board.ReplayGame(moves, chesstest.Square(g.To), chesstest.Path(g.From, route)) != outcome {
		t.Fatalf("%+v: the oracle rejects %v", g, route)
	}
}

// matchQuery holds a query on a bounded board, and its route, against the oracle.
func matchQuery(t fataler, q *chess.Question, board oracle.Board, moves []oracle.Move, distances [][]int) {
	answer, route := solveWithRoute(t, q)
	if want := distances[q.To.Row][q.To.Column]; distance(answer) != want {
		t.Fatalf("%+v: got %v, want %d", q, answer, want)
	}
	if !board.ReplayQuery(moves, chesstest.Path(q.From, route)) {
		t.Fatalf("%+v: the oracle rejects %v", q, route)
	}
}

func mapOf(ctx context.Context, session *Session, q *chess.Question) (moves []int64, err error) {
	window := chess.Window{Rows: 256, Columns: 256}
	if q.Board.Bounded() {
		window = q.Board.Whole()
	}
	err = session.Map(ctx, q, window, func(more []int64) { moves = append(moves, more...) })
	return moves, err
}
