// This module draws a state and its answers on the board.

import { pawnAfter, pursuerAfter, shownMove } from "./game.js";
import { Pen } from "./pen.js";
import { setup, signOf } from "./setup.js";
import { columnOf, isOn, lineBetween, rowOf, squaresOf } from "./squares.js";

/** @import { Parts } from "./answers.js" */
/** @import { Sign } from "./setup.js" */
/** @import { Square } from "./squares.js" */
/** @import { State } from "./state.js" */

const { colours, grounds, heat, signs } = setup;

// A smaller square, in the pixels of CSS, has no room for both an outcome's mark and its moves.
const MIN_SIDE_FOR_MOVES = 38;

/**
 * Draws the board. During a drag the answers may be those of a moment ago, but they are for a board of this size.
 * @param {HTMLCanvasElement} canvas
 * @param {State} state
 * @param {Parts} answers
 * @param {Square} [cursor] The square that the keyboard is on.
 */
export function drawBoard(canvas, state, answers, cursor) {
  const pen = new Pen(canvas, state.size);
  if (state.mode === "route") {
    drawDistances(pen, state, answers);
    drawRoute(pen, state, answers);
  } else {
    drawPawnMap(pen, state, answers);
    drawGame(pen, state, answers);
  }
  if (cursor !== undefined) {
    pen.frame(cursor);
  }
}

/** @param {Square} square */
const plainColour = (square) => ((rowOf(square) + columnOf(square)) % 2 ? colours.lightSquare : colours.darkSquare);

/**
 * Returns the colour of a distance, given as a part of the farthest.
 * @param {number} part
 */
function heatColour(part) {
  const place = part * (heat.length - 1);
  const lower = Math.min(Math.floor(place), heat.length - 2);
  const channels = [1, 3, 5].map((offset) => {
    const [from, to] = [lower, lower + 1].map((i) => parseInt(heat[i].slice(offset, offset + 2), 16));
    return Math.round(from + (to - from) * (place - lower));
  });
  return `rgb(${channels.join(" ")})`;
}

/**
 * Returns the squares through whose middles a route's line goes. A number there could not be read.
 * @param {Square[]} path
 */
function crossedBy(path) {
  return path.slice(1).flatMap((to, i) => {
    const from = path[i];
    const [rows, columns] = [rowOf(to) - rowOf(from), columnOf(to) - columnOf(from)];
    /** @param {Square} square */
    const isOnLine = (square) => (rowOf(square) - rowOf(from)) * columns === (columnOf(square) - columnOf(from)) * rows;
    return lineBetween(from, to).filter(isOnLine);
  });
}

/** @type {(pen: Pen, state: State, answers: Parts) => void} */
function drawDistances(pen, state, { distances, route }) {
  const farthest = Math.max(1, ...(distances ?? []));
  const heatColours = Array.from({ length: farthest + 1 }, (_, moves) => heatColour(moves / farthest));
  pen.paintSquares((square, index) => {
    if (state.walls.has(square)) {
      return grounds.wall;
    }
    if (!distances) {
      return plainColour(square);
    }
    return distances[index] < 0 ? grounds.unreachable : heatColours[distances[index]];
  });
  pen.grid();

  if (!distances || !pen.fits(farthest)) {
    return;
  }
  const { start, target, stops, walls, men } = state;
  const covered = new Set([start, target, ...stops, ...walls, ...men, ...crossedBy(route?.path ?? [])]);
  for (const [index, square] of squaresOf(state.size).entries()) {
    if (distances[index] >= 0 && !covered.has(square)) {
      pen.number(square, distances[index], "middle");
    }
  }
}

/** @type {(pen: Pen, state: State, answers: Parts) => void} */
function drawRoute(pen, state, { route }) {
  for (const man of state.men) {
    pen.sign(man, signs.man, { isSmall: true });
  }
  const path = route?.path ?? [];
  const signed = new Set([state.start, state.target, ...state.stops]);
  pen.line(path, colours.piece, "solid");
  for (const [move, square] of path.entries()) {
    if (!signed.has(square)) {
      pen.landing(square, move, colours.piece);
    }
  }
  for (const [index, stop] of state.stops.entries()) {
    const visit = route?.order.indexOf(index) ?? -1;
    drawSign(pen, state, stop, signs.stop, { label: visit < 0 ? "" : String(visit + 1) });
  }
  drawSign(pen, state, state.target, signs.target);
  drawSign(pen, state, state.start, signOf(state.piece));
}

/** @type {(pen: Pen, state: State, answers: Parts) => void} */
function drawPawnMap(pen, state, { pawnMap, route }) {
  const move = shownMove(state, route);
  const covered = [state.start, pawnAfter(state, route, move), pursuerAfter(state, route, move)];
  pen.paintSquares((square) => {
    const game = pawnMap?.get(square);
    if (!game) {
      return plainColour(square);
    }
    // A mark would only clutter a sign that stands on it.
    return covered.includes(square) ? grounds[game.outcome].colour : grounds[game.outcome];
  });
  pen.grid();

  if (!pawnMap || pen.squareSide < MIN_SIDE_FOR_MOVES) {
    return;
  }
  for (const [square, { outcome, moves }] of pawnMap) {
    if (outcome !== "loss" && !covered.includes(square)) {
      pen.number(square, moves, "corner");
    }
  }
}

/** @type {(pen: Pen, state: State, answers: Parts) => void} */
function drawGame(pen, state, { route }) {
  const move = shownMove(state, route);
  const path = route?.path ?? [];
  if (route) {
    pen.line([state.target, pawnAfter(state, route, Infinity)], colours.pawn, "dashed");
    pen.line(path, colours.piece, "solid");
  }
  for (const [landing, square] of path.entries()) {
    if (landing > 0 && landing !== move) {
      pen.landing(square, landing, colours.piece);
    }
  }

  const piece = signOf(state.piece);
  if (move > 0) {
    drawSign(pen, state, state.target, signs.pawn, { isFaint: true });
    drawSign(pen, state, state.start, piece, { isFaint: true });
  }
  const isPawnTaken = route?.outcome === "win" && move === route.moves;
  if (!isPawnTaken) {
    drawSign(pen, state, pawnAfter(state, route, move), signs.pawn);
  }
  drawSign(pen, state, pursuerAfter(state, route, move), piece);
}

/**
 * Draws a sign, unless the user has typed a square that is off the board.
 * @type {(pen: Pen, state: State, square: Square, sign: Sign, options?: Parameters<Pen["sign"]>[2]) => void}
 */
function drawSign(pen, state, square, sign, options) {
  if (isOn(state.size, square)) {
    pen.sign(square, sign, options);
  }
}
