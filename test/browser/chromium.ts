import { execFileSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

/** Keeps Chromium from calling out, so the tests run the same with no network. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Starts a headless Chromium: the executable that `CHROMIUM` names, or `chromium` on the PATH. */
export function launchChromium(): Promise<Browser> {
  const executablePath =
    process.env.CHROMIUM || execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: QUIET });
}
