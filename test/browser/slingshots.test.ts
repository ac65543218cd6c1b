import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { flickMouse, type Point, useExamples } from "./examples-site.js";
import { CLIPBOARD, expectListing, expectOnlyOnePull } from "./small-games.js";

const FOLDER = new URL("../../examples/slingshots/engines/", import.meta.url);
const ENGINES = readdirSync(FOLDER).map((file) => file.replace(/\.ts$/, ""));

const { open } = useExamples();
const SLING = { x: 180, y: 400 };

/** Runs in the page. Gives the ball as each frame draws it, and the dots of the first frame. */
function film(frames: number): { ball: Point[]; dots: Point[] } {
  const pen = document.querySelector("canvas")?.getContext("2d") as CanvasRenderingContext2D;
  const [ball, dots]: Point[][] = [[], []];
  pen.arc = (x, y, radius) => {
    if (radius === 15) ball.push({ x, y });
    if (radius === 2.5 && !ball.length) dots.push({ x, y });
  };
  (window as unknown as { runFrames(count: number): void }).runFrames(frames);
  return { ball, dots };
}

/** Runs in the page. Gives the colour of the board at each point. */
function coloursAt(points: Point[]): string[] {
  const pen = document.querySelector("canvas")?.getContext("2d") as CanvasRenderingContext2D;
  return points.map(({ x, y }) => `${pen.getImageData(x, y, 1, 1).data}`);
}

describe.each(ENGINES)("the %s slingshot", (engine) => {
  test("is linked from the playground, and offers its source and install line", async () => {
    const { page } = await open(`#engine=${engine}`, CLIPBOARD);
    await page.getByRole("link", { name: "A slingshot to copy" }).click();
    await expectListing(page, `slingshots/engines/${engine}.ts`, engine);
  });

  test("draws a sling, and takes no notice of a right click or a second finger", async () => {
    const { page, errors } = await open(`slingshot.html?engine=${engine}`, { hasTouch: true });
    const stemAndBand = [
      { x: 180, y: 560 },
      { x: 139, y: 435 },
    ];
    expect(await page.evaluate(coloursAt, stemAndBand)).toEqual([
      "205,133,63,255",
      "250,128,114,255",
    ]);
    await expectOnlyOnePull(page, async () => (await page.evaluate(film, 5)).ball[4]);
    expect(errors).toEqual([]);
  });

  test("puts the ball on every dot, through a bounce, and brings it back, shot after shot", async () => {
    const { page, errors } = await open(`slingshot.html?engine=${engine}`);
    const ends = new Set<number>();
    for (const pull of [
      { x: 120, y: 460 },
      { x: 110, y: 450 },
      { x: 130, y: 470 },
    ]) {
      await flickMouse(page, [SLING, pull]);
      const { ball, dots } = await page.evaluate(film, 205);
      expect(dots).toHaveLength(61);
      for (const dot of dots.slice(1)) expect(ball).toContainEqual(dot);
      const rebound = dots.slice(2).some(({ y }, i) => dots[i + 1].y > Math.max(y, dots[i].y));
      expect(rebound).toBe(true);
      expect(Math.hypot(ball[204].x - pull.x, ball[204].y - pull.y)).toBeLessThan(2);
      ends.add(dots[60].x);
    }
    expect(ends.size).toBe(3);
    expect(errors).toEqual([]);
  });
});
