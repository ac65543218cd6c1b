import { expect, test } from "vitest";
import { flickMouse, runFrames, useExamples } from "./examples-site.js";
import {
  colourOf,
  distance,
  expectTrueToPreview,
  last,
  record,
  runToTake,
  slowClock,
  trail,
} from "./playground-recorder.js";

const MIDDLE = [{ x: 450, y: 300 }];

const { open } = useExamples();

test("a real drift is a warning beside the status, not in its place", async () => {
  const { page } = await open("#scene=aim");
  await flickMouse(page, MIDDLE);
  await runFrames(page, 25);
  // From the console, behind the page's back.
  await page.evaluate("playground.stage.engine.setGravity({ x: 0, y: -5 })");
  await runFrames(page, 5);
  expect(await page.textContent("#drift")).toMatch(
    /^The body left its path at step \d+: gravity changed\.$/,
  );
  expect(Number.parseFloat((await page.textContent("#error")) ?? "")).toBeGreaterThan(0);
  expect(await page.textContent("#progress")).toMatch(/^Arrives in/);
  expect(await colourOf(page, "#drift")).not.toBe(await colourOf(page, "#progress"));
});

test("the readout keeps a flight's steps when the next preview overwrites its path", async () => {
  const { page } = await open();
  await flickMouse(page, MIDDLE);
  await runFrames(page, 280);
  const flown = await page.textContent("#steps");
  expect(flown).toMatch(/^worst of (\d+) of \1 steps$/);
  await page.getByLabel("Gravity").fill("20");
  await runFrames(page, 2);
  expect(await page.textContent("#steps")).toBe(flown);
});

test.each([
  ["playing by itself", []],
  ["after a click", [{ x: 330, y: 440 }]],
])("Bank shot, %s, shoots again once the sliders allow it", async (_, click) => {
  const { page } = await open("#scene=basketball&gravity=3&wind=-4");
  if (click.length) await flickMouse(page, click);
  await runFrames(page, 65);
  expect(await page.textContent("#refusal")).toMatch(/drops in off the board/);
  expect(await colourOf(page, "#refusal")).not.toBe(await colourOf(page, "#progress"));

  await page.getByLabel("Gravity").fill("10");
  await page.getByLabel("Wind", { exact: true }).fill("0");
  await runFrames(page, 30);
  expect(await page.textContent("#status")).toMatch(
    /^\s*Off the board and in, [\d.]+ s later\.\s*$/,
  );
  expect(await page.textContent("#steps")).toMatch(/^worst of [1-9]/);
});

test.each(["planck", "matter", "p2"])("Aim on %s refuses in the page's units", async (engine) => {
  const { page } = await open(`#scene=aim&engine=${engine}&damping=0`);
  const refusalAt = async (constraint: string, x: number, y: number) => {
    await page.getByLabel("Constraint").selectOption(constraint);
    await flickMouse(page, [{ x, y }]);
    await runFrames(page, 1);
    return (await page.textContent("#refusal")) ?? "";
  };

  // 15.4 m across and 9.2 m up takes sqrt(g (9.2 + 17.94)) = 16.5 m/s, give or take the stepping.
  const tooFar = /^That takes 16\.[4-7] m\/s, and the limit is 15 m\/s\. .* by [12](\.\d)? m\.$/;
  expect(await refusalAt("Least speed", 880, 30)).toMatch(tooFar);
  expect(await refusalAt("14 m/s, low arc", 880, 30)).toMatch(/16\.[4-7] m\/s.* is 14 m\/s/);
  expect(await refusalAt("Leave at 60°", 160, 100)).toMatch(
    /^That takes a launch at \d+°\.( The .* by [\d.]{1,4} m\.)?$/,
  );
  expect(await refusalAt("Peak at the target", 500, 535)).toBe("A peak cannot lie below the tee.");
  expect(await refusalAt("Peak 7 m up", 400, 30)).toBe("The target is higher than a peak of 7 m.");
  expect(await refusalAt("Come down at 50°", 120, 540)).toMatch(/comes down there at 50°/);
  expect(await refusalAt("Least speed", 400, 300)).toBe("");
});

test("Bank shot stops aiming by the clock, and spreads a hopeless search over frames", async () => {
  const { page } = await open("#scene=basketball&gravity=3&wind=-4");
  await page.evaluate(slowClock(5));
  await flickMouse(page, [{ x: 330, y: 440 }]);
  // An aim that never looked at the clock would cost only the stopwatch's few looks.
  const spent = await page.evaluate("ms");
  expect(spent).toBeGreaterThan(50);
  expect(spent).toBeLessThan(120);
  await runFrames(page, 30);
  expect(await page.textContent("#progress")).toMatch(/^Looking/);
  await runFrames(page, 35);
  expect(await page.textContent("#refusal")).toBe(
    "The search gave up before it found a shot that drops in off the board.",
  );
});

test.each(["planck", "matter", "p2"])(
  "Bank shot on a slow device drops in from above, and never off the floor, on %s",
  async (engine) => {
    const { page } = await open(`#scene=basketball&engine=${engine}`);
    await page.evaluate(slowClock(1000));
    for (const x of [130, 200, 265, 330, 400, 465, 530, 590]) {
      await page.evaluate(record, "release" as const);
      await flickMouse(page, [{ x, y: 440 }]);
      expect(await page.evaluate("playground.stage.status")).toMatch(/^Looking/);
      const take = await page.evaluate(runToTake);
      expectTrueToPreview(take, take.dotsAfter);
      const ball = trail(take, "ball");
      expect(Math.max(...ball.map(({ x }) => x))).toBeGreaterThan(825);
      expect(Math.max(...ball.map(({ y }) => y))).toBeLessThan(450);
      expect(last(ball).y).toBeGreaterThan(ball[ball.length - 2].y);
      expect(distance(last(ball), last(trail(take, "target")))).toBeLessThan(10);
    }
  },
);
