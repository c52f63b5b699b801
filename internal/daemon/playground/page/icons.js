// This module draws the board's signs and grounds as small pictures, for the toolbar and the legend.

import { setup } from "./setup.js";

/** @import { Ground, Sign } from "./setup.js" */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const created = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    created.setAttribute(name, String(value));
  }
  return created;
}

/**
 * Returns a row of squares in the given colours.
 * @param {string[]} colours
 */
export function swatches(colours) {
  const svg = shape("svg", { viewBox: `0 0 ${colours.length * 100} 100`, "aria-hidden": "true" });
  svg.append(...colours.map((fill, i) => shape("rect", { x: i * 100, width: 100, height: 100, fill })));
  return svg;
}

/** @param {Ground} ground */
export function groundIcon({ colour, mark }) {
  const svg = swatches([colour]);
  svg.append(shape("path", { d: mark.path, fill: mark.fill }));
  return svg;
}

/** @param {Sign} sign */
export function signIcon(sign) {
  return groundIcon({ colour: setup.colours.lightSquare, mark: sign });
}
