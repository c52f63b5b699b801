// This module keeps the answers up with a state that may change many times a second.

import { gather, readReply } from "./answers.js";
import { bodyOf, call } from "./api.js";
import { questionsFor } from "./questions.js";

/** @import { Answers, Reading } from "./answers.js" */
/** @import { Failure } from "./api.js" */
/** @import { Question } from "./questions.js" */
/** @import { State } from "./state.js" */

/** @typedef {{controller: AbortController, ended: Promise<void>, reading?: Reading}} Call */

// A newer state waits this long for the round in progress. To abort a call costs its connection.
const PATIENCE_MILLISECONDS = 250;
// A round that takes longer than this shows the answers that it has, in place of older ones.
const SLOW_MILLISECONDS = 600;
const RETRY_MILLISECONDS = 1500;

/** @param {Failure} failure */
export const isRetried = (failure) => failure.kind === "gone" || failure.kind === "busy";

/**
 * An Asker works in rounds. A round asks all the questions of one state, and its answers are shown together.
 * Only the latest round is ever shown, so a stale answer cannot replace a newer one. States that come
 * during a round are skipped but for the last, so a drag asks no faster than the server answers.
 */
export class Asker {
  /**
   * These are the latest round's calls, by method and body. The next round keeps those that it would repeat.
   * @type {Map<string, Call>}
   */
  #calls = new Map();
  #latestRound = 0;
  #isAsking = false;
  /** @type {number | undefined} */
  #timer;
  #wanted;
  #show;

  /**
   * @param {State} state
   * @param {(answers: Answers) => void} show
   */
  constructor(state, show) {
    this.#wanted = state;
    this.#show = show;
  }

  /** @param {State} state */
  ask(state) {
    this.#wanted = state;
    if (this.#isAsking) {
      this.#timer ??= setTimeout(() => this.#runRound(), PATIENCE_MILLISECONDS);
    } else {
      this.#runRound();
    }
  }

  async #runRound() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const state = this.#wanted;
    const round = ++this.#latestRound;
    this.#isAsking = true;
    this.#replaceCalls(state);
    const calls = [...this.#calls.values()];
    const soFar = () => gather(state, calls.map(({ reading }) => reading));
    const slowTimer = setTimeout(() => round === this.#latestRound && this.#show(soFar()), SLOW_MILLISECONDS);
    await Promise.all(calls.map(({ ended }) => ended));
    clearTimeout(slowTimer);
    if (round === this.#latestRound) {
      this.#endRound(soFar());
    }
  }

  /** @param {Answers} answers */
  #endRound(answers) {
    const { failures } = answers;
    this.#isAsking = false;
    if (failures.some(({ kind }) => kind !== "refused")) {
      this.#calls.clear(); // The same calls may succeed later.
    }
    this.#show(answers);

    const isNewerWaiting = this.#timer !== undefined;
    if (isNewerWaiting) {
      this.#runRound();
    } else if (failures.some(isRetried)) {
      this.#timer = setTimeout(() => this.#runRound(), RETRY_MILLISECONDS);
    }
  }

  /** @param {State} state */
  #replaceCalls(state) {
    const earlier = this.#calls;
    this.#calls = new Map();
    for (const question of questionsFor(state)) {
      const key = question.method + bodyOf(question);
      this.#calls.set(key, earlier.get(key) ?? startCall(state, question));
      earlier.delete(key);
    }
    for (const { controller } of earlier.values()) {
      controller.abort();
    }
  }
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
