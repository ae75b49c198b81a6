// The harness: the program, a folder for its pages, and a browser that may ask nothing of the network.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {keyof typeof SCREENS} Screen */

export const ROOT = path.resolve(import.meta.dirname, "../..");
const PROGRAM = path.resolve(process.env.DARKSWITCH ?? path.join(ROOT, "target/debug/darkswitch"));
/** It is named after the test file, and left behind with a screenshot of each test. */
export const DESK = path.join(ROOT, "target/browser", path.basename(process.argv[1], ".test.js"));
/** Would run, or at least make an element, if a page took it for markup. */
export const HOSTILE = "<img src=x onerror=alert(1)></script><b>";

const SCREENS = {
  laptop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 390, height: 720 }, hasTouch: true, isMobile: true, colorScheme: "dark" },
  sideways: { viewport: { width: 740, height: 360 }, hasTouch: true, isMobile: true },
};
export const ALL_SCREENS = /** @type {Screen[]} */ (Object.keys(SCREENS));

fs.rmSync(DESK, { recursive: true, force: true });
fs.mkdirSync(DESK, { recursive: true });
const browser = await launch();
after(() => browser.close());

/**
 * Runs the program on the desk. Its searches are tiny, so its engines are not worth optimising.
 * @param {string[]} words
 * @param {Record<string, string>} variables
 */
export function attempt(words, variables = {}) {
  const env = { DARKSWITCH_CACHE: path.join(ROOT, "target/tmp/cache"), ...process.env, RUSTFLAGS: "-Copt-level=0", ...variables };
  return spawnSync(PROGRAM, words, { cwd: DESK, env, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** @param {string[]} words */
export function darkswitch(...words) {
  const rustc = words[0] === "web" && process.env.DARKSWITCH_WASM_RUSTC;
  const { status, stdout, stderr } = attempt(words, rustc ? { RUSTC: rustc } : {});
  assert.equal(status, 0, `darkswitch ${words.join(" ")}\n${stderr}`);
  return stdout;
}

/** @type {(name: string, text: string) => void} */
export const write = (name, text) => fs.writeFileSync(path.join(DESK, name), text);

/** @param {string} address A file of the desk, and perhaps a fragment. */
export const urlOf = (address) => `${pathToFileURL(DESK)}/${address}`;

/**
 * A test of one page on each of `screens`. It also fails if the page asks for anything outside itself, has an
 * error, is wider than the screen, or makes an element of `HOSTILE`.
 * @param {string} name
 * @param {string} address
 * @param {Screen[]} screens
 * @param {(page: Page, screen: Screen) => Promise<void>} body
 */
export function onPage(name, address, screens, body) {
  for (const screen of screens) {
    test(`${name} (${screen})`, async () => {
      const context = await browser.newContext({ ...SCREENS[screen], reducedMotion: "reduce" });
      const page = await context.newPage();
      const faults = [];
      context.on("request", (request) => {
        const isOwn = request.isNavigationRequest() || /^(blob|data):/.test(request.url());
        if (!isOwn) faults.push(`a request for ${request.url()}`);
      });
      page.on("pageerror", (error) => faults.push(error.stack));
      try {
        await page.goto(urlOf(address));
        await body(page, screen);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.ok(width <= SCREENS[screen].viewport.width, `the page is ${width} pixels wide`);
        assert.equal(await page.locator("img").count(), 0);
      } finally {
        await page.screenshot({ path: path.join(DESK, `${name.replace(/\W+/g, "-").slice(0, 40)}-${screen}.png`) });
        await context.close();
        assert.deepEqual(faults, []);
      }
    });
  }
}

/**
 * Waits until an element that `selector` finds shows `text`.
 * @type {(page: Page, selector: string, text: string | RegExp) => Promise<void>}
 */
export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** @type {(page: Page, name: string) => Promise<void>} */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
export async function type(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** @type {(page: Page | import("playwright-core").Locator, square: string) => Promise<string | null>} */
export const pieceOn = (page, square) => page.locator(`[data-on=${square}]`).first().getAttribute("data-piece");

/**
 * Whether all of these lie within the screen at once.
 * @type {(page: Page, ...selectors: string[]) => Promise<boolean>}
 */
export const areInView = (page, ...selectors) => page.evaluate((all) => all.every((selector) => {
  const { top, bottom, left, right } = document.querySelector(selector).getBoundingClientRect();
  return bottom > top && top >= -1 && left >= -1 && bottom <= innerHeight + 1 && right <= innerWidth + 1;
}), selectors);

/**
 * Presses a button, and returns the text of the file that it saves, which is kept on the desk.
 * @type {(page: Page, name: string) => Promise<string>}
 */
export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  const file = path.join(DESK, download.suggestedFilename());
  await download.saveAs(file);
  return fs.readFileSync(file, "utf8");
}
