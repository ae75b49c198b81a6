// What each tab remembers. It stands in the address, to be shared, and in the browser's storage, for the next visit.

/** @typedef {Record<string, string>} State */

/** Moves and players stay readable in an address. */
const encoded = (/** @type {string} */ text) => encodeURIComponent(text).replace(/%(2B|3D|2F)/g, decodeURIComponent);

/**
 * Such as `#why?a=darkthought&depth=3`.
 * @param {string} tab
 * @param {State} state
 */
export function addressOf(tab, state) {
  const fields = Object.entries(state).filter(([, value]) => value).map(([name, value]) => `${name}=${encoded(value)}`);
  return `#${tab}?${fields.join("&")}`;
}

/** The tab that the address names, and the state in it, if there is one. */
export function readAddress() {
  const [, tab, query] = location.hash.match(/^#([^?]*)\??(.*)/) ?? [];
  return { tab, state: query ? Object.fromEntries(new URLSearchParams(query.replaceAll("+", "%2B"))) : undefined };
}

/** Pages in one folder or on one host share their storage, but not their personalities. */
const storageKey = (/** @type {string} */ tab) => `darkswitch ${location.pathname} ${tab}`;

/** @type {(tab: string) => State} */
export function recall(tab) {
  try {
    return JSON.parse(localStorage.getItem(storageKey(tab)) ?? "{}");
  } catch {
    return {};
  }
}

/** @type {(tab: string, state: State) => void} */
export function remember(tab, state) {
  try {
    if (readAddress().tab === tab) history.replaceState(null, "", addressOf(tab, state));
    localStorage.setItem(storageKey(tab), JSON.stringify(state));
  } catch {
    // A browser may refuse storage, or too many addresses a minute. The page works without either.
  }
}
