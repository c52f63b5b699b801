// This module writes a question as commands for a POSIX shell.

import { bodyOf, urlOf } from "./api.js";
import { setup } from "./setup.js";

/** @import { Question } from "./questions.js" */

// Linux refuses an argument of 128 KiB, so a body that comes near that goes to standard input.
const MAX_ARGUMENT_LENGTH = 100_000;

// Secrets are named by the variables that the knightly command reads, and never shown.
const TOKEN_HEADER = '-H "Authorization: Bearer $KNIGHTLY_TOKEN"';

const { server } = setup;

/**
 * Returns the command of the CLI, with each flag on a line. It needs no server.
 * @param {Question} question
 */
export function knightlyCommand(question) {
  const [command, ...flags] = question.words;
  const rest = flags.map((word) => (word.startsWith("--") ? `\\\n  ${quote(word)}` : quote(word)));
  return ["knightly", command, ...rest].join(" ");
}

/** @param {Question} question */
export function grpcurlCommand(question) {
  const { argument, input } = dataOf(question, "@");
  const words = [
    "grpcurl",
    !server.hasTLS && "-plaintext",
    server.needsCertificate && '-cert "$KNIGHTLY_TLS_CERT" -key "$KNIGHTLY_TLS_KEY"',
    server.needsToken && TOKEN_HEADER,
    `-d ${argument}`,
    quote(grpcAddress()),
    question.method,
  ];
  return words.filter(Boolean).join(" ") + input;
}

/** @param {Question} question */
export function curlCommand(question) {
  const { argument, input } = dataOf(question, "@-");
  const words = [
    "curl -sS",
    server.needsCertificate && '--cert "$KNIGHTLY_TLS_CERT" --key "$KNIGHTLY_TLS_KEY"',
    server.needsToken && TOKEN_HEADER,
    quote(urlOf(question)),
    `-d ${argument}`,
  ];
  return words.filter(Boolean).join(" ") + input;
}

/** Returns the gRPC address. A server that listens on every address is called by the page's own host. */
function grpcAddress() {
  return server.grpcAddress.replace(/^(0\.0\.0\.0|\[::\])(?=:)/, () => location.hostname);
}

/**
 * Returns the argument that gives a question's JSON, and what must follow the command.
 * @param {Question} question
 * @param {string} standardInput The argument by which the program reads standard input.
 */
function dataOf(question, standardInput) {
  const body = bodyOf(question);
  if (body.length > MAX_ARGUMENT_LENGTH) {
    return { argument: standardInput, input: ` <<'JSON'\n${body}\nJSON` };
  }
  const [request, ...others] = question.requests;
  return { argument: quote(others.length > 0 ? body : spreadOut(request, "")), input: "" };
}

/**
 * Writes a request for people to read, with each field of it and of its question on a line.
 * @param {object} message
 * @param {string} indent
 * @returns {string}
 */
function spreadOut(message, indent) {
  const lines = Object.entries(message).map(([key, value]) => {
    const isQuestion = key === "query" || key === "game";
    return `${indent}  "${key}": ${isQuestion ? spreadOut(value, `${indent}  `) : JSON.stringify(value)}`;
  });
  return `{\n${lines.join(",\n")}\n${indent}}`;
}

/** @param {string} word */
function quote(word) {
  return /^[\w,.:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
