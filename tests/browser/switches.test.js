// Switches, files and matches on the page of `darkswitch web`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { ALL_SCREENS, DESK, HOSTILE, areInView, attempt, darkswitch, onPage, press, saved, shows, type, write } from "./support.js";

write("own.txt", "format = 1\n");
write("<img src=x>.toml", `description = "${HOSTILE}"\nextends = "darkthought"\neval.weights = "own.txt"\n`);
darkswitch("web", "--out", "page.html");
darkswitch("web", "<img src=x>.toml", "turochamp+search.default_depth=1", "--out", "named.html");

onPage("switches are flipped, and saved as a file that builds to the same tree", "page.html#switches", ALL_SCREENS, async (page) => {
  await page.getByRole("switch", { name: "late_move_reductions", exact: true }).check();
  await page.getByRole("switch", { name: "history", exact: true }).uncheck();
  await page.locator("[data-table=null_move] summary").click();
  await page.getByLabel("null_move.reduction", { exact: true }).fill("99");
  await type(page, "Enter");
  await shows(page, ".complaint", "null_move.reduction must be an integer from");
  await page.getByLabel("null_move.reduction", { exact: true }).fill("3");
  await type(page, "Enter");
  await shows(page, ".effect[aria-busy=false]", "The searches first part");
  assert.ok(await areInView(page, ".effect", "[aria-label='null_move.reduction']"), "a switch and what it does are seen together");
  await shows(page, "[data-table=history_gravity]", "Needs");
  await saved(page, "Save TOML");
  const spelling = "darkthought+late_move_reductions.enabled=true+history.enabled=false+null_move.reduction=3";
  assert.ok(page.url().endsWith(`#switches?player=${spelling}`), page.url());

  const engine = darkswitch("build", "mine.toml").trim();
  const report = execFileSync(engine, ["setoption name OwnBook value false", "position startpos moves e2e4", "go depth 6"], { encoding: "utf8" });
  const nodes = Number([...report.matchAll(/ nodes (\d+)/g)].at(-1)[1]);
  await page.evaluate((address) => location.assign(address), `#why?a=${spelling}&moves=e4&depth=6`);
  await shows(page, ".player", `at depth 6 in ${nodes.toLocaleString("en")} nodes`);
  await page.goBack();
});

onPage("a file is loaded, with the errors of the command line", "page.html#switches", ["laptop"], async (page) => {
  const load = (/** @type {string} */ text) => {
    write("loaded.toml", text);
    return page.locator("input[type=file]").setInputFiles(`${DESK}/loaded.toml`);
  };
  for (const text of ["[null_mvoe]", `[tt]\nprobes = "${HOSTILE}"`, "extends = 'nobody'", "[tt", "#".repeat(2 << 20)]) {
    await load(text);
    const error = attempt(["show", "loaded.toml"]).stderr.replace(/^error: /, "").trim();
    await shows(page, ".complaint", error.split("\n")[0]);
    assert.equal(await page.locator(".summary .complaint").textContent(), error);
  }
  await load("extends = 'classical'\n[killers]\nenabled = false\n");
  await shows(page, ".story", "Changed: killers.enabled=false");
  assert.ok(page.url().endsWith("player=classical+killers.enabled=false"), page.url());
});

onPage("a page offers the personalities that were named, with their own files", "named.html#switches", ["laptop"], async (page) => {
  assert.deepEqual(await page.locator(".summary option").allTextContents(), ["<img src=x>", "turochamp+search.default_depth=1"]);
  await shows(page, ".story", HOSTILE);
  await shows(page, ".effect", "plays");
  const names = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  const weights = page.waitForEvent("download", (download) => download.suggestedFilename() === "weights.txt");
  await saved(page, "Save TOML");
  await (await weights).saveAs(`${DESK}/weights.txt`);
  const hashOf = (/** @type {string} */ file) => JSON.parse(darkswitch("show", file, "--json")).hash;
  assert.deepEqual([names, hashOf("mine.toml")], [["mine.toml", "weights.txt"], hashOf("<img src=x>.toml")]);
});

onPage("a match gives the Elo that `report` finds in its games", "page.html#match?a=darkthought&b=deep-thought&nodes=1000&games=40", ["laptop", "phone"], async (page) => {
  await press(page, "Start");
  await shows(page, ".caption", "Game 40");
  await saved(page, "Save PGN");
  const [, elo, error] = darkswitch("report", "match.pgn").match(/^Elo: (\S+) \+\/- ([\d.]+)/m).map(Number);
  const [, shownElo, shownError] = (await page.locator(".tiles b").first().innerText()).replace("−", "-").match(/(\S+) ± (\S+)/).map(Number);
  assert.ok(Math.abs(elo - shownElo) < 0.06 && Math.abs(error - shownError) < 0.06, `${elo} ± ${error}`);
  await page.getByRole("button", { name: /^Game 3:/ }).click();
  await shows(page, ".caption", "Game 3: A has White.");
  assert.ok(await page.locator(".moves button").count() > 10);
});

onPage("a match can be stopped, and refuses two boards", "page.html#match?nodes=1000000", ["laptop"], async (page) => {
  await press(page, "Start");
  await press(page, "Stop");
  await page.getByLabel("Player B").selectOption("los-alamos");
  await press(page, "Start");
  await shows(page, ".complaint", "on which los-alamos does not play");
});
