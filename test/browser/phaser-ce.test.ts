import { build } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { alias } from "../../vitest.config.js";
import { launchChromium } from "./chromium.js";

interface Played {
  /** The ball's position at each step, as foreseen and as it then was. */
  foreseen: number[];
  real: number[];
  exactSteps: number;
  /** The names of the sprites that were hit, as foreseen and as Phaser's own signal told of them. */
  hits: string[];
  struck: string[];
  /** Pixels between the sprite and the path's end on the screen. */
  offScreen: number;
  ruleCalls: number;
  /** The events that doubts name, with only Phaser's own listeners and then with each kind of the game's. */
  doubts: string[][];
  /** `exactSteps` just after a sprite is killed, and a frame later. */
  afterKill: number[];
  /** Steps that the chain was simulated for, in a frame with a preview far from it. */
  upkeep: number;
}

let browser: Awaited<ReturnType<typeof launchChromium>>;
let script: string;

beforeAll(async () => {
  const lib = { entry: "test/browser/phaser-ce-game.js", formats: ["iife" as const], name: "game" };
  const built = await build({
    configFile: false,
    logLevel: "error",
    resolve: { alias },
    build: { write: false, lib },
  });
  script = (built as { output: { code: string }[] }[])[0].output[0].code;
  browser = await launchChromium();
});

afterAll(() => browser?.close());

test.each(["phaser.js", "phaser.min.js"])(
  "a sprite flies as foreseen through every kind of joint in Phaser CE's %s",
  async (file) => {
    const page = await browser.newPage();
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.addScriptTag({ path: `node_modules/phaser-ce/build/${file}` });
    await page.addScriptTag({ content: script });
    const played = await page.evaluate<Played>("game.play()");
    await page.close();

    expect(errors).toEqual([]);
    expect(played.real).toEqual(played.foreseen);
    expect(played.exactSteps).toBe(150);
    expect(played.hits).toEqual(played.struck);
    expect(played.hits).toContain("link");
    expect(played.offScreen).toBeLessThan(1e-3);
    expect(played.ruleCalls).toBe(150);
    expect(played.afterKill).toEqual([0, 5]);
    expect(played.doubts).toEqual([[], ["impact"], ["endContact"], ["postBroadphase"]]);
    expect(played.upkeep).toBe(1);
  },
);
