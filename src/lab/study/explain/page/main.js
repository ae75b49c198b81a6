// The page: its summary, the panes in step, and what is said of the selected node.

const $ = (selector) => document.querySelector(selector);

const view = {
  heuristic: "",
  showsReasons: true,
  isFlipped: FIRST_SIDE === "b",

  /** Selects a visit in one pane, and its counterpart in the other. */
  select(pane, visit, opens, closes = false) {
    for (const other of panes) {
      const own = other === pane ? visit : other.root.counterpart(visit);
      other.select(own, opens);
      if (closes && own.path.length === visit.path.length) other.opened.delete(own);
    }
    this.active = pane;
    this.draw();
  },

  focus(pane) {
    this.active = pane;
    panes.forEach((other) => other.element.classList.toggle("active", other === pane));
    describe(pane.selected);
  },

  draw() {
    const { selected } = this.active;
    panes.forEach((pane) => pane.draw(whereItStops(pane.selected, selected)));
    describe(selected);
  },
};

const panes = data.players.map((player) => new Pane(player, view));

/** Why one pane cannot follow the other all the way. */
function whereItStops(own, leader) {
  if (leader.parent && own.iteration !== leader.iteration) return `This player has no iteration ${leader.iteration}.`;
  const step = leader.path[own.path.length];
  if (!step) return "";
  return own.isFolded ? `${step.title} is not in the part that was kept.` : `${step.title} was not searched here.`;
}

function describe(visit) {
  const { line } = visit;
  drawBoard($("#board"), visit, view.isFlipped);
  $("#path").replaceChildren(...visit.path.map((step) => element("button",
    { onclick: () => view.select(view.active, step, true) },
    step.isInPlace ? "" : moveNumber(step.line.length - 1), step.title)));
  const whose = panes.length > 1 ? `${view.active.player.letter}: ` : "";
  const score = visit.score === null ? "" : ` Score ${visit.scoreText(true)}, ${visit.kind === "all" ? "an" : "a"} ${visit.kind} node.`;
  $("#node").replaceChildren(element("b", {}, `${whose}${["White", "Black"][sideAfter(line.length)]} to move.`),
    `${score} Window ${visit.windowText(true)}, depth ${visit.depth}, ${plural(visit.nodes, "node")}.`);

  const searched = visit.children.filter((child) => !child.isInPlace).map((child) => child.name);
  const moves = [...new Set([...searched, ...visit.unsearched])].filter((name) => name !== "pass").sort();
  $("#why").hidden = !moves.length || visit.isFolded;
  $("#why select").replaceChildren(new Option("a move…", ""), ...moves.map((name) => new Option(name)));
  $("#answer").replaceChildren(...[visit.cause && reason(visit.cause), visit.isFolded && howToOpen(visit)].filter(Boolean));
}

function howToOpen(visit) {
  const command = `${data.command} --iteration ${visit.iteration} --line '${visit.line.join(" ")}' --html deeper.html`;
  return element("div", {}, "This node is not whole. To open it, search again:", element("code", {}, command));
}

/** What became of a move at the selected node. */
function answer(visit, name) {
  const child = visit.after(name);
  const about = visit.decisions.filter((it) => it.subject === name && it.heuristic !== "search");
  if (!child) {
    const skips = about.filter((decision) => decision.sentence.endsWith("skipped"));
    const general = [...(visit.isPass ? visit.parent.decisions : []), ...visit.decisions].find((it) => it.dropsMoves);
    const reasons = skips.length ? skips : [general].filter(Boolean);
    return [element("p", {}, `${name} was not searched.`), ...reasons.map((it) => reason(it))];
  }
  if (child.score === null) return [element("p", {}, `The node limit ended the search of ${name}.`)];
  let end = child;
  while (end.best) end = end.best;
  const rival = child.isBest ? "and was the best move"
    : visit.best ? `while ${visit.best.name} scored ${visit.best.scoreText()}` : "and no move beat alpha";
  return [
    element("p", {}, `${name} scored ${child.scoreText()}, ${rival}. That score comes from `,
      element("button", { onclick: () => view.select(view.active, end, true) }, numbered(end.line))),
    ...[...about, end.cause].filter(Boolean).map((it) => reason(it)),
  ];
}

/** Goes to the next visit, or the one before, that holds a decision of the chosen heuristic. */
function findMatch(direction) {
  const pane = view.active.root.matches ? view.active : panes.find((other) => other.root.matches);
  if (!pane) return;
  const ordered = direction > 0 ? pane.visits : pane.visits.toReversed();
  const start = ordered.indexOf(pane.selected) + 1;
  const isMatch = (visit) => visit.ownMatches && visit.parent;
  const found = ordered.slice(start).find(isMatch) ?? ordered.find(isMatch);
  if (found) view.select(pane, found, true);
}

function showParting() {
  for (const pane of panes) {
    pane.opened.clear();
    pane.select(pane.visits.find((visit) => visit.items.includes(PARTING)), true);
  }
  view.draw();
  for (const { tree } of panes) tree.scrollTop = tree.querySelector(".mark").offsetTop - tree.clientHeight / 2;
}

/** Sentences from the program; an indented one is a quoted decision. */
function sentences(lines) {
  return lines.map((line) => {
    const [, heuristic, sentence] = line.match(/^ {2}(.*?): (.*)/) ?? [];
    return heuristic ? reason({ heuristic, sentence, succeeded: true }) : element("p", {}, line);
  });
}

function summary(pane) {
  const { letter, name, result, pv, parting, otherLine } = pane.player;
  const move = (text, ply) => element("button",
    { onclick: () => view.select(pane, pane.root.find(pv.slice(0, ply + 1)), true) }, moveNumber(ply) + text);
  const more = (title, lines) => lines && element("details", {}, element("summary", {}, title), sentences(lines));
  return element("div", { class: "player" },
    element("p", {}, panes.length > 1 && element("span", { class: "letter" }, letter), element("b", {}, name), ` ${result}.`),
    element("nav", { "aria-label": "Principal variation" }, pv.map(move)),
    element("div", { class: "more" }, more("At the parting", parting), more("The other's line in this tree", otherLine)));
}

function section({ heading, rows, textColumns, note }) {
  const row = (cells, place) => element("tr", {}, cells.map((text, column) => (
    element(place ? "td" : "th", { class: textColumns.includes(column) ? "text" : undefined }, text)
  )));
  return element("section", {}, element("h2", {}, heading), element("p", {}, note),
    element("div", { class: "scroll", tabindex: 0 }, element("table", {}, rows.map(row))));
}

function setFilter(heuristic) {
  view.heuristic = heuristic;
  panes.forEach((pane) => pane.filter(heuristic));
  $("#previous").disabled = $("#next").disabled = !heuristic;
  $("#reasons").disabled = Boolean(heuristic);
}

function flip() {
  view.isFlipped = !view.isFlipped;
  drawBoard($("#board"), view.active.selected, view.isFlipped);
}

$("#title").textContent = panes.length > 1 ? "Two searches, explained" : "A search, explained";
$("#conditions").textContent = `${data.fen} · ${data.conditions}`;
$("#players").append(...panes.map(summary));
$("#parting").hidden = !data.parting;
$("#parting span").textContent = data.parting;
$("#parting button").hidden = !data.players[0].parting;
$("#panes").append(...panes.map((pane) => pane.element));
$("#sections").append(...data.sections.map(section));
$("footer").append(`darkswitch ${data.version}`, element("code", {}, data.command));
const heuristics = [...new Set(decisions.map((decision) => decision.heuristic))].sort();
$("#filter").append(new Option("All heuristics", ""), ...heuristics.map((name) => new Option(name)));

$("#parting button").onclick = showParting;
$("#flip").onclick = flip;
$("#previous").onclick = () => findMatch(-1);
$("#next").onclick = () => findMatch(1);
$("#filter").onchange = ({ target }) => { setFilter(target.value); view.draw(); };
$("#reasons").onchange = ({ target }) => { view.showsReasons = target.checked; view.draw(); };
$("#why select").onchange = ({ target }) => {
  $("#answer").replaceChildren(...(target.value ? answer(view.active.selected, target.value) : []));
};
document.onkeydown = (event) => {
  if (event.target.matches("select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const { best } = view.active.selected;
  const takeBest = () => best && view.select(view.active, best, true);
  ({ n: () => findMatch(1), p: () => findMatch(-1), f: flip, b: takeBest })[event.key.toLowerCase()]?.();
};
window.onresize = () => panes.forEach((pane) => pane.drawPicture());
matchMedia("(max-width: 760px)").onchange = () => view.draw();

setFilter("");
view.select(panes[0], panes[0].root.find(data.line ?? [], data.iteration), true);
