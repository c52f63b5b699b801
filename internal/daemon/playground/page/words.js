// This module says in words what the picture shows.

import { lastMove, pawnAfter, shownMove } from "./game.js";
import { indexOn, nameOf } from "./squares.js";

/** @import { Answers, Parts, Route } from "./answers.js" */
/** @import { Square } from "./squares.js" */
/** @import { State } from "./state.js" */

const ENDINGS = { win: "Win", stalemate: "Stalemate", loss: "Loss" };

/** @type {(count: number | bigint, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${String(count) === "1" ? "" : "s"}`;

/**
 * Returns the answer in a few words, and a sentence that adds to it.
 * @param {Answers} answers
 * @returns {{verdict: string, detail: string}}
 */
export function summaryOf({ state, route, count, isWhole }) {
  if (!route) {
    return { verdict: isWhole ? "No answer" : "", detail: "" };
  }
  const moves = counted(route.moves, "move");
  const [start, target] = [state.start, state.target].map((square) => nameOf(state.size, square));
  switch (route.outcome) {
    case "win":
      return { verdict: `Win in ${moves}`, detail: "The pursuer lands on the pawn." };
    case "stalemate":
      return { verdict: `Stalemate in ${moves}`, detail: "The pursuer cannot take the pawn, but stands in its way." };
    case "loss":
      return { verdict: `Loss in ${moves}`, detail: "The pursuer has only so long before the pawn is on the top row." };
  }
  const way = state.stops.length > 0 ? ` by way of ${counted(state.stops.length, "stop")}` : "";
  if (route.outcome === "unreachable") {
    return { verdict: "No route", detail: `The piece can never get from ${start} to ${target}${way}.` };
  }
  const routes = count === undefined ? "" : `, with ${counted(count, "shortest route")}`;
  return { verdict: moves, detail: `From ${start} to ${target}${way}${routes}.` };
}

/**
 * Returns the squares of a route, or "" if it has no moves.
 * @param {Answers} answers
 */
export function pathText({ state, route }) {
  const path = route?.path ?? [];
  return path.length > 1 ? path.map((square) => nameOf(state.size, square)).join(" → ") : "";
}

/**
 * Says what is on a square, and what the map has for it.
 * @param {State} state
 * @param {Parts} answers
 * @param {Square} square
 */
export function squareText(state, { distances, pawnMap }, square) {
  const facts = [];
  if (state.mode === "pursuit") {
    const game = pawnMap?.get(square);
    facts.push(
      square === state.start && "the pursuer",
      square === state.target && "the pawn",
      game && `${ENDINGS[game.outcome].toLowerCase()} in ${counted(game.moves, "move")}`,
    );
  } else if (state.walls.has(square)) {
    facts.push("a wall");
  } else {
    const moves = distances?.[indexOn(state.size, square)];
    facts.push(
      square === state.start && "the start",
      square === state.target && "the target",
      state.stops.includes(square) && "a stop",
      state.men.has(square) && "a man",
      moves !== undefined && (moves < 0 ? "unreachable" : counted(moves, "move")),
    );
  }
  return `${nameOf(state.size, square)}: ${facts.filter(Boolean).join(", ") || "empty"}`;
}

/**
 * Says what happens in the move of a pursuit that is shown.
 * @param {State} state
 * @param {Route} game
 * @param {number[]} [distances] The pursuer's, on an empty board.
 */
export function moveText(state, game, distances) {
  const move = shownMove(state, game);
  const isLast = move === lastMove(state, game);
  if (move === 0) {
    return isLast ? "The game is over before it begins." : "The pawn moves first. Step through the game.";
  }
  const pawn = pawnAfter(state, game, move);
  const pawnsMove = `Move ${move}: the pawn runs to ${nameOf(state.size, pawn)}`;
  if (game.outcome === "loss") {
    const needed = distances?.[indexOn(state.size, pawn)];
    return isLast ? `${pawnsMove}, on the top row, and is safe.` : `${pawnsMove}. ${whyTooLate(needed, move)}`;
  }
  const [from, to] = game.path.slice(move - 1);
  const reply = from === to ? "must pass" : `goes to ${nameOf(state.size, to)}`;
  const ending = game.outcome === "win" ? ", and takes it" : ", and blocks it";
  return `${pawnsMove}. The pursuer ${reply}${isLast ? ending : ""}.`;
}

/**
 * Says why a pursuer that loses does not take the pawn on a move. A loss has no one line to show.
 * @param {number | undefined} needed The fewest moves to the pawn's square.
 * @param {number} move
 */
function whyTooLate(needed, move) {
  if (needed !== undefined && needed < 0) {
    return "The pursuer can never get there.";
  }
  if (needed !== undefined && needed > move) {
    return `The pursuer needs ${counted(needed, "move")} to get there.`;
  }
  return "The pursuer cannot land there on just this move.";
}
