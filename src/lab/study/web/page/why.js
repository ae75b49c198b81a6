// The tab that explains a search, as `darkswitch explain` does.

import { button, element, fill } from "../../../output/html/board/dom.js";
import { Explorer } from "../../explain/page/explorer.js";
import { Searcher, catalogue } from "./engine.js";
import { addressOf, remember } from "./memory.js";
import { Complaint, field, offerPlayers, textInput, usualPlayer } from "./widgets.js";

/** @typedef {import("./memory.js").State} State */

/** @param {number} place */
export const lessonAddress = (place) => addressOf("why", { lesson: `${place + 1}`, ...catalogue.lessons[place].question });

/** @param {number} place */
function lessonCard(place) {
  const { lessons } = catalogue;
  const link = (/** @type {number} */ other, /** @type {string} */ text) => lessons[other] && element("a", { class: "button", href: lessonAddress(other) }, text);
  return lessons[place] && element("div", { class: "card lesson" },
    element("div", {}, element("h2", {}, `Lesson ${place + 1}: ${lessons[place].title}`), element("p", {}, lessons[place].text)),
    element("div", { class: "buttons" }, link(place - 1, "Previous"), link(place + 1, "Next lesson")));
}

/**
 * Says so if a search did not repeat the move that the engine played in a game.
 * @param {string | undefined} played
 * @param {import("../../explain/page/model.js").Explanation} explanation
 */
const disagreement = (played, { players }) => played && played !== players[0].pv[0] && element("p", { class: "parting" },
  `In the game it played ${played}. This is a new search, without the game's level, time, book or luck, and it prefers another move.`);

export class WhyTab {
  /** @type {State} */
  state = {};
  /** @type {Explorer | undefined} */
  explorer;
  searcher = new Searcher();
  complaint = new Complaint();
  lesson = element("div");
  result = element("div", { class: "result" });
  players = { a: element("select"), b: element("select") };
  inputs = { fen: textInput("The start"), moves: textInput("e4 e5"), why: textInput("Any"), depth: textInput("Any"), nodes: textInput("100000") };
  stopper = button("Stop", () => this.searcher.stop());
  busy = element("div", { class: "busy buttons", role: "status", hidden: "" }, "Searching…", this.stopper);

  constructor() {
    const { players, inputs } = this;
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.search(Object.fromEntries(Object.entries({ ...players, ...inputs }).map(([name, { value }]) => [name, value.trim()])));
    };
    inputs.depth.inputMode = inputs.nodes.inputMode = "numeric";
    this.question = element("details", { class: "card" }, element("summary", {}, "Players, position and limits"),
      element("form", { class: "fields", onsubmit },
        field("Player A", players.a, "wide"), field("Player B", players.b, "wide"), field("FEN", inputs.fen, "wide"),
        field("Then the moves", inputs.moves, "wide"), field("Why this move", inputs.why), field("Depth", inputs.depth),
        field("Nodes", inputs.nodes), element("button", { class: "primary" }, "Explain")));
    this.element = element("div", { class: "why-tab" }, this.lesson, this.question, this.complaint.element, this.busy, this.result);
  }

  /** @param {State} state */
  open(state) {
    const wanted = state.a ? state : { a: usualPlayer("darkthought"), ...state };
    const isShown = this.explorer && addressOf("why", wanted) === addressOf("why", this.state);
    offerPlayers(this.players.a, wanted.a);
    offerPlayers(this.players.b, wanted.b ?? "", [["", "Nobody"]]);
    for (const [name, input] of Object.entries(this.inputs)) input.value = wanted[name] ?? "";
    // On a phone the form would push the answer out of sight.
    this.question.open = !wanted.lesson && (!state.a || matchMedia("(min-width: 700px) and (min-height: 451px)").matches);
    if (isShown) remember("why", this.state);
    else this.search(wanted);
  }

  /**
   * @param {State} state
   * @param {Explorer} [unfolded] The explorer whose search this repeats, which stays until the new one is ready.
   */
  search(state, unfolded) {
    this.complaint.attempt(async () => {
      remember("why", this.state = state);
      fill(this.lesson, lessonCard(Number(state.lesson) - 1));
      if (!unfolded) this.discard();
      const running = this.searcher.run("explain", state);
      this.busy.hidden = false;
      const data = await running.finally(() => { this.busy.hidden = !this.searcher.isBusy; });
      if (!data) return;
      const explorer = new Explorer(data, {
        onSelect: (visit) => remember("why", this.state = { ...this.state, visit }),
        unfold: ({ iteration, line, visit }) => this.search({ ...state, why: "", iteration: `${iteration || ""}`, line, visit }, explorer),
      });
      const scrolled = scrollY;
      this.discard();
      fill(this.result, disagreement(state.played, data), (this.explorer = explorer).element);
      if (unfolded) explorer.continueFrom(unfolded);
      explorer.start(state.visit);
      if (unfolded) explorer.focus();
      scrollTo(0, scrolled);
    });
  }

  discard() {
    this.explorer?.remove();
    this.explorer = undefined;
    fill(this.result);
  }
}
