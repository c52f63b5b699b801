// This module has the position that the user sets up.

import { InputError, at, columnOf, isOn, nearestOn, rowOf } from "./squares.js";

/** @import { Size, Square } from "./squares.js" */

/**
 * A State is all that a link shares. It never changes: an edit makes a new one.
 * A pursuit has no walls, men or stops, but keeps them for a return to routes.
 * @typedef {object} State
 * @property {"route" | "pursuit"} mode
 * @property {string} piece A name, letters of QRBNKP, or Betza notation.
 * @property {Size} size
 * @property {Square} start Where the piece starts. In a pursuit, that is the pursuer.
 * @property {Square} target Where the piece must end. In a pursuit, this is where the pawn starts.
 * @property {readonly Square[]} stops
 * @property {boolean} inOrder Whether the stops are to be visited as they are listed.
 * @property {ReadonlySet<Square>} walls
 * @property {ReadonlySet<Square>} men
 * @property {number} move How many moves of a pursuit are shown.
 * @property {{start: Square, target: Square}} [otherEnds] Those that the other mode had. A link leaves these out.
 */

/** @type {State} */
export const opening = {
  mode: "route",
  piece: "knight",
  size: { rows: 8, columns: 8 },
  start: at(1, 1),
  target: at(8, 8),
  stops: [],
  inOrder: false,
  walls: new Set(),
  men: new Set(),
  move: 0,
};

/**
 * Reads a piece as far as the page needs to. What it means is left to the server.
 * @param {string} text
 */
export function parsePiece(text) {
  const piece = text.trim();
  if (piece === "") {
    throw new InputError("a piece is needed, such as knight, QN or fRbW");
  }
  // The piece goes into commands that are pasted into a terminal, which would act on such a character.
  if (/\p{C}/u.test(piece)) {
    throw new InputError(`${JSON.stringify(piece)} has a control character or an invisible one`);
  }
  return piece;
}

/**
 * Returns a state on another board. The start and the target move in if they must, and all else outside is dropped.
 * @param {State} state
 * @param {Size} size
 * @returns {State}
 */
export function resized(state, size) {
  const start = nearestOn(size, rowOf(state.start), columnOf(state.start));
  const target = nearestOn(size, rowOf(state.target), columnOf(state.target));
  /** @param {Iterable<Square>} squares */
  const inside = (squares) => [...squares].filter((square) => isOn(size, square));
  const ends = state.mode === "route" ? [start, target] : [];
  const walls = new Set(inside(state.walls).filter((wall) => !ends.includes(wall)));
  return { ...state, size, start, target, walls, stops: inside(state.stops), men: new Set(inside(state.men)) };
}

/**
 * Returns a state in a mode, with the start and the target that it last had there.
 * @param {State} state
 * @param {State["mode"]} mode
 * @returns {State}
 */
export function inMode(state, mode) {
  if (mode === state.mode) {
    return state;
  }
  const ends = { start: state.start, target: state.target };
  const firstEnds = mode === "pursuit" ? { ...ends, target: firstPawn(state) } : ends;
  return resized({ ...state, mode, ...(state.otherEnds ?? firstEnds), otherEnds: ends }, state.size);
}

/**
 * Returns the target if a pawn there would make a game, and otherwise a square in the middle.
 * @param {State} state
 */
function firstPawn({ size, start, target }) {
  const [row, column] = [Math.ceil(size.rows / 2), Math.ceil(size.columns / 2)];
  const candidates = [target, at(row, column), at(row, column + 1)];
  return candidates.find((square) => square !== start && rowOf(square) < size.rows) ?? target;
}
