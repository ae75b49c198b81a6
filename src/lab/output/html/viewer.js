const FIGURES = { p: "♟\ufe0e", n: "♞", b: "♝", r: "♜", q: "♛", k: "♚" };

function drawBoard(board, { fen, move }) {
  const rows = fen.split(" ")[0].split("/").map((row) => row.replace(/\d/g, (gap) => " ".repeat(gap)));
  const squares = rows.flatMap((row, down) => [...row].map((letter, file) => {
    const rank = rows.length - down, square = document.createElement("div");
    square.textContent = FIGURES[letter.toLowerCase()] ?? "";
    square.classList.toggle("dark", (file + rank) % 2 === 1);
    square.classList.toggle("white", letter !== letter.toLowerCase());
    square.classList.toggle("played", move.includes("abcdefgh"[file] + rank));
    return square;
  }));
  board.style.gridTemplateColumns = `repeat(${rows.length}, 1fr)`;
  board.ariaLabel = fen;
  board.replaceChildren(...squares);
}

// The arrow keys move in the game that was last clicked.
let stepBy;

for (const viewer of document.querySelectorAll(".viewer")) {
  const [board, remark, list, graph] = [".board", ".remark", ".moves", ".graph"].map((it) => viewer.querySelector(it));
  const buttons = [...list.children], last = buttons.length - 1;
  let current = 0;
  const step = (plies) => show(current + plies);
  function show(index) {
    buttons[current].ariaCurrent = false;
    current = Math.max(0, Math.min(index, last));
    const button = buttons[current], x = graph.viewBox.baseVal.width * current / Math.max(last, 1);
    button.ariaCurrent = true;
    remark.textContent = button.title;
    list.scrollTop = button.offsetTop - list.clientHeight / 2;
    ["x1", "x2"].forEach((end) => graph.querySelector("line").setAttribute(end, x));
    drawBoard(board, button.dataset);
  }
  buttons.forEach((button, index) => button.addEventListener("click", () => show(index)));
  graph.addEventListener("click", (click) => {
    const box = graph.getBoundingClientRect();
    show(Math.round(last * (click.clientX - box.left) / box.width));
  });
  viewer.addEventListener("click", () => { stepBy = step; });
  stepBy ??= step;
  show(0);
}

addEventListener("keydown", ({ key }) => {
  const plies = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (plies) stepBy?.(plies);
});
