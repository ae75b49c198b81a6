// The explorer, on the page of `explain` and on that of `web`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { ALL_SCREENS, HOSTILE, ROOT, areInView, darkswitch, onPage, press, shows, type, urlOf } from "./support.js";

const PLAYERS = ["darkthought", "darkthought+null_move.enabled=false"];
const SELECTED = ".active [aria-selected=true]";
const MATE_IN_TWO = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1";

darkswitch("explain", ...PLAYERS, "--html", "two.html");
darkswitch("explain", ...PLAYERS, "--depth", "5", "--html", "whole.html");
darkswitch("explain", "darkthought", "--moves", "e4 e5 Nf3 Nc6 Bc4 Bc5", "--depth", "4", "--line", "O-O", "--html", "castling.html");
darkswitch("explain", "darkthought+plausible_moves.enabled=true", "--fen", MATE_IN_TWO, "--depth", "4", "--why", "Qg6", "--html", "why.html");
darkswitch("explain", ...PLAYERS, "--depth", "3", "--iteration", "1", "--visit", "B/1", "--html", "iteration.html");
darkswitch("web", "--out", "page.html");

/** @type {(page: import("./support.js").Page) => string} */
const visitOf = (page) => decodeURIComponent(page.url().match(/visit=([^&]*)/)[1]);

/**
 * Goes down the first moves below the selected node until a folded one is in sight, and clicks that.
 * @type {(page: import("./support.js").Page) => Promise<void>}
 */
async function clickFolded(page) {
  const folded = page.locator(".active .row.is-folded");
  await page.locator(".active .tree").focus();
  for (let presses = 0; presses < 30 && !await folded.count(); presses++) await type(page, "ArrowRight");
  await folded.first().click();
}

onPage("the tree answers to the keys, and a node has an address", "whole.html", ["laptop"], async (page) => {
  let tabs = 0;
  while (!await page.evaluate(() => document.activeElement.matches(".tree"))) await type(page, "Tab").then(() => tabs++);
  assert.ok(tabs <= 6, `the tree is Tab stop ${tabs}`);
  await press(page, "Flip");
  await type(page, "b", "b", "ArrowDown");
  const [address, row] = [visitOf(page), await page.locator(SELECTED).innerText()];
  assert.match(address, /^A\/\d+(\/[^/]+){2}/);
  await page.reload();
  assert.deepEqual([visitOf(page), await page.locator(SELECTED).innerText()], [address, row]);
  await page.getByLabel("Filter by heuristic").selectOption("null_move: cuts");
  await type(page, "n");
  await shows(page, ".answer", /null_move .*: cut/);
  await shows(page, ".active .row", "pass");
});

onPage("the command of a folded node opens that very node", "two.html", ["laptop"], async (page) => {
  const deepest = await page.locator(".pane").first().locator("[aria-level='1']").last().innerText();
  // Only A reaches its last iteration.
  for (const start of [`A/${deepest.match(/Iteration (\d+)/)[1]}`, "B/5"]) {
    await page.goto(urlOf(`two.html#visit=${start}`));
    await clickFolded(page);
    const [address, command] = [visitOf(page), await page.locator(".answer code").textContent()];
    assert.ok(address.startsWith(start), address);
    const words = execFileSync("sh", ["-c", `printf '%s\\n' ${command}`], { encoding: "utf8" }).trim().split("\n");
    darkswitch(...words.slice(1));
    await page.goto(urlOf("deeper.html"));
    assert.equal(visitOf(page), address);
    assert.equal(await page.locator(`${SELECTED}.is-folded`).count(), 0, command);
  }
});

onPage("an iteration is opened without a line", "iteration.html", ["laptop"], (page) => shows(page, `.pane:last-child${SELECTED}`, "Iteration 1"));

onPage("under a node limit the page opens on the move that is played", "page.html#course", ["laptop"], async (page) => {
  for (let nodes = 1000; nodes < 30_000; nodes = Math.round(nodes * 1.4)) {
    await page.evaluate((address) => location.assign(address), `#why?a=darkthought&moves=e4 e5 Nf3 Nc6&nodes=${nodes}`);
    await shows(page, ".player", `in ${nodes.toLocaleString("en")} nodes`);
    const [, played] = (await page.locator(".player").innerText()).match(/plays (\S+),/);
    await page.getByLabel("Why not").selectOption(played);
    assert.match(await page.locator(".answer").innerText(), /and was the best move/, `${nodes} nodes`);
  }
});

onPage("a castling king takes no rook", "castling.html", ["laptop"], async (page) => {
  const tinted = await page.locator("[data-square]:has(.played)").evaluateAll((all) => all.map((square) => square.dataset.square));
  assert.deepEqual(tinted, ["e1", "g1"]);
});

onPage("a move that was not searched has its answer", "why.html", ["laptop"], (page) => shows(page, ".why", /Qg6 was not searched[^]*plausible_moves/));

onPage("the board, the reason and the tree are seen together", "two.html", ["phone", "sideways"], async (page) => {
  await page.getByLabel("Filter by heuristic").selectOption("null_move: cuts");
  await press(page, "Next match");
  await page.locator(".tree").first().evaluate((tree) => tree.scrollIntoView({ block: "end" }));
  assert.ok(await areInView(page, ".board", ".answer", SELECTED));
  await page.locator(SELECTED).click({ trial: true });
});

onPage("every lesson is one click, and shows what the course says", "page.html#course", ["laptop"], async (page) => {
  const lessons = fs.readFileSync(`${ROOT}/docs/explain.md`, "utf8").split("$ darkswitch explain ").slice(1);
  await page.locator(".course a").first().click();
  for (const [place, lesson] of lessons.entries()) {
    if (place) await page.getByRole("link", { name: "Next lesson" }).click();
    await shows(page, ".lesson", `Lesson ${place + 1}:`);
    for (const line of lesson.split("```")[0].trim().split("\n").slice(1)) {
      await shows(page, ".explorer", line.replace(/^[AB]: /, "").replace(/^ {2}(\w+)[\w.]*: .*/, "$1"));
    }
  }
  assert.ok(lessons.length >= 10);
});

onPage("a folded node opens with a click, and its address can be shared", `page.html#why?a=${PLAYERS[0]}&b=${PLAYERS[1]}`, ALL_SCREENS, async (page) => {
  await page.locator(".tree").last().focus();
  await clickFolded(page);
  await page.locator(`${SELECTED}:not(.is-folded)`).waitFor();
  const [address, row] = [page.url(), await page.locator(SELECTED).innerText()];
  assert.match(visitOf(page), /^B\//);
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(address);
  assert.equal(await page.locator(SELECTED).innerText(), row);
});

onPage("a question is typed, refused and stopped", "page.html#why", ["laptop", "phone"], async (page) => {
  await page.getByLabel("FEN").fill(HOSTILE);
  await press(page, "Explain");
  await shows(page, ".complaint", "fen: ");
  await page.getByLabel("FEN").fill(MATE_IN_TWO);
  await page.getByLabel("Nodes").fill("100000000000");
  await page.getByLabel("Player A").selectOption("deep-thought");
  await page.getByLabel("Then the moves").fill("a3");
  await press(page, "Explain");
  await press(page, "Stop");
  await page.getByLabel("Then the moves").fill("");
  await page.getByLabel("Nodes").fill("");
  await page.getByLabel("Why this move").fill("g3g6");
  await press(page, "Explain");
  await shows(page, ".why", "1.Qg6 scored +M2");
});
