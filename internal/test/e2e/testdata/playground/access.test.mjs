import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import axe from "axe-core";

import { PHONE, open, startServer } from "./harness.mjs";

const server = await startServer();
writeFileSync("tokens", "secret\n");
const guarded = await startServer("--token-file", "tokens");

async function checkAccess(user) {
  await user.sees("curl", /curl/);
  await user.page.evaluate(axe.source);
  const { violations, passes } = await user.page.evaluate(() => window.axe.run({ preload: false }));
  assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`), []);
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
  const widths = await user.page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(widths, user.page.viewportSize().width, "the page must not scroll sideways");
}

for (const [device, options] of Object.entries({ desktop: {}, phone: PHONE })) {
  for (const colorScheme of ["light", "dark"]) {
    test(`there is no violation on a ${device} in ${colorScheme}`, async (t) => {
      const user = await open(t, server, "", { ...options, colorScheme });
      const background = await user.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(Number(/\d+/.exec(background)) < 128, colorScheme === "dark");
      await user.example("A rook in a maze");
      await checkAccess(user);
      await user.example("A knight chases a pawn");
      await user.type("size", "x".repeat(99));
      await checkAccess(user);
      await checkAccess(await open(t, guarded, "#bad", { ...options, colorScheme }));
    });
  }
}

test("all can be done by keyboard", async (t) => {
  const user = await open(t, server, "#piece=king&board=4x4");
  const press = async (...keys) => {
    for (const key of keys) {
      await user.page.keyboard.press(key);
    }
    await user.settle();
  };
  const drag = async (...arrows) => {
    await user.page.keyboard.down("Shift");
    await press(...arrows);
    await user.page.keyboard.up("Shift");
  };

  await press("Tab", "Tab", "Tab");
  assert.equal(await user.text("square"), "a1: the start, 0 moves");
  await user.seesOn("a1", (await user.look()).colours.ink, 0.03);
  await drag("ArrowRight");
  assert.equal(await user.value("start"), "b1");
  await press("ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp", "Space");
  assert.equal(await user.value("target"), "b4");

  await press("Tab", "ArrowRight", "Shift+Tab", "ArrowDown", "ArrowLeft");
  await drag("ArrowRight", "ArrowRight", "ArrowRight");
  assert.equal(await user.text("verdict"), "No route");
  assert.equal(await user.text("square"), "d3: a wall");
  await press("Enter");
  assert.equal(await user.text("verdict"), "4 moves");

  await press("Shift+Tab", "Shift+Tab", "ArrowRight");
  assert.match(await user.text("verdict"), /^(Win|Stalemate|Loss) in /);
});

test("a drag by keyboard ends with its Shift key, wherever that is released", async (t) => {
  const user = await open(t, server);
  const board = user.page.locator("#board");
  await board.press("Shift+ArrowUp");
  await user.hover("e5");
  await board.press("Shift+ArrowUp");
  assert.deepEqual([await user.value("start"), await user.value("target")], ["a2", "e6"]);

  await user.page.keyboard.down("Shift");
  await user.page.keyboard.press("ArrowUp");
  await user.page.keyboard.press("Tab");
  await user.page.keyboard.up("Shift");
  await user.hover("a2");
  await board.press("Shift+ArrowUp");
  assert.deepEqual([await user.value("start"), await user.value("target")], ["a3", "e7"]);
});

test("a finger drags a piece, and does not scroll the page", async (t) => {
  const user = await open(t, server, "", PHONE);
  const session = await user.page.context().newCDPSession(user.page);
  for (const [type, square] of [["touchStart", "a1"], ["touchMove", "a3"], ["touchMove", "b6"], ["touchEnd"]]) {
    const [x, y] = square ? await user.pointOf(square) : [];
    await session.send("Input.dispatchTouchEvent", { type, touchPoints: square ? [{ x, y }] : [] });
  }
  await user.sees("detail", /^From b6 to h8/);
  assert.equal(await user.page.evaluate(() => scrollY), 0);
  await user.page.touchscreen.tap(...(await user.pointOf("c4")));
  await user.sees("verdict", "1 move");

  await user.example("A knight chases a pawn");
  const result = await user.page.locator("#result").boundingBox();
  assert.ok(result.y + result.height < PHONE.viewport.height, "the answer and the steps are on the first screen");
});
