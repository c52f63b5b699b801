// This module has what the server tells the page as it loads. Go's setup type writes it.

/**
 * A Sign is a shape in a box of 100×100, as the path data of SVG.
 * @typedef {{path: string, fill: string}} Sign
 */

/**
 * A Ground is what a whole square can be. Its mark is drawn over its colour.
 * @typedef {{colour: string, mark: Sign}} Ground
 */

/**
 * @typedef {object} Setup
 * @property {{grpcAddress: string, hasTLS: boolean, needsCertificate: boolean, needsToken: boolean}} server
 * @property {Record<string, string>} notations The Betza notation of each named piece.
 * @property {Record<"ink" | "paper" | "lightSquare" | "darkSquare" | "piece" | "pawn", string>} colours
 * @property {string[]} heat The colours of distances, from the nearest to the farthest.
 * @property {Record<"wall" | "unreachable" | "win" | "stalemate" | "loss", Ground>} grounds
 * @property {Record<"pawn" | "target" | "stop" | "man" | "fairy", Sign>} signs
 * @property {Record<string, Sign>} pieces The signs of the chessmen, by their letters and names in lower case.
 * @property {number} outlineWidth The width of the line of paper around a sign, in the sign's box.
 */

const response = await fetch(new URL("setup.json", import.meta.url));

/** @type {Setup} */
export const setup = await response.json();

/**
 * Returns the sign of the piece that has the given letters, notation or name.
 * @param {string} piece
 */
export function signOf(piece) {
  const key = piece.toLowerCase();
  return Object.hasOwn(setup.pieces, key) ? setup.pieces[key] : setup.signs.fairy;
}
