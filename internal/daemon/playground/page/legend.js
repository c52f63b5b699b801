// This module explains the colours and the marks of the map. The toolbar explains the signs.

import { create, element } from "./dom.js";
import { groundIcon, swatches } from "./icons.js";
import { setup } from "./setup.js";
import { counted } from "./words.js";

/** @import { Answers } from "./answers.js" */

const UNREACHABLE = -1;

/** @param {Answers} answers */
export function showLegend(answers) {
  const entries = answers.state.mode === "route" ? distanceEntries(answers) : outcomeEntries(answers);
  element("legend").replaceChildren(...entries);
}

/** @param {Answers} answers */
function distanceEntries({ distances = [] }) {
  const farthest = Math.max(0, ...distances);
  const range = farthest > 0 ? `0 to ${counted(farthest, "move")}` : "Moves";
  const entries = [create("li", swatches(setup.heat), `${range} from the start`)];
  if (distances.includes(UNREACHABLE)) {
    entries.push(create("li", groundIcon(setup.grounds.unreachable), "Unreachable"));
  }
  return entries;
}

/** @param {Answers} answers */
function outcomeEntries({ pawnMap = new Map() }) {
  const squares = { win: 0, stalemate: 0, loss: 0 };
  for (const { outcome } of pawnMap.values()) {
    squares[outcome]++;
  }
  /** @type {(outcome: keyof typeof squares, title: string) => HTMLElement} */
  const entry = (outcome, title) => {
    const text = pawnMap.size > 0 ? `${title} from ${counted(squares[outcome], "square")}` : title;
    return create("li", groundIcon(setup.grounds[outcome]), text);
  };
  return [entry("win", "Win"), entry("stalemate", "Stalemate"), entry("loss", "Loss")];
}
