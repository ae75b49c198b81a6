// One player's tree, and the picture of where its nodes went.

const PICTURE_LEVELS = 6;
const LEVEL_HEIGHT = 19;

class Pane {
  /** `view` holds what the panes share: the filter, and what to do with a chosen visit. */
  constructor(player, view) {
    Object.assign(this, { player, view, root: new Visit(player.tree, null), opened: new Set(), rows: [] });
    this.visits = this.root.all();
    this.selected = this.root;
    this.picture = element("svg", { class: "picture", height: PICTURE_LEVELS * LEVEL_HEIGHT, "aria-hidden": true });
    this.status = element("p", { class: "status" });
    this.tree = element("div", {
      class: "tree", role: "tree", tabindex: 0, "aria-label": `The tree of ${player.name}`,
      onkeydown: (event) => this.press(event),
      onfocus: () => view.active === this || view.focus(this),
    });
    const title = element("h2", {}, data.players.length > 1 && element("span", { class: "letter" }, player.letter), player.name);
    this.element = element("div", { class: "pane" }, title, this.picture, this.status, this.tree);
  }

  /** Counts, for each visit, the decisions of the chosen heuristic in and below it. */
  filter(heuristic) {
    for (const visit of this.visits.toReversed()) {
      visit.ownMatches = visit.decisions.filter((decision) => decision.heuristic === heuristic).length;
      visit.matches = visit.children.reduce((sum, child) => sum + child.matches, visit.ownMatches);
    }
  }

  select(visit, opens) {
    this.selected = visit;
    visit.path.slice(0, opens ? undefined : -1).forEach((step) => this.opened.add(step));
  }

  draw(remark) {
    const { kept, letter } = this.player;
    const share = kept < this.root.nodes ? `${kept.toLocaleString("en")} of ` : "all ";
    const matches = this.view.heuristic ? `, with ${plural(this.root.matches, "decision")} of ${this.view.heuristic}` : "";
    this.status.textContent = remark || `The page holds ${share}${plural(this.root.nodes, "node")}${matches}.`;
    this.status.classList.toggle("astray", Boolean(remark));
    this.element.classList.toggle("active", this.view.active === this);
    this.rows = [];
    this.tree.replaceChildren(...this.contents(this.root, 1));
    this.tree.setAttribute("aria-activedescendant", `selected-${letter}`);
    this.reveal();
    this.drawPicture();
  }

  /** Scrolls the tree, but never the page. */
  reveal() {
    const row = this.tree.querySelector("[aria-selected=true]");
    const top = row ? row.offsetTop - this.tree.scrollTop : 0;
    const room = this.tree.clientHeight;
    if (top < 0 || top > room - 110) this.tree.scrollTop += top - room / 4;
  }

  contents(visit, level) {
    const { heuristic, showsReasons } = this.view;
    const style = `--level:${level - 1}`;
    const onPath = this.selected.path;
    const lines = visit.items.flatMap((item) => {
      if (item === PARTING) return element("div", { class: "mark", style }, "The searches part here");
      if (!(item instanceof Visit)) {
        const isHeading = !visit.parent && item.heuristic === "search";
        return (heuristic ? item.heuristic === heuristic : showsReasons && !isHeading) ? reason(item, { style }) : [];
      }
      if (heuristic && !item.matches && !onPath.includes(item)) return [];
      return [this.row(item, level), ...(this.opened.has(item) ? this.contents(item, level + 1) : [])];
    });
    if (visit.isFolded) {
      const what = visit.leftOut ? `${plural(visit.leftOut, "node")} and other reasons` : "Other reasons";
      lines.push(element("div", { class: "folded", style }, `${what} were left out.`));
    }
    return lines;
  }

  row(visit, level) {
    this.rows.push(visit);
    const [isOpen, isSelected] = [this.opened.has(visit), visit === this.selected];
    const cause = visit.cause?.dropsMoves && visit.cause.heuristic;
    const tag = this.view.heuristic ? visit.matches && `${visit.matches}×` : cause;
    return element("div", {
      class: `row ${visit.kind} ${visit.isBest ? "best" : ""}`,
      id: isSelected ? `selected-${this.player.letter}` : undefined,
      style: `--level:${level - 1}`,
      role: "treeitem",
      "aria-level": level,
      "aria-selected": isSelected,
      "aria-expanded": visit.items.length ? isOpen : undefined,
      onclick: (event) => {
        const closes = isOpen && (isSelected || event.target.matches(".twisty"));
        this.view.select(this, visit, !closes, closes);
      },
    },
    element("span", { class: "twisty" }),
    element("span", { class: "move" }, visit.isInPlace ? "" : moveNumber(visit.line.length - 1, true), visit.title),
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
    const [bars, onPath] = [[], this.selected.path];
    const add = (visit, x, width, level) => {
      const isDim = this.view.heuristic && !visit.matches;
      const mark = visit === this.selected ? "selected" : onPath.includes(visit) ? "above" : "";
      const box = { x, y: level * LEVEL_HEIGHT, width: Math.max(width - 1, 0.7), height: LEVEL_HEIGHT - 1 };
      const label = [visit.title, visit.isPass && `${visit.iteration}`].find((it) => it && width > 7 * it.length + 6);
      bars.push(element("g", {
        class: `${visit.kind} ${mark} ${isDim ? "dim" : ""}`,
        onclick: () => this.view.select(this, visit.parent ? visit : this.selected, true),
      },
      element("title", {}, `${visit.title}: ${plural(visit.nodes, "node")}`),
      element("rect", box),
      label && element("text", { x: x + 4, y: box.y + 13 }, label)));
      for (const child of level + 1 < PICTURE_LEVELS ? visit.children : []) {
        const part = width * child.nodes / Math.max(visit.nodes, 1);
        if (part >= 0.7) add(child, x, part, level + 1);
        x += part;
      }
    };
    add(this.selected.parent ?? this.root, 0, this.picture.clientWidth, 0);
    this.picture.replaceChildren(...bars);
  }

  press(event) {
    const { selected, rows, view } = this;
    const isOpen = this.opened.has(selected);
    const go = (visit) => visit?.parent && view.select(this, visit, false);
    const action = {
      ArrowDown: () => go(rows[rows.indexOf(selected) + 1]),
      ArrowUp: () => go(rows[rows.indexOf(selected) - 1]),
      Home: () => go(rows[0]),
      End: () => go(rows.at(-1)),
      ArrowRight: () => (isOpen ? go(rows.find((row) => row.parent === selected)) : view.select(this, selected, true)),
      ArrowLeft: () => (isOpen ? view.select(this, selected, false, true) : go(selected.parent)),
      Enter: () => view.select(this, selected, !isOpen, isOpen),
    }[event.key];
    if (action && !event.altKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  }
}

