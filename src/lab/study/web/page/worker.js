// The worker in which a search runs. Its first message brings the module, and each other a request.

import { Instance } from "./module.js";

/** @type {Promise<Instance> | undefined} */
let started;

addEventListener("message", async ({ data }) => {
  if (!started) {
    started = Instance.start(data.module, data.files);
    return;
  }
  try {
    postMessage({ result: (await started).ask(data.verb, data.fields, (progress) => postMessage({ progress })) });
  } catch (error) {
    postMessage({ error: /** @type {Error} */ (error).message });
  }
});
