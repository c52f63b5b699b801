// This module has the controls that step through a pursuit.

import { control, element, setText } from "./dom.js";
import { lastMove, shownMove } from "./game.js";
import { moveText } from "./words.js";

/** @import { Answers } from "./answers.js" */

const slider = control("move", HTMLInputElement);

/** @param {(move: number) => void} goTo */
export function connectStepper(goTo) {
  slider.addEventListener("input", () => goTo(slider.valueAsNumber));
  element("back").addEventListener("click", () => goTo(Math.max(slider.valueAsNumber - 1, 0)));
  element("next").addEventListener("click", () => goTo(Math.min(slider.valueAsNumber + 1, Number(slider.max))));
}

/** @param {Answers} answers */
export function showStepper({ state, route, distances }) {
  const game = state.mode === "pursuit" ? route : undefined;
  element("stepper").hidden = !game;
  if (!game) {
    return;
  }
  slider.max = String(lastMove(state, game));
  slider.value = String(shownMove(state, game));
  // A button that was truly disabled would drop the keyboard's focus.
  element("back").ariaDisabled = String(slider.value === "0");
  element("next").ariaDisabled = String(slider.value === slider.max);
  setText("caption", moveText(state, game, distances));
}
