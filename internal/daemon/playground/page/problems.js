// This module tells of failures that belong to no field, and asks for a token when the server wants one.

import { useToken } from "./api.js";
import { isRetried } from "./asker.js";
import { control, element, setText } from "./dom.js";
import { fieldOf } from "./fields.js";

/** @import { Failure } from "./api.js" */

const form = element("sign-in");
const tokenField = control("token", HTMLInputElement);

/** @param {() => void} askAgain */
export function connectSignIn(askAgain) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    useToken(tokenField.value.trim());
    tokenField.value = "";
    askAgain();
  });
}

/** @param {Failure[]} failures */
export function showProblems(failures) {
  const failure = failures.find((candidate) => !fieldOf(candidate));
  const promise = failure && isRetried(failure) ? " The page keeps trying." : "";
  setText("problem", failure ? failure.message + promise : "");

  const needsToken = failures.some(({ kind }) => kind === "token");
  const isNewNeed = needsToken && form.hidden;
  const wouldLoseFocus = !needsToken && form.contains(document.activeElement);
  form.hidden = !needsToken;
  if (isNewNeed) {
    tokenField.focus();
  } else if (wouldLoseFocus) {
    element("board").focus();
  }
}
