// Prints the page's size, the time until it shows its board, and its speed beside the native live twin's.
// Usage: node tests/browser/measure.js PAGE.html "$(darkswitch build flagship --live)"

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { pathToFileURL } from "node:url";
import { launch } from "./chromium.js";

const ROUNDS = 7;
const MILLISECONDS = 2000;
const [file, twin] = process.argv.slice(2);
const median = (/** @type {number[]} */ values) => values.sort((one, other) => one - other)[values.length >> 1];

const browser = await launch();
const [boardTimes, pageSpeeds, nativeSpeeds] = [[], [], []];
for (let round = 0; round < ROUNDS; round++) {
  const page = await browser.newPage();
  await page.goto(`${pathToFileURL(file)}#play?player=flagship&time=${MILLISECONDS}`);
  await page.locator("[data-piece]").first().waitFor();
  boardTimes.push(await page.evaluate(() => performance.now()));
  await page.getByLabel("You play").selectOption("black");
  await page.locator(".turn", { hasText: "played" }).waitFor();
  pageSpeeds.push(Number((await page.locator(".thinking").innerText()).match(/([\d,]+) a second/)[1].replaceAll(",", "")));
  await page.close();
  const { stdout } = spawnSync(twin, ["position startpos", `go movetime ${MILLISECONDS}`], { encoding: "utf8" });
  nativeSpeeds.push(Number([...stdout.matchAll(/ nps (\d+)/g)].at(-1)[1]));
}
console.log(`Chromium ${browser.version()}, the median of ${ROUNDS} rounds`);
console.log(`${(fs.statSync(file).size / 1e6).toFixed(1)} MB; the board after ${median(boardTimes).toFixed(0)} ms`);
const ratio = median(pageSpeeds.map((speed, round) => speed / nativeSpeeds[round]));
console.log(`${median(pageSpeeds)} nodes a second, the twin ${median(nativeSpeeds)}: ${(100 * ratio).toFixed(0)}%`);
await browser.close();
