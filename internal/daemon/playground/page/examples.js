// This module has the positions that the page offers to start from.

import { columnOf, parseSize, parseSquare, parseSquares, rowOf, squaresOf } from "./squares.js";
import { opening } from "./state.js";

/** @import { Square } from "./squares.js" */
/** @import { State } from "./state.js" */

/** @type {(piece: string, size: string, start: string, target: string) => State} */
const route = (piece, size, start, target) => ({
  ...opening,
  piece,
  size: parseSize(size),
  start: parseSquare(start),
  target: parseSquare(target),
});

/** @type {(piece: string, size: string, pursuer: string, pawn: string) => State} */
const pursuit = (piece, size, pursuer, pawn) => ({ ...route(piece, size, pursuer, pawn), mode: "pursuit" });

/** @type {(state: State, isWall: (square: Square) => boolean) => State} */
const withWalls = (state, isWall) => ({ ...state, walls: new Set(squaresOf(state.size).filter(isWall)) });

const MAZE = [
  ".....#.........#...",
  ".###.#.#######.#.#.",
  ".#...#.#.....#...#.",
  ".#.###.#.###.#####.",
  ".#.....#...#.....#.",
  ".#########.#####.#.",
  "...#.......#...#...",
  "##.#.#######.#.####",
  "...#.....#...#.....",
  ".#######.#.#######.",
  ".#.....#...#.....#.",
  ".#.###.#####.###.#.",
  "...#...........#...",
];

/** @param {Square} square */
const isMazeWall = (square) => MAZE[MAZE.length - rowOf(square)][columnOf(square) - 1] === "#";

/**
 * Every tenth line is a wall. Its doors are at uneven places, and some are missing.
 * @param {Square} square
 */
function isRoomWall(square) {
  /** @type {(line: number, along: number) => boolean} */
  const isSolid = (line, along) => {
    const door = (line * 4 + Math.floor(along / 10) ** 2 * 5 + 1) % 11;
    const isDoor = along % 10 > 0 && Math.abs((along % 10) - door) <= 1 && door > 1;
    return line % 10 === 0 && line < 100 && !isDoor;
  };
  return isSolid(rowOf(square), columnOf(square)) || isSolid(columnOf(square), rowOf(square));
}

/**
 * The examples are by group, and then by title.
 * @type {Record<string, Record<string, State>>}
 */
export const examples = {
  Routes: {
    "A knight on a chessboard": opening,
    "A rook in a maze": withWalls(route("rook", "13x19", "a1", "s13"), isMazeWall),
    "A fairy piece: the zebra": route("zebra", "16x16", "h8", "i8"),
    "A xiangqi horse among men": { ...route("mao", "10x9", "b1", "e9"), men: new Set(parseSquares("b2 e4 g7 c7 d8")) },
    "A tour of the corners": { ...route("knight", "8x8", "d4", "h8"), stops: parseSquares("a1 a8 h1") },
    "A walker in 100×100 rooms": withWalls(route("walker", "100x100", "5,5", "95,95"), isRoomWall),
  },
  Pursuits: {
    "A knight chases a pawn": pursuit("knight", "8x8", "g3", "b4"),
    "A camel chases a pawn": pursuit("camel", "16x16", "n7", "f3"),
  },
  "Superpiece, EGOI 2022": {
    "Superpiece sample 1": route("NKP", "8x8", "3,3", "5,1"),
    "Superpiece sample 2": route("NKP", "8x8", "2,6", "5,3"),
    "Superpiece sample 3": route("B", "8x8", "2,8", "3,6"),
    "Superpiece sample 4": route("B", "8x8", "2,8", "5,5"),
    "Superpiece sample 5": route("Q", "8x8", "3,3", "4,5"),
    "Superpiece sample 6": route("QR", "8x8", "4,1", "1,4"),
  },
  "A Knightly Pursuit, CCC 1999": {
    "Pursuit sample 1": pursuit("knight", "99x99", "33,35", "33,33"),
    "Pursuit sample 2": pursuit("knight", "3x3", "2,3", "1,1"),
    "Pursuit sample 3": pursuit("knight", "99x99", "99,1", "96,23"),
  },
};
