// Turns each list of games that viewer.rs wrote into a viewer.

import { dataOf, element } from "./dom.js";
import { GameViewer } from "./viewer.js";

for (const figure of document.querySelectorAll(".games")) {
  /** @type {{title: string, opensAt: number, steps: import("./viewer.js").Step[]}[]} */
  const games = dataOf(figure.firstElementChild);
  const viewer = new GameViewer();
  const open = (/** @type {number} */ place) => viewer.load(games[place].steps, games[place].opensAt);
  /** @type {HTMLSelectElement} */
  const choice = element("select", { "aria-label": "Game", onchange: () => open(choice.selectedIndex) },
    games.map(({ title }) => new Option(title)));
  figure.append(...(games.length > 1 ? [choice] : []), viewer.element);
  open(0);
}
