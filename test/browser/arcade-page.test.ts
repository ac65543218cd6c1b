import type Phaser from "phaser";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { flickMouse, PATIENT, type Point, runFrames, useExamples } from "./examples-site.js";
import { CLIPBOARD, expectListing, expectOnlyOnePull } from "./small-games.js";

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

/** Runs in the page. Gives the ball's centre after each of the engine's next 180 steps, and the bricks that went until well after. */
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
  runFrames(60);
  return { ...drawn, real, broken: gone() - before };
}

const CHILDREN = "game.scene.scenes[0].children.list";

/** Runs a few frames, and gives where the ball is drawn. */
function whereIsBall(page: Page): Promise<Point> {
  const ball = `${CHILDREN}.find(({ type }) => type === "Arc" || type === "Sprite")`;
  return page.evaluate(`runFrames(5), { x: ${ball}.x, y: ${ball}.y }`);
}

async function untilCreated(page: Page): Promise<void> {
  const created = () => page.evaluate("runFrames(1), game.scene.scenes[0]?.children.length > 0");
  await expect.poll(created, PATIENT).toBe(true);
  await page.evaluate(notePreviews);
}

/** Chromium logs that Phaser tries to prevent a touchcancel's default. */
const ofThePage = (errors: string[]) =>
  errors.filter((each) => !each.includes("cancel a touchcancel"));

describe.each(["phaser", "phaser-3"])("the Arcade page on %s", (name) => {
  const { open } = useExamples({ phaser: name });

  test("puts the ball on every dot, breaks only the ringed bricks and brings the ball back", async () => {
    const { page, errors } = await open("arcade.html", { hasTouch: true });
    await untilCreated(page);
    for (const pull of [
      { x: 90, y: 470 },
      { x: 75, y: 460 },
    ]) {
      await flickMouse(page, [{ x: 180, y: 400 }, pull]);
      const { dots, rings, real, broken } = await page.evaluate(film);
      expect(dots).toHaveLength(61);
      expect(real.filter((_, i) => i % 3 === 2)).toEqual(dots.slice(1));
      expect(rings).toBeGreaterThan(0);
      expect(broken).toBe(rings);
      const { x, y } = await whereIsBall(page);
      expect(Math.hypot(x - pull.x, y - pull.y)).toBeLessThan(2);
    }
    await expectOnlyOnePull(page, () => whereIsBall(page));

    // Once no brick is left, the scene starts again.
    const bricks = `${CHILDREN}.filter(({ type }) => type === "Rectangle")`;
    await page.evaluate(`${bricks}.forEach((brick) => brick.setActive(false))`);
    await runFrames(page, 3);
    expect(await page.evaluate(`${bricks}.filter(({ active }) => active).length`)).toBe(18);
    expect(ofThePage(errors)).toEqual([]);
  });

  test.runIf(name === "phaser")(
    "is linked from the other pages, and offers its source and install line",
    async () => {
      const { page } = await open("arcade.html", CLIPBOARD);
      await expectListing(page, "arcade/slingshot.ts", "arcade");
      for (const file of ["index.html", "phaser.html", "slingshot.html"]) {
        const html = await (await fetch(new URL(file, page.url()))).text();
        expect(html).toContain('<a href="./arcade.html">');
      }
    },
  );

  test.runIf(name === "phaser")(
    "has a Matter twin that takes one pull at a time, and offers its source",
    async () => {
      const { page, errors } = await open("phaser.html", { ...CLIPBOARD, hasTouch: true });
      await untilCreated(page);
      await expectOnlyOnePull(page, () => whereIsBall(page));
      await expectListing(page, "phaser/slingshot-scene.ts", "matter");
      expect(ofThePage(errors)).toEqual([]);
    },
  );
});
