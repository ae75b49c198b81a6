// The page searches the nodes of the native engine.

import assert from "node:assert/strict";
import fs from "node:fs";
import { ROOT, attempt, darkswitch, onPage, shows } from "./support.js";

const KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const RANDOM_PLAYERS = 12;

darkswitch("web", "--out", "page.html");

/**
 * Compares the score, the nodes and the line of every iteration.
 * @param {import("./support.js").Page} page
 * @param {string} player
 * @param {Record<string, string>} position
 */
async function compare(page, player, position) {
  const flags = { ...position, nodes: "20000" };
  const native = darkswitch("explain", player, ...Object.entries(flags).flatMap(([name, value]) => [`--${name}`, value]), "--json");
  const [{ iterations, nodes }] = JSON.parse(native).players;
  await page.evaluate((address) => location.assign(address), `#why?a=${player}&${Object.entries(flags).map((pair) => pair.join("=")).join("&")}`);
  await shows(page, ".player", `${player} plays`);
  await shows(page, ".player", `in ${nodes.toLocaleString("en")} node`);
  const rows = await page.locator(".tables table").first().locator("tr:has(td)").evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
  const expected = iterations.map((it) => [`${it.depth}`, it.mate ?? it.score, it.nodes.toLocaleString("en"), it.pv.slice(0, 12).join(" ")]);
  const shown = rows.map(([depth, score, count, line]) => [depth, Number(score.replace(/[^-\d]/g, "")), count, line.replace(" ...", "")]);
  assert.ok(shown.length > 0);
  assert.deepEqual(shown, expected, player);
}

onPage("every shipped personality", "page.html#course", ["laptop"], async (page) => {
  const names = fs.readdirSync(`${ROOT}/personalities`).filter((file) => file.endsWith(".toml")).map((file) => file.slice(0, -5));
  assert.ok(names.length >= 16);
  for (const name of names) await compare(page, name, name === "los-alamos" ? { moves: "b3" } : { moves: "e4 e5 Nf3 Nc6 Bb5" });
});

onPage("random switches and numbers", "page.html#course", ["laptop"], async (page) => {
  // Another evaluator would cost a native twin of its own, and the shipped personalities have each.
  const keys = JSON.parse(darkswitch("switches", "--json")).tables.flatMap((table) => table.keys)
    .filter((key) => !key.structural && ["boolean", "integer", "name"].includes(key.type));
  let state = 35;
  const below = (/** @type {number} */ bound) => (state = state * 48271 % 2147483647) % bound;
  const valueOf = (key) => ({
    boolean: () => below(3) > 0,
    integer: () => Math.max(key.min, Math.min(key.max, Math.round(key.default * below(200) / 100) + below(3) - 1)),
    name: () => key.values[below(key.values.length)],
  })[key.type]();
  for (let round = 0; round < RANDOM_PLAYERS; round++) {
    let player = ["flagship", "darkthought"][round % 2];
    for (let changes = 0; changes < 12;) {
      const key = keys[below(keys.length)];
      const changed = `${player}+${key.name}=${valueOf(key)}`;
      if (attempt(["show", changed, "--source", "embedded"]).status === 0) [player, changes] = [changed, changes + 1];
    }
    await compare(page, player, round % 3 ? { moves: "d4 Nf6 c4 e6 Nc3 Bb4" } : { fen: KIWIPETE });
  }
});
