package pursuit

import (
	"math/big"
	"slices"

	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/budget"
	"github.com/knightly/knightly/internal/solver/straight"
)

// firstTurns is how many turns of a game on a large board are played at the first try.
const firstTurns = 64

// Any solves a game with any pursuer, and with withRoute also gives
// the route behind a win or a stalemate. It fails only if the meter does.
//
// It plays the first turns, on just the part of the board that the pursuer can reach in those. If they
// have no win, it plays twice as many. So its work follows the length of the game, and not the board's size.
func Any(game *chess.Question, withRoute bool, meter *budget.Meter) (chess.Answer, []chess.Run, error) {
	last, soonest := lastTurn(game), soonestEnd(game)
	if soonest > max(0, last) {
		return loss(game), nil, nil
	}
	for turns := max(soonest, firstTurns); ; turns *= 2 {
		window := reachedWithin(game, min(turns, last))
		if turns > last || window == game.Board.Whole() {
			turns = last
		}
		p := play{game: game, withRoute: withRoute, meter: meter}
		err := meter.Try(meter.Left(), func() error { return p.playOn(window, min(soonest, turns), turns) })
		if err != nil {
			return chess.Answer{}, nil, err
		}
		if p.isSettled || turns == last {
			return p.answer, p.runs(), nil
		}
	}
}

// soonestEnd returns a turn before which the pursuer can land neither on the pawn nor above it.
func soonestEnd(game *chess.Question) int64 {
	if game.Piece.Rides() {
		return 0
	}
	return (game.From.To(game.To).Reach() - 1) / (game.Piece.Reach() + 1)
}

// reachedWithin returns a window that has every square on which the pursuer can
// stand within some turns, and every square of the board that is a move from those.
func reachedWithin(game *chess.Question, turns int64) chess.Window {
	margin := chess.MaxCoordinate
	if reach := max(1, game.Piece.Reach()); max(0, turns) < margin/reach {
		margin = (max(0, turns) + 1) * reach
	}
	from := game.From
	corner := chess.Square{Row: max(1, from.Row-margin), Column: max(1, from.Column-margin)}
	top, right := min(game.Board.Rows(), from.Row+margin), min(game.Board.Columns(), from.Column+margin)
	return chess.Window{Corner: corner, Rows: top - corner.Row + 1, Columns: right - corner.Column + 1}
}

// A play keeps the set of squares on which the pursuer can stand after each turn.
//
// The square above the pawn leaves the set, because the game ends there. The pawn never
// blocks a slide that matters: a slide that reaches it could stop and win, and the first win ends the play.
type play struct {
	game      *chess.Question
	withRoute bool
	meter     *budget.Meter

	bits    *bitboard
	shift   chess.Offset // goes from a square of the game to its place on the bitboard
	history []*big.Int   // has the set before each turn, if a route is wanted

	answer    chess.Answer
	isSettled bool // There is a win, or every line has ended, so more turns would change nothing.
}

// playOn plays up to the given turns within a window. It does not start if it cannot afford the fewest that may do.
func (p *play) playOn(window chess.Window, fewestTurns, turns int64) error {
	board, _ := chess.NewBoard(window.Rows, window.Columns)
	if !board.HasAtMost(p.meter.Limit().Bytes) {
		return budget.ErrOutOfMemory
	}
	if fewestTurns > p.meter.Left()/wordsOf(board) {
		return budget.ErrOutOfProbes
	}
	if err := p.meter.Hold(workingSets * setBytes(board)); err != nil {
		return err
	}
	p.bits, p.shift = newBitboard(p.game.Piece, board), window.Corner.To(chess.Square{Row: 1, Column: 1})
	p.answer = loss(p.game)
	places := new(big.Int).SetBit(new(big.Int), p.bits.bit(p.game.From.Plus(p.shift)), 1)
	for turn := int64(0); turn <= turns && !p.isSettled; turn++ {
		if turn > 0 {
			if err := p.takeTurn(places); err != nil {
				return err
			}
		}
		p.judge(places, turn)
		p.isSettled = p.answer.Outcome == chess.Win || places.Sign() == 0
	}
	return nil
}

func (p *play) takeTurn(places *big.Int) error {
	if p.withRoute {
		p.history = append(p.history, new(big.Int).Set(places))
		if err := p.meter.Hold(setBytes(p.bits.board)); err != nil {
			return err
		}
	}
	// Every turn costs something, even if the pursuer has no move.
	if err := p.meter.Spend(wordsOf(p.bits.board)); err != nil {
		return err
	}
	return p.bits.move(places, p.meter)
}

// judge notes a win, or the first stalemate, at the end of a turn.
func (p *play) judge(places *big.Int, turn int64) {
	pawn := p.game.To.Plus(p.shift).Plus(chess.Offset{Rows: turn})
	if p.bits.has(places, pawn) {
		p.answer = chess.Answer{Outcome: chess.Win, Moves: turn}
	} else if above := pawn.Plus(chess.Offset{Rows: 1}); p.bits.has(places, above) {
		places.SetBit(places, p.bits.bit(above), 0)
		if p.answer.Outcome == chess.Loss {
			p.answer = chess.Answer{Outcome: chess.Stalemate, Moves: turn}
		}
	}
}

func (p *play) runs() (runs []chess.Run) {
	if !p.withRoute || p.answer.Outcome == chess.Loss {
		return nil
	}
	start, at := p.game.From.Plus(p.shift), LastSquare(p.game, p.answer).Plus(p.shift)
	line := start.To(at)
	stray := func(s chess.Square) float64 { return straight.Stray(line, start.To(s)) }
	for _, before := range slices.Backward(p.history[:p.answer.Moves]) {
		from := p.bits.origin(at, before, stray)
		runs = chess.Extend(runs, from.To(at))
		at = from
	}
	slices.Reverse(runs)
	return runs
}

// workingSets is how many sets of squares a play holds, without its history.
const workingSets = 8

func setBytes(board chess.Board) int64 {
	const fixedBytes = 80
	return fixedBytes + int64(board.Area())/4 // Padding at most doubles a row.
}

// AnyProbes returns about the work of Any on a searchable board. A turn handles 64 squares at a time.
func AnyProbes(game *chess.Question) int64 {
	return game.Board.Rows() * wordsOf(game.Board) * int64(len(game.Piece.Moves()))
}

// AnyBytes bounds the memory that Any needs on a searchable board.
func AnyBytes(game *chess.Question, withRoute bool) int64 {
	sets := int64(workingSets)
	if withRoute {
		sets += game.Board.Rows()
	}
	return sets * setBytes(game.Board)
}

// AnyFits reports whether Any is sure to solve a game within a budget, even with its route.
func AnyFits(game *chess.Question, limit budget.Budget) bool {
	if !game.Board.Searchable() || AnyBytes(game, true) > limit.Bytes {
		return false
	}
	const replays = 3 // All the tries together play at most this many times the game's turns.
	shifts := int64(1)
	for _, m := range game.Piece.Moves() {
		shifts += min(m.Range, max(game.Board.Rows(), game.Board.Columns()))
	}
	return shifts <= limit.Probes/(replays*game.Board.Rows()*wordsOf(game.Board))
}
