// Someone at the viewer's page, with a mouse and eyes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** @import {Browser, Page} from "playwright-core" */
/** @import {RealServer} from "./real_server.js" */

const PATIENCE_MS = 20_000;

/** Starts $CHROMIUM, or else the chromium on the PATH. */
export function launchBrowser() {
  return chromium.launch({
    executablePath:
      process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** Waits until `check` passes. @param {() => Promise<void>} check */
export async function soon(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; ) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

/** In the page: notes on each canvas what its last frame filled, and wrote. */
function noteDrawing() {
  const { prototype } = CanvasRenderingContext2D;
  /** @type {Map<HTMLCanvasElement, string[]>} */
  const frames = new Map();
  Object.assign(window, { lastFrames: frames });
  for (const name of /** @type {const} */ (["reset", "fillRect", "fill", "fillText"])) {
    const original = prototype[name];
    Object.defineProperty(prototype, name, {
      /** @this {CanvasRenderingContext2D} @param {unknown[]} given */
      value(...given) {
        if (name === "reset") frames.set(this.canvas, []);
        frames.get(this.canvas)?.push(`${name} ${name === "fillText" ? given[0] : this.fillStyle}`);
        return Reflect.apply(original, this, given);
      },
    });
  }
}

export class User {
  /**
   * Opens the page. The test fails if a script does, or if the page reaches for another host.
   * @param {import("node:test").TestContext} test
   * @param {Browser} browser
   * @param {RealServer} server
   * @param {string} hash
   */
  static async at(test, browser, server, hash, width = 1280) {
    const page = await browser.newPage({ viewport: { width, height: 720 } });
    await page.addInitScript(noteDrawing);
    page.setDefaultTimeout(PATIENCE_MS);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on(
      "console",
      (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()),
    );
    page.on(
      "request",
      (request) => new URL(request.url()).host === server.http || faults.push(request.url()),
    );
    test.after(() => page.close().then(() => assert.deepEqual(faults, [])));
    await page.goto(`http://${server.http}/${hash}`);
    return new User(page);
  }

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} selector @param {RegExp} text */
  sees(selector, text) {
    return soon(async () =>
      assert.match(await this.page.locator(selector).first().innerText(), text),
    );
  }

  /** @param {string} name */
  presses(name) {
    return this.page.getByRole("button", { name }).click();
  }

  /** @param {string} hash */
  goes(hash) {
    return this.page.goto(new URL(hash, this.page.url()).href);
  }

  /** @param {string} label @param {string} text */
  async types(label, text) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Presses Tab until the control has the focus, and then these keys. @param {string} selector @param {string[]} keys */
  async tabsTo(selector, ...keys) {
    for (
      let presses = 0;
      (await this.page.locator(`:is(${selector}):focus`).count()) === 0;
      presses++
    ) {
      assert(presses < 80, `Tab never comes to ${selector}`);
      await this.page.keyboard.press("Tab");
    }
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** How many marks of a pane's picture begin so, as "fillRect rgba(47" or "fillText Forge". @param {string} start */
  counts(start, pane = 0) {
    return this.page.evaluate(
      ([wanted, index]) => {
        /** @type {string[]} */
        const marks =
          Reflect.get(window, "lastFrames").get(document.querySelectorAll("canvas")[index]) ?? [];
        return marks.filter((mark) => mark.startsWith(wanted)).length;
      },
      /** @type {const} */ ([start, pane]),
    );
  }

  /** @param {string} start */
  seesDrawn(start) {
    return soon(async () => assert((await this.counts(start)) > 0, `nothing is drawn as ${start}`));
  }

  /** The centre and height of the view, from the address. */
  get view() {
    return (new URLSearchParams(new URL(this.page.url()).hash).get("view") ?? "")
      .split(",")
      .map(Number);
  }

  /**
   * Where on the screen a spot of the plan is. The address must hold a view.
   * @param {number} x @param {number} y @returns {Promise<[number, number]>}
   */
  async finds(x, y) {
    await this.page.locator("canvas").first().scrollIntoViewIfNeeded();
    const box = await this.page.locator("canvas").first().boundingBox();
    assert(box);
    const [centreX, centreY, span] = this.view;
    const scale = box.height / span;
    return [
      box.x + box.width / 2 + (x - centreX) * scale,
      box.y + box.height / 2 + (y - centreY) * scale,
    ];
  }

  /** @param {number} x @param {number} y */
  async clicks(x, y) {
    await this.page.mouse.click(...(await this.finds(x, y)));
  }

  /** @param {[number, number]} from @param {[number, number]} to */
  async drags(from, to) {
    const [first, last] = [await this.finds(...from), await this.finds(...to)];
    await this.page.mouse.move(...first);
    await this.page.mouse.down();
    await this.page.mouse.move(...last, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Red, green and blue at a spot of the plan. @param {number} x @param {number} y */
  async colourAt(x, y) {
    return this.page.evaluate(
      ([left, top]) => {
        const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
        const box = canvas.getBoundingClientRect();
        const pixel = canvas.getContext("2d")?.getImageData(left - box.x, top - box.y, 1, 1);
        return [...(pixel?.data ?? [])].slice(0, 3);
      },
      await this.finds(x, y),
    );
  }
}
