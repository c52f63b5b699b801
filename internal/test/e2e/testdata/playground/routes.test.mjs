import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, open, shell, startServer } from "./harness.mjs";

const server = await startServer();

test("it opens on a knight on a chessboard, already answered", async (t) => {
  const user = await open(t, server);
  assert.equal(await user.text("verdict"), "6 moves");
  assert.equal(await user.text("detail"), "From a1 to h8, with 108 shortest routes.");
  assert.match(await user.text("path"), /^a1( → [a-h][1-8]){5} → h8$/);
  assert.equal(await user.text("legend"), "0 to 6 moves from the start");

  const { heat, colours, signs } = await user.look();
  assert.equal(await user.groundOf("a1"), heat[0]);
  assert.equal(await user.groundOf("h8"), heat.at(-1));
  await user.seesOn("a1", colours.piece);
  await user.seesOn("h8", signs.target.fill);
  const second = (await user.text("path")).split(" → ")[2];
  await user.seesOn(second, colours.piece);
});

test("the README's picture is of a route among walls", async (t) => {
  const link = "#board=9x11&start=b2&target=j8&walls=YAADGABgAAcYwAAGAA";
  const user = await open(t, server, link, { viewport: { width: 1040, height: 620 } });
  await user.seesOn("f1", (await user.look()).grounds.wall.colour);
  assert.equal(await user.text("verdict"), "6 moves");
  if (process.env.SCREENSHOT) {
    await user.page.screenshot({ path: process.env.SCREENSHOT });
  }
});

test("the map is the one that the command line gives", async (t) => {
  const user = await open(t, server, "#piece=fRlbN&board=3x5&start=d1");
  const lines = shell("knightly map --betza fRlbN --board 3x5 --start d1 --output csv").trim().split("\n").slice(1);
  assert.equal(lines.length, 15);
  for (const [row, column, outcome, moves] of lines.map((line) => line.split(","))) {
    await user.hover(`${row},${column}`);
    await user.sees("square", new RegExp(`^${"abcde"[column - 1]}${row}: .*${moves ? `${moves} moves?` : outcome}$`));
  }
  assert.equal(await user.groundOf("e1"), (await user.look()).grounds.unreachable.colour);
  assert.match(await user.text("legend"), /Unreachable/);
});

test("a piece is chosen by name, letters or Betza notation", async (t) => {
  const user = await open(t, server, "#target=g4");
  for (const [piece, verdict] of [
    ["Dragon King", "2 moves"],
    ["NN", "1 move"],
    ["kp", "6 moves"],
    ["bR", "No route"],
    ["br", "2 moves"],
    ["(6,3)", "1 move"],
  ]) {
    await user.type("piece", piece);
    await user.settle();
    assert.equal(await user.text("verdict"), verdict, piece);
  }
  await user.page.getByLabel("Named pieces").selectOption("wazir");
  await user.sees("verdict", "9 moves");
  assert.equal(await user.value("piece"), "wazir");
});

test("the answers follow a drag before it ends", async (t) => {
  const user = await open(t, server, "#piece=king");
  await user.hover("a1");
  await user.page.mouse.down();
  await user.hover("e1");
  await user.sees("detail", /^From e1 to h8/);
  await user.page.mouse.up();
  await user.drag("h8", "e8");
  assert.equal(await user.text("detail"), "From e1 to e8, with 393 shortest routes.");
  assert.equal(await user.groundOf("e1"), (await user.look()).heat[0]);

  await user.hover("b2");
  await user.sees("square", "b2: 3 moves");
  assert.deepEqual([await user.value("start"), await user.value("target")], ["e1", "e8"]);
  await user.drag("c3");
  assert.equal(await user.value("target"), "c3");
});

test("walls are painted without gaps, and erased", async (t) => {
  const user = await open(t, server, "#piece=king");
  await user.choose("Wall");
  await user.drag("a4", "h4");
  assert.equal(await user.text("verdict"), "No route");
  const { wall } = (await user.look()).grounds;
  await user.seesOn("c4", wall.colour);
  await user.seesOn("c4", wall.mark.fill);

  await user.drag("a1", "a4");
  assert.equal(await user.value("start"), "a3", "the start stops short of a wall");
  await user.drag("a4");
  assert.equal(await user.text("verdict"), "8 moves");
  await user.drag("g8", "h8");
  assert.equal(await user.text("square"), "h8: the target, 8 moves");
  await user.page.getByRole("button", { name: "Clear" }).click();
  await user.sees("verdict", "7 moves");
});

test("a man is in the way, but can be taken", async (t) => {
  const user = await open(t, server, "#piece=rook&target=a8");
  await user.choose("Man");
  await user.drag("a4");
  assert.equal(await user.text("verdict"), "3 moves");
  assert.equal(await user.text("square"), "a4: a man, 1 move");
  await user.seesOn("a4", (await user.look()).signs.man.fill);
  await user.drag("a4");
  assert.equal(await user.text("verdict"), "1 move");
  await user.seesOn("a4", (await user.look()).colours.piece, 0.03); // This is the route's line.
});

test("stops make a tour, in the best order or as given", async (t) => {
  const user = await open(t, server, "#piece=wazir&target=h1");
  await user.choose("Stop");
  await user.drag("f1");
  const firstVisit = await user.coloursOf("f1", 0.35);
  await user.drag("c1");
  assert.notDeepEqual(await user.coloursOf("f1", 0.35), firstVisit, "the stop's number is that of its visit");
  assert.equal(await user.text("detail"), "From a1 to h1 by way of 2 stops.");
  assert.equal(await user.text("verdict"), "7 moves");
  await user.page.getByLabel("In this order").check();
  await user.sees("verdict", "13 moves");

  await user.drag("f1");
  await user.choose("Target");
  await user.drag("c1", "c2");
  assert.equal(await user.value("stops"), "c2");
  assert.equal(await user.text("verdict"), "9 moves");
  await user.type("stops", "B2, 3, 3;d1");
  await user.sees("path", /b2 .* c3 .* d1 /);
});

test("a smaller board takes in the start and the target, and drops the rest", async (t) => {
  const user = await open(t, server, "#piece=king&stops=g7");
  await user.choose("Wall");
  await user.drag("d3", "d6");
  await user.choose("Man");
  await user.drag("f2");
  await user.type("size", "3 X 4");
  await user.sees("detail", "From a1 to d3, with 3 shortest routes.");
  assert.equal(await user.value("stops"), "");
});

test("the Back button brings back what was discarded", async (t) => {
  const user = await open(t, server, "#piece=king");
  await user.choose("Wall");
  await user.drag("a4", "h4");
  for (const discard of [
    () => user.example("A rook in a maze"),
    () => user.type("size", "3x3"),
    () => user.page.getByRole("button", { name: "Clear" }).click(),
  ]) {
    await discard();
    await user.sees("verdict", /moves/);
    await user.page.goBack();
    await user.sees("verdict", "No route");
  }
});

test("a link that is followed just after an edit is not overwritten", async (t) => {
  const user = await open(t, server);
  const link = await user.page.evaluate(() => {
    // The write that an edit puts off is made to fall between the URL's change and its event.
    const realSetTimeout = window.setTimeout;
    const putOff = [];
    window.setTimeout = (action) => void putOff.push(action);
    document.getElementById("in-order").click();
    window.setTimeout = realSetTimeout;
    location.hash = "piece=queen";
    putOff.at(-1)();
    return location.hash;
  });
  assert.equal(link, "#piece=queen");
  await user.sees("verdict", "1 move");
});

test("to hover draws nothing", async (t) => {
  const user = await open(t, server);
  await user.page.locator("#board").evaluate((canvas) => canvas.getContext("2d").reset());
  await user.hover("b3");
  await user.sees("square", "b3: 1 move");
  await user.settle();
  assert.equal(await user.groundOf("b3"), "#000000");
});

test("a drag on the largest board asks only for what has changed", async (t) => {
  const user = await open(t, server, "#piece=king&board=100x100&start=1,1&target=50,50");
  const methods = new Set();
  user.page.on("request", (call) => call.method() === "POST" && methods.add(call.url().split("/").at(-1)));
  await user.drag("51,51", "70,60", "100,1"); // A sign is larger than a square here, and is grabbed by any part.
  assert.equal(await user.text("verdict"), "99 moves");
  assert.match(await user.text("detail"), /^From 1,1 to 100,1, with \d{1,3}(,\d{3}){14} shortest routes/);
  assert.deepEqual([...methods].sort(), ["CountRoutes", "SolveQuery"]);
});

test("the examples have the answers that they should", async (t) => {
  const user = await open(t, server);
  const samples = {
    "Superpiece sample 1": "2 moves",
    "Superpiece sample 2": "2 moves",
    "Superpiece sample 3": "No route",
    "Superpiece sample 4": "1 move",
    "Superpiece sample 5": "2 moves",
    "Superpiece sample 6": "1 move",
    "Pursuit sample 1": "Win in 1 move",
    "Pursuit sample 2": "Stalemate in 1 move",
    "Pursuit sample 3": "Loss in 2 moves",
  };
  const titles = await user.page.locator("#examples optgroup option").allTextContents();
  assert.deepEqual(titles.filter((title) => title in samples), Object.keys(samples));
  for (const title of titles) {
    await user.example(title);
    assert.match(await user.text("verdict"), new RegExp(`^${samples[title] ?? "(Win in )?\\d+ moves"}$`), title);
    assert.equal(await user.value("examples"), title);
  }
});

test("a link shares the whole position", async (t) => {
  const user = await open(t, server);
  await user.example("A rook in a maze");
  await user.type("piece", "W(2,1)");
  await user.choose("Man");
  await user.drag("a3", "a4");
  await user.type("stops", "s7 c3");
  await user.page.getByLabel("In this order").check();
  await eventually(() => assert.match(user.page.url(), /order=given/));

  const friend = await open(t, server, new URL(user.page.url()).hash);
  await friend.sees("knightly", await user.text("knightly"));
  assert.match(await friend.text("knightly"), /'W\(2,1\)'.*13x19.*--blocked 'd1 .*'a3 a4'.*'s7 c3'.*--in-order/s);

  await friend.page.goto(`${server.url}#piece=queen`);
  await friend.sees("verdict", "1 move");
});
