import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";

import { eventually, open, shell, startServer } from "./harness.mjs";

const server = await startServer();

/** Returns the JSON values that a program printed one after another. */
const valuesIn = (text) => text.trim().split(/\n(?=\{)/).map((value) => JSON.parse(value));

/** Runs the three commands of a question. The two calls must agree, and what they and the CLI gave is returned. */
async function run(user, question, env) {
  await user.page.getByRole("radiogroup", { name: "Question" }).getByLabel(question).check();
  const overGRPC = valuesIn(shell(await user.text("grpcurl"), env));
  const overHTTP = valuesIn(shell(await user.text("curl"), env));
  const isStream = question === "Distances" || question === "Pawn's map";
  assert.deepEqual(isStream ? overHTTP.map((line) => line.result) : overHTTP, overGRPC);
  return { printed: shell(await user.text("knightly")), messages: overGRPC };
}

test("the commands for a route, its count and its map run as shown", async (t) => {
  const user = await open(t, server, "#piece=W(2,1)&board=6x7&start=b1&target=g6");
  await user.choose("Man");
  await user.drag("c3", "d3");
  await user.choose("Wall");
  // A few walls go as a list, and more as a bitmap.
  for (const [stroke, field] of [
    [["d2", "g2"], '"blocked":'],
    [["a4", "f4", "f5", "b5"], '"blocked_bitmap":'],
  ]) {
    await user.drag(...stroke);
    await eventually(async () => assert.ok((await user.text("curl")).includes(field)));
    await user.sees("knightly", new RegExp(`${stroke.at(-1)}'`));
    const moves = (await user.text("verdict")).split(" ")[0];
    const [, count] = /with (\d+)/.exec(await user.text("detail"));

    const route = await run(user, "Route");
    assert.equal(route.messages[0].result.moves, moves);
    assert.match(route.printed, new RegExp(`^${moves}\n +from b1: `));
    const counted = await run(user, "Count");
    assert.equal(counted.messages[0].count, count);
    assert.equal(counted.printed, `${moves} ${count}\n`);
    const map = await run(user, "Distances");
    assert.equal(map.messages[0].moves.at(-1), moves);
    assert.match(map.printed, new RegExp(`6 \\|.* ${moves}\n`));
  }
});

test("the commands for a tour run as shown", async (t) => {
  for (const [order, moves] of Object.entries({ best: "7", given: "13" })) {
    const user = await open(t, server, `#piece=W&board=2x30&target=1,8&stops=1,6+1,3&order=${order}`);
    await user.sees("knightly", /tour/);
    const { printed, messages } = await run(user, "Tour");
    assert.equal(messages[0].result.moves, moves);
    assert.equal(printed.split("\n")[0], moves);
  }
});

test("the commands for a pursuit run as shown, even with a body too long for an argument", async (t) => {
  const user = await open(t, server, "#mode=pursuit&piece=kn&board=100x100&start=70,40&target=50,50");
  await user.sees("knightly", /pursuit/);
  const [, moves] = /^Win in (\d+)/.exec(await user.text("verdict"));
  const game = await run(user, "Game");
  assert.equal(game.messages[0].result.moves, moves);
  assert.match(game.printed, new RegExp(`^Win in ${moves} `));

  const map = await run(user, "Pawn's map");
  assert.match(await user.text("curl"), /<<'JSON'/);
  const outcomes = map.messages.flatMap((message) => message.gameColumns.outcomes);
  const wins = outcomes.filter((outcome) => outcome === "OUTCOME_WIN").length;
  assert.equal(outcomes.length, 9999);
  assert.match(await user.text("legend"), new RegExp(`Win from ${wins.toLocaleString("en")} `));

  await user.type("size", "4x3");
  await user.type("target", "b1");
  await user.sees("knightly", /b1/);
  assert.equal((await run(user, "Pawn's map")).messages.length, 4);
});

test("a piece from a link stays one word in the shell", async (t) => {
  const piece = `a'b "$(echo c)" \`echo d\`; \\ e`;
  const user = await open(t, server, `#${new URLSearchParams({ piece })}`);
  await user.sees("knightly", /echo/);
  const echoed = async (program) => shell(`${program}() { printf '%s\\n' "$@"; }; ${await user.text(program)}`);
  assert.ok((await echoed("knightly")).includes(`--betza\n${piece}\n--board`));
  assert.ok((await echoed("curl")).includes(`"betza": ${JSON.stringify(piece)},`));
});

test("the commands carry what a secured server needs", async (t) => {
  const [cert, key, socket] = ["cert.pem", "key.pem", "grpc.sock"].map((name) => resolve(name));
  writeFileSync("tokens", "secret\n");
  const secured = await startServer(
    ...["--tls-cert", cert, "--tls-key", key, "--tls-client-ca", cert, "--token-file", "tokens"],
  );
  const identity = { origin: new URL(secured.url).origin, cert: readFileSync(cert), key: readFileSync(key) };
  const user = await open(t, secured, "", { ignoreHTTPSErrors: true, clientCertificates: [identity] });
  await user.sees("knightly", /distance/);
  const trust = { SSL_CERT_FILE: cert, CURL_CA_BUNDLE: cert };
  const secrets = { KNIGHTLY_TOKEN: "secret", KNIGHTLY_TLS_CERT: cert, KNIGHTLY_TLS_KEY: key };
  assert.equal((await run(user, "Route", { ...trust, ...secrets })).messages[0].result.moves, "6");

  const local = await open(t, await startServer("--listen", `unix://${socket}`));
  await local.sees("knightly", /distance/);
  assert.equal((await run(local, "Route")).messages[0].result.moves, "6");
});

test("a button copies its command", async (t) => {
  const user = await open(t, server, "", { permissions: ["clipboard-read", "clipboard-write"] });
  await user.sees("grpcurl", /SolveQuery/);
  await user.page.getByRole("button", { name: "Copy" }).nth(1).click();
  await user.page.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(await user.page.evaluate(() => navigator.clipboard.readText()), await user.text("grpcurl"));
});
