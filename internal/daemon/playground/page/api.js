// This module calls the public HTTP API.

/** @import { Question } from "./questions.js" */

/**
 * These are the parts of the API's messages that the page reads. In JSON, a number of 64 bits is a string,
 * and a field with its zero value is left out.
 * @typedef {{rowDelta?: string, columnDelta?: string}} Step
 * @typedef {{steps: Step[], times: string}} Leg
 * @typedef {{outcome: string, moves?: string, route?: Leg[]}} Result
 * @typedef {{outcomes?: string[], moves?: string[], errors?: {error: {field?: string, message: string}}[]}} Columns
 * @typedef {{result?: Result, order?: number[], count?: string, moves?: string[], gameColumns?: Columns}} Message
 * @typedef {{reason?: string, fieldViolations?: {field?: string, description: string}[]}} Detail
 * @typedef {{code: number, message: string, details?: Detail[]}} Status
 */

/**
 * A Failure is why a question has no answer. One that is "gone" or "busy" may pass by itself.
 * @typedef {object} Failure
 * @property {"refused" | "token" | "busy" | "gone"} kind
 * @property {string} message
 * @property {string} [field] The field of the request that was refused, if the server named one.
 */

/** @typedef {{messages: Message[], failure?: undefined} | {failure: Failure}} Reply */

const UNAVAILABLE = 14;
const UNAUTHENTICATED = 16;
const STREAMS = /\/(MapDistances|SolveBatch)$/;
const PATIENCE_SECONDS = 60;

// The token is kept only here, so that it is in no link and is gone with the tab.
let token = "";

/** @param {string} text */
export function useToken(text) {
  token = text;
}

/**
 * Returns the URL of a question's RPC. It is relative to the page, so a proxy may serve both under any path.
 * @param {Question} question
 */
export function urlOf(question) {
  const url = new URL(`./${question.method}`, location.href);
  return url.origin + url.pathname;
}

/**
 * Returns the body of a question's call, which has a request on each line.
 * @param {Question} question
 */
export function bodyOf(question) {
  return question.requests.map((request) => JSON.stringify(request)).join("\n");
}

/**
 * Asks a question. It never throws: a call that fails or is aborted has a failure.
 * @param {Question} question
 * @param {AbortSignal} signal
 * @returns {Promise<Reply>}
 */
export async function call(question, signal) {
  const deadline = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  try {
    const response = await fetch(urlOf(question), {
      method: "POST",
      headers: token === "" ? {} : { Authorization: `Bearer ${token}` },
      body: bodyOf(question),
      signal: AbortSignal.any([signal, deadline]),
    });
    const text = await response.text();
    return STREAMS.test(question.method) ? readStream(text) : readOne(response, text);
  } catch {
    // A body that is not the API's JSON comes from a proxy that has lost its server.
    const cause = deadline.aborted ? `has not answered in ${PATIENCE_SECONDS} seconds` : "cannot be reached";
    return { failure: { kind: "gone", message: `The server ${cause}.` } };
  }
}

/**
 * @param {Response} response
 * @param {string} text
 * @returns {Reply}
 */
function readOne(response, text) {
  return response.ok ? { messages: [JSON.parse(text)] } : { failure: failureOf(JSON.parse(text)) };
}

/**
 * Reads JSON Lines. A stream that fails part way has the status 200, and ends with its error.
 * @param {string} text
 * @returns {Reply}
 */
function readStream(text) {
  const messages = [];
  for (const line of text.trimEnd().split("\n")) {
    /** @type {{result: Message} | {error: Status}} */
    const parsed = JSON.parse(line);
    if (!("result" in parsed)) {
      return { failure: failureOf(parsed.error) };
    }
    messages.push(parsed.result);
  }
  return { messages };
}

/**
 * @param {Status} status
 * @returns {Failure}
 */
function failureOf({ code, message, details = [] }) {
  if (code === UNAUTHENTICATED) {
    return { kind: "token", message: token === "" ? "This server needs a token." : `The server says: ${message}.` };
  }
  if (code === UNAVAILABLE) {
    return { kind: "gone", message: `The server is not available: ${message}.` };
  }
  if (details.some((detail) => detail.reason === "SERVER_BUSY")) {
    return { kind: "busy", message: `The server is busy: ${message}.` };
  }
  const [violation] = details.flatMap((detail) => detail.fieldViolations ?? []);
  return { kind: "refused", message, field: violation?.field };
}
