// This module holds the state, and joins the page's parts.
//
// All flows one way. A control makes a new state, which is shown at once. The Asker puts the
// state's questions to the server, and their answers are shown when they have all come.

import { Asker } from "./asker.js";
import { Board } from "./board.js";
import { connectChoices, showChoices } from "./choices.js";
import { connectCommands, showCommands } from "./commands.js";
import { element, setText } from "./dom.js";
import { Fields } from "./fields.js";
import { showLegend } from "./legend.js";
import { linkTo, parseLink } from "./link.js";
import { connectSignIn, showProblems } from "./problems.js";
import { InputError, sizeName } from "./squares.js";
import { opening } from "./state.js";
import { connectStepper, showStepper } from "./stepper.js";
import { showToolbar } from "./toolbar.js";
import { pathText, summaryOf } from "./words.js";

/** @import { Answers } from "./answers.js" */
/** @import { State } from "./state.js" */

// The link and the commands wait for a pause in a drag. They can be long, and browsers limit changes of the URL.
const PAUSE_MILLISECONDS = 100;

let state = opening;
/** @type {Answers} */
let answers = { state, failures: [], isWhole: false };
/** @type {number | undefined} */
let pauseTimer;
/** This is the fragment that the page last read or wrote. Another in the URL is about to be followed. */
let knownLink = location.hash;

const asker = new Asker(showAnswers);
const board = new Board(state, edit);
const fields = new Fields(state, edit, editAsNewPage);
connectChoices(() => state, edit, editAsNewPage);
connectCommands(() => state);
connectStepper((move) => change({ ...state, move }));
connectSignIn(() => asker.ask(state));
addEventListener("hashchange", followLink);
followLink();

/** Opens the position in the URL. A link that cannot be read is left there, so that it can be mended. */
function followLink() {
  knownLink = location.hash;
  try {
    change(parseLink(location.hash));
  } catch (error) {
    if (!(error instanceof InputError)) {
      throw error;
    }
    show(opening);
    showCommands(opening);
    setText("link-problem", `This link cannot be read, so the opening position is shown. ${error.message}.`);
  }
}

/**
 * Takes the user's edit of the position, after which a pursuit is shown from its beginning.
 * @param {State} next
 */
function edit(next) {
  change(next.move === 0 ? next : { ...next, move: 0 });
}

/**
 * Takes an edit that may discard much of the user's work. The browser's Back button undoes it.
 * @param {State} next
 */
function editAsNewPage(next) {
  if (linkTo(next) !== linkTo(state)) {
    writeLink();
    history.pushState(null, "", linkTo(next));
    knownLink = location.hash;
  }
  edit(next);
}

/** @param {State} next */
function change(next) {
  setText("link-problem", "");
  show(next);
  pauseTimer = setTimeout(() => {
    showCommands(state);
    writeLink();
  }, PAUSE_MILLISECONDS);
}

function writeLink() {
  if (location.hash === knownLink) {
    history.replaceState(null, "", linkTo(state));
    knownLink = location.hash;
  }
}

/** @param {State} next */
function show(next) {
  state = next;
  clearTimeout(pauseTimer);
  showChoices(state);
  showToolbar(state);
  showPosition();
  asker.ask(state);
}

/** @param {Answers} latest */
function showAnswers(latest) {
  answers = latest;
  const { verdict, detail } = summaryOf(answers);
  setText("verdict", verdict);
  setText("detail", detail);
  const path = pathText(answers);
  setText("path", path);
  element("path-field").hidden = path === "";
  showLegend(answers);
  showProblems(answers.failures);
  showPosition();
}

/** Shows the parts that depend on both the state and the answers, which may be a moment behind it. */
function showPosition() {
  const answered = answers.state;
  const fitsBoard = answered.mode === state.mode && sizeName(answered.size) === sizeName(state.size);
  board.show(state, fitsBoard ? answers : {}, answered === state);
  showStepper({ ...answers, state: { ...answered, move: state.move } }); // A step needs no new answer.
  fields.show(state, answers.failures);
  element("answer").ariaBusy = String(answered !== state || !answers.isWhole);
}
