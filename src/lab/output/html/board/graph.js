// The graph of White's expected score through a game, with a dot for each error.

import { drawing, element } from "./dom.js";

/** @typedef {import("./viewer.js").Step} Step */

const MOST_TICKS = 8;

export class ScoreGraph {
  cursor = drawing("line", { class: "cursor", y2: "100%" });

  /**
   * @param {Step[]} steps
   * @param {(index: number) => void} choose
   */
  constructor(steps, choose) {
    this.last = Math.max(steps.length - 1, 1);
    const heights = steps.map((step) => 100 - (step.expected ?? 50));
    const dot = (/** @type {Step} */ { error, byBlack, number, name }, /** @type {number} */ index) => error && drawing("circle",
      { class: `${error} ${byBlack ? "black" : "white"}`, cx: this.place(index), cy: `${heights[index]}%`, r: 4.5 },
      drawing("title", {}, `${byBlack ? "Black" : "White"}'s ${error.toLowerCase()}: ${number}${byBlack ? "…" : "."}${name}`));
    const stride = [1, 2, 5, 10, 20, 50].find((moves) => 2 * moves * MOST_TICKS >= steps.length) ?? 100;
    const tick = (/** @type {Step} */ { number, byBlack }, /** @type {number} */ index) => (
      number && !byBlack && number % stride === 0 && drawing("text", { x: this.place(index), y: "100%", dy: 13 }, `${number}`)
    );
    const plot = drawing("svg", {
      role: "img",
      "aria-label": "White's expected score after each move",
      onclick: (/** @type {MouseEvent} */ { clientX }) => {
        const { left, width } = plot.getBoundingClientRect();
        choose(Math.round(this.last * (clientX - left) / width));
      },
    },
    drawing("rect", { width: "100%", height: "100%" }),
    drawing("svg", { viewBox: `0 0 ${this.last} 100`, preserveAspectRatio: "none" },
      drawing("polygon", { points: `0,100 ${heights.map((height, index) => `${index},${height}`).join(" ")} ${this.last},100` })),
    drawing("line", { class: "even", x2: "100%", y1: "50%", y2: "50%" }),
    [100, 50, 0].map((share) => drawing("text", { class: "scale", x: -4, y: `${100 - share}%`, dy: 4 }, `${share}%`)),
    steps.map(tick), this.cursor, steps.map(dot));
    const key = (/** @type {string} */ side) => element("span", {}, element("i", { class: side.toLowerCase() }), `${side}'s error`);
    this.element = element("figure", { class: "graph" }, plot,
      element("figcaption", {}, "White's expected score, by move", key("White"), key("Black")));
  }

  /** @param {number} index */
  place(index) { return `${100 * index / this.last}%`; }

  /** @param {number} index */
  point(index) {
    for (const end of ["x1", "x2"]) this.cursor.setAttribute(end, this.place(index));
  }
}
