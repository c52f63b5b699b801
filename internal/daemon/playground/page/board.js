// This module is the board as a control: it takes the pointer and the keyboard, and keeps its picture current.

import { control, create, element, setText } from "./dom.js";
import { signBox } from "./pen.js";
import { drawBoard } from "./picture.js";
import { columnName, columnOf, isOn, lineBetween, nearestOn, rowOf } from "./squares.js";
import { chosenTool } from "./toolbar.js";
import { handlesOf, strokeOf } from "./tools.js";
import { squareText } from "./words.js";

/** @import { Parts } from "./answers.js" */
/** @import { Size, Square } from "./squares.js" */
/** @import { State } from "./state.js" */
/** @import { Stroke } from "./tools.js" */

/** @type {Record<string, [rows: number, columns: number] | undefined>} */
const ARROWS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// Labels that are nearer than this, in the pixels of CSS, would touch.
const MIN_LABEL_SPACING = 16;

export class Board {
  #canvas = control("board", HTMLCanvasElement);
  /** @type {Parts} */
  #answers = {};
  #areAnswersCurrent = false;
  /**
   * This is the drag in progress, if there is one.
   * @type {Stroke | undefined}
   */
  #stroke;
  /**
   * This is the square that the pointer or the keyboard was last on. There is none until the board is used.
   * @type {Square | undefined}
   */
  #cursor;
  #isCursorFramed = false;
  #frameRequest = 0;
  #state;
  #edit;

  /**
   * @param {State} state
   * @param {(state: State) => void} edit
   */
  constructor(state, edit) {
    this.#state = state;
    this.#edit = edit;
    const canvas = this.#canvas;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#movePointer(event));
    canvas.addEventListener("lostpointercapture", () => (this.#stroke = undefined));
    canvas.addEventListener("keydown", (event) => this.#pressKey(event));
    canvas.addEventListener("keyup", (event) => this.#releaseKey(event));
    canvas.addEventListener("focus", () => this.#frameCursor(canvas.matches(":focus-visible")));
    canvas.addEventListener("blur", () => this.#leave());
    new ResizeObserver(() => this.#redraw()).observe(canvas);
  }

  /**
   * @param {State} state
   * @param {Parts} answers
   * @param {boolean} areAnswersCurrent Answers of a moment ago are drawn, which keeps a drag steady, but are not said.
   */
  show(state, answers, areAnswersCurrent) {
    this.#state = state;
    this.#answers = answers;
    this.#areAnswersCurrent = areAnswersCurrent;
    if (this.#cursor !== undefined && !isOn(state.size, this.#cursor)) {
      this.#cursor = undefined;
    }
    element("frame").style.setProperty("--rows", String(state.size.rows));
    element("frame").style.setProperty("--columns", String(state.size.columns));
    this.#redraw();
  }

  #describeCursor() {
    const answers = this.#areAnswersCurrent ? this.#answers : {};
    setText("square", this.#cursor === undefined ? "" : squareText(this.#state, answers, this.#cursor));
  }

  /** Draws the board once in the next frame, however often it is called. */
  #redraw() {
    this.#describeCursor();
    cancelAnimationFrame(this.#frameRequest);
    this.#frameRequest = requestAnimationFrame(() => {
      drawBoard(this.#canvas, this.#state, this.#answers, this.#isCursorFramed ? this.#cursor : undefined);
      showLabels(this.#state.size, this.#canvas.clientWidth / this.#state.size.columns);
    });
  }

  /** @param {boolean} isFramed */
  #frameCursor(isFramed) {
    this.#isCursorFramed = isFramed;
    this.#cursor = isFramed ? this.#keyboardSquare() : this.#cursor;
    this.#redraw();
  }

  /** Ends a drag by keyboard, whose Shift key would now be released elsewhere. */
  #leave() {
    this.#stroke = undefined;
    this.#frameCursor(false);
  }

  #keyboardSquare() {
    const { size, start } = this.#state;
    return this.#cursor ?? nearestOn(size, rowOf(start), columnOf(start));
  }

  /**
   * Moves the cursor, and applies any drag to the squares on the way.
   * @param {Square[]} squares
   */
  #pass(squares) {
    this.#cursor = squares[squares.length - 1];
    const stroke = this.#stroke;
    if (stroke) {
      this.#edit(squares.reduce((state, square) => stroke(state, square), this.#state));
    } else {
      this.#redraw();
    }
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (!event.isPrimary || event.button !== 0) {
      return;
    }
    this.#canvas.setPointerCapture(event.pointerId);
    const { square, handle } = this.#under(event);
    this.#isCursorFramed = false;
    this.#cursor = square;
    this.#stroke = handle?.stroke ?? strokeOf(chosenTool(), this.#state, square);
    if (!handle) {
      this.#pass([square]);
    }
  }

  /** @param {PointerEvent} event */
  #movePointer(event) {
    if (!event.isPrimary) {
      return;
    }
    const { square, handle } = this.#under(event);
    this.#canvas.classList.toggle("grabs", handle !== undefined);
    if (square === this.#cursor) {
      return;
    }
    if (this.#canvas.hasPointerCapture(event.pointerId)) {
      this.#pass(lineBetween(this.#cursor ?? square, square)); // A quick pointer skips squares.
      return;
    }
    this.#cursor = square;
    this.#describeCursor();
    if (this.#isCursorFramed) {
      this.#frameCursor(false);
    }
  }

  /**
   * Returns the square under the pointer, and the nearest piece whose sign is there.
   * @param {PointerEvent} event
   */
  #under(event) {
    const { size } = this.#state;
    const bounds = this.#canvas.getBoundingClientRect();
    const x = ((event.clientX - bounds.left) / bounds.width) * size.columns;
    const y = ((event.clientY - bounds.top) / bounds.height) * size.rows;
    const [handle] = handlesOf(chosenTool(), this.#state)
      .filter(({ square }) => isOn(size, square))
      .map(({ square, stroke }) => {
        const box = signBox(this.#canvas, size, square);
        return { stroke, offset: Math.max(Math.abs(x - box.x), Math.abs(y - box.y)) / box.side };
      })
      .filter(({ offset }) => offset < 0.5)
      .sort((a, b) => a.offset - b.offset);
    return { square: nearestOn(size, size.rows - Math.floor(y), Math.floor(x) + 1), handle };
  }

  /** @param {KeyboardEvent} event */
  #pressKey(event) {
    const arrow = ARROWS[event.key];
    const isClick = event.key === " " || event.key === "Enter";
    if ((!arrow && !isClick) || event.altKey || event.ctrlKey || event.metaKey) {
      return;
    }
    event.preventDefault();
    this.#isCursorFramed = true;
    const from = this.#keyboardSquare();
    const tool = chosenTool();
    if (!arrow) {
      this.#cursor = from;
      this.#edit(strokeOf(tool, this.#state, from)(this.#state, from));
      return;
    }
    const to = nearestOn(this.#state.size, rowOf(from) + arrow[0], columnOf(from) + arrow[1]);
    if (event.shiftKey) {
      const handle = handlesOf(tool, this.#state).find(({ square }) => square === from);
      this.#stroke ??= handle?.stroke ?? strokeOf(tool, this.#state, from);
    } else {
      this.#stroke = undefined;
    }
    this.#pass([from, to]);
  }

  /** @param {KeyboardEvent} event */
  #releaseKey(event) {
    if (event.key === "Shift") {
      this.#stroke = undefined;
    }
  }
}

/**
 * Labels the rows and the columns, or every fifth or tenth where the squares are small.
 * @param {Size} size
 * @param {number} squareSide
 */
function showLabels(size, squareSide) {
  const interval = [1, 5, 10].find((squares) => squares * squareSide >= MIN_LABEL_SPACING) ?? 20;
  /** @type {(lines: number, nameOf: (line: number) => string) => HTMLElement[]} */
  const labels = (lines, nameOf) =>
    Array.from({ length: Math.max(1, Math.floor(lines / interval)) }, (_, i) => {
      const line = Math.min(lines, (i + 1) * interval);
      const label = create("span", nameOf(line));
      label.style.setProperty("--along", `${((line - 0.5) / lines) * 100}%`);
      return label;
    });
  element("row-labels").replaceChildren(...labels(size.rows, String));
  element("column-labels").replaceChildren(...labels(size.columns, (column) => columnName(size, column)));
}
