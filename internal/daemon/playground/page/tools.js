// This module says what a click or a drag on the board does to the state.

import { at, columnOf, rowOf } from "./squares.js";

/** @import { Square } from "./squares.js" */
/** @import { State } from "./state.js" */

/** @typedef {"start" | "target" | "stop" | "wall" | "man"} Tool */

/**
 * A Stroke is one click or drag. It is applied to each square that it passes, and skips those that do not suit it.
 * @typedef {(state: State, square: Square) => State} Stroke
 */

/**
 * Returns the stroke of a tool that is pressed on a square. One that finds its own kind there erases.
 * @param {Tool} tool
 * @param {State} state
 * @param {Square} square
 * @returns {Stroke}
 */
export function strokeOf(tool, state, square) {
  switch (tool) {
    case "start":
      return moveStart;
    case "target":
      return moveTarget;
    case "stop":
      return state.stops.includes(square) ? eraseStop : placeStop(state.stops.length);
    case "wall":
      return state.walls.has(square) ? eraseWall : paintWall;
    case "man":
      return state.men.has(square) ? eraseMan : paintMan;
  }
}

/**
 * Returns the squares whose pieces can be dragged, each with the stroke that drags it.
 * With the tool for stops, a press on a stop erases it instead.
 * @param {Tool} tool
 * @param {State} state
 * @returns {{square: Square, stroke: Stroke}[]}
 */
export function handlesOf(tool, state) {
  const pawnAsShown = state.mode === "pursuit" ? [at(rowOf(state.target) + state.move, columnOf(state.target))] : [];
  const stops = state.mode === "route" && tool !== "stop" ? state.stops : [];
  return [
    { square: state.start, stroke: moveStart },
    { square: state.target, stroke: moveTarget },
    ...pawnAsShown.map((square) => ({ square, stroke: moveTarget })),
    ...stops.map((square, index) => ({ square, stroke: placeStop(index) })),
  ];
}

/** @type {Stroke} */
function moveStart(state, square) {
  const isBarred = state.mode === "pursuit" ? square === state.target : state.walls.has(square);
  return isBarred ? state : { ...state, start: square };
}

/** @type {Stroke} */
function moveTarget(state, square) {
  const isBarred = state.mode === "pursuit" ? square === state.start : state.walls.has(square);
  return isBarred ? state : { ...state, target: square };
}

/**
 * Returns a stroke that moves the stop with the given place in the list, or adds one after the last.
 * @param {number} index
 * @returns {Stroke}
 */
function placeStop(index) {
  return (state, square) => {
    const isBarred = state.walls.has(square) || state.men.has(square) || state.stops.includes(square);
    return isBarred ? state : { ...state, stops: state.stops.toSpliced(index, 1, square) };
  };
}

/** @type {Stroke} */
function eraseStop(state, square) {
  return { ...state, stops: state.stops.filter((stop) => stop !== square) };
}

/** @type {Stroke} */
function paintWall(state, square) {
  const isBarred = square === state.start || square === state.target || state.stops.includes(square);
  return isBarred ? state : { ...state, walls: new Set(state.walls).add(square), men: without(state.men, square) };
}

/** @type {Stroke} */
function eraseWall(state, square) {
  return { ...state, walls: without(state.walls, square) };
}

/** @type {Stroke} */
function paintMan(state, square) {
  const isBarred = square === state.start || state.stops.includes(square);
  return isBarred ? state : { ...state, men: new Set(state.men).add(square), walls: without(state.walls, square) };
}

/** @type {Stroke} */
function eraseMan(state, square) {
  return { ...state, men: without(state.men, square) };
}

/**
 * @param {ReadonlySet<Square>} squares
 * @param {Square} square
 */
function without(squares, square) {
  const others = new Set(squares);
  others.delete(square);
  return others;
}
