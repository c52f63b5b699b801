// This module has squares and boards, and the ways in which they are written.

/**
 * A Square is a row and a column in one number, so that squares can be compared and kept in sets.
 * Row 1, column 1 is a board's bottom left.
 * @typedef {number} Square
 */

/** @typedef {{rows: number, columns: number}} Size */

const MAX_SIDE = 100;
const ROW_STRIDE = 1000;
const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/** An InputError says why text from a field or a link cannot be read. */
export class InputError extends Error {}

/** @type {(row: number, column: number) => Square} */
export const at = (row, column) => row * ROW_STRIDE + column;

/** @param {Square} square */
export const rowOf = (square) => Math.floor(square / ROW_STRIDE);

/** @param {Square} square */
export const columnOf = (square) => square % ROW_STRIDE;

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(size: Size, row: number, column: number) => Square} */
export const nearestOn = (size, row, column) => at(clamp(row, 1, size.rows), clamp(column, 1, size.columns));

/** @type {(size: Size, square: Square) => boolean} */
export const isOn = (size, square) => nearestOn(size, rowOf(square), columnOf(square)) === square;

/**
 * Returns a square's place in the order of the API's maps and bitmaps: row by row, from the bottom left.
 * @type {(size: Size, square: Square) => number}
 */
export const indexOn = (size, square) => (rowOf(square) - 1) * size.columns + columnOf(square) - 1;

/**
 * Returns all of a board's squares, in the order of indexOn.
 * @param {Size} size
 */
export function squaresOf({ rows, columns }) {
  return Array.from({ length: rows * columns }, (_, i) => at(Math.floor(i / columns) + 1, (i % columns) + 1));
}

/**
 * Returns the squares of a straight line, without the first unless it is the only one.
 * @param {Square} first
 * @param {Square} last
 */
export function lineBetween(first, last) {
  const rows = rowOf(last) - rowOf(first);
  const columns = columnOf(last) - columnOf(first);
  const length = Math.max(1, Math.abs(rows), Math.abs(columns));
  return Array.from({ length }, (_, i) => {
    const part = (i + 1) / length;
    return at(rowOf(first) + Math.round(rows * part), columnOf(first) + Math.round(columns * part));
  });
}

/**
 * Returns a column's letter, or its number if the board is too wide for letters.
 * @type {(size: Size, column: number) => string}
 */
export const columnName = (size, column) => (size.columns <= LETTERS.length ? LETTERS[column - 1] : String(column));

/**
 * Returns a square's name as in chess if it has one, and otherwise its row and column.
 * @param {Size} size
 * @param {Square} square
 */
export function nameOf(size, square) {
  const hasLetter = size.columns <= LETTERS.length && isOn(size, square);
  return hasLetter ? `${LETTERS[columnOf(square) - 1]}${rowOf(square)}` : `${rowOf(square)},${columnOf(square)}`;
}

/** @type {(size: Size, squares: Iterable<Square>) => string} */
export const namesOf = (size, squares) => Array.from(squares, (square) => nameOf(size, square)).join(" ");

/** @param {Size} size */
export const sizeName = (size) => `${size.rows}x${size.columns}`;

/**
 * Reads a square. Whether it is on the board is left to the server.
 * @param {string} text
 */
export function parseSquare(text) {
  const name = /^\s*([a-z])(\d{1,3})\s*$/i.exec(text);
  if (name) {
    return at(Number(name[2]), LETTERS.indexOf(name[1].toLowerCase()) + 1);
  }
  const numbers = /^\s*(\d{1,3})\s*,\s*(\d{1,3})\s*$/.exec(text);
  if (numbers) {
    return at(Number(numbers[1]), Number(numbers[2]));
  }
  throw new InputError(`"${text}" is not a square of the board, such as e3, or 3,5 for row 3 and column 5`);
}

/** @param {string} text */
export function parseSquares(text) {
  const words = text.match(/\d+\s*,\s*\d+|[^\s,;]+/g) ?? [];
  return words.map(parseSquare);
}

/**
 * @param {string} text
 * @returns {Size}
 */
export function parseSize(text) {
  const sides = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text);
  if (!sides) {
    throw new InputError(`"${text}" is not a number of rows and of columns, such as 8x8`);
  }
  const [rows, columns] = [Number(sides[1]), Number(sides[2])];
  if (Math.min(rows, columns) < 1 || Math.max(rows, columns) > MAX_SIDE) {
    throw new InputError(`"${text}" has a side outside 1 to ${MAX_SIDE}; the commands below take larger boards`);
  }
  return { rows, columns };
}

/** @param {Size} size */
const bitmapBytes = (size) => Math.ceil((size.rows * size.columns) / 8);

/**
 * Returns squares of a board as the API's blocked_bitmap has them in JSON.
 * @param {Size} size
 * @param {Iterable<Square>} squares
 */
export function bitmapOf(size, squares) {
  const bytes = new Uint8Array(bitmapBytes(size));
  for (const square of squares) {
    const index = indexOn(size, square);
    bytes[index >> 3] |= 1 << index % 8;
  }
  return btoa(String.fromCharCode(...bytes));
}

/**
 * Reads what bitmapOf wrote.
 * @param {Size} size
 * @param {string} text
 */
export function parseBitmap(size, text) {
  const digits = text.replace(/=+$/, "");
  if (!/^[A-Za-z0-9+/]*$/.test(digits) || digits.length !== Math.ceil((bitmapBytes(size) * 8) / 6)) {
    throw new InputError(`is not a bitmap of ${sizeName(size)} squares; the link may have been cut short`);
  }
  const bytes = atob(digits);
  return new Set(squaresOf(size).filter((_, index) => bytes.charCodeAt(index >> 3) & (1 << index % 8)));
}
