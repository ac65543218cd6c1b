import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build, preview } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { alias } from "../../vitest.config.js";
import { expectExact } from "../install/expect-exact.js";
import { launchChromium } from "./chromium.js";
import { newPage } from "./examples-site.js";

const GAME = `<script type="module">
import RAPIER from "@dimforge/rapier2d";
import * as adapter from "@truearc/rapier";
import { rapier } from "shots";
window.played = rapier(RAPIER, adapter);
</script>`;

test("Rapier's bundler build predicts a bouncing shot exactly, in a game made with Vite", async () => {
  const root = mkdtempSync(join(tmpdir(), "truearc-rapier-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, "index.html"), GAME);
  const sources = {
    "@dimforge/rapier2d": resolve("node_modules/@dimforge/rapier2d/rapier.js"),
    shots: resolve("test/install/shots.js"),
  };
  const config = { root, configFile: false, logLevel: "error" } as const;
  await build({ ...config, resolve: { alias: { ...alias, ...sources } } });
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => server.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  const { page, errors } = await newPage(browser);
  const wasm = page.waitForResponse(/\.wasm$/);
  await page.route("**/favicon.ico", (route) => route.fulfill());
  await page.goto(server.resolvedUrls?.local[0] ?? "");
  expect((await wasm).ok()).toBe(true);
  await page.waitForFunction("window.played");
  expectExact(await page.evaluate("window.played"));
  expect(errors).toEqual([]);
});
