// An explanation: its summary, the panes in step, and what is said of the selected node.

import { Board, piecesOf } from "../../../output/html/board/board.js";
import { button, element, fill, offerKeys, plural, withdrawKeys } from "../../../output/html/board/dom.js";
import { Numbering, PARTING, decisionsOf } from "./model.js";
import { Pane } from "./pane.js";
import { fateOf, reason } from "./reasons.js";
import { howToRead, summaryOf, tableOf } from "./summary.js";

/** @typedef {import("./model.js").Visit} Visit */
/** @typedef {{iteration: number, line: string, visit: string}} Unfolding The flags that search again with a visit kept whole. */
/**
 * @typedef {object} Surroundings
 * @property {(address: string) => void} onSelect
 * @property {(flags: Unfolding) => void} [unfold] Only a page that holds the engine has this.
 */

const CUTS = ": cuts";

/**
 * Why one pane cannot follow the other all the way.
 * @param {Visit} own
 * @param {Visit} leader
 */
function whereItStops(own, leader) {
  if (leader.parent && own.iteration !== leader.iteration) return `This player has no iteration ${leader.iteration}.`;
  const step = leader.path[own.path.length];
  if (!step) return "";
  return own.isFolded ? `${step.title} is not in the part that was kept.` : `${step.title} was not searched here.`;
}

export class Explorer {
  board = new Board();
  filter = { heuristic: "", onlyCuts: false };
  showsReasons = true;
  path = element("div", { class: "line path", role: "group", "aria-label": "The selected line" });
  facts = element("p", { class: "node", "aria-live": "polite" });
  answer = element("div", { class: "answer", "aria-live": "polite" });
  whyNot = this.menu("Why not", (name) => fill(this.answer, name && fateOf(this.active.selected, name, (end) => this.link(end))));
  filterMenu = this.menu("Filter by heuristic", (choice) => this.setFilter(choice));
  finders = [-1, 1].map((direction) => button(direction < 0 ? "‹" : "›", () => this.findMatch(direction),
    { "aria-label": direction < 0 ? "Previous match" : "Next match", disabled: "" }));

  /**
   * @param {import("./model.js").Explanation} data
   * @param {Surroundings} surroundings
   */
  constructor(data, surroundings) {
    this.data = data;
    this.surroundings = surroundings;
    this.numbering = new Numbering(data.fen);
    this.decisions = decisionsOf(data);
    /** @type {Pane[]} */
    this.panes = data.players.map((player) => new Pane(player, this));
    this.active = this.panes[0];
    this.board.isFlipped = this.numbering.isBlackAfter(0);
    const choices = this.decisions.flatMap(({ heuristic, cuts }) => (cuts ? [heuristic, heuristic + CUTS] : [heuristic]));
    this.filterMenu.append(new Option("All heuristics", ""), ...[...new Set(choices)].sort().map((name) => new Option(name)));
    this.whyLabel = element("label", { class: "why-not" }, "Why not ", this.whyNot);
    // The trees come first, so that Tab reaches them soon. The style sheet puts each part in its place.
    this.workspace = element("div", { class: "workspace" },
      element("div", { class: "panes columns" }, this.panes.map((pane) => pane.element)),
      this.tools(),
      element("aside", {}, this.board.element, element("div", {}, this.path, this.facts, this.whyLabel), this.answer),
      howToRead());
    this.element = element("div", { class: "explorer" },
      element("p", { class: "note" }, `${data.fen} · ${data.conditions}`),
      element("div", { class: "players columns" }, this.panes.map(summaryOf)),
      data.parting && element("p", { class: "parting" }, data.parting, " ",
        data.players[0].parting && button("Show the node", () => this.showParting())),
      this.workspace,
      element("div", { class: "tables" }, data.sections.map(tableOf)),
      element("code", {}, data.command));
    this.offerKeys();
  }

  tools() {
    const toggleReasons = (/** @type {{target: HTMLInputElement}} */ { target }) => {
      this.showsReasons = target.checked;
      this.draw();
    };
    return element("div", { class: "tools buttons" },
      this.filterMenu, this.finders,
      element("label", {}, element("input", { type: "checkbox", checked: "", onchange: toggleReasons }), " Reasons"),
      button("Flip", () => this.board.flip()),
      element("span", { class: "key" }, ["PV", "cut", "all"].flatMap((kind) => [element("i", { class: kind }), `${kind} node`])));
  }

  /**
   * A menu that hands the keys back to the tree. Its arrow keys open it, or each would be a choice.
   * @param {string} label
   * @param {(choice: string) => void} choose
   */
  menu(label, choose) {
    const menu = element("select", {
      "aria-label": label,
      onchange: () => {
        choose(menu.value);
        this.focus();
      },
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (!event.key.startsWith("Arrow") || !menu.showPicker) return;
        event.preventDefault();
        menu.showPicker();
      },
    });
    return menu;
  }

  offerKeys() {
    const inTree = (/** @type {(pane: Pane) => void} */ act) => () => {
      this.focus();
      act(this.active);
    };
    offerKeys(this.workspace, {
      ArrowDown: inTree((pane) => pane.goBy(1)),
      ArrowUp: inTree((pane) => pane.goBy(-1)),
      ArrowRight: inTree((pane) => pane.goIn()),
      ArrowLeft: inTree((pane) => pane.goOut()),
      Home: inTree((pane) => pane.go(pane.rows[0])),
      End: inTree((pane) => pane.go(pane.rows.at(-1))),
      b: inTree((pane) => pane.selected.best && this.select(pane, pane.selected.best, true)),
      n: () => this.findMatch(1),
      p: () => this.findMatch(-1),
      f: () => this.board.flip(),
    });
  }

  /**
   * Selects the visit at an address such as `B/6/Nf3`, or else what the question asked about. The
   * explorer must be on the page by now.
   * @param {string | null} address
   */
  start(address) {
    const [letter, ...steps] = address?.split("/") ?? [];
    const pane = this.panes.find(({ player }) => player.letter === letter);
    if (pane?.root.at(steps).parent) return this.select(pane, pane.root.at(steps), true);
    const { line, iteration } = this.data;
    const first = this.panes.find(({ root }) => root.children.some((pass) => pass.iteration === iteration)) ?? this.panes[0];
    return this.select(first, first.root.pass(line?.[0] ?? first.player.pv[0], iteration).follow(line ?? []), true);
  }

  /**
   * Takes the place of an explorer of the same search, and keeps the reader's choices.
   * @param {Explorer} earlier
   */
  continueFrom(earlier) {
    this.board.isFlipped = earlier.board.isFlipped;
    this.filterMenu.value = earlier.filterMenu.value;
    this.setFilter(this.filterMenu.value);
  }

  remove() {
    withdrawKeys(this.workspace);
    this.element.remove();
  }

  focus() { this.active.tree.focus({ preventScroll: true }); }

  /**
   * Selects a visit in one pane, and its counterpart in the other.
   * @param {Pane} pane
   * @param {Visit} visit
   * @param {boolean} opens
   */
  select(pane, visit, opens) {
    for (const other of this.panes) other.select(other === pane ? visit : other.root.counterpart(visit), opens);
    this.active = pane;
    this.draw();
  }

  /** @type {(pane: Pane, visit: Visit) => void} */
  open(pane, visit) {
    this.select(pane, visit, true);
    if (visit.isFolded) this.surroundings.unfold?.(this.unfolding());
  }

  /** @type {(pane: Pane, visit: Visit) => void} */
  close(pane, visit) {
    for (const other of this.panes) {
      const own = other === pane ? visit : other.root.counterpart(visit);
      if (own.path.length === visit.path.length) other.opened.delete(own);
    }
    this.select(pane, visit, false);
  }

  /** @param {Pane} pane */
  activate(pane) {
    if (pane === this.active) return;
    this.active = pane;
    this.describe();
  }

  draw() {
    this.panes.forEach((pane) => pane.draw(whereItStops(pane.selected, this.active.selected)));
    this.describe();
  }

  /** @returns {Unfolding} */
  unfolding() {
    const { iteration, line, address } = this.active.selected;
    return { iteration, line: line.join(" "), visit: `${this.active.player.letter}/${address}` };
  }

  /** @param {Visit} visit */
  link(visit, text = this.numbering.of(visit.line)) {
    return button(text, () => this.select(this.active, visit, true), { tabindex: -1 });
  }

  describe() {
    const { active, numbering, panes } = this;
    const visit = active.selected;
    panes.forEach((pane) => pane.element.classList.toggle("active", pane === active));
    this.drawBoard(visit);
    fill(this.path, visit.path.map((step) => this.link(step, (step.isInPlace ? "" : numbering.before(step.line.length - 1)) + step.title)));
    const whose = panes.length > 1 ? `${active.player.letter}: ` : "";
    const score = visit.score === null ? "" : ` Score ${visit.scoreText(true)}, ${visit.kind === "all" ? "an" : "a"} ${visit.kind} node.`;
    fill(this.facts, element("b", {}, `${whose}${numbering.isBlackAfter(visit.line.length) ? "Black" : "White"} to move.`),
      `${score} Window ${visit.windowText(true)}, depth ${visit.depth}, ${plural(visit.nodes, "node")}.`);

    const searched = visit.children.filter((child) => !child.isInPlace).map((child) => child.name);
    const moves = [...new Set([...searched, ...visit.unsearched])].filter((name) => name !== "pass").sort();
    this.whyLabel.hidden = !moves.length || visit.isFolded;
    fill(this.whyNot, new Option("a move…", ""), moves.map((name) => new Option(name)));
    fill(this.answer, visit.cause && reason(visit.cause), visit.isFolded && this.howToOpen());
    this.surroundings.onSelect(this.unfolding().visit);
  }

  /**
   * Draws the position of `visit`, with the last move tinted and the move to play as an arrow.
   * @param {Visit} visit
   */
  drawBoard(visit) {
    const pieces = piecesOf(this.data.fen);
    for (const change of visit.path.flatMap((step) => step.move.slice(4).match(/.../g) ?? [])) {
      pieces.set(change.slice(0, 2), change[2]);
    }
    const label = visit.line.length ? `The board after ${this.numbering.of(visit.line)}` : "The board at the root";
    const move = visit.path.findLast((step) => !step.isInPlace)?.move;
    this.board.show({ pieces, label, move, arrow: visit.played?.move.slice(0, 4) });
  }

  howToOpen() {
    const { unfold } = this.surroundings;
    if (unfold) return element("p", {}, "This node is not whole. ", button("Open it", () => unfold(this.unfolding())));
    const { iteration, line, visit } = this.unfolding();
    const flags = `${iteration ? ` --iteration ${iteration}` : ""}${line && ` --line '${line}'`} --visit '${visit}'`;
    return element("details", {}, element("summary", {}, "This command opens the node"),
      element("code", {}, `${this.data.command}${flags} --html deeper.html`));
  }

  /** @param {import("./model.js").Decision} decision */
  isMatch({ heuristic, cuts }) { return heuristic === this.filter.heuristic && (cuts || !this.filter.onlyCuts); }

  /** @param {string} choice */
  setFilter(choice) {
    this.filter = { heuristic: choice.replace(CUTS, ""), onlyCuts: choice.endsWith(CUTS) };
    this.panes.forEach((pane) => pane.countMatches());
    for (const finder of this.finders) finder.disabled = !choice;
    this.draw();
  }

  /**
   * Goes to the next visit, or the one before, that holds a decision which the filter lets through.
   * @param {number} direction
   */
  findMatch(direction) {
    const pane = this.active.root.matches ? this.active : this.panes.find((other) => other.root.matches);
    if (!pane) return;
    const ordered = direction > 0 ? pane.visits : pane.visits.toReversed();
    const isMatch = (/** @type {Visit} */ visit) => visit.ownMatches && visit.parent;
    const found = ordered.slice(ordered.indexOf(pane.selected) + 1).find(isMatch) ?? ordered.find(isMatch);
    if (found) this.select(pane, found, true);
  }

  showParting() {
    for (const pane of this.panes) {
      pane.opened.clear();
      pane.select(pane.visits.find((visit) => visit.items.includes(PARTING)) ?? pane.root, true);
    }
    this.draw();
    this.panes.forEach((pane) => pane.reveal(".mark"));
  }
}
