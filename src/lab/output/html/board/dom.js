// Making elements, and routing keys. Strings among an element's children become text, never markup.

/** @typedef {Node | string | false | null | undefined | 0} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} Made
 * @param {Made} made
 * @param {Attributes} attributes A function is an event's handler.
 * @param {(Child | Child[])[]} children
 */
function furnish(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== undefined) made.setAttribute(name, String(value));
  }
  fill(made, ...children);
  return made;
}

/**
 * Replaces the children of `parent`, leaving out those that are false or empty.
 * @param {Element} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export const element = (tag, attributes = {}, ...children) => furnish(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export const drawing = (tag, attributes = {}, ...children) => (
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children)
);

/** @type {(text: string, onclick: () => unknown, attributes?: Attributes) => HTMLButtonElement} */
export const button = (text, onclick, attributes = {}) => element("button", { type: "button", onclick, ...attributes }, text);

/** @type {(count: number, noun: string) => string} */
export const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/**
 * The data that the program wrote into a script element.
 * @param {Element | null} script
 */
export const dataOf = (script) => JSON.parse(script?.textContent ?? "null");

/** @type {Map<Element, Record<string, () => unknown>>} */
const keysByWidget = new Map();

/**
 * Makes `keys` act on a widget while it is the one in view, wherever the focus is but in a field.
 * @param {Element} widget
 * @param {Record<string, () => unknown>} keys By `KeyboardEvent.key`, with letters in lower case.
 */
export function offerKeys(widget, keys) {
  keysByWidget.set(widget, keys);
}

/** @param {Element} widget */
export function withdrawKeys(widget) {
  keysByWidget.delete(widget);
}

/** The widget that has the focus if much of it is in view, or else that of which most is. */
function widgetInView() {
  const claims = [...keysByWidget.keys()].map((widget) => {
    const { top, bottom } = widget.getBoundingClientRect();
    const height = Math.min(bottom, innerHeight) - Math.max(top, 0);
    return { widget, claim: widget.contains(document.activeElement) ? 2 * height : height };
  });
  return claims.filter(({ claim }) => claim > 0).sort((one, other) => other.claim - one.claim)[0]?.widget;
}

addEventListener("keydown", (event) => {
  const isTyped = event.target instanceof Element && event.target.matches("select, textarea, input:not([type=checkbox])");
  if (isTyped || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = keysByWidget.get(widgetInView())?.[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  action();
});
