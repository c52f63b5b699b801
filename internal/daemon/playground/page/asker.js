// This module keeps the answers up with a state that may change many times a second.

import { gather, readReply } from "./answers.js";
import { bodyOf, call } from "./api.js";
import { questionsFor } from "./questions.js";

/** @import { Answers, Reading } from "./answers.js" */
/** @import { Failure } from "./api.js" */
/** @import { Question } from "./questions.js" */
/** @import { State } from "./state.js" */

/** @typedef {{controller: AbortController, ended: Promise<void>, reading?: Reading}} Call */

// A round that takes longer than this shows the answers that it has, and gives way to any newer state.
const PATIENCE_MILLISECONDS = 800;
const RETRY_MILLISECONDS = 1500;

/** @param {Failure} failure */
export const isRetried = (failure) => failure.kind === "gone" || failure.kind === "busy";

/**
 * An Asker works in rounds. A round asks all the questions of one state, and its answers are shown together.
 * Only the latest round is ever shown, so a stale answer cannot replace a newer one. States that come
 * during a round are skipped but for the last, so a drag does not flood the server.
 */
export class Asker {
  /**
   * These are the latest round's calls, by method and body. The next round keeps those that it would repeat.
   * @type {Map<string, Call>}
   */
  #calls = new Map();
  #latestRound = 0;
  /** This is true until the latest round has ended or run out of patience. */
  #mustWait = false;
  /** @type {State | undefined} */
  #waiting;
  /**
   * This ends the patience with a round, or after a failure starts it again.
   * @type {number | undefined}
   */
  #timer;
  #show;

  /** @param {(answers: Answers) => void} show */
  constructor(show) {
    this.#show = show;
  }

  /** @param {State} state */
  ask(state) {
    if (this.#mustWait) {
      this.#waiting = state;
    } else {
      this.#runRound(state);
    }
  }

  /** @param {State} state */
  async #runRound(state) {
    const round = ++this.#latestRound;
    this.#mustWait = true;
    this.#waiting = undefined;
    this.#replaceCalls(state);
    this.#setTimer(() => this.#showAndMoveOn(state), PATIENCE_MILLISECONDS);
    await Promise.all(Array.from(this.#calls.values(), ({ ended }) => ended));
    if (round === this.#latestRound) {
      this.#showAndMoveOn(state);
    }
  }

  /** @param {State} state The latest round's. */
  #showAndMoveOn(state) {
    clearTimeout(this.#timer);
    this.#mustWait = false;
    const readings = Array.from(this.#calls.values(), ({ reading }) => reading);
    const answers = gather(state, readings);
    this.#show(answers);
    if (this.#waiting) {
      this.#runRound(this.#waiting);
    } else if (answers.failures.some(isRetried)) {
      this.#setTimer(() => this.#runRound(state), RETRY_MILLISECONDS);
    }
  }

  /**
   * @param {() => void} action
   * @param {number} milliseconds
   */
  #setTimer(action, milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }

  /** @param {State} state */
  #replaceCalls(state) {
    const earlier = this.#calls;
    this.#calls = new Map();
    for (const question of questionsFor(state)) {
      const key = question.method + bodyOf(question);
      const same = earlier.get(key);
      this.#calls.set(key, same && !mayGoOtherwise(same) ? same : startCall(state, question));
      earlier.delete(key);
    }
    for (const { controller } of earlier.values()) {
      controller.abort();
    }
  }
}

/**
 * Reports whether a call has failed for a cause that may pass. A refusal would only be repeated.
 * @param {Call} call
 */
function mayGoOtherwise({ reading }) {
  return reading?.failure !== undefined && reading.failure.kind !== "refused";
}

/**
 * @param {State} state
 * @param {Question} question
 * @returns {Call}
 */
function startCall(state, question) {
  const controller = new AbortController();
  /** @type {Call} */
  const started = {
    controller,
    ended: call(question, controller.signal).then((reply) => {
      started.reading = readReply(state, question, reply);
    }),
  };
  return started;
}
