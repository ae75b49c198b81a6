// The board. The pieces are drawn here, as not every device has a font for them.

const [PLACEMENT, FIRST_SIDE, , , , FIRST_MOVE] = data.fen.split(" ");
const SIZE = PLACEMENT.split("/").length;
const BASE = "M25 88v-6q0-5 6-5h38q6 0 6 5v6z";
const SHAPES = {
  p: "M35 77q9-11 9-26h-7v-5l7-3a12 12 0 1 1 12 0l7 3v5h-7q0 15 9 26z",
  n: "M32 77q0-13 17-27q-8 1-14 6q-5 5-10 1q-7-3-4-10l14-21l1-12l9 7q27 2 26 56zM38 33h1",
  b: "M36 77q6-7 6-13h-6v-5h4q-14-16 8-36a5 5 0 1 1 4 0q22 20 8 36h4v5h-6q0 6 6 13zM57 36l-8 11",
  r: "M33 77l4-35l-8-6v-18h10v8h6v-8h10v8h6v-8h10v18l-8 6l4 35zM37 42h26",
  q: "M32 77l-15-47l17 20l1-31l11 28l4-33l4 33l11-28l1 31l17-20l-15 47zM30 67h40",
  k: "M33 77q-20-24-11-35q9-9 24 2v-15h-7v-8h7v-8h8v8h7v8h-7v15q15-11 24-2q9 11-11 35zM50 50v17M27 67h46",
};

/** 0 for White and 1 for Black, `plies` after the root. */
const sideAfter = (plies) => (plies + Number(FIRST_SIDE === "b")) % 2;

/** What stands before the move `plies` after the root, such as `12.`. */
function moveNumber(plies, isFirst = plies === 0) {
  const number = Number(FIRST_MOVE) + Math.floor((plies + Number(FIRST_SIDE === "b")) / 2);
  return sideAfter(plies) === 0 ? `${number}.` : isFirst ? `${number}…` : "";
}

const numbered = (line) => line.map((name, ply) => moveNumber(ply) + name).join(" ");

function piecesAt(visit) {
  const pieces = new Map();
  PLACEMENT.split("/").forEach((row, rank) => {
    [...row.replace(/\d/g, (run) => ".".repeat(run))].forEach((letter, file) => {
      pieces.set("abcdefgh"[file] + (SIZE - rank), letter);
    });
  });
  for (const step of visit.path) {
    for (const change of step.move.slice(4).match(/.../g) ?? []) pieces.set(change.slice(0, 2), change[2]);
  }
  return pieces;
}

/** Draws the position of `visit`, with the last move tinted and the best move as an arrow. */
function drawBoard(svg, visit, isFlipped) {
  const corner = (square) => {
    const [file, rank] = [square.charCodeAt(0) - 97, square[1] - 1];
    return (isFlipped ? [SIZE - 1 - file, rank] : [file, SIZE - 1 - rank]).map((line) => 100 * line);
  };
  const ends = (step) => (step?.move ? [step.move.slice(0, 2), step.move.slice(2, 4)] : []);
  const played = ends(visit.path.findLast((step) => !step.isInPlace));
  const squares = [...piecesAt(visit)].map(([square, letter]) => {
    const [x, y] = corner(square);
    const shade = `${(x + y) % 200 ? "dark" : "light"} ${played.includes(square) ? "played" : ""}`;
    const color = letter === letter.toUpperCase() ? "white" : "black";
    const shape = SHAPES[letter.toLowerCase()];
    return element("g", { transform: `translate(${x} ${y})`, "data-square": square, "data-piece": letter },
      element("rect", { width: 100, height: 100, class: shade }),
      x === 0 && element("text", { x: 4, y: 20 }, square[1]),
      y === 100 * (SIZE - 1) && element("text", { x: 84, y: 95 }, square[0]),
      shape && element("path", { d: shape + BASE, class: color }));
  });
  svg.setAttribute("viewBox", `0 0 ${100 * SIZE} ${100 * SIZE}`);
  svg.setAttribute("aria-label", visit.line.length ? `The board after ${numbered(visit.line)}` : "The board at the root");
  svg.replaceChildren(...squares, ...(visit.best ? [arrow(...ends(visit.best).map(corner))] : []));
}

function arrow([x, y], [toX, toY]) {
  const [length, angle] = [Math.hypot(toX - x, toY - y), Math.atan2(toY - y, toX - x)];
  return element("path", {
    class: "arrow",
    transform: `translate(${x + 50} ${y + 50}) rotate(${angle * 180 / Math.PI})`,
    d: `M20-8H${length - 40}v-14L${length - 6} 0L${length - 40} 22v-14H20z`,
  });
}

