// The trees, as page_data.rs writes them.

/** @typedef {{heuristic: string, subject: string, sentence: string, succeeded: boolean, dropsMoves: boolean, cuts: boolean}} Decision */
/**
 * @typedef {object} TracedPlayer
 * @property {string} letter
 * @property {string} name
 * @property {string} result
 * @property {string[]} pv
 * @property {number} kept
 * @property {string[] | null} why
 * @property {string[] | null} parting
 * @property {string[] | null} otherLine
 * @property {any[]} tree
 */
/** @typedef {{heading: string, rows: string[][], textColumns: number[], note: string}} Section */
/**
 * @typedef {object} Explanation
 * @property {string} fen
 * @property {string} conditions
 * @property {string} command
 * @property {string[] | null} line
 * @property {number | null} iteration
 * @property {string | null} visit
 * @property {string | null} parting
 * @property {Section[]} sections
 * @property {TracedPlayer[]} players
 * @property {[string, number, string, string][]} decisions
 */

/** Stands among a visit's items for the place where the players part. */
export const PARTING = -1;
const [MATE, TABLEBASE_WIN] = [32000, 31500];
const CHOICE = "move choice";
const CHOOSERS = ["position_play", "random_choice", CHOICE];

/** @type {(data: Explanation) => Decision[]} */
export const decisionsOf = (data) => data.decisions.map(([heuristic, flags, subject, sentence]) => (
  { heuristic, subject, sentence, succeeded: Boolean(flags & 1), dropsMoves: Boolean(flags & 2), cuts: Boolean(flags & 4) }
));

/** @param {number} score */
function signed(score) {
  const [sign, size] = [score < 0 ? "−" : "+", Math.abs(score)];
  if (size > MATE) return `${sign}∞`;
  if (size > TABLEBASE_WIN) return `${sign}M${Math.ceil((MATE - size) / 2)}`;
  return score === 0 ? "0" : sign + size;
}

/** Numbers the moves that follow a position. */
export class Numbering {
  /** @param {string} fen */
  constructor(fen) {
    const [, side, , , , number] = fen.split(" ");
    this.firstPly = 2 * Number(number) + Number(side === "b");
  }

  /** @param {number} plies */
  isBlackAfter(plies) { return (this.firstPly + plies) % 2 === 1; }

  /**
   * What stands before the move `plies` after the root, such as `12.`.
   * @param {number} plies
   */
  before(plies, isFirst = plies === 0) {
    const number = Math.floor((this.firstPly + plies) / 2);
    return !this.isBlackAfter(plies) ? `${number}.` : isFirst ? `${number}…` : "";
  }

  /** @param {string[]} line */
  of(line) { return line.map((name, ply) => this.before(ply) + name).join(" "); }
}

/** One search of one position. Its window and score are for the side to move there. */
export class Visit {
  /** The decisions that the filter lets through: its own, and those in and below it. */
  ownMatches = 0;
  matches = 0;

  /**
   * @param {any[]} fields
   * @param {Visit | null} parent
   * @param {Decision[]} decisions
   */
  constructor(fields, parent, decisions) {
    const [name, flags, iteration, depth, alpha, beta, score, nodes, leftOut, move, items, unsearched] = fields;
    this.parent = parent;
    /** @type {string} */ this.name = name;
    /** @type {number} */ this.iteration = iteration;
    /** @type {number} */ this.depth = depth;
    /** @type {number} */ this.alpha = alpha;
    /** @type {number} */ this.beta = beta;
    /** @type {number | null} */ this.score = score;
    /** @type {number} */ this.nodes = nodes;
    /** @type {number} */ this.leftOut = leftOut;
    /** @type {string} The move's two squares, and then each square that changes with its new letter. */
    this.move = move;
    this.isAgain = Boolean(flags & 1);
    this.isInPlace = Boolean(flags & 2);
    this.isFolded = Boolean(flags & 4);
    this.isBest = Boolean(flags & 8);
    /** @type {string[]} */ this.unsearched = unsearched ? unsearched.split(" ") : [];
    /** @type {(Visit | Decision | typeof PARTING)[]} */
    this.items = items.map((/** @type {any} */ item) => (
      Array.isArray(item) ? new Visit(item, this, decisions) : decisions[item] ?? PARTING
    ));
    /** @type {Visit[]} */
    this.children = this.items.filter((item) => item instanceof Visit);
    this.decisions = /** @type {Decision[]} */ (this.items.filter((item) => item !== PARTING && !(item instanceof Visit)));
  }

  /** Whether it is one of the search's own passes over the root's moves. */
  get isPass() { return this.isInPlace && this.name === "search" && Boolean(this.parent); }

  /** @returns {Visit | undefined} */
  get best() { return this.children.find((child) => child.isBest); }

  /** Of a pass: what was said after it, when a move was chosen among others that score alike. */
  get choice() {
    const items = this.isPass && this.parent?.items || [];
    const later = /** @type {Decision[]} */ (items.slice(items.indexOf(this) + 1));
    const end = later.findIndex(({ heuristic }) => heuristic === "search");
    return later.slice(0, end < 0 ? undefined : end).filter(({ heuristic }) => CHOOSERS.includes(heuristic));
  }

  /** @returns {Visit | undefined} The move to play here, which is the best unless a choice fell on another. */
  get played() {
    const taken = this.choice.find(({ heuristic, succeeded }) => heuristic === CHOICE && succeeded);
    return taken ? this.after(taken.subject) : this.best;
  }

  get kind() {
    if (this.score === null) return "unfinished";
    return this.score >= this.beta ? "cut" : this.score > this.alpha ? "PV" : "all";
  }

  get title() {
    if (!this.parent) return "The whole search";
    if (this.isPass) return `Iteration ${this.iteration}`;
    return this.isInPlace ? `Search by ${this.name}` : this.name;
  }

  /** @returns {Visit[]} The visits from the root's pass down to this one. */
  get path() { return this.parent ? [...this.parent.path, this] : []; }

  get line() { return this.path.filter((visit) => !visit.isInPlace).map((visit) => visit.name); }

  /** Tells it from all its siblings but those that search the same thing again. */
  get key() {
    if (this.isPass) return `${this.iteration}`;
    return this.isInPlace ? `${this.name}@${this.iteration}` : this.name;
  }

  /**
   * Such as `6/Nf3/e5~1`, where `~1` is the last visit but one. It counts from the end because a
   * folded visit keeps only a last one, so the address holds in any recording of the same search.
   */
  get address() {
    return this.path.map((visit) => {
      const later = visit.parent?.childrenWith(visit.key).reverse().indexOf(visit);
      return later ? `${visit.key}~${later}` : visit.key;
    }).join("/");
  }

  /** @type {(key: string) => Visit[]} */
  childrenWith(key) { return this.children.filter((child) => child.key === key); }

  /**
   * The deepest visit along an address.
   * @param {string[]} steps
   * @returns {Visit}
   */
  at([step = "", ...rest]) {
    const [key, later = 0] = step.split("~");
    return this.childrenWith(key).at(-1 - Number(later))?.at(rest) ?? this;
  }

  /** The decision that ended the visit before any move had given it a score. */
  get cause() {
    const cut = this.decisions.findLast((decision) => decision.cuts);
    if (cut && !this.best) return cut;
    return this.children.length || this.leftOut ? undefined : this.decisions.at(-1);
  }

  /** The score, for the side that made the move unless `isOwn`. */
  scoreText(isOwn = this.isInPlace) {
    if (this.score === null) return "";
    const bound = this.kind === "PV" ? "" : (this.kind === "cut") === isOwn ? "≥ " : "≤ ";
    return bound + signed(isOwn ? this.score : -this.score);
  }

  windowText(isOwn = this.isInPlace) {
    return `(${(isOwn ? [this.alpha, this.beta] : [-this.beta, -this.alpha]).map(signed).join(", ")})`;
  }

  /**
   * The last visit of a move, and a finished one if there is any.
   * @param {string} name
   * @returns {Visit | undefined}
   */
  after(name) {
    const visits = this.childrenWith(name).filter((child) => !child.isInPlace);
    return visits.findLast((visit) => visit.score !== null) ?? visits.at(-1);
  }

  /**
   * Of the whole search: the last pass that finished the move `name`, in the given iteration or else in
   * a recent one. Failing that, the last that finished at all.
   * @param {string} name
   * @param {number | null} [iteration]
   * @returns {Visit}
   */
  pass(name, iteration) {
    const passes = this.children.filter((child) => child.isPass);
    const last = passes.findLast((pass) => pass.score !== null) ?? passes.at(-1);
    const wanted = passes.filter((pass) => (iteration ? pass.iteration === iteration : pass.iteration >= (last?.iteration ?? 0)));
    return wanted.findLast((pass) => typeof pass.after(name)?.score === "number")
      ?? wanted.findLast((pass) => pass.score !== null) ?? wanted.at(-1) ?? last ?? this;
  }

  /**
   * The deepest visit along a line.
   * @param {string[]} line
   * @returns {Visit}
   */
  follow([name, ...rest]) { return this.after(name)?.follow(rest) ?? this; }

  /**
   * The visit that answers to `other` of another tree: the same steps, as far as they exist.
   * @param {Visit} other
   * @returns {Visit}
   */
  counterpart(other) {
    let visit = /** @type {Visit} */ (this);
    for (const step of other.path) {
      const [theirs, ours] = [step.parent?.childrenWith(step.key) ?? [], visit.childrenWith(step.key)];
      const next = step === theirs.at(-1) ? ours.at(-1) : ours[theirs.indexOf(step)] ?? ours.at(-1);
      if (!next) return visit.parent ? visit : this.pass(other.line[0]).follow(other.line);
      visit = next;
    }
    return visit;
  }

  /**
   * This visit and all below it, in the order of the search.
   * @param {Visit[]} found
   */
  all(found = []) {
    found.push(this);
    this.children.forEach((child) => child.all(found));
    return found;
  }
}
