// Lets a person move on a board: by two clicks or taps, by dragging, or with the arrow keys and Enter.

import { drawing, element, fill } from "../../../output/html/board/dom.js";
import { PIECES, colourOf, drawPiece } from "../../../output/html/board/pieces.js";

/** @typedef {{move: string, name: string}} LegalMove Such as `e7e8q` and `e8=Q`. */

/** @type {Record<string, number[]>} */
const CURSOR_STEPS = { ArrowLeft: [-100, 0], ArrowRight: [100, 0], ArrowUp: [0, -100], ArrowDown: [0, 100] };
const PROMOTION_ORDER = "qrbn";

export class Mover {
  /** @type {LegalMove[]} */
  legal = [];
  /** @type {string | undefined} The square of the piece in hand. */
  held;
  isDragging = false;
  /** Whether letting go on the held piece's own square puts it down. */
  wasHeld = false;
  cursor = "e2";
  promotion = element("div", { class: "promotion", role: "group", "aria-label": "Promote to", hidden: "" });
  speech = element("span", { class: "unseen", "aria-live": "polite" });

  /**
   * @param {import("../../../output/html/board/board.js").Board} board
   * @param {(name: string, slides: boolean) => void} play
   */
  constructor(board, play) {
    this.board = board;
    this.play = play;
    const surface = board.element;
    surface.tabIndex = 0;
    surface.role = "application";
    surface.addEventListener("pointerdown", (event) => this.press(event));
    surface.addEventListener("pointermove", (event) => this.drag(event));
    surface.addEventListener("pointerup", (event) => this.release(event));
    surface.addEventListener("pointercancel", () => this.hold(undefined));
    surface.addEventListener("keydown", (event) => this.type(event));
    this.promotion.addEventListener("keydown", ({ key }) => key === "Escape" && this.endPromotion(true));
    surface.after(this.promotion, this.speech);
    board.onDraw = () => this.drawMarks();
  }

  /** @param {LegalMove[]} legal None while the person may not move. */
  allow(legal) {
    this.legal = legal;
    this.promotion.hidden = true;
    this.board.element.classList.toggle("movable", legal.length > 0);
    this.hold(undefined);
  }

  /** @param {string | undefined} square */
  hold(square) {
    if (this.held) this.board.pieceOn(this.held)?.removeAttribute("transform");
    this.held = square;
    this.isDragging = false;
    this.drawMarks();
  }

  /** @param {string} start One square, or two. */
  movesFrom(start) { return this.legal.filter(({ move }) => move.startsWith(start)); }

  drawMarks() {
    const { board, held } = this;
    const targets = new Set(held ? this.movesFrom(held).map(({ move }) => move.slice(2, 4)) : []);
    const frame = (/** @type {string} */ name, /** @type {string} */ square) => (
      drawing("rect", { class: name, transform: board.placing(square), x: 3, y: 3, width: 94, height: 94 })
    );
    fill(board.marks, held && frame("held", held), frame("cursor", this.cursor), [...targets].map((square) => {
      const isEmpty = board.scene.pieces.get(square) === ".";
      return drawing("circle", { class: isEmpty ? "target" : "target capture", transform: board.placing(square), cx: 50, cy: 50, r: isEmpty ? 15 : 44 });
    }));
  }

  /**
   * Moves the piece in hand to a square if it can, and else picks up the piece there.
   * @param {string | undefined} square
   */
  choose(square, slides = true) {
    const moves = this.held && square ? this.movesFrom(this.held + square) : [];
    this.hold(!moves.length && square && this.movesFrom(square).length ? square : undefined);
    if (moves.length === 1) this.play(moves[0].name, slides);
    else if (moves.length) this.askPromotion(moves);
  }

  /** @param {LegalMove[]} moves */
  askPromotion(moves) {
    const isWhite = this.board.scene.pieces.get(moves[0].move.slice(0, 2)) === "P";
    const choices = [...PROMOTION_ORDER].flatMap((letter) => moves.filter(({ move }) => move[4] === letter).map(({ name }) => (
      element("button", { "aria-label": PIECES[letter].name, onclick: ({ detail }) => { this.endPromotion(detail === 0); this.play(name, false); } },
        drawing("svg", { viewBox: "0 0 100 100" }, drawPiece(isWhite ? letter.toUpperCase() : letter)))
    )));
    fill(this.promotion, choices);
    this.promotion.hidden = false;
    setTimeout(() => choices[0].focus({ preventScroll: true }));
  }

  /** @param {boolean} byKey */
  endPromotion(byKey) {
    this.promotion.hidden = true;
    if (byKey) this.board.element.focus({ preventScroll: true });
  }

  /** @param {PointerEvent} event */
  pointOf({ clientX, clientY }) {
    const { left, top, width } = this.board.element.getBoundingClientRect();
    return [clientX - left, clientY - top].map((distance) => 100 * this.board.size * distance / width);
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0) return;
    // The board takes the focus only from the keyboard, so after a click the arrow keys still step through the game.
    event.preventDefault();
    const square = this.board.squareAt(this.pointOf(event));
    this.promotion.hidden = true;
    this.wasHeld = square === this.held;
    this.choose(square);
    if (!this.held) return;
    this.isDragging = true;
    this.board.element.setPointerCapture(event.pointerId);
    // The piece in hand is drawn above the others.
    this.board.element.append(this.board.pieceOn(this.held)?.parentNode ?? "");
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (!this.isDragging || !this.held) return;
    const corner = this.board.corner(this.held);
    const shift = this.pointOf(event).map((place, axis) => place - corner[axis] - 50);
    this.board.pieceOn(this.held)?.setAttribute("transform", `translate(${shift.join(" ")})`);
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (!this.isDragging) return;
    const square = this.board.squareAt(this.pointOf(event));
    if (square !== this.held) this.choose(square, false);
    else this.hold(this.wasHeld ? undefined : square);
  }

  /** @param {KeyboardEvent} event */
  type(event) {
    const step = CURSOR_STEPS[event.key];
    if (step) {
      this.cursor = this.board.squareAt(this.board.corner(this.cursor).map((edge, axis) => edge + step[axis])) ?? this.cursor;
      const letter = this.board.scene.pieces.get(this.cursor) ?? ".";
      fill(this.speech, this.cursor, letter !== "." && `, ${colourOf(letter)} ${PIECES[letter.toLowerCase()].name}`);
      this.drawMarks();
    } else if (event.key === "Enter" || event.key === " ") {
      this.choose(this.cursor === this.held ? undefined : this.cursor);
    } else if (event.key === "Escape") {
      this.hold(undefined);
    } else {
      return;
    }
    event.preventDefault();
  }
}
