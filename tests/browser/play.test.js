// Playing on the page of `darkswitch web`.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { ALL_SCREENS, DESK, HOSTILE, areInView, attempt, darkswitch, onPage, pieceOn, press, saved, shows, type, urlOf, write } from "./support.js";

darkswitch("web", "--out", "page.html");

/** @type {(page: import("./support.js").Page, screen: string, ...squares: string[]) => Promise<void>} */
async function touch(page, screen, ...squares) {
  for (const square of squares) await page.locator(`[data-square=${square}]`)[screen === "laptop" ? "click" : "tap"]();
}

test("the page is under 6 MB", () => assert.ok(fs.statSync(`${DESK}/page.html`).size < 6e6));

test("a missing target gets the command that installs it", () => {
  write("rustc", "#!/bin/sh\ncase $1 in -vV) echo 'release: 1.999.0\nhost: any';; *) echo /absent;; esac\n");
  fs.chmodSync(`${DESK}/rustc`, 0o755);
  const { status, stderr } = attempt(["web", "--out", "other.html"], { RUSTC: "./rustc", DARKSWITCH_CACHE: "empty" });
  assert.equal(status, 1);
  assert.match(stderr, /rustup target add wasm32-unknown-unknown/);
});

onPage("a game is played, reloaded, taken back and saved", "page.html", ALL_SCREENS, async (page, screen) => {
  await page.locator("[data-piece]").first().waitFor();
  assert.ok(await areInView(page, ".board", ".turn"));
  await page.getByLabel("Opponent").selectOption("turochamp");
  await shows(page, ".story", "Alan Turing");
  await touch(page, screen, "e2", "e4");
  await shows(page, ".turn", "turochamp played 1…");
  await touch(page, screen, "g1", "f3");
  await shows(page, ".turn", "turochamp played 2…");
  const moves = await page.locator(".moves").innerText();
  await page.reload();
  assert.equal(await page.locator(".moves").innerText(), moves);
  await page.goto("about:blank");
  await page.goto(urlOf("page.html"));
  assert.equal(await page.locator(".moves").innerText(), moves, "the game outlives its address");
  await press(page, "Take back");
  assert.equal(await pieceOn(page, "g1"), "N");
  assert.match(await saved(page, "Save PGN"), /\[Black "turochamp"\][^]*\n1\. e4 \S+ \*/);
  assert.match(darkswitch("annotate", "game.pgn", "--nodes", "100"), /1\. e4 \{\[%eval/);
  await press(page, "Hint");
  await shows(page, ".thinking", "Hint: ");
  assert.equal(await page.locator(".arrow").count(), 1);
});

onPage("a move is dragged, steered or typed", "page.html#play?player=flagship&level=900", ["laptop"], async (page) => {
  await page.locator("[data-square=d2]").dragTo(page.locator("[data-square=d4]"));
  await shows(page, ".turn", "played 1…");
  await press(page, "New game");
  await page.locator(".board").focus();
  await type(page, "ArrowLeft", "ArrowLeft", "Enter", "ArrowUp", "ArrowUp", "Enter");
  await shows(page, ".turn", "played 1…");
  assert.equal(await pieceOn(page, "c4"), "P");
  await page.getByLabel("Your move").fill(HOSTILE);
  await type(page, "Enter");
  await shows(page, ".complaint", "<img");
  await page.getByLabel("Your move").fill("g1f3");
  await type(page, "Enter");
  await shows(page, ".moves", "2.Nf3");
  const left = async () => (await page.locator("[data-square=a1]").boundingBox()).x;
  const before = await left();
  await press(page, "Flip");
  assert.ok(await left() > before);
});

onPage("a pawn promotes to the chosen piece", "page.html#play?player=shannon-b&fen=8/5P1k/5K2/8/8/8/8/8 w - - 0 1", ["laptop", "phone"], async (page, screen) => {
  await touch(page, screen, "f7", "f8");
  await press(page, "rook");
  await shows(page, ".turn", "played 1…Kh6");
  await touch(page, screen, "f8", "h8");
  await shows(page, ".turn", "Checkmate: you win.");
});

onPage("the MANIAC plays on its own board", "page.html#play?player=los-alamos&side=black", ["phone"], async (page) => {
  await shows(page, ".turn", "los-alamos played 1.");
  assert.equal(await page.locator("[data-square]").count(), 36);
  await press(page, "Hint");
  await shows(page, ".thinking", "Hint: ");
  await page.getByLabel("Start from a FEN").fill("8/8/8/8/8/k7/8/K7 w - - 0 1");
  await type(page, "Enter");
  await shows(page, ".complaint", "the board is 8x8, on which los-alamos does not play");
});

onPage("a long search leaves the page free, and can be stopped", "page.html#play?player=flagship&side=black&time=60000", ["laptop"], async (page) => {
  await shows(page, ".thinking", /depth 1\d/);
  await press(page, "Move now");
  await shows(page, ".turn", "flagship played 1.");
  await page.getByRole("link", { name: /^Why 1\./ }).click();
  await shows(page, ".why", /In iteration \d+, 1\./);
});

onPage("Turing's machine says why it moved", "page.html#play?player=turochamp&side=black", ["laptop"], async (page) => {
  await page.getByRole("link", { name: "Why 1.e3?" }).click();
  await shows(page, ".why", "e3 has the better position play");
  assert.equal(await page.locator(".result > .parting").count(), 0);
  await page.locator(".path button").first().click();
  const [arrow, target] = await Promise.all([".arrow", "[data-square=e3]"].map((part) => page.locator(part).boundingBox()));
  assert.ok(arrow.x >= target.x && arrow.x + arrow.width <= target.x + target.width, "the arrow shows the move that is played");
  await page.getByLabel("Why not").selectOption("e4");
  await shows(page, ".answer", "e3 has the better position play");
});

onPage("a new search that prefers another move says so", "page.html#play?player=flagship&level=900&moves=e4 h5", ["phone"], async (page) => {
  await page.getByRole("link", { name: "Why 1…h5?" }).click();
  await shows(page, ".result > .parting", "In the game it played h5.");
});

onPage("a damaged address is named, and the page goes on", `page.html#play?player=${encodeURIComponent(HOSTILE)}`, ["phone"], async (page) => {
  await shows(page, ".complaint", "no shipped personality is named `<img");
  assert.equal(await pieceOn(page, "e1"), "K");
});
