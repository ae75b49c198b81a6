// The page's data, and its two ways to the engine: at once for rules and settings, and by a worker for searches.

import { dataOf } from "../../../output/html/board/dom.js";
import { Instance } from "./module.js";

/** @typedef {{name: string, type: string, description: string, min?: number, max?: number, values?: string[]}} Key */
/** @typedef {{name: string, family: string, description: string, background: string[], keys: Key[]}} Table */
/** @typedef {{title: string, text: string, question: Record<string, string>}} Lesson */
/**
 * @typedef {object} Player
 * @property {string} spelling Its name with its overrides.
 * @property {string} base
 * @property {string} hash
 * @property {number} size That of its board.
 * @property {Record<string, {value: boolean | number | string, idle: string | null, powerless: string | null, isChanged: boolean}>} keys
 */

/**
 * What ../mod.rs writes.
 * @type {{
 *   personalities: {name: string, description: string, story: string}[], advisers: Record<number, string>,
 *   levels: [number, number], tables: Table[], lessons: Lesson[], worker: string,
 *   files: Record<string, string>, module: string,
 * }}
 */
export const catalogue = dataOf(document.getElementById("data"));

/** @param {string} base64 */
function decoded(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  return bytes;
}

export const files = Object.fromEntries(Object.entries(catalogue.files).map(([path, base64]) => [path, decoded(base64)]));
const compiled = await WebAssembly.compile(decoded(catalogue.module)).catch((error) => {
  document.getElementById("application")?.append("This browser cannot run the engine, which needs WebAssembly with SIMD.");
  throw error;
});
const workerScript = URL.createObjectURL(new Blob([catalogue.worker], { type: "text/javascript" }));

/** For requests that take no time. */
export const rules = await Instance.start(compiled, files);

/** @type {(spelling: string) => Player} */
export const describePlayer = (spelling) => rules.ask("describe", { player: spelling });

/** Runs one search at a time. A page opened from a file shares no memory with its worker, so it stops one by ending it. */
export class Searcher {
  /** @type {Worker | undefined} */
  worker;
  /** @type {((result: undefined) => void) | undefined} Settles the request that is running. */
  abandon;

  get isBusy() { return Boolean(this.abandon); }

  /**
   * Stops any earlier request. Gives `undefined` if this one is stopped in its turn.
   * @param {string} verb
   * @param {import("./module.js").Fields} fields
   * @param {(progress: any) => void} [report]
   * @returns {Promise<any>}
   */
  run(verb, fields, report) {
    this.stop();
    if (!this.worker) {
      this.worker = new Worker(workerScript);
      this.worker.postMessage({ module: compiled, files });
    }
    const { worker } = this;
    return new Promise((resolve, reject) => {
      this.abandon = resolve;
      const fail = (/** @type {string} */ message) => {
        reject(new Error(message));
        this.stop();
      };
      worker.onerror = ({ message }) => fail(message ?? "the engine could not be started");
      worker.onmessage = ({ data }) => {
        if (worker !== this.worker) return;
        if ("progress" in data) report?.(data.progress);
        else if ("error" in data) fail(data.error);
        else {
          this.abandon = undefined;
          resolve(data.result);
        }
      };
      worker.postMessage({ verb, fields });
    });
  }

  stop() {
    if (!this.abandon) return;
    this.worker?.terminate();
    this.abandon(undefined);
    this.worker = this.abandon = undefined;
  }
}
