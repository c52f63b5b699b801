// drive.mjs URL TOKEN calls a server through the types in api.d.ts, which openapi-typescript made from
// the openapi.json beside it. Each response must also fit the schema that the description gives it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Ajv } from "ajv";
import createClient from "openapi-fetch";

/** @import { components, paths } from "./api.js" */
/** @import { Client } from "openapi-fetch" */
/** @typedef {components["schemas"]} Schemas */

const [baseUrl, token] = process.argv.slice(2);
const description = JSON.parse(readFileSync(new URL("openapi.json", import.meta.url), "utf8"));

// A schema allows keys that it does not list. Here they are refused, so that none goes undescribed.
for (const schema of Object.values(description.components.schemas)) {
  schema.additionalProperties ??= false;
}
const validator = new Ajv({ strict: false, validateFormats: false }).addSchema(description, "api");

/**
 * Returns the values of JSON Lines. The last line must end with a newline too.
 * @param {string} text
 */
function parseLines(text) {
  assert.ok(text.endsWith("\n"), text);
  return text.trimEnd().split("\n").map((line) => JSON.parse(line));
}

/**
 * Checks a response against what the description says for its path, status and media type.
 * @param {{schemaPath: string, response: Response}} call
 */
async function checkResponse({ schemaPath, response }) {
  const { responses } = description.paths[schemaPath].post;
  const mediaType = response.headers.get("Content-Type") ?? "";
  const described = (responses[response.status] ?? responses.default).content[mediaType];
  assert.ok(described, `status ${response.status} is not described as ${mediaType}`);

  const text = await response.clone().text();
  const lineSchema = described["x-itemSchema"];
  for (const value of lineSchema ? parseLines(text) : [JSON.parse(text)]) {
    assert.ok(validator.validate("api" + (lineSchema ?? described.schema).$ref, value), validator.errorsText());
  }
}

/**
 * @param {Record<string, string>} headers
 * @returns {Client<paths>}
 */
function connect(headers) {
  const client = createClient({ baseUrl, headers });
  client.use({ onResponse: checkResponse });
  return client;
}

// openapi-fetch does not read `security`, so the header is made from it here, as other generators make it.
const [schemeName] = Object.keys(description.security[0]);
const client = connect({ Authorization: `${description.components.securitySchemes[schemeName].scheme} ${token}` });

const INVALID_ARGUMENT = 3;
const UNAUTHENTICATED = 16;
const start = { row: 1, column: 1 };
const query = { pieces: "N", start, target: { row: "201", column: "301" } };

/** @param {Schemas["v1SolveBatchRequest"][]} chunks */
async function solveBatch(chunks) {
  const { data, response } = await client.POST("/knightly.v1.SolverService/SolveBatch", {
    body: chunks.map((chunk) => JSON.stringify(chunk) + "\n").join(""),
    bodySerializer: (text) => text,
    headers: { "Content-Type": "application/jsonl" },
    parseAs: "text",
  });
  assert.equal(response.status, 200);
  return /** @type {Schemas["SolverServiceSolveBatchLine"][]} */ (parseLines(data ?? ""));
}

test("a unary call takes numbers or strings, and gives strings", async () => {
  const { data } = await client.POST("/knightly.v1.SolverService/SolveQuery", { body: { query, withRoute: true } });
  /** @type {string | undefined} */
  const moves = data?.result?.moves;
  assert.equal(moves, "168");
});

test("a batch takes one chunk as JSON", async () => {
  const { data } = await client.POST("/knightly.v1.SolverService/SolveBatch", { body: { tag: "a" }, parseAs: "text" });
  assert.deepEqual(parseLines(data ?? ""), [{ result: { tag: "a" } }]);
});

test("a batch takes several chunks as JSON Lines", async () => {
  const lines = await solveBatch(["a", "b", "c"].map((tag) => ({ tag, queries: [query] })));
  const answers = lines.map(({ result }) => [result?.tag, result?.queries?.[0].moves]);
  assert.deepEqual(answers, [["a", "168"], ["b", "168"], ["c", "168"]]);
});

test("a large map comes in several lines", async () => {
  const { data } = await client.POST("/knightly.v1.SolverService/MapDistances", {
    body: { pieces: "K", start, board: { rows: 300, columns: 300 } },
    parseAs: "text",
  });
  /** @type {Schemas["SolverServiceMapDistancesLine"][]} */
  const lines = parseLines(data ?? "");
  const moves = lines.flatMap(({ result }) => result?.moves ?? []);
  assert.ok(lines.length > 1);
  assert.equal(moves.length, 300 * 300);
  assert.equal(moves.at(-1), "299");
});

test("a unary call's error is a bare status", async () => {
  const { error } = await client.POST("/knightly.v1.SolverService/SolveQuery", {
    // @ts-expect-error The description requires a target, as the server does.
    body: { query: { pieces: "N", start } },
  });
  assert.equal(error?.code, INVALID_ARGUMENT);
  assert.equal(error.details?.[0].reason, "MISSING_FIELD");
});

test("a stream's error before its first result is the response", async () => {
  const { error, response } = await client.POST("/knightly.v1.SolverService/MapDistances", {
    body: { pieces: "X", start, board: { rows: 8, columns: 8 } },
    parseAs: "text",
  });
  assert.equal(response.status, 400);
  assert.equal(error?.error.code, INVALID_ARGUMENT);
});

test("a stream's error after its first result is its last line", async () => {
  const unequalColumns = { dictionary: [{ pieces: "N" }], startRow: [1] };
  const lines = await solveBatch([{ tag: "good" }, { queryColumns: unequalColumns }]);
  assert.deepEqual(lines.map((line) => line.result?.tag ?? line.error?.code), ["good", INVALID_ARGUMENT]);
});

test("a call with no token is refused, in the shape of its other errors", async () => {
  const stranger = connect({});
  const unary = await stranger.POST("/knightly.v1.SolverService/GetLimits", { body: {} });
  assert.equal(unary.response.status, 401);
  assert.equal(unary.error?.code, UNAUTHENTICATED);
  const stream = await stranger.POST("/knightly.v1.SolverService/SolveBatch", { body: {}, parseAs: "text" });
  assert.equal(stream.error?.error.code, UNAUTHENTICATED);
});
