// This module starts servers and the browser, and works the page as a user does.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

// No name resolves, so neither the browser nor the page can reach beyond loopback.
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
});
const servers = new Set();
after(async () => {
  await browser.close();
  await Promise.all([...servers].map((server) => server.stop()));
});

/** Starts knightlyd with the playground, on free ports unless the flags name others. */
export async function startServer(...flags) {
  const addresses = ["--listen", "127.0.0.1:0", "--http-listen", "127.0.0.1:0"];
  const child = spawn("knightlyd", ["--playground", ...addresses, ...flags], { stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "exit");
  const [line] = await once(createInterface(child.stdout), "line");
  const server = {
    url: line.split(" ").at(-1),
    async stop() {
      child.kill();
      await exited;
    },
  };
  servers.add(server);
  return server;
}

/** Runs a command in a shell, and returns what it prints. */
export function shell(command, env = {}) {
  const options = { input: command, env: { ...process.env, ...env }, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync("sh", options);
  assert.equal(status, 0, `${command.slice(0, 300)}\n${stderr}`);
  return stdout;
}

/** Repeats a check until it passes. The deadline is there only to end a test that has failed. */
export async function eventually(check) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await sleep(20);
    }
  }
}

/** Opens the page. The test fails if a script throws, the policy is violated, or another host is asked for anything. */
export async function open(t, server, fragment = "", options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(server.url + fragment);
  const user = new User(page);
  await user.settle();
  return user;
}

/** A User names squares as in chess, or as "ROW,COLUMN". */
class User {
  constructor(page) {
    this.page = page;
  }

  /** Waits until the answers are those of the current state, and are drawn. */
  async settle() {
    await this.page.waitForSelector("#answer[aria-busy=false]");
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  value(id) {
    return this.page.locator(`#${id}`).inputValue();
  }

  /** Waits until an element has the given text, or text that matches a pattern. */
  sees(id, want) {
    return eventually(async () => (want instanceof RegExp ? assert.match : assert.equal)(await this.text(id), want));
  }

  async type(id, text) {
    await this.page.locator(`#${id}`).fill(text);
    await this.page.keyboard.press("Enter");
  }

  choose(name) {
    return this.page.getByRole("radio", { name, exact: true }).check();
  }

  async example(title) {
    await this.page.getByLabel("Examples").selectOption(title);
    await this.settle();
  }

  /** Returns a point of a square, as parts of the board's width and height. */
  async partsOf(square, across = 0.5, down = 0.5) {
    const [rows, columns] = await this.page
      .locator("#frame")
      .evaluate(({ style }) => ["--rows", "--columns"].map((name) => Number(style.getPropertyValue(name))));
    const [row, column] = square.includes(",") ? square.split(",") : [square.slice(1), square.charCodeAt(0) - 96];
    return [(column - 1 + across) / columns, (rows - row + down) / rows];
  }

  async pointOf(square) {
    await this.page.locator("#board").scrollIntoViewIfNeeded();
    const box = await this.page.locator("#board").boundingBox();
    const [across, down] = await this.partsOf(square);
    return [box.x + across * box.width, box.y + down * box.height];
  }

  async hover(square) {
    await this.page.mouse.move(...(await this.pointOf(square)));
  }

  /** Presses on the first square, jumps to each of the others, and lets go. */
  async drag(first, ...others) {
    await this.hover(first);
    await this.page.mouse.down();
    for (const square of others) {
      await this.hover(square);
    }
    await this.page.mouse.up();
    await this.settle();
  }

  /** Returns the colour of a square's ground, from a point that is clear of all signs and numbers. */
  async groundOf(square) {
    return (await this.coloursOf(square, 0.08))[0];
  }

  /** Returns the colours of a square's pixels from its top left, without a margin that is a part of its side. */
  async coloursOf(square, margin = 0) {
    const corners = [await this.partsOf(square, margin, margin), await this.partsOf(square, 1 - margin, 1 - margin)];
    return this.page.locator("#board").evaluate((canvas, [[left, top], [right, bottom]]) => {
      const { width, height } = canvas;
      const box = [left * width, top * height, (right - left) * width, (bottom - top) * height].map(Math.round);
      const { buffer } = canvas.getContext("2d").getImageData(...box).data;
      const view = new DataView(buffer);
      const colourAt = (pixel) => `#${(view.getUint32(4 * pixel) >>> 8).toString(16).padStart(6, "0")}`;
      return Array.from({ length: buffer.byteLength / 4 }, (_, pixel) => colourAt(pixel));
    }, corners);
  }

  /** Checks that a colour covers more than the given part of a square. By default, that is more than a line does. */
  async seesOn(square, colour, part = 0.08) {
    const colours = await this.coloursOf(square);
    const covered = colours.filter((pixel) => pixel === colour).length / colours.length;
    assert.ok(covered > part, `${colour} covers ${covered} of ${square}`);
  }

  /** Returns the palette and the signs that the server gives the page. */
  look() {
    return this.page.evaluate(async () => (await fetch("playground/setup.json")).json());
  }
}
