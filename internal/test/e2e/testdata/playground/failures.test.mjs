import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { test } from "node:test";

import { eventually, open, startServer } from "./harness.mjs";

const server = await startServer();

test("a refusal shows the server's message beside its field, and no answer", async (t) => {
  const user = await open(t, server);
  const manyStops = Array.from({ length: 24 }, (_, i) => `${2 + (i % 6)},${1 + Math.floor(i / 6)}`).join(" ");
  for (const [mode, field, bad, good, message] of [
    ["Routes", "piece", "knigt", "knight", /did you mean.*knight/],
    ["Routes", "start", "j1", "a1", /start.column.* 10 /],
    ["Routes", "target", "9,1", "h4", /target.row.* 9 /],
    ["Routes", "stops", "b2 b9", "", /stops\[1\]/],
    ["Routes", "stops", manyStops, "", /stops.*24/],
    ["Pursuit", "piece", "mao", "knight", /lame/],
    ["Pursuit", "target", "z1", "a2", /pawn.column/],
    ["Pursuit", "size", "2x8", "8x8", /board.rows/],
  ]) {
    await user.choose(mode);
    await user.type(field, bad);
    await user.settle();
    await user.sees(`${field}-error`, message);
    assert.equal(await user.page.locator("[aria-invalid=true]").getAttribute("id"), field);
    assert.deepEqual([await user.text("verdict"), await user.text("problem")], ["No answer", ""]);
    await user.type(field, good);
    await user.sees(`${field}-error`, "");
  }
});

test("text that cannot be read is explained, and changes nothing", async (t) => {
  const user = await open(t, server);
  for (const [field, text, message] of [
    ["piece", " ", /a piece is needed/],
    ["size", "8", /"8" is not a number of rows and of columns/],
    ["size", "101x8", /"101x8" has a side outside 1 to 100/],
    ["size", "8x0", /"8x0" has a side outside 1 to 100/],
    ["start", "-1,2", /"-1,2" is not a square/],
    ["stops", "b2 3", /"3" is not a square/],
  ]) {
    await user.type(field, text);
    await user.sees(`${field}-error`, message);
    assert.equal(await user.value(field), text);
  }
  assert.equal(await user.text("verdict"), "6 moves");
  await user.drag("b3");
  assert.equal(await user.value("size"), "8x8");
  assert.equal(await user.page.locator("[aria-invalid=true]").count(), 0);
});

test("a bad link is explained and kept, and its text stays text", async (t) => {
  const user = await open(t, server);
  const markup = "<img src=x id=injected>";
  for (const [link, message] of [
    ["mode=chess", 'mode: "chess" is not route or pursuit'],
    ["board=1000x1000", 'board: "1000x1000" has a side outside'],
    ["walls=AAAA", "walls: is not a bitmap of 8x8 squares"],
    ["men=AAAAAAAAAA!", "men: is not a bitmap of 8x8 squares"],
    ["start=a1&start=a2", "start: is given twice"],
    ["piece=N%1B", "has a control character"],
    ["move=-1", 'move: "-1" is not a number'],
    ["constructor=1", '"constructor" is not one of its keys'],
    [new URLSearchParams({ start: markup }), `start: "${markup}" is not a square`],
  ]) {
    await user.page.goto(`${server.url}#${link}`);
    await eventually(async () => assert.ok((await user.text("link-problem")).includes(message), message));
    await user.settle();
    assert.equal(await user.text("verdict"), "6 moves");
    assert.equal(user.page.url(), `${server.url}#${link}`);
  }
  await user.page.goto(`${server.url}#${new URLSearchParams({ piece: markup })}`);
  await user.sees("piece-error", /<img src=x/);
  assert.equal(await user.text("link-problem"), "");
  assert.equal(await user.page.locator("#injected").count(), 0);
  await user.page.goto(`${server.url}#piece=constructor`);
  await user.sees("piece-error", /"constructor"/);
});

test("a stale answer never replaces a newer one", async (t) => {
  const user = await open(t, server);
  // The call for b3 is held, and cannot be aborted, as when its answer is already on the way.
  await user.page.evaluate(() => {
    const realFetch = window.fetch;
    const released = new Promise((resolve) => (window.release = resolve));
    window.fetch = async (url, options) => {
      const response = await realFetch(url, { ...options, signal: undefined });
      if (!options.body.includes('"target":{"row":3,"column":2}')) {
        return response;
      }
      window.heldSignal = options.signal;
      const text = await response.text();
      await released;
      return { ok: true, text: async () => text };
    };
  });
  await user.type("target", "b3");
  await eventually(async () => assert.ok(await user.page.evaluate(() => window.heldSignal !== undefined)));
  assert.equal(await user.page.locator("#answer").getAttribute("aria-busy"), "true");
  await user.type("target", "b2");
  await user.sees("verdict", "4 moves");
  assert.ok(await user.page.evaluate(() => window.heldSignal.aborted), "the stale call is given up");

  await user.page.evaluate(() => {
    window.release();
    return new Promise((resolve) => setTimeout(resolve, 1000)); // Any timer of the stale round has run by then.
  });
  assert.equal(await user.text("verdict"), "4 moves");
  assert.match(await user.text("detail"), /^From a1 to b2/);
});

test("a slow map does not hold up the game, nor leave an old map in its place", async (t) => {
  const user = await open(t, server, "#mode=pursuit&start=g3&target=b4");
  const held = new Promise((resolve) => user.page.route("**/SolveBatch", resolve));
  await user.type("target", "b7");
  await user.sees("verdict", "Loss in 0 moves");
  assert.equal(await user.text("legend"), "WinStalemateLoss");
  assert.equal(await user.page.locator("#answer").getAttribute("aria-busy"), "true");
  await (await held).continue();
  await user.sees("legend", /Stalemate from 1 square/);
});

test("steps are not lost while a call is slow", async (t) => {
  const user = await open(t, server, "#mode=pursuit&start=h1&target=b4");
  await user.page.route("**/SolveBatch", () => {});
  await user.type("target", "b2");
  await user.sees("verdict", "Stalemate in 4 moves");
  await user.page.locator("#next").evaluate((next) => [1, 2, 3].forEach(() => next.click()));
  assert.match(await user.text("caption"), /^Move 3/);
});

test("old answers are not drawn on a board of another size, nor said of another start", async (t) => {
  const user = await open(t, server);
  await user.hover("c2");
  await user.sees("square", "c2: 1 move");
  await user.page.route("**/knightly.v1.*/*", () => {});
  const change = (id, text) =>
    user.page.locator(`#${id}`).evaluate(async (field, value) => {
      field.value = value;
      field.dispatchEvent(new Event("change"));
      await new Promise(requestAnimationFrame);
      return document.getElementById("square").textContent;
    }, text);
  assert.equal(await change("start", "b1"), "c2: empty");
  await change("size", "6x6");
  assert.equal(await user.groundOf("c2"), (await user.look()).colours.lightSquare);
});

test("a drag is followed though every call takes a while", async (t) => {
  const user = await open(t, server);
  await user.page.clock.install();
  await user.page.clock.pauseAt(Date.now() + 60_000);
  const held = [];
  await user.page.route("**/SolveQuery", (route) => held.push(route));
  await user.type("target", "b3");
  await user.type("target", "b2");
  await user.page.clock.runFor(500);
  await eventually(() => assert.equal(held.length, 1));
  await held[0].continue();
  await user.sees("verdict", "1 move");
  await eventually(() => assert.equal(held.length, 2));
  await held[1].continue();
  await user.sees("verdict", "4 moves");
});

test("changes that come during a call are skipped but for the last", async (t) => {
  const user = await open(t, server);
  const queries = [];
  user.page.on("request", (call) => call.url().endsWith("SolveQuery") && queries.push(call.postDataJSON().query));
  await user.page.locator("#target").evaluate((field) => {
    for (const square of ["b1", "c1", "d1", "e1"]) {
      field.value = square;
      field.dispatchEvent(new Event("change"));
    }
  });
  await user.sees("detail", /^From a1 to e1/);
  assert.deepEqual(queries.map(({ target }) => target.column), [2, 5]);
});

test("a server that is gone is said so, and found again", async (t) => {
  const first = await startServer();
  const user = await open(t, first);
  await first.stop();
  await user.drag("b3");
  assert.equal(await user.text("problem"), "The server cannot be reached. The page keeps trying.");
  assert.equal(await user.text("verdict"), "No answer");

  await startServer("--http-listen", new URL(first.url).host);
  await user.sees("verdict", "1 move");
  await user.sees("problem", "");
});

/** Returns what a server says when another caller has its only stream. It soon takes that stream back. */
async function busyRefusal() {
  const { url } = await startServer("--max-streams", "1");
  return eventually(async () => {
    const batch = request(`${url}knightly.v1.SolverService/SolveBatch`, { method: "POST" });
    batch.write("{}\n");
    const [holding] = await once(batch, "response");
    const response = await fetch(`${url}knightly.v1.SolverService/SolveBatch`, { method: "POST", body: "{}" });
    const refusal = { status: response.status, body: await response.text() };
    batch.end();
    holding.resume();
    assert.equal(refusal.status, 429);
    return refusal;
  });
}

test("a server that is busy or stopping is said so, and only the failed call is made again", async (t) => {
  const stopping = { status: 503, body: '{"error": {"code": 14, "message": "it is stopping"}}' };
  for (const [refusal, message] of [
    [await busyRefusal(), /^The server is busy: .* The page keeps trying.$/],
    [stopping, "The server is not available: it is stopping. The page keeps trying."],
  ]) {
    const user = await open(t, server);
    await user.page.route("**/MapDistances", (route) => route.fulfill(refusal));
    await user.type("start", "d4");
    await user.sees("problem", message);
    const methods = new Set();
    user.page.on("request", (call) => call.method() === "POST" && methods.add(call.url().split("/").at(-1)));
    await user.page.unroute("**/MapDistances");
    await user.sees("legend", /^0 to 4 moves/);
    assert.equal(await user.text("problem"), "");
    assert.deepEqual([...methods], ["MapDistances"]);
  }
});

test("a stream that fails part way is no answer", async (t) => {
  const user = await open(t, await startServer("--max-chunk-items", "7"), "#mode=pursuit&start=a2&target=b1");
  assert.match(await user.text("problem"), /max_chunk_items/);
  assert.equal(await user.text("legend"), "WinStalemateLoss");
});

test("with tokens on it asks for one, which goes nowhere but the header", async (t) => {
  writeFileSync("tokens", "s3cret\n");
  const user = await open(t, await startServer("--token-file", "tokens"));
  const urls = [];
  user.page.on("request", (call) => urls.push(call.url()));
  assert.equal(await user.text("problem"), "This server needs a token.");
  await user.page.keyboard.type("wrong\n");
  await user.sees("problem", /not valid/);
  await user.page.keyboard.type(" s3cret \n");
  await user.sees("verdict", "6 moves");
  assert.ok(await user.page.locator("#sign-in").isHidden());
  assert.equal(await user.page.evaluate(() => document.activeElement.id), "board");

  await user.drag("b3");
  await eventually(() => assert.match(user.page.url(), /target=b3/));
  const kept = await user.page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie]));
  assert.doesNotMatch([user.page.url(), ...urls, kept, await user.page.content()].join(), /s3cret/);
});
