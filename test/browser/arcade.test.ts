import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectExact, type Played } from "../install/expect-exact.js";
import { launchChromium } from "./chromium.js";

const GAME = `data:text/javascript;base64,${readFileSync("test/browser/arcade-game.js", "base64")}`;

let browser: Browser;

beforeAll(async () => {
  execSync("npm run build -w packages/arcade");
  browser = await launchChromium();
});

afterAll(() => browser?.close());

describe.each(["phaser", "phaser-3"])("a game with a tilemap on %s, from script tags", (folder) => {
  async function play(options: object): Promise<Played & { exactSteps: number; tile: number[] }> {
    const page = await browser.newPage();
    const errors: Error[] = [];
    const failed = new Promise<never>((_, reject) =>
      page.on("pageerror", (error) => errors.push(error) && reject(error)),
    );
    await page.addScriptTag({ path: `node_modules/${folder}/dist/phaser.min.js` });
    await page.addScriptTag({ path: "packages/arcade/dist/truearc-arcade.min.js" });
    const call = `import("${GAME}").then((game) => game.play(Phaser, truearc, ${JSON.stringify(options)}))`;
    const played = await Promise.race([page.evaluate<never>(call), failed]);
    await page.close();
    expect(errors).toEqual([]);
    return played;
  }

  test("lands on the tile that it aims at, and keeps within rounding of its path without syncEachStep", async () => {
    const { tile, predicted, real } = await play({ syncEachStep: false });
    expect(tile).toEqual([12, 7]);
    expect(Math.max(...real.map((value, i) => Math.abs(value - predicted[i])))).toBeLessThan(1e-9);
  });

  test("is exact in the browser's own frames by default", async () => {
    const played = await play({});
    expectExact(played);
    expect(played.exactSteps).toBe(120);
  });
});
