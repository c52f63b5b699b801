// This module turns the API's replies into what the page shows.

import { at, columnOf, rowOf, squaresOf } from "./squares.js";

/** @import { Columns, Failure, Leg, Message, Reply } from "./api.js" */
/** @import { Question } from "./questions.js" */
/** @import { Square } from "./squares.js" */
/** @import { State } from "./state.js" */

/** @typedef {"reachable" | "unreachable" | "win" | "stalemate" | "loss"} Outcome */

/**
 * A Route is the answer to a query, a tour or a game.
 * @typedef {object} Route
 * @property {Outcome} outcome
 * @property {number} moves
 * @property {Square[]} path The start, and then the piece's square after each move. A loss has only the start.
 * @property {number[]} order The places of a tour's stops in their list, in the order of their visits.
 */

/**
 * Parts are the answers to some of a state's questions.
 * @typedef {object} Parts
 * @property {Route} [route]
 * @property {bigint} [count] The number of shortest routes.
 * @property {number[]} [distances] The moves to each square, in the order of indexOn. Below 0, there is no way.
 * @property {Map<Square, {outcome: "win" | "stalemate" | "loss", moves: number}>} [pawnMap]
 */

/** @typedef {{parts: Parts, failure?: Failure}} Reading */

/**
 * Answers are all that is known about one state. They are whole once every question has had its reply.
 * @typedef {Parts & {state: State, failures: Failure[], isWhole: boolean}} Answers
 */

/**
 * @param {State} state
 * @param {(Reading | undefined)[]} readings There is one for each question, which is undefined until its reply comes.
 * @returns {Answers}
 */
export function gather(state, readings) {
  const failures = readings.flatMap((reading) => reading?.failure ?? []);
  const isWhole = !readings.includes(undefined);
  return Object.assign({ state, failures, isWhole }, ...readings.map((reading) => reading?.parts));
}

/**
 * @param {State} state The state that the question was about.
 * @param {Question} question
 * @param {Reply} reply
 * @returns {Reading}
 */
export function readReply(state, question, reply) {
  if (reply.failure) {
    return { parts: {}, failure: reply.failure };
  }
  const { messages } = reply;
  switch (question.gives) {
    case "route":
      return { parts: { route: readRoute(state, messages[0]) } };
    case "count":
      return { parts: { count: BigInt(messages[0].count ?? 0) } };
    case "distances":
      return { parts: { distances: messages.flatMap((band) => band.moves ?? []).map(Number) } };
    case "pawnMap":
      return readPawnMap(state, messages.flatMap((message) => message.gameColumns ?? []));
  }
}

/** @param {string} name */
const outcomeOf = (name) => /** @type {Outcome} */ (name.replace("OUTCOME_", "").toLowerCase());

/**
 * @param {State} state
 * @param {Message} message
 * @returns {Route | undefined}
 */
function readRoute(state, { result, order = [] }) {
  if (!result) {
    return undefined;
  }
  const path = pathOf(state.start, result.route ?? []);
  return { outcome: outcomeOf(result.outcome), moves: Number(result.moves ?? 0), path, order };
}

/**
 * @param {Square} start
 * @param {Leg[]} legs
 */
function pathOf(start, legs) {
  const path = [start];
  for (const leg of legs) {
    for (let time = 0; time < Number(leg.times); time++) {
      for (const step of leg.steps) {
        const from = path[path.length - 1];
        path.push(at(rowOf(from) + Number(step.rowDelta ?? 0), columnOf(from) + Number(step.columnDelta ?? 0)));
      }
    }
  }
  return path;
}

/**
 * Reads the games from every square but the pawn's. A game that was refused leaves its square out.
 * @param {State} state
 * @param {Columns[]} chunks
 * @returns {Reading}
 */
function readPawnMap(state, chunks) {
  const outcomes = chunks.flatMap((chunk) => chunk.outcomes ?? []).map(outcomeOf);
  const moves = chunks.flatMap((chunk) => chunk.moves ?? []);
  const pursuers = squaresOf(state.size).filter((square) => square !== state.target);

  /** @type {Parts["pawnMap"]} */
  const pawnMap = new Map();
  for (const [i, outcome] of outcomes.entries()) {
    if (outcome === "win" || outcome === "stalemate" || outcome === "loss") {
      pawnMap.set(pursuers[i], { outcome, moves: Number(moves[i]) });
    }
  }
  const refusal = chunks.find((chunk) => chunk.errors)?.errors?.[0].error;
  if (!refusal) {
    return { parts: { pawnMap } };
  }
  const message = refusal.field ? `${refusal.field}: ${refusal.message}` : refusal.message;
  return { parts: { pawnMap }, failure: { kind: "refused", field: refusal.field, message } };
}
