import { readdirSync, readFileSync } from "node:fs";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium } from "./chromium.js";
import { flickMouse, openHeld, type Point, type Site, serveExamples } from "./examples-site.js";

const FOLDER = new URL("../../examples/slingshots/engines/", import.meta.url);
const ENGINES = readdirSync(FOLDER).map((file) => file.replace(/\.ts$/, ""));

let browser: Browser;
let site: Site;

beforeAll(async () => {
  [browser, site] = await Promise.all([launchChromium(), serveExamples()]);
});

afterAll(() => Promise.all([browser?.close(), site?.close()]));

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

describe.each(ENGINES)("the %s slingshot", (engine) => {
  test("is linked from the playground, shows its source and imports nothing of the site's", async () => {
    const { page } = await openHeld(browser, `${site.url}#engine=${engine}`);
    await page.getByRole("link", { name: "A slingshot to copy" }).click();
    const source = readFileSync(new URL(`${engine}.ts`, FOLDER), "utf8");
    expect(await page.locator("#source:not(:empty)").textContent()).toBe(source);
    const imports = [...source.matchAll(/from "(.*)"/g)].map(([, name]) => name);
    expect(imports).toHaveLength(2);
    expect(imports.filter((name) => name.startsWith("."))).toEqual([]);
    expect(imports).toContain(`@truearc/${engine}`);
  });

  test("puts the ball on every dot, through a bounce, shot after shot", async () => {
    const { page, errors } = await openHeld(browser, `${site.url}slingshot.html?engine=${engine}`);
    const ends = new Set<number>();
    for (const pull of [
      { x: 120, y: 460 },
      { x: 110, y: 450 },
      { x: 130, y: 470 },
    ]) {
      await flickMouse(page, [{ x: 180, y: 400 }, pull]);
      const { ball, dots } = await page.evaluate(film, 185);
      expect(dots).toHaveLength(61);
      for (const dot of dots.slice(1)) expect(ball).toContainEqual(dot);
      const rebound = dots.slice(2).some(({ y }, i) => dots[i + 1].y > Math.max(y, dots[i].y));
      expect(rebound).toBe(true);
      ends.add(dots[60].x);
    }
    expect(ends.size).toBe(3);
    expect(errors).toEqual([]);
  });
});
