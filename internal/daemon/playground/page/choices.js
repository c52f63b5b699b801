// This module has the controls that edit the state with one choice: the mode, the examples, the named pieces and so on.

import { chooseIn, chosenIn, control, create, element } from "./dom.js";
import { examples } from "./examples.js";
import { setup } from "./setup.js";
import { inMode } from "./state.js";

/** @import { State } from "./state.js" */

const exampleList = control("examples", HTMLSelectElement);
const nameList = control("names", HTMLSelectElement);
const inOrder = control("in-order", HTMLInputElement);

const examplesByTitle = new Map(Object.values(examples).flatMap((group) => Object.entries(group)));

/**
 * @param {() => State} current
 * @param {(state: State) => void} edit
 * @param {(state: State) => void} editAsNewPage
 */
export function connectChoices(current, edit, editAsNewPage) {
  for (const [label, group] of Object.entries(examples)) {
    const options = Object.keys(group).map((title) => new Option(title));
    exampleList.append(Object.assign(create("optgroup", ...options), { label }));
  }
  for (const [name, notation] of Object.entries(setup.notations)) {
    nameList.append(new Option(name === notation ? name : `${name}: ${notation}`, name));
  }

  exampleList.addEventListener("change", () => editAsNewPage(examplesByTitle.get(exampleList.value) ?? current()));
  nameList.addEventListener("change", () => edit({ ...current(), piece: nameList.value }));
  inOrder.addEventListener("change", () => edit({ ...current(), inOrder: inOrder.checked }));
  element("modes").addEventListener("change", () => {
    editAsNewPage(inMode(current(), /** @type {State["mode"]} */ (chosenIn("modes"))));
  });
  element("clear").addEventListener("click", () => {
    editAsNewPage({ ...current(), walls: new Set(), men: new Set(), stops: [] });
  });
}

/** @param {State} state */
export function showChoices(state) {
  chooseIn("modes", state.mode);
  for (const part of document.querySelectorAll("[data-mode]")) {
    part.toggleAttribute("hidden", part.getAttribute("data-mode") !== state.mode);
  }
  nameList.value = Object.hasOwn(setup.notations, state.piece) ? state.piece : "";
  inOrder.checked = state.inOrder;
  if (examplesByTitle.get(exampleList.value) !== state) {
    exampleList.value = "";
  }
}
