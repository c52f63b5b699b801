// This module shows one of the page's questions as commands to copy.

import { choice, chooseIn, chosenIn, element, setText } from "./dom.js";
import { questionsFor } from "./questions.js";
import { curlCommand, grpcurlCommand, knightlyCommand } from "./shell.js";

/** @import { State } from "./state.js" */

const COPIED_MILLISECONDS = 1500;

let shownTitles = "";

/** @param {() => State} current */
export function connectCommands(current) {
  element("questions").addEventListener("change", () => showCommands(current()));
  for (const button of document.querySelectorAll("[data-copies]")) {
    button.addEventListener("click", () => copy(button));
  }
}

/** @param {State} state */
export function showCommands(state) {
  const questions = questionsFor(state);
  const question = questions.find(({ title }) => title === chosenIn("questions")) ?? questions[0];
  const titles = questions.map(({ title }) => title);
  if (titles.join() !== shownTitles) {
    shownTitles = titles.join();
    element("questions").replaceChildren(...titles.map((title) => choice("question", title, title)));
    chooseIn("questions", question.title);
  }
  setText("knightly", knightlyCommand(question));
  setText("grpcurl", grpcurlCommand(question));
  setText("curl", curlCommand(question));
}

/** @param {Element} button */
async function copy(button) {
  const command = element(button.getAttribute("data-copies") ?? "");
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // A page that is served in plain HTTP beyond loopback has no clipboard.
    getSelection()?.selectAllChildren(command);
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), COPIED_MILLISECONDS);
}
