// The pages of `annotate`, `report`, `runs` and `survey`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { ALL_SCREENS, DESK, HOSTILE, ROOT, areInView, attempt, darkswitch, onPage, pieceOn, press, shows, type, write } from "./support.js";

const LONG_NAME = "darkthought+late_move_reductions.enabled=true+null_move.adaptive_endgame_depth=8+aspiration.enabled=false";

write("games.pgn", `[White "${HOSTILE}"]\n[Black "Careless"]\n[Result "1-0"]

1. e4 {[%clk 0:09:58] ${HOSTILE}} e5 (1... c5!? 2. Nf3 (2. c3 {quiet}) d6) 2. Bc4 $1 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0

[White "Cheat"]\n[Black "B"]\n[Result "*"]\n\n1. e4 e5 2. Ke3 *

[White "Third"]\n[Black "B"]\n[Result "*"]\n\n1. d4 d5 2. c4 *\n`);
assert.equal(attempt(["annotate", "games.pgn", "--nodes", "2000", "--html", "games.html"]).status, 1);

const openings = ["a3", "a4", "b3", "b4", "c3", "c4", "h3", "h4"].flatMap((white) => ["a6", "a5", "b6", "b5", "c6", "c5"].map((black) => `${white} ${black}`));
const pairs = openings.flatMap((opening, round) => [[LONG_NAME, HOSTILE, "1-0", "g5"], [HOSTILE, LONG_NAME, "0-1", "e5"]].map(([white, black, result, reply]) => (
  `[Round "${round + 1}"]\n[White "${white}"]\n[Black "${black}"]\n[Result "${result}"]\n\n1. ${opening} 2. d4 ${reply} 3. e3 ${result}\n\n`
)));
write("swept.pgn", pairs.join(""));
darkswitch("report", "swept.pgn", "--html", "swept.html");

fs.cpSync(`${ROOT}/tests/fixtures/756c524/runs`, `${DESK}/runs`, { recursive: true });
fs.renameSync(`${DESK}/runs/personalities`, `${DESK}/runs/${LONG_NAME}`);
for (const stopped of ["improve", LONG_NAME]) {
  const origin = `runs/${stopped}/origin.toml`;
  write(origin, fs.readFileSync(`${DESK}/${origin}`, "utf8").replace("finished = true", "finished = false"));
}
darkswitch("runs", "--html", "runs.html");
darkswitch("report", "runs/improve", "runs/survey-player-4f48d8f9", "--html", "surveys.html");

onPage("the better line is stepped through, beside the graph", "games.html", ALL_SCREENS, async (page) => {
  await shows(page, ".warning", /Game 2 \(Cheat – B, \*\) is not shown: .*Ke3/);
  await page.locator(".moves .Blunder").first().click();
  await shows(page, ".remark", /3…Nf6\?\? .*Blunder/);
  assert.equal(await page.locator(".graph circle.Blunder.black title").textContent(), "Black's blunder: 3…Nf6");
  await press(page, "Show the better line");
  assert.equal(await pieceOn(page, "g8"), "n");
  await press(page, "Next move");
  await shows(page, ".variation [aria-current]", "4.");
  await press(page, "Back to the game");
  assert.equal(await pieceOn(page, "f6"), "n");
  await page.locator(".viewer").first().evaluate((viewer) => viewer.scrollIntoView());
  assert.ok(await areInView(page, ".board", ".graph", ".stepper"));
});

onPage("the author's notes are shown, and the keys move the game in view", "games.html", ["laptop"], async (page) => {
  await type(page, "ArrowRight");
  await shows(page, ".remark", `Clock 0:09:58. ${HOSTILE}`);
  await type(page, "ArrowRight", "b", "ArrowRight", "b");
  await shows(page, ".remark", "2.c3 quiet");
  await shows(page, ".moves", /1…c5!\?[^]*2\.Bc4!/);
  await page.locator(".viewer").last().scrollIntoViewIfNeeded();
  await type(page, "End");
  assert.equal(await pieceOn(page.locator(".viewer").last(), "c4"), "P");
  await shows(page, ".remark", "2.c3 quiet");
});

onPage("a pair that was won twice opens where its games part", "swept.html", ALL_SCREENS, async (page) => {
  await shows(page, ".remark", "The games part here");
  assert.equal(await pieceOn(page, "g5"), "p");
  await page.getByLabel("Game", { exact: true }).selectOption({ index: 1 });
  assert.equal(await pieceOn(page, "e5"), "p");
  const { height } = await page.locator("section:has(.games)").boundingBox();
  assert.ok(height < 1400, `the section is ${height} pixels high`);
});

onPage("a list of runs keeps its results in view, and each report leads back", "runs.html", ["laptop", "phone"], async (page) => {
  assert.ok(await page.locator(".scroll").evaluate((table) => table.scrollWidth <= table.clientWidth));
  await page.getByRole("link", { name: LONG_NAME }).click();
  await shows(page, ".warning", `is unfinished. To go on with it, run: darkswitch resume runs/${LONG_NAME}`);
  await page.getByRole("link", { name: "All runs" }).click();
  await shows(page, "h1", "Runs");
});

onPage("two surveys make one page, with names beside their dots", "surveys.html", ["laptop", "phone"], async (page) => {
  await shows(page, "h1", "2 results");
  await shows(page, ".warning", "runs/improve is unfinished");
  const plot = page.locator(".forest > svg:visible").first();
  await plot.scrollIntoViewIfNeeded();
  const { x, width } = await plot.boundingBox();
  assert.ok(x + width <= page.viewportSize().width && await plot.locator(".dot").count() > 2);
  assert.match(await plot.textContent(), /placebo 1/);
  await shows(page, "section:has(.forest)", /negative figure .* helps\. A placebo changes nothing/);
});
