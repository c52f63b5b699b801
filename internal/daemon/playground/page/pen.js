// This module draws shapes on the squares of a canvas. It knows nothing of what they mean.

import { setup } from "./setup.js";
import { clamp, columnOf, rowOf, squaresOf } from "./squares.js";

/** @import { Ground, Sign } from "./setup.js" */
/** @import { Size, Square } from "./squares.js" */

/**
 * A Paint is a plain colour, or a ground with its mark.
 * @typedef {string | Ground} Paint
 */

// These sizes are in the pixels of CSS.
const MIN_SIGN_SIDE = 26;
const MIN_DIGIT_WIDTH = 7;

/**
 * Returns where a sign that stands on a square is drawn, in squares from the board's top left. On a
 * large board a sign covers several squares, so that it can be seen and grabbed, and keeps within the edges.
 * @param {HTMLCanvasElement} canvas
 * @param {Size} size
 * @param {Square} square
 */
export function signBox(canvas, { rows, columns }, square) {
  const side = clamp((MIN_SIGN_SIDE * columns) / canvas.clientWidth, 1, Math.min(rows, columns));
  const x = clamp(columnOf(square) - 0.5, side / 2, columns - side / 2);
  const y = clamp(rows - rowOf(square) + 0.5, side / 2, rows - side / 2);
  return { x, y, side };
}

/** A Pen draws one picture. To make one clears the canvas, and fits it to the screen's pixels. */
export class Pen {
  #canvas;
  #size;
  #context;
  #cell;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Size} size
   */
  constructor(canvas, size) {
    this.#canvas = canvas;
    this.#size = size;
    /** This is the side of a square in the pixels of CSS. */
    this.squareSide = canvas.clientWidth / size.columns;
    this.#cell = Math.max(1, Math.ceil(this.squareSide * devicePixelRatio));
    canvas.width = this.#cell * size.columns;
    canvas.height = this.#cell * size.rows;
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#context.lineJoin = "round";
    this.#context.lineCap = "round";
    this.#context.textAlign = "center";
    this.#context.textBaseline = "middle";
  }

  /**
   * Reports whether a square has room for a number.
   * @param {number} number
   */
  fits(number) {
    return this.squareSide >= (String(number).length + 1) * MIN_DIGIT_WIDTH;
  }

  /**
   * Paints every square. To copy the pixels of a tile is several times quicker than to fill a square with a pattern.
   * @param {(square: Square, index: number) => Paint} paintOf The index is as indexOn gives it.
   */
  paintSquares(paintOf) {
    const cell = this.#cell;
    const { width, height } = this.#canvas;
    const image = this.#context.createImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    const tileOf = tileMaker(cell);
    for (const [index, square] of squaresOf(this.#size).entries()) {
      const tile = tileOf(paintOf(square, index));
      const [left, top] = this.#pointIn(square, 0, 0);
      for (let y = 0; y < cell; y++) {
        for (let x = 0; x < cell; x++) {
          pixels[(top + y) * width + left + x] = tile[y * cell + x];
        }
      }
    }
    this.#context.putImageData(image, 0, 0);
  }

  /** Draws faint lines between the squares, where they are large enough. */
  grid() {
    if (!this.fits(0)) {
      return;
    }
    const { width, height } = this.#canvas;
    const thickness = Math.ceil(devicePixelRatio);
    this.#context.fillStyle = `${setup.colours.ink}1c`;
    for (let x = this.#cell; x < width; x += this.#cell) {
      this.#context.fillRect(x, 0, thickness, height);
    }
    for (let y = this.#cell; y < height; y += this.#cell) {
      this.#context.fillRect(0, y, width, thickness);
    }
  }

  /**
   * Writes a number in the middle of a square, or smaller in its corner.
   * @param {Square} square
   * @param {number} number
   * @param {"middle" | "corner"} place
   */
  number(square, number, place) {
    const isInCorner = place === "corner";
    const height = isInCorner ? this.#cell * 0.24 : this.#textHeight(number);
    const [x, y] = isInCorner ? this.#pointIn(square, 0.81, 0.84) : this.#pointIn(square, 0.5, 0.53);
    this.#write(String(number), x, y, height, setup.colours.ink);
  }

  /**
   * Draws a line through the middles of squares.
   * @param {readonly Square[]} path
   * @param {string} colour
   * @param {"solid" | "dashed"} style
   */
  line(path, colour, style) {
    const context = this.#context;
    const width = Math.max(2 * devicePixelRatio, this.#cell * 0.06);
    context.beginPath();
    for (const square of path) {
      context.lineTo(...this.#pointIn(square, 0.5, 0.5));
    }
    context.setLineDash(style === "dashed" ? [width * 1.5, width * 2.5] : []);
    this.#stroke(setup.colours.paper, width * 1.9);
    this.#stroke(colour, width);
    context.setLineDash([]);
  }

  /**
   * Marks a square of a route with the number of the move that lands there, if that fits.
   * @param {Square} square
   * @param {number} move
   * @param {string} colour
   */
  landing(square, move, colour) {
    if (!this.fits(move)) {
      return;
    }
    const [x, y] = this.#pointIn(square, 0.5, 0.5);
    const height = this.#textHeight(move);
    const radius = Math.min(this.#cell * 0.46, height * 0.85);
    this.#context.beginPath();
    this.#context.arc(x, y, radius, 0, 2 * Math.PI);
    this.#stroke(setup.colours.paper, radius * 0.25);
    this.#context.fillStyle = colour;
    this.#context.fill();
    this.#write(String(move), x, y + height * 0.07, height, setup.colours.paper);
  }

  /**
   * Draws a sign on a square. One that is small keeps to its square on any board.
   * @param {Square} square
   * @param {Sign} sign
   * @param {{label?: string, isSmall?: boolean, isFaint?: boolean}} [options]
   */
  sign(square, sign, { label, isSmall, isFaint } = {}) {
    const context = this.#context;
    context.save();
    if (isSmall) {
      context.translate(...this.#pointIn(square, 0, 0));
      context.scale(this.#cell / 100, this.#cell / 100);
    } else {
      const { x, y, side } = signBox(this.#canvas, this.#size, square);
      context.translate((x - side / 2) * this.#cell, (y - side / 2) * this.#cell);
      context.scale((side * this.#cell) / 100, (side * this.#cell) / 100);
    }
    const shape = new Path2D(sign.path);
    context.globalAlpha = isFaint ? 0.4 : 1;
    context.strokeStyle = setup.colours.paper;
    context.lineWidth = setup.outlineWidth;
    context.stroke(shape);
    context.fillStyle = sign.fill;
    context.fill(shape);
    if (label) {
      this.#write(label, 50, 53, 36, setup.colours.paper);
    }
    context.restore();
  }

  /**
   * Draws a frame around a square, in ink and paper so that it shows on any ground.
   * @param {Square} square
   */
  frame(square) {
    const width = 2 * devicePixelRatio;
    this.#context.beginPath();
    this.#context.rect(...this.#pointIn(square, 0, 0), this.#cell, this.#cell);
    this.#stroke(setup.colours.paper, width * 2.5);
    this.#stroke(setup.colours.ink, width * 1.25);
  }

  /**
   * Returns a point of a square, given as parts of its side from its top left.
   * @type {(square: Square, across: number, down: number) => [number, number]}
   */
  #pointIn = (square, across, down) => [
    (columnOf(square) - 1 + across) * this.#cell,
    (this.#size.rows - rowOf(square) + down) * this.#cell,
  ];

  /** @param {number} number */
  #textHeight(number) {
    const legible = Math.max(this.#cell * 0.3, 13 * devicePixelRatio);
    return Math.min(legible, (this.#cell * 1.3) / (String(number).length + 1));
  }

  /** @type {(text: string, x: number, y: number, height: number, colour: string) => void} */
  #write = (text, x, y, height, colour) => {
    this.#context.font = `${height}px system-ui, sans-serif`;
    this.#context.fillStyle = colour;
    this.#context.fillText(text, x, y);
  };

  /** @type {(colour: string, width: number) => void} */
  #stroke = (colour, width) => {
    this.#context.strokeStyle = colour;
    this.#context.lineWidth = width;
    this.#context.stroke();
  };
}

/**
 * Returns a function that gives a paint's pixels on one square, and draws each paint only once.
 * @param {number} side
 * @returns {(paint: Paint) => Uint32Array}
 */
function tileMaker(side) {
  const canvas = new OffscreenCanvas(side, side);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.scale(side / 100, side / 100);
  /** @type {Map<Paint, Uint32Array>} */
  const tiles = new Map();
  return (paint) => {
    const known = tiles.get(paint);
    if (known) {
      return known;
    }
    context.fillStyle = typeof paint === "string" ? paint : paint.colour;
    context.fillRect(0, 0, 100, 100);
    if (typeof paint !== "string") {
      context.fillStyle = paint.mark.fill;
      context.fill(new Path2D(paint.mark.path));
    }
    const tile = new Uint32Array(context.getImageData(0, 0, side, side).data.buffer);
    tiles.set(paint, tile);
    return tile;
  };
}
