import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually, open, shell, startServer } from "./harness.mjs";

const server = await startServer();

test("every square has the outcome that the command line gives", async (t) => {
  const user = await open(t, server, "#board=6x5");
  await user.choose("Pursuit");
  await user.choose("Pawn");
  await user.drag("b3");
  const { grounds } = await user.look();
  const lines = shell("knightly map --board 6x5 --pawn b3 --output csv").trim().split("\n").slice(1);
  assert.equal(lines.length, 29);

  const squares = { win: 0, stalemate: 0, loss: 0 };
  for (const [row, column, outcome, moves] of lines.map((line) => line.split(","))) {
    await user.hover(`${row},${column}`);
    await user.sees("square", new RegExp(`^${"abcde"[column - 1]}${row}: .*${outcome} in ${moves} moves?$`));
    assert.equal(await user.groundOf(`${row},${column}`), grounds[outcome].colour);
    squares[outcome]++;
  }
  assert.deepEqual(await user.page.locator("#legend li").allTextContents(), [
    `Win from ${squares.win} squares`,
    `Stalemate from ${squares.stalemate} squares`,
    `Loss from ${squares.loss} squares`,
  ]);
  assert.ok(await user.page.getByText("a pawn that reaches the top row cannot be taken").isVisible());
});

test("each outcome has a mark, so none is told by its colour alone", async (t) => {
  const user = await open(t, server, "#mode=pursuit&start=b5&target=b4");
  const { grounds } = await user.look();
  for (const [square, outcome] of Object.entries({ d4: "win", d5: "stalemate", h1: "loss" })) {
    await user.seesOn(square, grounds[outcome].mark.fill, 0.02);
  }
});

test("a game is stepped through from any square", async (t) => {
  const user = await open(t, server, "#mode=pursuit&start=a1&target=b4");
  const { colours } = await user.look();
  const next = user.page.getByRole("button", { name: "Next" });

  await user.drag("g3");
  assert.equal(await user.text("verdict"), "Win in 3 moves");
  const path = (await user.text("path")).split(" → ");
  await next.click();
  await user.sees("caption", `Move 1: the pawn runs to b5. The pursuer goes to ${path[1]}.`);
  await user.settle();
  await user.seesOn("b5", colours.pawn);
  await user.seesOn(path[1], colours.piece);
  await user.page.getByRole("slider").press("End");
  await user.sees("caption", "Move 3: the pawn runs to b7. The pursuer goes to b7, and takes it.");
  assert.equal(await next.getAttribute("aria-disabled"), "true");
  await user.page.getByRole("button", { name: "Back" }).click();
  await eventually(() => assert.match(user.page.url(), /move=2/));
  const friend = await open(t, server, new URL(user.page.url()).hash);
  assert.match(await friend.text("caption"), /^Move 2/);

  await user.drag("d5");
  assert.match(await user.text("caption"), /^The pawn moves first/);
  await next.click();
  await user.sees("caption", "Move 1: the pawn runs to b5. The pursuer goes to b6, and blocks it.");

  await user.drag("h1");
  assert.equal(await user.text("verdict"), "Loss in 3 moves");
  await next.click();
  await user.sees("caption", "Move 1: the pawn runs to b5. The pursuer needs 4 moves to get there.");
  await user.page.getByRole("slider").press("End");
  await user.sees("caption", "Move 4: the pawn runs to b8, on the top row, and is safe.");
});

test("the first pawn has a way to run, and is dragged from where it is shown", async (t) => {
  const user = await open(t, server, "#start=d4");
  await user.choose("Pursuit");
  assert.equal(await user.value("target"), "e4");

  const linked = await open(t, server, "#mode=pursuit&move=2");
  await linked.drag("d6", "f6");
  assert.deepEqual([await linked.value("start"), await linked.value("target")], ["a1", "f6"]);
});

test("the odd games are told truly", async (t) => {
  for (const [link, caption] of Object.entries({
    "start=b5&target=b4&move=7": /^The game is over before it begins/,
    "start=a1&target=b8&move=1": /^The game is over before it begins/,
    "board=3x3&start=b2&target=a1&move=1": /^Move 1: the pawn runs to a2. The pursuer can never get there/,
    "piece=R&board=3x3&start=c3&target=a2&move=1": /^Move 1: the pawn runs to a3, on the top row/,
    "start=h1&target=b4&move=1&walls=AP___wAAAAA": /^Move 1: .* needs 4 moves/,
    "piece=fF&board=8x3&start=a2&target=a3&move=3": /^Move 3: .* needs 4 moves/,
    "piece=bW&board=4x2&start=a1&target=b1&move=2": /^Move 2: .* can never get there/,
  })) {
    const user = await open(t, server, `#mode=pursuit&${link}`);
    assert.match(await user.text("caption"), caption);
  }
});

test("the pursuer and the pawn never share a square, and walls wait for routes", async (t) => {
  const user = await open(t, server, "#piece=king");
  await user.choose("Wall");
  await user.drag("a7", "h7");
  await user.choose("Pursuit");
  await user.settle();
  assert.equal(await user.value("target"), "d4");

  const methods = new Set();
  user.page.on("request", (call) => call.method() === "POST" && methods.add(call.url().split("/").at(-1)));
  await user.drag("a1", "d4");
  assert.equal(await user.value("start"), "c3");
  assert.ok(!methods.has("SolveBatch"), "the pawn has not moved, so its map is kept");
  await user.drag("d4", "d7");
  await user.choose("Routes");
  await user.sees("detail", "The piece can never get from a1 to h8.");
  await user.choose("Pursuit");
  assert.deepEqual([await user.value("start"), await user.value("target")], ["c3", "d7"]);
});
