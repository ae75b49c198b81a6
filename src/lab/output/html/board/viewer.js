// The game viewer of every page: a board, the moves with their variations, and a graph if there are scores.

import { Board, piecesOf } from "./board.js";
import { button, element, fill, offerKeys } from "./dom.js";
import { ScoreGraph } from "./graph.js";

/**
 * A position and the move that led to it, as output/steps.rs writes them.
 * @typedef {object} Step
 * @property {string} fen
 * @property {string} [name]
 * @property {string} [move]
 * @property {number} [number]
 * @property {boolean} [byBlack]
 * @property {string} [check]
 * @property {string} [signs]
 * @property {string} [note]
 * @property {number} [expected]
 * @property {string} [error]
 * @property {{title: string, steps: Step[]}[]} [variations]
 */

/**
 * A step in its place among the others.
 * @typedef {object} Stop
 * @property {Step} step
 * @property {number} index That of the step of the game itself which it is, or which it branches from.
 * @property {HTMLElement} label
 * @property {Stop} [previous]
 * @property {Stop} [next]
 * @property {Stop} [branch] The start of its first variation.
 */

/** @type {(step: Step, isNumbered?: boolean) => string} */
export function moveText({ name, number, byBlack, signs = "" }, isNumbered = true) {
  if (!name) return "Start";
  return `${byBlack ? (isNumbered ? `${number}…` : "") : `${number}.`}${name}${signs}`;
}

export class GameViewer {
  board = new Board();
  remark = element("div", { class: "remark", "aria-live": "polite" });
  list = element("div", { class: "moves", role: "group", "aria-label": "Moves" });
  graphPlace = element("div", { class: "graph-place" });
  /** @type {ScoreGraph | undefined} */
  graph;
  /** @type {Stop[]} The game itself. */
  stops = [];
  /** @type {Stop | undefined} */
  current;
  /** Called when another step is shown. */
  onShow = () => {};

  constructor() {
    const moves = {
      Home: () => this.go(this.stops[0]),
      ArrowLeft: () => this.go(this.current?.previous),
      ArrowRight: () => this.go(this.current?.next),
      End: () => this.go(this.stops.at(-1)),
    };
    const names = ["First position", "Previous move", "Next move", "Last position"];
    this.controls = element("div", { class: "buttons" },
      Object.values(moves).map((move, place) => button("«‹›»"[place], move, { class: "stepper", "aria-label": names[place], title: names[place] })),
      button("Flip", () => this.board.flip(), { title: "Turn the board round (F)" }));
    this.side = element("div", { class: "side" }, this.graphPlace, this.controls, this.remark, this.list);
    this.element = element("div", { class: "viewer" }, element("div", { class: "stage" }, this.board.element), this.side);
    offerKeys(this.element, {
      ...moves,
      f: () => this.board.flip(),
      b: () => this.go(this.current?.branch),
      Escape: () => this.go(this.stops[this.current?.index ?? 0]),
    });
  }

  /** Whether the game's last position is shown. */
  get isAtEnd() { return this.current === this.stops.at(-1); }

  /**
   * @param {Step[]} steps
   * @param {number} index The step to show.
   * @param {boolean} slides
   */
  load(steps, index = steps.length - 1, slides = false) {
    fill(this.list);
    this.stops = this.lay(steps, this.list);
    this.graph = steps[0].expected === undefined ? undefined : new ScoreGraph(steps, (at) => this.go(this.stops[at]));
    fill(this.graphPlace, this.graph?.element);
    this.go(this.stops[index], slides);
  }

  /**
   * Writes a line into `place`, and links its stops.
   * @param {Step[]} steps
   * @param {HTMLElement} place
   * @param {Stop} [replaced] The move instead of which the line is played.
   * @returns {Stop[]}
   */
  lay(steps, place, replaced) {
    /** @type {Stop[]} */
    const stops = [];
    for (const [ply, step] of steps.entries()) {
      const isNumbered = !steps[ply - 1]?.name || Boolean(steps[ply - 1].variations);
      const label = button(moveText(step, isNumbered), () => this.go(stop), { class: step.error, tabindex: -1 });
      /** @type {Stop} */
      const stop = { step, label, index: replaced?.index ?? ply, previous: stops.at(-1) ?? replaced?.previous };
      if (ply > 0) stops[ply - 1].next = stop;
      stops.push(stop);
      place.append(label);
      for (const { title, steps: others } of step.variations ?? []) {
        const variation = element("div", { class: "variation" }, title && element("b", {}, title));
        const [first] = this.lay(others, variation, stop);
        stop.branch ??= first;
        place.append(variation);
      }
    }
    return stops;
  }

  /**
   * @param {Stop | undefined} stop
   * @param {boolean} slides
   */
  go(stop, slides = stop?.previous === this.current) {
    if (!stop) return;
    this.current?.label.removeAttribute("aria-current");
    this.current = stop;
    const { step, label, index, branch } = stop;
    label.setAttribute("aria-current", "true");
    this.list.scrollTop = label.offsetTop - this.list.clientHeight / 2;
    this.graph?.point(index);
    const game = this.stops[index];
    fill(this.remark,
      step.note ? [element("b", { class: step.error }, moveText(step)), ` ${step.note} `] : [],
      branch && button(step.error ? "Show the better line" : "Show the variation", () => this.go(branch), { title: "Key: B" }),
      stop !== game && button("Back to the game", () => this.go(game), { title: "Key: Escape" }));
    const { fen, move, check } = step;
    const arrow = step.error && branch?.step.move;
    this.board.show({ pieces: piecesOf(fen), label: `${moveText(step)}: ${fen}`, move, check, arrow }, slides);
    this.onShow();
  }
}
