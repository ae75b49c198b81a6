// One player's tree, and the picture of where its nodes went.

import { drawing, element, fill, plural } from "../../../output/html/board/dom.js";
import { PARTING, Visit } from "./model.js";
import { reason } from "./reasons.js";

const PICTURE_LEVELS = 6;
const LEVEL_HEIGHT = 19;

export class Pane {
  /** @type {Set<Visit>} */
  opened = new Set();
  /** @type {Visit[]} The visits that have a row, from the top. */
  rows = [];
  picture = drawing("svg", { class: "picture", height: PICTURE_LEVELS * LEVEL_HEIGHT, "aria-hidden": true });
  status = element("p", { class: "status" });

  /**
   * @param {import("./model.js").TracedPlayer} player
   * @param {import("./explorer.js").Explorer} explorer
   */
  constructor(player, explorer) {
    this.player = player;
    this.explorer = explorer;
    this.root = new Visit(player.tree, null, explorer.decisions);
    this.visits = this.root.all();
    this.selected = this.root;
    this.tree = element("div", {
      class: "tree", role: "tree", tabindex: 0, "aria-label": `The tree of ${player.name}`,
      onfocus: () => explorer.activate(this),
      onkeydown: (/** @type {KeyboardEvent} */ { key }) => key === "Enter" && this.toggle(this.selected),
    });
    this.element = element("div", { class: "pane" },
      element("h2", {}, this.badge(), player.name), this.picture, this.status, this.tree);
    new ResizeObserver(() => this.drawPicture()).observe(this.picture);
  }

  badge() {
    return this.explorer.data.players.length > 1 && element("span", { class: "letter" }, this.player.letter);
  }

  /** Counts, for each visit, the decisions that the filter lets through. */
  countMatches() {
    for (const visit of this.visits.toReversed()) {
      visit.ownMatches = visit.decisions.filter((decision) => this.explorer.isMatch(decision)).length;
      visit.matches = visit.children.reduce((sum, child) => sum + child.matches, visit.ownMatches);
    }
  }

  /**
   * @param {Visit} visit
   * @param {boolean} opens
   */
  select(visit, opens) {
    this.selected = visit;
    visit.path.slice(0, opens ? undefined : -1).forEach((step) => this.opened.add(step));
  }

  /** @param {string} remark Why this pane could not follow the other. */
  draw(remark) {
    const { kept, letter } = this.player;
    const { heuristic, onlyCuts } = this.explorer.filter;
    const share = kept < this.root.nodes ? `${kept.toLocaleString("en")} of ` : "all ";
    const matches = heuristic ? `, with ${plural(this.root.matches, onlyCuts ? "cut" : "decision")} of ${heuristic}` : "";
    this.status.textContent = remark || `The page holds ${share}${plural(this.root.nodes, "node")}${matches}.`;
    this.status.classList.toggle("astray", Boolean(remark));
    this.rows = [];
    fill(this.tree, this.contents(this.root, 1));
    this.tree.setAttribute("aria-activedescendant", `selected-${letter}`);
    this.reveal("[aria-selected=true]");
    this.drawPicture();
  }

  /**
   * Scrolls the tree, but never the page.
   * @param {string} selector
   */
  reveal(selector) {
    const row = this.tree.querySelector(selector);
    const top = row instanceof HTMLElement ? row.offsetTop - this.tree.scrollTop : 0;
    const room = this.tree.clientHeight;
    if (top < 0 || top > room - 110) this.tree.scrollTop += top - room / 4;
  }

  /**
   * Whether the filter leaves a visit its row. The search on which a decision rests counts with it.
   * @param {Visit} visit
   */
  isShown(visit) {
    const { heuristic } = this.explorer.filter;
    if (!heuristic || visit.matches || this.selected.path.includes(visit)) return true;
    const isEvidence = visit.isInPlace ? visit.name.startsWith(heuristic) : visit.name === "pass";
    return Boolean(visit.parent?.decisions.some((it) => this.explorer.isMatch(it) && (isEvidence || it.subject === visit.name)));
  }

  /**
   * @param {Visit} visit
   * @param {number} level
   * @returns {HTMLElement[]}
   */
  contents(visit, level) {
    const { explorer } = this;
    const style = `--level:${level - 1}`;
    const lines = visit.items.flatMap((item) => {
      if (item === PARTING) return element("div", { class: "mark", style }, "The searches part here");
      if (!(item instanceof Visit)) {
        const isHeading = !visit.parent && item.heuristic === "search";
        const isShown = explorer.filter.heuristic ? explorer.isMatch(item) : explorer.showsReasons && !isHeading;
        return isShown ? reason(item, style) : [];
      }
      if (!this.isShown(item)) return [];
      return [this.row(item, level), ...(this.opened.has(item) ? this.contents(item, level + 1) : [])];
    });
    if (visit.isFolded) {
      const what = visit.leftOut ? `${plural(visit.leftOut, "node")} and other reasons` : "Other reasons";
      lines.push(element("div", { class: "folded", style, onclick: () => explorer.open(this, visit) }, `${what} were left out.`));
    }
    return lines;
  }

  /**
   * @param {Visit} visit
   * @param {number} level
   */
  row(visit, level) {
    this.rows.push(visit);
    const [isOpen, isSelected] = [this.opened.has(visit), visit === this.selected];
    const cause = visit.cause?.dropsMoves && visit.cause.heuristic;
    const tag = this.explorer.filter.heuristic ? visit.matches && `${visit.matches}×` : cause;
    return element("div", {
      class: `row ${visit.kind} ${visit.isBest ? "best" : ""} ${visit.isFolded ? "is-folded" : ""}`,
      id: isSelected ? `selected-${this.player.letter}` : undefined,
      style: `--level:${level - 1}`,
      role: "treeitem",
      "aria-level": level,
      "aria-selected": isSelected,
      "aria-expanded": visit.items.length || visit.isFolded ? isOpen : undefined,
      onclick: ({ target }) => (isSelected || target.matches(".twisty") ? this.toggle(visit) : this.explorer.open(this, visit)),
    },
    element("span", { class: "twisty" }),
    element("span", { class: "move" }, visit.isInPlace ? "" : this.explorer.numbering.before(visit.line.length - 1, true), visit.title),
    visit.isAgain && element("span", { class: "tag" }, "again"),
    element("span", { class: "score" }, visit.scoreText()),
    tag && element("span", { class: "tag" }, tag),
    element("span", { class: "facts" },
      element("span", { class: "window" }, visit.windowText()),
      element("span", { title: "Depth" }, `d${visit.depth}`),
      element("span", { title: "Nodes" }, visit.nodes.toLocaleString("en"))));
  }

  /** An icicle plot from the selected visit's parent down; clicking the top bar goes up. */
  drawPicture() {
    /** @type {SVGElement[]} */
    const bars = [];
    /** @type {(visit: Visit, x: number, width: number, level: number) => void} */
    const add = (visit, x, width, level) => {
      const isDim = this.explorer.filter.heuristic && !visit.matches;
      const box = { x, y: level * LEVEL_HEIGHT, width: Math.max(width - 1, 0.7), height: LEVEL_HEIGHT - 1 };
      const label = [visit.title, visit.isPass && `${visit.iteration}`].find((it) => it && width > 7 * it.length + 6);
      bars.push(drawing("g", {
        class: `${visit.kind} ${visit === this.selected ? "selected" : ""} ${isDim ? "dim" : ""}`,
        onclick: () => this.explorer.select(this, visit.parent ? visit : this.selected, true),
      },
      drawing("title", {}, `${visit.title}: ${plural(visit.nodes, "node")}`),
      drawing("rect", box),
      label && drawing("text", { x: x + 4, y: box.y + 13 }, label)));
      for (const child of level + 1 < PICTURE_LEVELS ? visit.children : []) {
        const part = width * child.nodes / Math.max(visit.nodes, 1);
        if (part >= 0.7) add(child, x, part, level + 1);
        x += part;
      }
    };
    add(this.selected.parent ?? this.root, 0, this.picture.clientWidth, 0);
    fill(this.picture, bars);
  }

  /** @param {Visit} visit */
  toggle(visit) {
    if (this.opened.has(visit)) this.explorer.close(this, visit);
    else this.explorer.open(this, visit);
  }

  /** @param {Visit | null | undefined} visit */
  go(visit) {
    if (visit?.parent) this.explorer.select(this, visit, false);
  }

  /** @param {number} rows */
  goBy(rows) { this.go(this.rows[this.rows.indexOf(this.selected) + rows]); }

  goIn() {
    if (this.opened.has(this.selected)) this.go(this.rows.find((row) => row.parent === this.selected));
    else this.toggle(this.selected);
  }

  goOut() {
    if (this.opened.has(this.selected)) this.toggle(this.selected);
    else this.go(this.selected.parent);
  }
}
