// This module has the buttons that choose what a click on the board places.

import { choice, chooseIn, chosenIn, element } from "./dom.js";
import { groundIcon, signIcon } from "./icons.js";
import { setup, signOf } from "./setup.js";

/** @import { State } from "./state.js" */
/** @import { Tool } from "./tools.js" */

/** @type {State | undefined} */
let shown;

export function chosenTool() {
  return /** @type {Tool} */ (chosenIn("tools"));
}

/**
 * Shows the tools of a state's mode. A new mode starts with the tool that is used most in it.
 * @param {State} state
 */
export function showToolbar(state) {
  const isSameMode = state.mode === shown?.mode;
  if (isSameMode && state.piece === shown?.piece) {
    return;
  }
  const firstTool = state.mode === "route" ? "target" : "start";
  const tool = isSameMode ? chosenTool() : firstTool;
  element("tools").replaceChildren(...buttonsFor(state));
  chooseIn("tools", tool);
  shown = state;
}

/** @param {State} state */
function buttonsFor(state) {
  const { grounds, signs } = setup;
  const piece = signIcon(signOf(state.piece));
  if (state.mode === "pursuit") {
    return [choice("tool", "start", piece, "Pursuer"), choice("tool", "target", signIcon(signs.pawn), "Pawn")];
  }
  return [
    choice("tool", "start", piece, "Start"),
    choice("tool", "target", signIcon(signs.target), "Target"),
    choice("tool", "wall", groundIcon(grounds.wall), "Wall"),
    choice("tool", "man", signIcon(signs.man), "Man"),
    choice("tool", "stop", signIcon(signs.stop), "Stop"),
  ];
}
