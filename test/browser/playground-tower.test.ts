import { expect, test } from "vitest";
import { flickMouse, runFrames, useExamples } from "./examples-site.js";
import { look, slowClock } from "./playground-recorder.js";

const { open } = useExamples();

test.each(["planck", "matter", "p2", "rapier"])(
  "on %s the collapse is previewed a little further in each frame while the pointer rests, until it is whole",
  async (engine) => {
    const { page, errors } = await open(`#scene=tower&engine=${engine}`);
    await runFrames(page, 240); // until the tower has settled
    // A step of Rapier's has more looks at the clock.
    await page.evaluate(slowClock(engine === "rapier" ? 0.01 : 0.2));
    await page.getByLabel("Wind", { exact: true }).fill("0.5");
    const steps = await page.evaluate<number[]>(
      "Array.from({ length: 60 }, () => (runFrames(1), +playground.stage.status.match(/\\d+/)[0]))",
    );
    expect(steps[0]).toBeLessThan(180);
    expect(steps).toEqual(steps.toSorted((a, b) => a - b));
    expect(await page.textContent("#progress")).toMatch(
      /^Foreseen: 180 steps, in which ([5-9]|10) bodies/,
    );

    // The flight up to the tower is exact. All after it is doubted, unless the tower sleeps.
    const { lines, labels } = await look(page);
    const sleeps = engine === "planck" || engine === "rapier";
    expect(lines[0].exact).toBeGreaterThan(25);
    expect(lines[0].exact === lines[0].points.length).toBe(sleeps);
    expect(labels.includes("approximate: the world has trembled since")).toBe(!sleeps);
    expect(errors).toEqual([]);
  },
);

test("the gem breaks if the preview says so, and the tower is then built again", async () => {
  const { page, errors } = await open("#scene=tower");
  const names = () =>
    page.evaluate("[...playground.stage.things.values()].map(({ name }) => name)");
  expect((await look(page)).labels).toContain("the gem breaks");
  await flickMouse(page, [{ x: 450, y: 300 }]);
  await runFrames(page, 180);
  expect(await names()).not.toContain("gem");
  await runFrames(page, 120);
  expect(await names()).toContain("gem");
  expect((await look(page)).labels).toContain("the gem breaks");
  expect(errors).toEqual([]);
});
