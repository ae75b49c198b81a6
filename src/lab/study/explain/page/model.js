// The trees, as page/mod.rs writes them.

const data = JSON.parse(document.getElementById("data").textContent);
const PARTING = -1;
const [MATE, TABLEBASE_WIN] = [32000, 31500];

const decisions = data.decisions.map(([heuristic, flags, subject, sentence]) => (
  { heuristic, subject, sentence, succeeded: Boolean(flags & 1), dropsMoves: Boolean(flags & 2) }
));

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function signed(score) {
  const [sign, size] = [score < 0 ? "−" : "+", Math.abs(score)];
  if (size > MATE) return `${sign}∞`;
  if (size > TABLEBASE_WIN) return `${sign}M${Math.ceil((MATE - size) / 2)}`;
  return score === 0 ? "0" : sign + size;
}

/** One search of one position. Its window and score are for the side to move there. */
class Visit {
  constructor(fields, parent) {
    const [name, flags, iteration, depth, alpha, beta, score, nodes, leftOut, move, items, unsearched] = fields;
    Object.assign(this, { parent, name, iteration, depth, alpha, beta, score, nodes, leftOut, move });
    [this.isAgain, this.isInPlace, this.isFolded, this.isBest] = [1, 2, 4, 8].map((bit) => Boolean(flags & bit));
    this.unsearched = unsearched ? unsearched.split(" ") : [];
    this.items = items.map((item) => (Array.isArray(item) ? new Visit(item, this) : decisions[item] ?? PARTING));
    this.children = this.items.filter((item) => item instanceof Visit);
    this.decisions = this.items.filter((item) => item.sentence);
  }

  /** Whether it is one of the search's own passes over the root's moves. */
  get isPass() { return this.isInPlace && this.name === "search" && Boolean(this.parent); }

  get best() { return this.children.find((child) => child.isBest); }

  get kind() {
    if (this.score === null) return "unfinished";
    return this.score >= this.beta ? "cut" : this.score > this.alpha ? "PV" : "all";
  }

  get title() {
    if (!this.parent) return "The whole search";
    if (this.isPass) return `Iteration ${this.iteration}`;
    return this.isInPlace ? `Search by ${this.name}` : this.name;
  }

  /** The visits from the root's pass down to this one. */
  get path() { return this.parent ? [...this.parent.path, this] : []; }

  get line() { return this.path.filter((visit) => !visit.isInPlace).map((visit) => visit.name); }

  /** The decision that ended the visit before any move had given it a score. */
  get cause() {
    const cut = this.decisions.findLast((decision) => decision.sentence.endsWith(": cut"));
    if (cut && !this.best) return cut;
    return this.children.length || this.leftOut ? undefined : this.decisions.at(-1);
  }

  /** The score, for the side that made the move unless `isOwn`. */
  scoreText(isOwn = this.isInPlace) {
    if (this.score === null) return "";
    const bound = { PV: "", cut: isOwn ? "≥ " : "≤ ", all: isOwn ? "≤ " : "≥ " }[this.kind];
    return bound + signed(isOwn ? this.score : -this.score);
  }

  windowText(isOwn = this.isInPlace) {
    return `(${(isOwn ? [this.alpha, this.beta] : [-this.beta, -this.alpha]).map(signed).join(", ")})`;
  }

  /** The last visit of a move, and a finished one if there is any. */
  after(name) {
    const visits = this.children.filter((child) => child.name === name && !child.isInPlace);
    return visits.findLast((visit) => visit.score !== null) ?? visits.at(-1);
  }

  /** The deepest visit along `line` in the given iteration, or else in the last that finished. */
  find(line, iteration) {
    const passes = this.children.filter((child) => child.isPass);
    const last = passes.findLast((pass) => pass.score !== null) ?? passes.at(-1);
    const wanted = passes.filter((pass) => (iteration ? pass.iteration === iteration : pass.iteration >= last.iteration));
    let visit = wanted.findLast((pass) => pass.after(line[0])?.score != null)
      ?? wanted.findLast((pass) => pass.score !== null) ?? wanted.at(-1) ?? last ?? this;
    for (const name of line) {
      if (!visit.after(name)) break;
      visit = visit.after(name);
    }
    return visit;
  }

  /** The visit that answers to `other` of another tree: the same steps, as far as they exist. */
  counterpart(other) {
    let visit = this;
    for (const step of other.path) {
      const isAlike = (it) => it.name === step.name && it.isInPlace === step.isInPlace && it.iteration === step.iteration;
      const [theirs, ours] = [step.parent, visit].map((parent) => parent.children.filter(isAlike));
      const next = step === theirs.at(-1) ? ours.at(-1) : ours[theirs.indexOf(step)] ?? ours.at(-1);
      if (!next) return visit.parent ? visit : this.find(other.line);
      visit = next;
    }
    return visit;
  }

  /** This visit and all below it, in the order of the search. */
  all(found = []) {
    found.push(this);
    this.children.forEach((child) => child.all(found));
    return found;
  }
}

/** Makes an element. Strings among its children become text, never markup. */
function element(tag, attributes = {}, ...children) {
  const isDrawn = ["svg", "g", "rect", "path", "text", "line", "title"].includes(tag);
  const made = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made[name] = value;
    else if (value !== undefined) made.setAttribute(name, value);
  }
  made.append(...children.flat().filter(Boolean));
  return made;
}

function reason(decision, attributes = {}) {
  const tone = decision.sentence.endsWith(": cut") ? "ends" : decision.succeeded ? "" : "failed";
  return element("div", { class: `reason ${tone}`, ...attributes },
    element("b", {}, decision.heuristic), " ", decision.sentence);
}

