// The tab on which two settings play each other.

import { button, drawing, element, fill, plural } from "../../../output/html/board/dom.js";
import { GameViewer } from "../../../output/html/board/viewer.js";
import { Searcher, rules } from "./engine.js";
import { remember } from "./memory.js";
import { Complaint, download, field, offer, offerPlayers, usualPlayer } from "./widgets.js";

/** @typedef {import("../../../output/html/board/viewer.js").Step} Step */
/** @typedef {{moves: string, halfPoints: number, reason: string, pgn: string}} MatchGame The half points are A's. */
/** @typedef {{elo: string, isRough: boolean, interval?: [number, number, number]}} Standing */

const counts = (/** @type {number[]} */ numbers) => numbers.map((number) => [`${number}`, number.toLocaleString("en")]);
const NODES = counts([200, 1000, 5000, 20_000, 100_000, 1_000_000]);
const GAMES = counts([20, 100, 400, 2000, 10_000]);
const RESULTS = ["lost", "drawn", "won"];
/** Moves come faster than anyone can follow, so the board shows only one in so many milliseconds. */
const BOARD_PAUSE = 80;

/**
 * The Elo and its interval after each pair.
 * @param {Standing[]} standings
 */
function eloPlot(standings) {
  const points = standings.flatMap(({ interval }, pair) => (interval ? [{ x: pair + 1, interval }] : []));
  if (points.length < 2) return element("p", { class: "note" }, "The Elo is drawn here once the games are enough for one.");
  const ends = [0, ...points.slice(Math.floor(points.length / 8)).flatMap(({ interval }) => interval)];
  const [bottom, top] = [Math.floor(Math.min(...ends) / 50) * 50, Math.ceil(Math.max(...ends) / 50) * 50];
  const trace = (/** @type {number} */ which) => points.map(({ x, interval }) => `${x},${-interval[which]}`);
  const height = (/** @type {number} */ elo) => `${100 * (top - elo) / (top - bottom)}%`;
  const first = points[0].x;
  return drawing("svg", { class: "elo-plot", role: "img", "aria-label": "A's lead in Elo as the games came in" },
    drawing("svg", { viewBox: `${first} ${-top} ${standings.length - first} ${top - bottom}`, preserveAspectRatio: "none" },
      drawing("polygon", { points: [...trace(0), ...trace(2).reverse()].join(" ") }), drawing("polyline", { points: trace(1).join(" ") })),
    drawing("line", { class: "zero", x2: "100%", y1: height(0), y2: height(0) }),
    [...new Set([top, 0, bottom])].map((elo) => drawing("text", { x: -5, y: height(elo), dy: 4 }, `${elo}`.replace("-", "−"))),
    drawing("text", { x: 18, y: "100%", dy: 15 }, `${2 * first}`),
    drawing("text", { x: "100%", y: "100%", dy: 15 }, plural(2 * standings.length, "game")));
}

export class MatchTab {
  /** @type {MatchGame[]} */
  games = [];
  /** @type {Standing[]} One for each pair. */
  standings = [];
  /** Whether the board follows the game that is being played. */
  isLive = true;
  searcher = new Searcher();
  viewer = new GameViewer();
  complaint = new Complaint();
  /** @type {Record<string, HTMLSelectElement>} */
  menus = Object.fromEntries(["a", "b", "nodes", "games"].map((name) => [name, element("select", { onchange: () => this.open(this.chosen) })]));
  /** The settings that the games were played with. */
  conditions = "";
  starter = button("Start", () => (this.searcher.isBusy ? this.searcher.stop() : this.play()), { class: "primary" });
  saver = button("Save PGN", () => download("match.pgn", this.games.map(({ pgn }) => pgn).join("")));
  score = element("div", { class: "score-board" });
  results = element("div", { class: "results", role: "group", "aria-label": "Games" });
  caption = element("p", { class: "caption" });

  constructor() {
    const { a, b, nodes, games } = this.menus;
    this.viewer.side.prepend(this.caption);
    this.element = element("div", { class: "match" },
      element("div", { class: "card fields" },
        field("Player A", a, "wide"), field("Player B", b, "wide"), field("Nodes a move", nodes), field("Games", games), this.starter, this.saver),
      this.complaint.element,
      element("div", { class: "match-body" }, element("div", { class: "card" }, this.score, this.results), this.viewer.element));
  }

  get chosen() { return Object.fromEntries(Object.entries(this.menus).map(([name, { value }]) => [name, value])); }

  /** @param {import("./memory.js").State} state */
  open({ a = usualPlayer("darkthought"), b = usualPlayer("deep-thought"), nodes = "5000", games = "100" }) {
    const { steps } = rules.ask("game", { player: a });
    offerPlayers(this.menus.a, a);
    offerPlayers(this.menus.b, b);
    offer(this.menus.nodes, NODES, nodes);
    offer(this.menus.games, GAMES, games);
    remember("match", this.chosen);
    if (this.conditions !== [a, b, nodes].join()) {
      this.conditions = [a, b, nodes].join();
      this.searcher.stop();
      [this.games, this.standings] = [[], []];
      fill(this.results);
      fill(this.caption, "Each opening is played twice, with the colours changed.");
      this.viewer.load(steps);
    }
    this.showScore();
  }

  get isFinished() { return this.games.length >= Number(this.chosen.games); }

  async play() {
    this.isLive = true;
    let shownAt = 0;
    /** @type {Step[]} */
    let steps = [];
    const watch = (/** @type {Step} */ step) => {
      const isNewGame = (step.number ?? 0) < (steps.at(-1)?.number ?? 0);
      steps = isNewGame ? [step] : [...steps, step];
      if (!this.isLive || performance.now() < shownAt + BOARD_PAUSE) return;
      shownAt = performance.now();
      fill(this.caption, `Pair ${this.standings.length + 1} is being played.`);
      this.viewer.load(steps);
    };
    await this.complaint.attempt(async () => {
      while (!this.isFinished) {
        const running = this.searcher.run("pair", { ...this.chosen, pair: this.standings.length }, watch);
        this.showScore();
        /** @type {MatchGame[] | undefined} */
        const pair = await running;
        if (!pair) return;
        this.add(pair);
      }
    });
    if (this.isLive && this.games.length) this.showGame(this.games.length - 1);
    this.showScore();
  }

  /** @param {MatchGame[]} pair */
  add(pair) {
    for (const game of pair) {
      const place = this.games.push(game) - 1;
      const result = RESULTS[game.halfPoints];
      this.results.append(button("0½1"[game.halfPoints], () => this.showGame(place), { class: result, "aria-label": `Game ${place + 1}: ${result}` }));
    }
    const pairs = this.games.flatMap(({ halfPoints }, place) => (place % 2 ? [halfPoints + this.games[place - 1].halfPoints] : []));
    this.standings.push(rules.ask("standing", { pairs: pairs.join("") }));
  }

  /** @param {number} place */
  showGame(place) {
    const { moves, reason } = this.games[place];
    this.isLive = false;
    fill(this.caption, `Game ${place + 1}: A has ${place % 2 ? "Black" : "White"}. ${reason}.`);
    this.viewer.load(rules.ask("game", { player: this.chosen.a, moves }).steps);
  }

  showScore() {
    const standing = this.standings.at(-1);
    const [lost, drawn, won] = RESULTS.map((_, points) => this.games.filter(({ halfPoints }) => halfPoints === points).length);
    const tile = (/** @type {string[]} */ ...[label, value, note]) => element("div", {}, element("span", {}, label), element("b", {}, value), element("span", {}, note));
    const caution = standing?.isRough ? "95% interval, rough with so few games" : "95% interval";
    fill(this.score,
      element("div", { class: "tiles" },
        tile("A's lead in Elo", standing?.interval ? standing.elo.replace("-", "−") : "n/a", standing?.interval ? caution : standing?.elo ?? "no games yet"),
        tile("A won, drew and lost", `+${won} =${drawn} −${lost}`, plural(this.games.length, "game"))),
      eloPlot(this.standings));
    fill(this.starter, this.searcher.isBusy ? "Stop" : this.games.length ? "Go on" : "Start");
    this.starter.disabled = this.isFinished && !this.searcher.isBusy;
    this.saver.disabled = !this.games.length;
  }
}
