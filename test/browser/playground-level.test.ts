import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "./chromium.js";
import { flickMouse, openHeld, runFrames, type Site, serveExamples } from "./examples-site.js";
import { expectTrueToPreview, type Playground, record, runToTake } from "./playground-recorder.js";

let browser: Browser;
let site: Site;

beforeAll(async () => {
  [browser, site] = await Promise.all([launchChromium(), serveExamples()]);
});

afterAll(() => Promise.all([browser?.close(), site?.close()]));

const countBodies = (page: Page) => page.evaluate<number>("playground.stage.things.size");

test("the level's blocks break as the preview says, and are back for the next shot", async () => {
  const { page, errors } = await openHeld(browser, `${site.url}#scene=level`);
  const whole = await countBodies(page);
  const rings = await page.evaluate(() => {
    const { playground, runFrames } = window as unknown as Playground;
    const colours: string[] = [];
    playground.pen.ring = (_at, _radius, colour) => colours.push(colour);
    runFrames(1);
    return colours.filter((colour) => colour === "#ff4d5e").length;
  });
  expect(rings).toBeGreaterThan(1);
  expect(await countBodies(page)).toBe(whole);

  await page.evaluate(record, "release" as const);
  await flickMouse(page, [{ x: 450, y: 300 }]);
  await page.evaluate(runToTake);
  expect(await countBodies(page)).toBe(whole - rings);
  await runFrames(page, 45);
  expect(await countBodies(page)).toBe(whole);
  expect(errors).toEqual([]);
});

test.each([
  ["a swinging rope", { x: 110, y: 510 }, (y: number) => y < 220],
  ["the windmill", { x: 50, y: 430 }, (y: number) => y > 340 && y < 540],
])("a shot at %s comes off it as previewed", async (_, pouch, isThere) => {
  const { page, errors } = await openHeld(browser, `${site.url}#scene=level`);
  await page.evaluate(() => {
    const { stage } = (window as unknown as Playground).playground;
    const check = stage.check.bind(stage);
    stage.check = (path) => {
      const [{ body, point }] = path.hits;
      const hit = { type: stage.things.get(body)?.type, y: stage.view.toScreen(point).y };
      Object.assign(window, { hit });
      check(path);
    };
  });
  await page.evaluate(record, "release" as const);
  await flickMouse(page, [{ x: 94, y: 486 }, pouch]);
  const take = await page.evaluate(runToTake);
  expectTrueToPreview(take, take.dotsAfter);
  const hit = await page.evaluate<{ type?: string; y: number }>("hit");
  expect(hit.type).toMatch(/dynamic|kinematic/);
  expect(isThere(hit.y)).toBe(true);
  expect(errors).toEqual([]);
});

test("the level's two costs are those of one preview, and of as many steps of the same level", async () => {
  const { page } = await openHeld(browser, `${site.url}#scene=level`);
  // By this clock a preview takes 3 ms, and a step of another world 1 ms.
  const seen = await page.evaluate(() => {
    const { playground, runFrames } = window as unknown as Playground;
    const { stage } = playground;
    const seen = { previews: 0, steps: 0, bodies: 0 };
    let now = 0;
    performance.now = () => now;
    const { predict } = stage.predictor;
    stage.predictor.predict = (...args) => {
      const path = predict(...args);
      now += 3;
      seen.previews++;
      seen.steps = path.steps;
      return path;
    };
    const { prototype } = stage.constructor;
    const { step } = prototype;
    prototype.step = function (this: typeof stage) {
      step.call(this);
      if (this === stage) return;
      now++;
      seen.bodies = this.things.size;
    };
    runFrames(60);
    return seen;
  });
  expect(seen.previews).toBe(60);
  expect(seen.bodies).toBe((await countBodies(page)) - 1);
  expect(await page.textContent("#progress")).toBe(
    `A preview of ${seen.steps} steps costs 3.00 ms. Stepping a second world as far costs ${seen.steps}.0 ms.`,
  );
});
