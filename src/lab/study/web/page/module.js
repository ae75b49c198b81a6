// One instance of the WebAssembly module, which ../module/main.rs is the other side of.

/** @typedef {Record<string, string | number | Uint8Array | undefined>} Fields */

export class Instance {
  /** @type {any} */
  exports;
  /** @type {(message: {progress?: any, result?: any, error?: string}) => void} */
  hear = () => {};

  /**
   * @param {WebAssembly.Module} module
   * @param {Record<string, Uint8Array>} files The page's personalities, by their paths.
   */
  static async start(module, files) {
    const instance = new Instance();
    const receive = (/** @type {number} */ start, /** @type {number} */ length) => {
      instance.hear(JSON.parse(new TextDecoder().decode(instance.bytes(start, length))));
    };
    instance.exports = (await WebAssembly.instantiate(module, { page: { receive, now: () => performance.now() } })).exports;
    instance.ask("open", files);
    return instance;
  }

  /** @type {(start: number, length: number) => Uint8Array} */
  bytes(start, length) { return new Uint8Array(this.exports.memory.buffer, start >>> 0, length); }

  /**
   * Returns the module's answer, or throws its error.
   * @param {string} verb
   * @param {Fields} fields
   * @param {(progress: any) => void} [report]
   * @returns {any}
   */
  ask(verb, fields, report) {
    const parts = [verb, ...Object.entries(fields).flat()].map((part) => (
      part instanceof Uint8Array ? part : new TextEncoder().encode(String(part ?? ""))
    ));
    let place = this.exports.reserve(parts.reduce((sum, part) => sum + 4 + part.length, 0)) >>> 0;
    for (const part of parts) {
      new DataView(this.exports.memory.buffer).setUint32(place, part.length, true);
      this.bytes(place + 4, part.length).set(part);
      place += 4 + part.length;
    }
    /** @type {{result?: any, error?: string}} */
    let last = {};
    this.hear = (message) => ("progress" in message ? report?.(message.progress) : last = message);
    try {
      this.exports.answer();
    } catch (trap) {
      throw new Error(`the engine has crashed: ${last.error ?? trap}`, { cause: trap });
    }
    if (last.error !== undefined) throw new Error(last.error);
    return last.result;
  }
}
