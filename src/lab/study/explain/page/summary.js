// What stands above and below the trees: each player's result, and the tables.

import { button, element } from "../../../output/html/board/dom.js";
import { sentences } from "./reasons.js";

/** @param {import("./pane.js").Pane} pane */
export function summaryOf(pane) {
  const { explorer, root, player: { name, result, pv, why, parting, otherLine } } = pane;
  const move = (/** @type {string} */ text, /** @type {number} */ ply) => button(explorer.numbering.before(ply) + text,
    () => explorer.select(pane, root.pass(pv[0]).follow(pv.slice(0, ply + 1)), true), { tabindex: -1 });
  const more = (/** @type {string} */ title, /** @type {string[] | null} */ lines) => (
    lines && element("details", {}, element("summary", {}, title), sentences(lines))
  );
  return element("div", { class: "player" },
    element("p", {}, pane.badge(), element("b", {}, name), ` ${result}.`),
    element("div", { class: "line", role: "group", "aria-label": "Principal variation" }, pv.map(move)),
    why && element("div", { class: "why" }, sentences(why)),
    element("div", { class: "more" }, more("At the parting", parting), more("The other's line in this tree", otherLine)));
}

/** @param {import("./model.js").Section} section */
export function tableOf({ heading, rows, textColumns, note }) {
  const lines = rows.map((cells, place) => element("tr", {}, cells.map((text, column) => (
    element(place ? "td" : "th", { class: textColumns.includes(column) ? "text" : undefined }, text)
  ))));
  return element("section", {}, element("h2", {}, heading), element("p", {}, note),
    element("div", { class: "scroll", tabindex: 0 }, element("table", {}, lines)));
}

export function howToRead() {
  const key = (/** @type {string} */ name) => element("kbd", {}, name);
  return element("p", { class: "note" },
    "A row's score and window are for the side that made its move, and a reason speaks for the side to move in its node. ",
    "In the picture, a node is as wide as its share of the nodes. ",
    element("span", { class: "keys" }, "Keys: ", key("↑"), " ", key("↓"), " move, ", key("→"), " opens, ", key("←"), " closes, ",
      key("B"), " takes the best move, ", key("N"), " and ", key("P"), " find the next and the previous match, ",
      key("F"), " flips the board, and ", key("Tab"), " goes to the other player."));
}
