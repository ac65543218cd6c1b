import { readFileSync } from "node:fs";
import type Phaser from "phaser";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "./chromium.js";
import {
  cancelFinger,
  flickMouse,
  openHeld,
  PATIENT,
  type Point,
  runFrames,
  type Site,
  serveExamples,
} from "./examples-site.js";

interface GamePage {
  game: Phaser.Game;
  /** What the latest preview drew. */
  drawn: { dots: Point[]; rings: number };
  runFrames(count: number): void;
}

/** Runs in the page. Notes what previews draw, and spares the machine the rendering. */
function notePreviews(): void {
  const page = window as unknown as GamePage;
  const [scene] = page.game.scene.scenes;
  const pen = scene.children.list.find(({ type }) => type === "Graphics") as object;
  const noting = (note: (x: number, y: number) => unknown) => (x: number, y: number) => {
    note(x, y);
    return pen;
  };
  Object.assign(pen, {
    clear: noting(() => Object.assign(page, { drawn: { dots: [], rings: 0 } })),
    fillCircle: noting((x, y) => page.drawn.dots.push({ x, y })),
    strokeCircle: noting(() => page.drawn.rings++),
  });
  scene.scene.setVisible(false);
}

/** Runs in the page. Gives the ball's centre after each of the engine's next 180 steps, and the bricks that went. */
function film() {
  const { game, drawn, runFrames } = window as unknown as GamePage;
  const [{ physics, children }] = game.scene.scenes;
  const ball = children.list.find(({ type }) => type === "Arc")?.body as Phaser.Physics.Arcade.Body;
  const gone = () => children.list.filter((each) => "visible" in each && !each.visible).length;
  const before = gone();
  const real: Point[] = [];
  const note = () => real.push({ x: ball.center.x, y: ball.center.y });
  physics.world.on("worldstep", note);
  for (let frames = 0; real.length < 180 && frames < 400; frames++) runFrames(1);
  physics.world.off("worldstep", note);
  return { ...drawn, real, broken: gone() - before };
}

let browser: Browser;

beforeAll(async () => {
  browser = await launchChromium();
});

afterAll(() => browser?.close());

describe.each(["phaser", "phaser-3"])("the Arcade page on %s", (name) => {
  let site: Site;

  beforeAll(async () => {
    site = await serveExamples({ phaser: name });
  });

  afterAll(() => site?.close());

  test("puts the ball on every dot and breaks the ringed bricks, shot after shot", async () => {
    const { page, errors } = await openHeld(browser, `${site.url}arcade.html`, { hasTouch: true });
    const created = () => page.evaluate("runFrames(1), game.scene.scenes[0]?.children.length > 0");
    await expect.poll(created, PATIENT).toBe(true);
    await page.evaluate(notePreviews);
    for (const pull of [
      { x: 80, y: 475 },
      { x: 75, y: 460 },
    ]) {
      await flickMouse(page, [{ x: 180, y: 400 }, pull]);
      const { dots, rings, real, broken } = await page.evaluate(film);
      expect(dots).toHaveLength(61);
      expect(real.filter((_, i) => i % 3 === 2)).toEqual(dots.slice(1));
      expect(rings).toBeGreaterThan(0);
      expect(broken).toBe(rings);
    }

    await cancelFinger(page, [{ x: 80, y: 475 }]);
    await runFrames(page, 5);
    const ball = "game.scene.scenes[0].children.list.find(({ type }) => type === 'Arc')";
    expect(await page.evaluate(`[${ball}.x, ${ball}.y]`)).toEqual([180, 400]);

    // Once no brick is left, the next press starts the scene again.
    const bricks = "game.scene.scenes[0].children.list.filter(({ type }) => type === 'Rectangle')";
    await page.evaluate(`${bricks}.forEach((brick) => brick.setActive(false))`);
    await flickMouse(page, [{ x: 80, y: 475 }]);
    await runFrames(page, 3);
    expect(await page.evaluate(`${bricks}.filter(({ active }) => active).length`)).toBe(18);

    const source = readFileSync(
      new URL("../../examples/arcade/slingshot.ts", import.meta.url),
      "utf8",
    );
    expect(await page.textContent("#source")).toBe(source);
    const imports = [...source.matchAll(/from "(.*)"/g)].map(([, name]) => name);
    expect(imports).toEqual(["@truearc/arcade", "phaser"]);
    // Chromium logs that Phaser tries to prevent a touchcancel's default.
    expect(errors.filter((error) => !error.includes("cancel a touchcancel"))).toEqual([]);
  });

  test.runIf(name === "phaser")("is linked from the other pages", async () => {
    for (const file of ["index.html", "phaser.html", "slingshot.html"])
      expect(await (await fetch(site.url + file)).text()).toContain('<a href="./arcade.html">');
  });
});
