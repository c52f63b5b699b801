package referee_test

import (
	"math/rand/v2"
	"testing"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/chess/referee"
	"github.com/knightly/knightly/internal/test/chesstest"
	"github.com/knightly/knightly/internal/test/oracle"
)

// A walk is a route of repeated legs, on a board that is so tight round it that the pawn or a blocked square is often in its way.
type walk struct {
	piece      *chess.Piece
	board      chess.Board
	start, end chess.Square
	route      chess.Route
	path       []oracle.Square
}

// drawRepeats returns legs of the piece's own leaps. At times a step goes further than the piece can.
func drawRepeats(rng *rand.Rand, piece *chess.Piece) (route chess.Route) {
	for range chesstest.Between(rng, 1, 2) {
		leg := chess.Leg{Times: 1 + rng.Int64N(4)}
		for range chesstest.Between(rng, 1, 3) {
			move, leaps := chesstest.OneOf(rng, piece.Moves()...), 1+rng.Int64N(4)
			if rng.IntN(20) > 0 {
				leaps = min(leaps, move.Range)
			}
			leg.Steps = append(leg.Steps, chess.Step{Offset: move.Leap.Times(leaps)})
		}
		route = append(route, leg)
	}
	return route
}

func drawWalk(rng *rand.Rand, pieces []*chess.Piece) walk {
	w := walk{piece: chesstest.OneOf(rng, pieces...)}
	w.route = drawRepeats(rng, w.piece)
	var low, high oracle.Square
	path := chesstest.Path(chess.Square{}, w.route)
	for _, x := range path {
		low = oracle.Square{Row: min(low.Row, x.Row), Column: min(low.Column, x.Column)}
		high = oracle.Square{Row: max(high.Row, x.Row), Column: max(high.Column, x.Column)}
	}
	// The rows below leave the pawn room to start. A margin of -1 puts part of the route off the board.
	margin := func() int { return chesstest.OneOf(rng, -1, 0, 0, 0, 1, 1, 1, 2, 2, 2) }
	w.start = chess.Square{Row: int64(1 - low.Row + len(path)), Column: int64(1 - low.Column + margin())}
	w.board = chesstest.Board(w.start.Row+int64(high.Row+margin()), max(2, w.start.Column+int64(high.Column+margin())))

	w.end = w.start
	for i, leg := range w.route {
		w.route[i].Start = w.end
		for _, step := range leg.Steps {
			w.end = w.end.Plus(step.Times(leg.Times))
		}
	}
	w.path = chesstest.Path(w.start, w.route)
	return w
}

func (w walk) moves() int64 { return int64(len(w.path) - 1) }

func piecesNamed(names ...string) (pieces []*chess.Piece) {
	for _, name := range names {
		pieces = append(pieces, chesstest.Named(name))
	}
	return pieces
}

func TestRepeatedLegsOfAGameAreJudgedAsTheOracleReplaysThem(t *testing.T) {
	rng, pieces := chesstest.RandFor(t), piecesNamed("R", "R", "Q", "B", "vRsW", "sRfW", "R3", "DDW", "NN", "K")
	verdicts := map[bool]int{}
	for range 20_000 {
		w := drawWalk(rng, pieces)
		answer := chess.Answer{Outcome: chesstest.OneOf(rng, chess.Win, chess.Stalemate), Moves: w.moves()}
		pawn := w.end.Plus(chess.Offset{Rows: -w.moves()})
		if answer.Outcome == chess.Stalemate {
			pawn.Row--
		}
		setup := chess.Setup{Kind: chess.Game, Piece: w.piece, Board: w.board, From: w.start, To: pawn}
		q, invalid := setup.Check()
		if invalid != nil {
			continue
		}
		want := chesstest.Literal(w.board).ReplayGame(chesstest.Moves(w.piece), chesstest.Square(pawn), w.path) == answer.Outcome.String()
		if err := referee.Check(q, answer, w.route); (err == nil) != want {
			t.Fatalf("%v on %v, pawn %v, %v by %v: got %v, but the oracle says %v", w.piece.Moves(), w.board, pawn, answer, w.route, err, want)
		}
		verdicts[want]++
	}
	if min(verdicts[true], verdicts[false]) < 1000 {
		t.Errorf("one verdict is too rare: %v", verdicts)
	}
}

func TestRepeatedLegsOfAQueryAreJudgedAsTheOracleReplaysThem(t *testing.T) {
	rng, pieces := chesstest.RandFor(t), piecesNamed("R", "Q", "RDD", "R3", "NN", "nN", "nZW", "nDF", "K")
	verdicts := map[bool]int{}
	for range 10_000 {
		w := drawWalk(rng, pieces)
		var blocked []chess.Square
		for range rng.IntN(4) {
			landing := chesstest.OneOf(rng, w.path...)
			x := chess.Square{Row: int64(landing.Row + rng.IntN(5) - 2), Column: int64(landing.Column + rng.IntN(5) - 2)}
			if w.board.Contains(x) {
				blocked = append(blocked, x)
			}
		}
		setup := chess.Setup{Kind: chess.Query, Piece: w.piece, Board: chesstest.Blocked(w.board, blocked...), From: w.start, To: w.end}
		q, invalid := setup.Check()
		if invalid != nil {
			continue
		}
		want := chesstest.Literal(q.Board).ReplayQuery(chesstest.Moves(w.piece), w.path)
		if err := referee.Check(q, chess.Reached(w.moves(), true), w.route); (err == nil) != want {
			t.Fatalf("%v on %v among %v, by %v: got %v, but the oracle says %v", w.piece.Moves(), w.board, blocked, w.route, err, want)
		}
		verdicts[want]++
	}
	if min(verdicts[true], verdicts[false]) < 1000 {
		t.Errorf("one verdict is too rare: %v", verdicts)
	}
}
