// This module has the text fields, each with the error that belongs beside it.

import { control, element, setText } from "./dom.js";
import { InputError, nameOf, namesOf, parseSize, parseSquare, parseSquares, sizeName } from "./squares.js";
import { parsePiece, resized } from "./state.js";

/** @import { Failure } from "./api.js" */
/** @import { State } from "./state.js" */

/**
 * @typedef {object} Field
 * @property {string} id
 * @property {RegExp} apiFields The fields of requests whose refusals are this field's.
 * @property {(state: State) => string} write
 * @property {(text: string, state: State) => Partial<State>} read It throws an InputError.
 */

/** @type {Field[]} */
const FIELDS = [
  {
    id: "piece",
    apiFields: /\b(pieces|betza)\b/,
    write: (state) => state.piece,
    read: (text) => ({ piece: parsePiece(text) }),
  },
  {
    id: "size",
    apiFields: /\bboard\b/,
    write: (state) => sizeName(state.size),
    read: (text, state) => resized(state, parseSize(text)),
  },
  {
    id: "start",
    apiFields: /\b(start|pursuer)\b/,
    write: (state) => nameOf(state.size, state.start),
    read: (text) => ({ start: parseSquare(text) }),
  },
  {
    id: "target",
    apiFields: /\b(target|pawn)\b/,
    write: (state) => nameOf(state.size, state.target),
    read: (text) => ({ target: parseSquare(text) }),
  },
  {
    id: "stops",
    apiFields: /\bstops\b/,
    write: (state) => namesOf(state.size, state.stops),
    read: (text) => ({ stops: parseSquares(text) }),
  },
];

/**
 * Returns the field beside which a failure is shown, if there is one.
 * @param {Failure} failure
 */
export function fieldOf(failure) {
  return FIELDS.find(({ apiFields }) => apiFields.test(failure.field ?? ""));
}

export class Fields {
  /**
   * These are the errors of text that could not be read, by the field's id. Such text is not in the state.
   * @type {Map<string, string>}
   */
  #unread = new Map();
  /** @type {Failure[]} */
  #failures = [];
  /**
   * This is the id of the field whose typing is being applied. Its text must stay as it is.
   * @type {string | undefined}
   */
  #typing;
  #state;

  /**
   * @param {State} state
   * @param {(state: State) => void} edit
   * @param {(state: State) => void} editAsNewPage This takes a new size, which may drop walls.
   */
  constructor(state, edit, editAsNewPage) {
    this.#state = state;
    for (const field of FIELDS) {
      control(field.id, HTMLInputElement).value = field.write(state);
      // Half of a size or a square would change the board, so only the piece follows each key.
      const event = field.id === "piece" ? "input" : "change";
      element(field.id).addEventListener(event, () => this.#read(field, field.id === "size" ? editAsNewPage : edit));
    }
  }

  /**
   * @param {State} state
   * @param {Failure[]} failures
   */
  show(state, failures) {
    for (const field of FIELDS) {
      const hasChanged = field.write(state) !== field.write(this.#state);
      const isAbandoned = state !== this.#state && this.#unread.has(field.id);
      if ((hasChanged || isAbandoned) && field.id !== this.#typing) {
        control(field.id, HTMLInputElement).value = field.write(state);
        this.#unread.delete(field.id);
      }
    }
    this.#state = state;
    this.#failures = failures;
    this.#showErrors();
  }

  /**
   * @param {Field} field
   * @param {(state: State) => void} edit
   */
  #read(field, edit) {
    this.#typing = field.id;
    try {
      const change = field.read(control(field.id, HTMLInputElement).value, this.#state);
      this.#unread.delete(field.id);
      edit({ ...this.#state, ...change });
    } catch (error) {
      if (!(error instanceof InputError)) {
        throw error;
      }
      this.#unread.set(field.id, error.message);
      this.#showErrors();
    } finally {
      this.#typing = undefined;
    }
  }

  #showErrors() {
    for (const field of FIELDS) {
      const refusal = this.#failures.find((failure) => fieldOf(failure) === field);
      const error = this.#unread.get(field.id) ?? refusal?.message ?? "";
      setText(`${field.id}-error`, error);
      element(field.id).ariaInvalid = String(error !== "");
    }
  }
}
