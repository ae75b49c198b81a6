// Prints the page's size, the time until it shows its board, and its speed beside the native live twin's.
// Speeds go by processor time, which for the page includes the browser's compiling and drawing.
// Usage: node tests/browser/measure.js PAGE.html "$(darkswitch build flagship --live)"

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.js";

const ROUNDS = 7;
const MILLISECONDS = 4000;
const [file, twin] = process.argv.slice(2);
const median = (/** @type {number[]} */ values) => values.sort((one, other) => one - other)[values.length >> 1];

const browser = await launch();
const session = await browser.newBrowserCDPSession();

/** The processor seconds of each process that runs a page. */
async function rendererTimes() {
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return new Map(processInfo.filter(({ type }) => type === "renderer").map(({ id, cpuTime }) => [id, cpuTime]));
}

/** @param {import("playwright-core").Page} page */
async function pageSpeed(page) {
  const before = await rendererTimes();
  await page.getByLabel("You play").selectOption("black");
  await page.locator(".turn", { hasText: "played" }).waitFor();
  const seconds = Math.max(...[...await rendererTimes()].map(([id, time]) => time - (before.get(id) ?? 0)));
  return Number((await page.locator(".thinking").innerText()).match(/([\d,]+) nodes/)[1].replaceAll(",", "")) / seconds;
}

function nativeSpeed() {
  const { stdout } = spawnSync("sh", ["-c", `"$0" position startpos go movetime ${MILLISECONDS}; times`, twin], { encoding: "utf8" });
  const seconds = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0);
  return Number([...stdout.matchAll(/ nodes (\d+)/g)].at(-1)[1]) / seconds;
}

const [boardTimes, pageSpeeds, ratios] = [[], [], []];
for (let round = 0; round < ROUNDS; round++) {
  const page = await browser.newPage();
  await page.goto(`${pathToFileURL(file)}#play?player=flagship&time=${MILLISECONDS}`);
  await page.locator("[data-piece]").first().waitFor();
  boardTimes.push(await page.evaluate(() => performance.now()));
  pageSpeeds.push(await pageSpeed(page));
  await page.close();
  ratios.push(100 * pageSpeeds[round] / nativeSpeed());
}
console.log(`Chromium ${browser.version()}, the median of ${ROUNDS} rounds`);
console.log(`${(fs.statSync(file).size / 1e6).toFixed(1)} MB; the board after ${median(boardTimes).toFixed(0)} ms`);
const [middle, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map(Math.round);
console.log(`${(median(pageSpeeds) / 1e6).toFixed(2)} million nodes a second: ${middle}% of the twin's, from ${least}% to ${most}%`);
await browser.close();
