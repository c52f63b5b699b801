// Package pursuit decides whether a piece catches a running pawn: by formula for the
// knight, and for any other piece from its distances or by following every line of play.
package pursuit

import (
	"github.com/knightly/knightly/internal/chess"
	"github.com/knightly/knightly/internal/solver/knight"
)

// Knight solves a game whose pursuer is the plain knight, in constant time.
//
// Both sides change colour on every turn. So a knight that starts on the pawn's
// colour can only ever land on the pawn, and one that does not can only land
// above it: just one of win and stalemate is open, and no route to it can end
// the game sooner in the other way.
//
// After t turns the square to land on is (e+t, y) from the knight's start. The
// colours give its distance the parity of t, and spare moves can be spent in
// pairs, so the answer is the least t at which that distance is at most t. The
// knight's lower bound requires
//
//	|e+t| ≤ 2t,   y ≤ 2t,   |e+t| + y ≤ 3t,
//
// which give the first t to try. It fails only for the near pairs whose distance
// exceeds the bound, all of them within 5 moves, or on two columns, where every
// fourth t will do. So the loop runs at most six times.
//
// e and y are under 10^18 in size, so no sum here passes 3·10^18.
func Knight(game *chess.Question) chess.Answer {
	d := game.From.To(game.To)
	above := (d.Rows ^ d.Columns) & 1
	e, y := d.Rows+above, chess.Abs(d.Columns)

	last := lastTurn(game)
	for t := max(e, (2-e)/3, (y+1)/2, (e+y+1)/2, (y-e+3)/4); t <= last; t++ {
		goal := chess.Square{Row: game.To.Row + above + t, Column: game.To.Column}
		if moves, reachable := knight.DistanceOn(game.Board, game.From, goal); reachable && moves <= t {
			return chess.Answer{Outcome: chess.Win + chess.Outcome(above), Moves: t}
		}
	}
	return loss(game)
}

// BackAndForth returns a run that spends an even number of moves at the pursuer's start, or none if it cannot.
func BackAndForth(game *chess.Question, moves int64) chess.Run {
	for _, m := range game.Piece.Moves() {
		if game.Board.Contains(game.From.Plus(m.Leap)) && game.Piece.Covers(m.Leap.Times(-1)) {
			return chess.Repeat(moves/2, m.Leap, m.Leap.Times(-1))
		}
	}
	return chess.Run{}
}

// lastTurn returns how many moves the pursuer has, or -1 if the pawn starts on the top row.
func lastTurn(game *chess.Question) int64 { return game.Board.Rows() - game.To.Row - 1 }

func loss(game *chess.Question) chess.Answer {
	return chess.Answer{Outcome: chess.Loss, Moves: max(0, lastTurn(game))}
}

// LastSquare returns where the pursuer stands after a win or a stalemate.
func LastSquare(game *chess.Question, answer chess.Answer) chess.Square {
	square := chess.Square{Row: game.To.Row + answer.Moves, Column: game.To.Column}
	if answer.Outcome == chess.Stalemate {
		square.Row++
	}
	return square
}
