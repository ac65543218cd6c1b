import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { cancelFinger, flickMouse, runFrames, useExamples } from "./examples-site.js";
import {
  expectTrueToPreview,
  look,
  type Playground,
  play,
  whereIs,
} from "./playground-recorder.js";

const { open, visit } = useExamples();

/** Runs the game, with few frames drawn, until the status matches a pattern. Gives the status. */
function until(page: Page, pattern: string): Promise<string> {
  return page.evaluate((pattern) => {
    const { playground, runFrames } = window as unknown as Playground;
    for (let frames = 0; !playground.stage.status.match(pattern); frames++) {
      if (frames > 1000) throw new Error(playground.stage.status);
      for (let i = 0; i < 9; i++) playground.stage.step();
      runFrames(1);
    }
    return playground.stage.status;
  }, pattern);
}

test.each(["planck", "matter", "p2", "rapier"])(
  "on %s the opponent winds up and leads the tank, and a change of course dodges it",
  async (engine) => {
    const { page, errors } = await visit(`#scene=artillery&engine=${engine}&option=Ace`);
    await runFrames(page, 60);
    const { lines, labels } = await look(page);
    expect(labels).toContain("winding up…");
    expect(labels).toContain("steered: a driver may change course");
    expect(lines[0].exact).toBeGreaterThan(0);
    expect(lines[0].exact).toBeLessThan(lines[0].points.length);
    expect(lines[0].points.at(-1)?.x).toBeGreaterThan((await whereIs(page, "target")).x + 60);
    expect(await page.textContent("#steps")).toBe("measured once it moves");
    expect(await until(page, "of 1,")).toMatch(/^They have hit 1 of 1,/);

    await page.getByRole("button", { name: "Restart scene" }).click();
    // A restart loads its engine first, and frames before that step nothing.
    await page.getByText(/^Loading /).waitFor({ state: "hidden" });
    await runFrames(page, 60);
    expect((await look(page)).labels).toContain("winding up…");
    await flickMouse(page, [{ x: 50, y: 540 }]);
    expect(await until(page, "of 1,")).toMatch(/^They have hit 0 of 1,/);
    expect(errors).toEqual([]);
  },
);

test("over twenty rounds against a tank that stands still, the three skills hit in order", async () => {
  const hits = [];
  for (const skill of ["Rookie", "Gunner", "Ace"]) {
    const { page } = await visit(`#scene=artillery&rate=30&option=${skill}`);
    // The game's own code no longer moves the tank.
    await page.evaluate(
      'void Object.defineProperty(playground.stage, "beforeStep", { set() {}, get() {} })',
    );
    hits.push(Number((await until(page, "of 20,")).split(" ")[3]));
  }
  expect(hits[0]).toBeLessThan(hits[1]);
  expect(hits[1]).toBeLessThan(hits[2]);
});

test("the player fires in turn along the dots, but not by a cancelled touch", async () => {
  const { page, errors } = await open("#scene=artillery", { hasTouch: true });
  await flickMouse(page, [{ x: 150, y: 540 }]);
  await until(page, "of 1,");
  await runFrames(page, 40);
  await cancelFinger(page, [{ x: 330, y: 300 }]);
  await runFrames(page, 5);
  expect(await page.evaluate("!!playground.stage.meter.body")).toBe(false);

  const take = await play(page, [{ x: 340, y: 280 }]);
  expectTrueToPreview(take, take.dotsBefore);
  await until(page, "you [01] of 1");
  expect(errors).toEqual([]);
});

test("a shell that a slider calls back is never fired, and does not count", async () => {
  const { page } = await open("#scene=artillery");
  await runFrames(page, 60);
  const held = await whereIs(page, "ball");
  await page.getByLabel("Wind", { exact: true }).fill("1");
  await runFrames(page, 60);
  expect(await whereIs(page, "ball")).toEqual(held);
  await runFrames(page, 70);
  expect(await whereIs(page, "ball")).not.toEqual(held);
  await page.getByLabel("Wind", { exact: true }).fill("0");
  await runFrames(page, 150);
  expect(await page.textContent("#progress")).toMatch(/^They have hit 0 of 0,/);
});

test("an opponent with no shot aims once in a round, and fires when the wind has shifted", async () => {
  const { page } = await open("#scene=artillery&gravity=3&wind=3.5");
  await page.evaluate(() => {
    const { predictor } = (window as unknown as Playground).playground.stage;
    const { aim } = predictor;
    const answers: boolean[] = [];
    Object.assign(window, { answers });
    predictor.aim = (...args) => {
      const answer = aim(...args);
      answers.push(answer.ok);
      return answer;
    };
  });
  await runFrames(page, 150);
  expect(await page.evaluate("answers")).toEqual([false]);
  expect(await page.textContent("#refusal")).toMatch(/hits your tank in this wind|That takes/);
  await until(page, "of 1,");
  expect(await page.evaluate("answers")).toEqual([false, true]);
});
