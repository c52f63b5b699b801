// This module replays a pursuit that the server has solved. In each move the pawn steps up, and then the pursuer plays.

import { at, columnOf, rowOf } from "./squares.js";

/** @import { Route } from "./answers.js" */
/** @import { State } from "./state.js" */

/**
 * Returns the number of moves that there are to show. A loss ends with the pawn's step to the top row.
 * @param {State} state
 * @param {Route} [game]
 */
export function lastMove(state, game) {
  if (!game) {
    return 0;
  }
  return game.outcome === "loss" ? Math.max(0, state.size.rows - rowOf(state.target)) : game.moves;
}

/**
 * Returns the move to show. A link may name one past the end.
 * @param {State} state
 * @param {Route} [game]
 */
export function shownMove(state, game) {
  return Math.min(state.move, lastMove(state, game));
}

/**
 * Returns the pawn's square after a move, or at the end if that comes first.
 * @param {State} state
 * @param {Route | undefined} game
 * @param {number} move
 */
export function pawnAfter(state, game, move) {
  return at(rowOf(state.target) + Math.min(move, lastMove(state, game)), columnOf(state.target));
}

/**
 * Returns the pursuer's square after a move. In a loss it stays, since no move of its own is better than another.
 * @param {State} state
 * @param {Route | undefined} game
 * @param {number} move
 */
export function pursuerAfter(state, game, move) {
  return move > 0 && game?.path[move] ? game.path[move] : state.start;
}
