// This module writes a state as the fragment of a URL, and reads it back. A fragment never reaches a server.

import {
  InputError,
  bitmapOf,
  nameOf,
  namesOf,
  parseBitmap,
  parseSize,
  parseSquare,
  parseSquares,
  sizeName,
} from "./squares.js";
import { inMode, opening, parsePiece, resized } from "./state.js";

/** @import { Size, Square } from "./squares.js" */
/** @import { State } from "./state.js" */

/**
 * Each key of a link has a reader. They run in this order, because a mode and a bitmap depend on the board.
 * @type {Record<string, (text: string, state: State) => Partial<State>>}
 */
const readers = {
  piece: (text) => ({ piece: parsePiece(text) }),
  board: (text, state) => resized(state, parseSize(text)),
  mode: (text, state) => inMode(state, parseWord(text, ["route", "pursuit"])),
  start: (text) => ({ start: parseSquare(text) }),
  target: (text) => ({ target: parseSquare(text) }),
  stops: (text) => ({ stops: parseSquares(text) }),
  order: (text) => ({ inOrder: parseWord(text, ["best", "given"]) === "given" }),
  move: (text) => ({ move: parseCount(text) }),
  walls: (text, { size }) => ({ walls: parseSet(size, text) }),
  men: (text, { size }) => ({ men: parseSet(size, text) }),
};

/**
 * Returns the fragment for a state, with its #.
 * @param {State} state
 */
export function linkTo(state) {
  const { size } = state;
  const values = {
    mode: state.mode,
    piece: state.piece,
    board: sizeName(size),
    start: nameOf(size, state.start),
    target: nameOf(size, state.target),
    stops: namesOf(size, state.stops),
    order: state.inOrder ? "given" : "",
    move: state.move > 0 ? String(state.move) : "",
    walls: writeSet(size, state.walls),
    men: writeSet(size, state.men),
  };
  const given = Object.entries(values).filter(([, text]) => text !== "");
  return `#${new URLSearchParams(given)}`.replaceAll("%2C", ",");
}

/**
 * Reads a fragment. What it leaves out is as when the page opens. It throws an InputError that names the key.
 * @param {string} fragment
 * @returns {State}
 */
export function parseLink(fragment) {
  const values = new URLSearchParams(fragment.replace(/^#/, ""));
  const unknown = [...values.keys()].find((key) => !Object.hasOwn(readers, key));
  if (unknown !== undefined) {
    throw new InputError(`"${unknown}" is not one of its keys, which are ${Object.keys(readers).join(", ")}`);
  }
  let state = opening;
  for (const [key, read] of Object.entries(readers)) {
    const [text, ...others] = values.getAll(key);
    try {
      if (others.length > 0) {
        throw new InputError("is given twice");
      }
      state = text === undefined ? state : { ...state, ...read(text, state) };
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${key}: ${error.message}`) : error;
    }
  }
  return state;
}

/**
 * Returns a set of squares as a bitmap in the digits that a URL need not escape, or "" for an empty set.
 * @param {Size} size
 * @param {ReadonlySet<Square>} squares
 */
function writeSet(size, squares) {
  if (squares.size === 0) {
    return "";
  }
  return bitmapOf(size, squares).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {Size} size
 * @param {string} text
 */
function parseSet(size, text) {
  return parseBitmap(size, text.replaceAll("-", "+").replaceAll("_", "/"));
}

/**
 * @template {string} const Word
 * @param {string} text
 * @param {Word[]} words
 */
function parseWord(text, words) {
  const word = words.find((candidate) => candidate === text);
  if (word === undefined) {
    throw new InputError(`"${text}" is not ${words.join(" or ")}`);
  }
  return word;
}

/** @param {string} text */
function parseCount(text) {
  if (!/^\d{1,3}$/.test(text)) {
    throw new InputError(`"${text}" is not a number from 0 to 999`);
  }
  return Number(text);
}
