// Starts the Chromium that CHROMIUM names, or else the one on the PATH.

import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export function launch() {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error("there is no chromium on the PATH; `.ci/browser.sh install` installs it");
  return chromium.launch({ executablePath, args: ["--disable-quic", "--disable-background-networking"] });
}
