// The pieces. They are drawn here, as not every device has a font for them.

import { drawing } from "./dom.js";

const BASE = "M22 89v-4q0-7 8-7h40q8 0 8 7v4z";

/** @type {Record<string, {name: string, body: string, detail: string}>} */
export const PIECES = {
  p: {
    name: "pawn",
    body: "M34 78q10-10 10-25h-5q-5-1-3-5l7-5a12.5 12.5 0 1 1 14 0l7 5q2 4-3 5h-5q0 15 10 25z",
    detail: "M45 53h10",
  },
  n: {
    name: "knight",
    body: "M30 78q0-10 9-17q9-6 10-13q-6 4-13 5q-3 1-5 5q-4 5-9 2q-8-3-6-11l12-18q2-7 8-10l1-11l9 9q14 0 22 12q9 15 5 47z",
    detail: "M36 33l1.5-1.5M22 52l.5-.7M54 27q13 9 13 42",
  },
  b: {
    name: "bishop",
    body: "M34 78q7-5 7-11h-4q-4-3 0-6h2q-9-8-6-18q3-10 14-21a5.5 5.5 0 1 1 6 0q11 11 14 21q3 10-6 18h2q4 3 0 6h-4q0 6 7 11z",
    detail: "M56 34l-8 13M42 61h16",
  },
  r: {
    name: "rook",
    body: "M29 78l6-8l2-29l-9-7v-18h10v7h7v-7h10v7h7v-7h10v18l-9 7l2 29l6 8z",
    detail: "M39 41h22M37 70h26",
  },
  q: {
    name: "queen",
    body: "M29 78q3-6 0-12l-12-34a4.5 4.5 0 1 1 3-1l14 20l-1-27a4.5 4.5 0 1 1 3-1l9 26l3.5-29a4.5 4.5 0 1 1 3 0l3.5 29l9-26a4.5 4.5 0 1 1 3 1l-1 27l14-20a4.5 4.5 0 1 1 3 1l-12 34q-3 6 0 12z",
    detail: "M33 67q17-5 34 0",
  },
  k: {
    name: "king",
    body: "M30 78q2-6-1-11q-16-13-11-25q6-12 23-3q0-7 6-10v-6h-7v-6h7v-8h6v8h7v6h-7v6q6 3 6 10q17-9 23 3q5 12-11 25q-3 5-1 11z",
    detail: "M33 68q17-5 34 0M42 42q7 8 8 19q1-11 8-19",
  },
};

/** @param {string} letter As in a FEN. */
export const colourOf = (letter) => (letter === letter.toUpperCase() ? "white" : "black");

/**
 * A piece that fills a square of side 100.
 * @param {string} letter As in a FEN.
 */
export function drawPiece(letter) {
  const { body, detail } = PIECES[letter.toLowerCase()];
  return drawing("g", { class: `piece ${colourOf(letter)}` },
    drawing("path", { d: body + BASE }), drawing("path", { class: "detail", d: `${detail}M37 78h26` }));
}
