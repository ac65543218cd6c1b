import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { flickMouse, runFrames, useExamples } from "./examples-site.js";
import {
  colourOf,
  expectTrueToPreview,
  look,
  type Playground,
  record,
  runToTake,
  whereIs,
} from "./playground-recorder.js";

const { open } = useExamples();

const countBodies = (page: Page) => page.evaluate<number>("playground.stage.things.size");

test("the level's ringed blocks break and no others, and are back for the next shot", async () => {
  const { page, errors } = await open("#scene=level");
  const whole = await countBodies(page);
  for (const [dx, dy] of [
    [0, 0],
    [-2, 0],
    [3, 2],
  ]) {
    await page.evaluate(record, "release" as const);
    await flickMouse(page, [
      { x: 450, y: 300 },
      { x: 450 + dx, y: 300 + dy },
    ]);
    const rings = (await look(page)).rings.filter(({ colour }) => colour === "#ff4d5e").length;
    expect(rings).toBeGreaterThan(1);
    expect(await countBodies(page)).toBe(whole);
    await page.evaluate(runToTake);
    expect(await countBodies(page)).toBe(whole - rings);
    await runFrames(page, 33);
    expect(await countBodies(page)).toBe(whole - rings);
    expect((await whereIs(page, "ball")).x).toBeLessThan(160);
    await runFrames(page, 12);
    expect(await countBodies(page)).toBe(whole);
  }
  expect(errors).toEqual([]);
});

test.each([
  ["a swinging rope", { x: 110, y: 510 }, (y: number) => y < 220],
  ["the windmill", { x: 50, y: 430 }, (y: number) => y > 340 && y < 540],
])("a shot at %s comes off it as previewed", async (_, pouch, isThere) => {
  const { page, errors } = await open("#scene=level");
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

/** Runs in the page. Sets its clock to charge `costs` for a preview and for a step of another world. */
function chargeClock(): void {
  const { stage } = (window as unknown as Playground).playground;
  const costs = { preview: 3, step: 1, hitch: 0 };
  const seen = { previews: 0, steps: 0, bodies: 0 };
  Object.assign(window, { costs, seen });
  let now = 0;
  performance.now = () => now;
  const { predict } = stage.predictor;
  stage.predictor.predict = (...args) => {
    const path = predict(...args);
    now += costs.preview;
    seen.previews++;
    seen.steps = path.steps;
    return path;
  };
  const { prototype } = stage.constructor;
  const { step } = prototype;
  prototype.step = function (this: typeof stage) {
    step.call(this);
    if (this === stage) return;
    now += costs.step + costs.hitch;
    costs.hitch = 0;
    seen.bodies = this.things.size;
  };
}

test("the level's cost line sets a preview against as many steps, rides out a hitch, and warns if it is dearer", async () => {
  const { page } = await open("#scene=level");
  await page.evaluate(chargeClock);
  await runFrames(page, 90);
  const seen = await page.evaluate<Record<string, number>>("seen");
  expect(seen.previews).toBe(90);
  expect(seen.bodies).toBe((await countBodies(page)) - 1);
  const line = `A preview of ${seen.steps} steps costs 3.0 ms. Stepping a second world as far costs ${seen.steps}.0 ms.`;
  expect(await page.textContent("#progress")).toBe(line);
  expect(await colourOf(page, "#progress")).not.toBe(await colourOf(page, "#refusal"));

  await page.evaluate("costs.hitch = 200");
  await runFrames(page, 30);
  expect(await page.textContent("#progress")).toBe(line);

  await page.evaluate("costs.step = 0.01");
  await runFrames(page, 150);
  expect(await page.textContent("#progress")).toMatch(
    /costs 3\.0 ms\. .* costs only [01]\.\d ms\.$/,
  );
  expect(await colourOf(page, "#progress")).toBe(await colourOf(page, "#refusal"));
});
