// The parts that several tabs have.

import { element, fill } from "../../../output/html/board/dom.js";
import { catalogue } from "./engine.js";
import { recall } from "./memory.js";

/** @typedef {import("./memory.js").State} State */
/**
 * @typedef {object} Tab
 * @property {HTMLElement} element
 * @property {(state: State) => void} open Shows a state, or throws why it cannot.
 */

/** @type {(label: string, control: HTMLElement, className?: string) => HTMLElement} */
export const field = (label, control, className = "") => element("label", { class: `field ${className}` }, element("span", {}, label), control);

/** @type {(placeholder: string) => HTMLInputElement} */
export const textInput = (placeholder) => element("input", { type: "text", placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: false });

/**
 * Fills a menu and chooses `value`, which is added if it is not among the `choices`.
 * @param {HTMLSelectElement} menu
 * @param {string[][]} choices Each a value and its text.
 * @param {string} value
 */
export function offer(menu, choices, value) {
  const all = choices.some(([other]) => other === value) ? choices : [...choices, [value, value]];
  fill(menu, all.map(([other, text]) => new Option(text, other)));
  menu.value = value;
}

/**
 * Fills a menu with the page's personalities, and with what the reader has made of the switches.
 * @param {HTMLSelectElement} menu
 * @param {string} value
 * @param {string[][]} first
 */
export function offerPlayers(menu, value, first = []) {
  const names = new Set([...catalogue.personalities.map(({ name }) => name), recall("switches").player]);
  offer(menu, [...first, ...[...names].filter(Boolean).map((name) => [name, name])], value);
}

/**
 * The first of `wishes` that the page offers, or else its first personality.
 * @param {string[]} wishes
 */
export function usualPlayer(...wishes) {
  const names = catalogue.personalities.map(({ name }) => name);
  return wishes.find((wish) => names.includes(wish)) ?? names[0];
}

/**
 * Who made a personality, and when.
 * @param {import("./engine.js").Player} player
 */
export function storyOf({ spelling, base }) {
  const about = [spelling, base].map((wanted) => catalogue.personalities.find(({ name }) => name === wanted)).find(Boolean);
  return [
    element("h2", {}, about?.description || base),
    about?.story && element("p", {}, about.story),
    spelling !== base && element("p", {}, `Changed: ${spelling.slice(base.length + 1).replaceAll("+", ", ")}`),
  ];
}

/** The place for an error. */
export class Complaint {
  element = element("p", { class: "complaint", role: "alert" });

  /** @param {unknown} error */
  show(error) { fill(this.element, error instanceof Error ? error.message : String(error ?? "")); }

  clear() { fill(this.element); }

  /**
   * Does some work, and shows its error if it has one.
   * @param {() => unknown} work
   */
  async attempt(work) {
    this.clear();
    try {
      await work();
    } catch (error) {
      this.show(error);
    }
  }
}

/**
 * @param {string} name
 * @param {string | Uint8Array<ArrayBuffer>} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
