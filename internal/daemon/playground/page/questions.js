// This module says what the page asks about a state, both as calls of the API and as commands of the CLI.

import { setup } from "./setup.js";
import { at, bitmapOf, columnOf, nameOf, namesOf, rowOf, sizeName } from "./squares.js";

/** @import { Square } from "./squares.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {"route" | "count" | "distances" | "pawnMap"} gives The part of the answers that it is for.
 * @property {string} method The RPC, as SERVICE/METHOD.
 * @property {object[]} requests Only a batch has more than one.
 * @property {string[]} words The arguments of the knightly command that asks the same.
 */

const SOLVER = "knightly.v1.SolverService";
const ROUTES = "knightly.v1.RouteService";

// A list of walls is easier to read than a bitmap, but only while it is short.
const MAX_LISTED_WALLS = 12;

/**
 * @param {State} state
 * @returns {Question[]}
 */
export function questionsFor(state) {
  if (state.mode === "pursuit") {
    return [game(state), pawnMap(state), distances({ ...state, walls: new Set(), men: new Set() })];
  }
  if (state.stops.length > 0) {
    return [tour(state), distances(state)];
  }
  return [route(state), count(state), distances(state)];
}

/** @type {(state: State) => Question} */
const route = (state) => ({
  title: "Route",
  gives: "route",
  method: `${SOLVER}/SolveQuery`,
  requests: [{ query: queryOf(state), with_route: true }],
  words: ["distance", ...queryFlags(state), "--route"],
});

/** @type {(state: State) => Question} */
const count = (state) => ({
  title: "Count",
  gives: "count",
  method: `${ROUTES}/CountRoutes`,
  requests: [{ query: queryOf(state) }],
  words: ["count", ...queryFlags(state)],
});

/** @type {(state: State) => Question} */
const tour = (state) => ({
  title: "Tour",
  gives: "route",
  method: `${ROUTES}/SolveTour`,
  requests: [{ ...queryOf(state), stops: state.stops.map(squareOf), in_order: state.inOrder, with_route: true }],
  words: [
    "tour",
    ...queryFlags(state),
    ...listFlag("--stops", state, state.stops),
    ...(state.inOrder ? ["--in-order"] : []),
    "--route",
  ],
});

/** @type {(state: State) => Question} */
const distances = (state) => ({
  title: "Distances",
  gives: "distances",
  method: `${SOLVER}/MapDistances`,
  requests: [{ ...pieceOf(state), board: boardOf(state), start: squareOf(state.start) }],
  words: ["map", ...pieceAndSizeFlags(state), "--from", nameOf(state.size, state.start), ...obstacleFlags(state)],
});

/** @type {(state: State) => Question} */
const game = (state) => ({
  title: "Game",
  gives: "route",
  method: `${SOLVER}/SolveGame`,
  requests: [
    {
      game: { ...pieceOf(state), board: state.size, pawn: squareOf(state.target), pursuer: squareOf(state.start) },
      with_route: true,
    },
  ],
  words: ["pursuit", ...pawnFlags(state), "--pursuer", nameOf(state.size, state.start), "--route"],
});

/** @type {(state: State) => Question} */
const pawnMap = (state) => ({
  title: "Pawn's map",
  gives: "pawnMap",
  method: `${SOLVER}/SolveBatch`,
  requests: oneTo(state.size.rows).map((row) => gamesFromRow(state, row)),
  words: ["map", ...pawnFlags(state)],
});

/**
 * Returns a chunk with a game for each square of a row, but for the pawn's.
 * @param {State} state
 * @param {number} row
 */
function gamesFromRow(state, row) {
  const columns = oneTo(state.size.columns).filter((column) => at(row, column) !== state.target);
  return {
    board: state.size,
    game_columns: {
      dictionary: [pieceOf(state)],
      pursuer_row: columns.map(() => row),
      pursuer_column: columns,
      pawn_row: columns.map(() => rowOf(state.target)),
      pawn_column: columns.map(() => columnOf(state.target)),
    },
  };
}

/** @param {number} last */
const oneTo = (last) => Array.from({ length: last }, (_, i) => i + 1);

/** @param {Square} square */
const squareOf = (square) => ({ row: rowOf(square), column: columnOf(square) });

/**
 * Returns the field of the API that takes a state's piece. Letters that repeat or mix cases are
 * Betza notation: NN is a nightrider and bR a backward rook, which as sets would mean something else.
 * @param {State} state
 * @returns {{pieces: string} | {betza: string}}
 */
function pieceOf({ piece }) {
  const isSet = /^([QRBNKP]+|[qrbnkp]+)$/.test(piece) && new Set(piece).size === piece.length;
  return isSet ? { pieces: piece } : { betza: piece };
}

/** @param {State} state */
function boardOf({ size, walls, men }) {
  const isListed = walls.size <= MAX_LISTED_WALLS;
  return {
    ...size,
    blocked: walls.size > 0 && isListed ? [...walls].map(squareOf) : undefined,
    blocked_bitmap: isListed ? undefined : bitmapOf(size, walls),
    occupied: men.size > 0 ? [...men].map(squareOf) : undefined,
  };
}

/** @param {State} state */
function queryOf(state) {
  return { ...pieceOf(state), board: boardOf(state), start: squareOf(state.start), target: squareOf(state.target) };
}

/** @param {State} state */
function pieceAndSizeFlags(state) {
  // --piece refuses notation that could also be letters, such as NN.
  const isPlain = "pieces" in pieceOf(state) || Object.hasOwn(setup.notations, state.piece);
  return [isPlain ? "--piece" : "--betza", state.piece, "--board", sizeName(state.size)];
}

/** @param {State} state */
function queryFlags(state) {
  const ends = ["--from", nameOf(state.size, state.start), "--to", nameOf(state.size, state.target)];
  return [...pieceAndSizeFlags(state), ...ends, ...obstacleFlags(state)];
}

/** @param {State} state */
function pawnFlags(state) {
  return [...pieceAndSizeFlags(state), "--pawn", nameOf(state.size, state.target)];
}

/** @param {State} state */
function obstacleFlags(state) {
  return [...listFlag("--blocked", state, [...state.walls]), ...listFlag("--occupied", state, [...state.men])];
}

/**
 * @param {string} flag
 * @param {State} state
 * @param {readonly Square[]} squares
 */
function listFlag(flag, state, squares) {
  return squares.length > 0 ? [flag, namesOf(state.size, squares)] : [];
}
