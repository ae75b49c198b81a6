// The board of every page. It knows no rules, and draws what it is given.

import { drawing, fill } from "./dom.js";
import { drawPiece } from "./pieces.js";

/**
 * @typedef {object} Scene
 * @property {Map<string, string>} pieces The FEN letter on each square, or "." for none.
 * @property {string} label What a screen reader says of the board.
 * @property {string} [move] The squares of the last move, such as `e2e4`.
 * @property {string} [arrow] Those of a move to point out.
 * @property {string} [check] The square of a king in check.
 */

const FILES = "abcdefgh";
const SLIDE_MILLISECONDS = 140;

/** @param {string} fen */
export function piecesOf(fen) {
  const rows = fen.split(" ")[0].split("/").map((row) => row.replace(/\d/g, (run) => ".".repeat(Number(run))));
  return new Map(rows.flatMap((row, down) => [...row].map((letter, file) => [FILES[file] + (rows.length - down), letter])));
}

/** @param {string} [move] */
const squaresOf = (move) => (move ? [move.slice(0, 2), move.slice(2, 4)] : []);

export class Board {
  element = drawing("svg", { class: "board", role: "img", viewBox: "0 0 800 800" });
  /** Above the squares and below the pieces, for whoever lets a person move them. */
  marks = drawing("g");
  isFlipped = false;
  /** @type {Scene} */
  scene = { pieces: new Map(), label: "" };
  /** Called after each drawing. */
  onDraw = () => {};

  get size() { return Math.sqrt(this.scene.pieces.size); }

  /**
   * @param {Scene} scene
   * @param {boolean} slides Whether the piece that has moved slides to its square.
   */
  show(scene, slides = false) {
    this.scene = scene;
    const { pieces, label, move, arrow } = scene;
    const men = [...pieces].filter(([, letter]) => letter !== ".").map(([square, letter]) => (
      drawing("g", { transform: this.placing(square), "data-piece": letter, "data-on": square }, drawPiece(letter))
    ));
    this.element.setAttribute("viewBox", `0 0 ${100 * this.size} ${100 * this.size}`);
    this.element.setAttribute("aria-label", label);
    fill(this.element, [...pieces.keys()].map((square) => this.drawSquare(square)), this.marks, men, arrow && this.drawArrow(arrow));
    if (slides && move && !matchMedia("(prefers-reduced-motion)").matches) {
      const [[x, y], [toX, toY]] = squaresOf(move).map((square) => this.corner(square));
      const path = { transform: [`translate(${x - toX}px, ${y - toY}px)`, "none"] };
      this.pieceOn(squaresOf(move)[1])?.animate(path, { duration: SLIDE_MILLISECONDS, easing: "ease-out" });
    }
    this.onDraw();
  }

  flip() {
    this.isFlipped = !this.isFlipped;
    this.show(this.scene);
  }

  /** @param {string} square */
  pieceOn(square) { return this.element.querySelector(`[data-on=${square}] > g`); }

  /** @param {string} square */
  corner(square) {
    const [file, rank, last] = [FILES.indexOf(square[0]), Number(square[1]) - 1, this.size - 1];
    return (this.isFlipped ? [last - file, rank] : [file, last - rank]).map((line) => 100 * line);
  }

  /** @param {string} square */
  placing(square) { return `translate(${this.corner(square).join(" ")})`; }

  /**
   * The square at a point of the drawing, if that is on the board.
   * @param {number[]} point
   */
  squareAt(point) {
    const holds = (/** @type {number} */ edge, /** @type {number} */ axis) => edge === 100 * Math.floor(point[axis] / 100);
    return [...this.scene.pieces.keys()].find((square) => this.corner(square).every(holds));
  }

  /** @param {string} square */
  drawSquare(square) {
    const [x, y] = this.corner(square);
    const tint = (/** @type {string} */ name) => drawing("rect", { class: name, width: 100, height: 100 });
    return drawing("g", { class: (x + y) % 200 ? "dark" : "light", transform: this.placing(square), "data-square": square },
      tint("square"),
      squaresOf(this.scene.move).includes(square) && tint("played"),
      this.scene.check === square && drawing("circle", { class: "check", cx: 50, cy: 50, r: 46 }),
      x === 0 && drawing("text", { x: 4, y: 19 }, square[1]),
      y === 100 * (this.size - 1) && drawing("text", { x: 86, y: 95 }, square[0]));
  }

  /** @param {string} move */
  drawArrow(move) {
    const [[x, y], [toX, toY]] = squaresOf(move).map((square) => this.corner(square));
    const [length, angle] = [Math.hypot(toX - x, toY - y), Math.atan2(toY - y, toX - x)];
    return drawing("path", {
      class: "arrow",
      "data-move": move,
      transform: `translate(${x + 50} ${y + 50}) rotate(${angle * 180 / Math.PI})`,
      d: `M20-8H${length - 40}v-14L${length - 6} 0L${length - 40} 22v-14H20z`,
    });
  }
}
