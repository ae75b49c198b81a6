// The tab on which a person plays.

import { button, element, fill, plural } from "../../../output/html/board/dom.js";
import { GameViewer, moveText } from "../../../output/html/board/viewer.js";
import { Searcher, catalogue, describePlayer, rules } from "./engine.js";
import { addressOf, remember } from "./memory.js";
import { Mover } from "./mover.js";
import { Complaint, download, field, offer, offerPlayers, storyOf, textInput, usualPlayer } from "./widgets.js";

/**
 * @typedef {object} Game
 * @property {import("../../../output/html/board/viewer.js").Step[]} steps
 * @property {string} turn
 * @property {import("./mover.js").LegalMove[]} legal
 * @property {string | null} ending
 */
/** @typedef {{name: string, move: string, words: string, nodes: number, seconds: number}} Thought */

const TIMES = [["100", "0.1 s"], ["500", "0.5 s"], ["2000", "2 s"], ["10000", "10 s"], ["60000", "1 min"]];
/** For a level, or a personality that stops by itself at its historical depth. */
const SAFETY_MILLISECONDS = 30_000;
const HINT_MILLISECONDS = 1000;
const LEVEL_STEP = 100;

const freshSeed = () => String(Math.floor(Math.random() * 2 ** 31));
const usualGame = () => ({ player: usualPlayer("flagship"), level: "", time: "2000", side: "white", fen: "", moves: "", seed: freshSeed() });

export class PlayTab {
  state = usualGame();
  player = describePlayer(this.state.player);
  /** @type {Game} */
  game = rules.ask("game", this.state);
  /** @type {Thought | undefined} The best that the opponent has found so far. */
  thought;
  searcher = new Searcher();
  adviser = new Searcher();
  viewer = new GameViewer();
  mover = new Mover(this.viewer.board, (name, slides) => this.push(name, slides));
  complaint = new Complaint();
  story = element("div", { class: "story" });
  status = element("p", { class: "turn", role: "status" });
  thinking = element("p", { class: "thinking" });
  opponent = element("select", { onchange: () => this.changeOpponent() });
  level = element("select", { onchange: ({ target }) => this.change({ level: target.value }) });
  time = element("select", { onchange: ({ target }) => this.change({ time: target.value }) });
  side = element("select", { onchange: ({ target }) => this.change({ side: target.value }) });
  typed = textInput("Type a move");
  start = textInput("Paste a FEN");
  hint = button("Hint", () => this.complaint.attempt(() => this.advise()));
  takeBack = button("Take back", () => this.undo());
  hurry = button("Move now", () => this.thought && this.push(this.thought.name));
  why = element("a", { class: "button primary" });

  constructor() {
    const { viewer } = this;
    /** @type {(input: HTMLInputElement, label: string, use: (text: string) => void) => HTMLElement} */
    const form = (input, label, use) => {
      input.ariaLabel = label;
      return element("form", { onsubmit: (event) => { event.preventDefault(); use(input.value.trim()); } }, input);
    };
    viewer.side.prepend(
      element("div", { class: "card" }, this.status, this.thinking, this.complaint.element),
      element("div", { class: "buttons" }, this.why, this.takeBack, this.hint, this.hurry));
    viewer.controls.append(form(this.typed, "Your move", (text) => text && this.mover.legal.length && this.push(text)));
    viewer.onShow = () => this.showStep();
    const setup = element("div", { class: "card setup" },
      element("div", { class: "fields" },
        field("Opponent", this.opponent, "wide"), field("Level", this.level), field("Thinks for", this.time), field("You play", this.side)),
      this.story,
      element("div", { class: "buttons" },
        button("New game", () => this.change({ fen: "", moves: "", seed: freshSeed() })),
        button("Save PGN", () => this.save()),
        button("Its switches", () => location.assign(addressOf("switches", { player: this.state.player }))),
        form(this.start, "Start from a FEN", (fen) => this.change({ fen, moves: "" }))));
    this.element = element("div", { class: "play" }, viewer.element, setup);
  }

  /** @param {import("./memory.js").State} state */
  open(state) {
    const isFirstVisit = !Object.keys(state).length;
    this.enter({ ...usualGame(), ...(isFirstVisit ? { level: "1200" } : state) }, false, true);
  }

  /** @param {Partial<PlayTab["state"]>} changes */
  change(changes, slides = false) {
    this.complaint.attempt(() => this.enter({ ...this.state, ...changes }, slides, "side" in changes));
  }

  changeOpponent() {
    const player = this.opponent.value;
    this.complaint.attempt(() => this.change(describePlayer(player).size === this.player.size ? { player } : { player, fen: "", moves: "" }));
  }

  /** @param {string} move In any notation. */
  push(move, slides = true) {
    this.change({ moves: `${this.state.moves} ${move.replaceAll(" ", "")}` }, slides);
  }

  /** The moves up to a step. */
  movesTo(index = Infinity) { return this.game.steps.slice(1, index + 1).map(({ name }) => name).join(" "); }

  /** The step of the person's last move, or -1. */
  get lastOwnStep() { return this.game.steps.findLastIndex(({ name, byBlack }) => name && byBlack === (this.state.side === "black")); }

  undo() { this.change({ moves: this.movesTo(this.lastOwnStep - 1) }); }

  /**
   * Makes a state the present one, unless the rules refuse it.
   * @param {PlayTab["state"]} state
   * @param {boolean} slides
   * @param {boolean} turnsBoard
   */
  enter(state, slides, turnsBoard) {
    [this.game, this.player] = [rules.ask("game", state), describePlayer(state.player)];
    const level = this.player.keys["levels.enabled"].value ? state.level : "";
    this.state = { ...state, level, moves: this.movesTo(), side: state.side === "black" ? "black" : "white" };
    remember("play", this.state);
    this.searcher.stop();
    this.adviser.stop();
    this.typed.value = this.start.value = "";
    if (turnsBoard) this.viewer.board.isFlipped = state.side === "black";
    this.showSetup();
    this.viewer.load(this.game.steps, undefined, slides);

    const { ending, turn, steps } = this.game;
    const isEngines = !ending && turn !== this.state.side;
    const last = steps[steps.length - 1];
    const news = last.name && !isEngines && this.lastOwnStep !== steps.length - 1 ? ` ${this.player.base} played ${moveText(last)}.` : "";
    const turnText = isEngines ? "Thinking…" : ending ?? (last.check ? "Check! Your move." : "Your move.");
    fill(this.status, element("b", {}, turnText), news);
    this.status.classList.toggle("over", Boolean(ending));
    if (last.name !== this.thought?.name) fill(this.thinking);
    this.thought = undefined;
    this.takeBack.disabled = this.lastOwnStep < 0;
    this.hint.disabled = Boolean(ending);
    [this.hint.hidden, this.hurry.hidden] = [isEngines, !isEngines];
    this.hurry.disabled = true;
    if (isEngines) this.complaint.attempt(() => this.answer());
  }

  get stopsItself() { return Boolean(this.state.level || this.player.keys["search.default_depth"].value); }

  showSetup() {
    const { state, player } = this;
    const [lowest, highest] = catalogue.levels;
    const levels = Array.from({ length: (highest - lowest) / LEVEL_STEP + 1 }, (_, place) => `${lowest + LEVEL_STEP * place}`);
    offerPlayers(this.opponent, state.player);
    offer(this.level, [["", "Its best"], ...levels.map((elo) => [elo, `${elo} Elo`])], state.level);
    offer(this.time, this.stopsItself ? [[state.time, "As it needs"]] : TIMES, state.time);
    offer(this.side, [["white", "White"], ["black", "Black"]], state.side);
    this.level.disabled = !player.keys["levels.enabled"].value;
    this.time.disabled = this.stopsItself;
    fill(this.story, storyOf(player));
  }

  /** The person may move only in the last position, and may ask about any move. */
  showStep() {
    const { viewer, game, state } = this;
    this.mover.allow(viewer.isAtEnd && game.turn === state.side ? game.legal : []);
    const index = viewer.current?.index ?? 0;
    const step = game.steps[index];
    const depth = String(this.player.keys["search.default_depth"].value || "");
    const played = step.name && step.byBlack !== (state.side === "black") ? step.name : "";
    this.why.href = addressOf("why", { a: state.player, fen: state.fen, moves: this.movesTo(Math.max(index - 1, 0)), why: step.name ?? "", depth, played });
    fill(this.why, step.name ? `Why ${moveText(step)}?` : "Ask why");
  }

  async answer() {
    const time = this.stopsItself ? SAFETY_MILLISECONDS : this.state.time;
    /** @type {Thought | undefined} */
    const thought = await this.searcher.run("think", { ...this.state, time }, (/** @type {Thought} */ sofar) => {
      this.thought = sofar;
      this.hurry.disabled = false;
      const speed = sofar.seconds > 0.1 ? `, ${Math.round(sofar.nodes / sofar.seconds / 1000).toLocaleString("en")},000 a second` : "";
      fill(this.thinking, `${sofar.words} (${plural(sofar.nodes, "node")}${speed})`);
    });
    if (thought) this.push(thought.name);
  }

  async advise() {
    const { fen, moves } = this.state;
    fill(this.thinking, "Looking for a hint…");
    /** @type {Thought | undefined} */
    const thought = await this.adviser.run("think", { player: catalogue.advisers[this.player.size], fen, moves, time: HINT_MILLISECONDS });
    if (!thought) return;
    this.viewer.go(this.viewer.stops.at(-1), false);
    this.viewer.board.show({ ...this.viewer.board.scene, arrow: thought.move });
    fill(this.thinking, element("b", {}, `Hint: ${thought.name}.`), ` ${thought.words}`);
  }

  save() {
    const { player, level, side } = this.state;
    const names = ["Human", level ? `${player} at ${level}` : player];
    const [White, Black] = side === "white" ? names : names.reverse();
    const today = new Date().toISOString().slice(0, 10).replaceAll("-", ".");
    download("game.pgn", rules.ask("pgn", { ...this.state, White, Black, Date: today }));
  }
}
