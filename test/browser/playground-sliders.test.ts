import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import { scenes } from "../../examples/playground/scenes/index.js";
import { flickMouse, runFrames, useExamples } from "./examples-site.js";
import {
  expectTrueToPreview,
  look,
  type Playground,
  record,
  runToTake,
} from "./playground-recorder.js";

/** A click that sets each scene going, if the middle of the board does not. */
const CLICKS: Record<string, { x: number; y: number }> = {
  pegs: { x: 340, y: 130 },
  pool: { x: 560, y: 250 },
  artillery: { x: 150, y: 540 },
  basketball: { x: 330, y: 440 },
  sweep: { x: 850, y: 500 },
  platform: { x: 720, y: 420 },
};

const CHANGES = { Gravity: "12", Damping: "0.3", Wind: "0.5", "Step rate": "90" };

const { open, visit } = useExamples();

/** Runs frames until a checked path is a few steps old. */
function intoFlight(page: Page): Promise<void> {
  return page.evaluate(() => {
    const { playground, runFrames } = window as unknown as Playground;
    const { meter } = playground.stage;
    for (let frames = 0; !meter.body || meter.step < 4; frames++) {
      if (frames > 600) throw new Error("Nothing took off.");
      runFrames(1);
    }
  });
}

describe.each(["planck", "matter", "p2"])("on %s", (engine) => {
  test.each(Object.keys(scenes))("%s keeps true dots as sliders move in flight", async (scene) => {
    const { page, errors } = await visit(`#scene=${scene}&engine=${engine}`);
    await flickMouse(page, [CLICKS[scene] ?? { x: 450, y: 300 }]);
    const readout = async () => [
      await page.textContent("#error"),
      await page.textContent("#drift"),
    ];
    for (const [label, value] of Object.entries(CHANGES)) {
      const slider = page.getByLabel(label, { exact: true });
      if (await slider.isDisabled()) continue;
      await intoFlight(page);
      if (label === "Step rate") await page.evaluate(record, "at once" as const);
      await slider.fill(value);
      await runFrames(page, 3);
      expect(await readout(), label).toEqual(["0 px", ""]);
    }
    const take = await page.evaluate(runToTake);
    expectTrueToPreview(take, take.dotsAfter);
    expect(await readout()).toEqual(["0 px", ""]);

    // Once the play is over, a change leaves none of its dots behind.
    await page.getByLabel("Damping").fill("0.6");
    const { lines } = await look(page);
    expect(lines.map(({ points }) => points)).not.toContainEqual(take.dotsAfter[0]);
    expect(errors).toEqual([]);
  });
});

test.each([
  ["a desktop", { width: 1280, height: 800 }],
  ["a phone", { width: 360, height: 640 }],
])("on %s, no message moves a control", async (_, viewport) => {
  const { page } = await open("#scene=aim", { viewport });
  const tops = () =>
    page
      .locator("input, select, button")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().top + scrollY));
  const before = await tops();
  await flickMouse(page, [{ x: 880, y: 30 }]);
  await runFrames(page, 25);
  await page.evaluate("playground.stage.engine.setGravity({ x: 0, y: -5 })");
  await runFrames(page, 5);
  expect(await page.textContent("#status")).toMatch(/the limit is .* left its path/s);
  expect(await tops()).toEqual(before);
});

/** Drags the Step rate slider through these values, with a frame or two at each. */
function dragRate(page: Page, rates: number[]): Promise<void> {
  return page.evaluate((rates) => {
    const slider = document.getElementById("rate") as HTMLInputElement;
    for (const [i, rate] of rates.entries()) {
      if (i) (window as unknown as Playground).runFrames(1 + (i % 2));
      slider.valueAsNumber = rate;
      slider.dispatchEvent(new Event("input"));
    }
  }, rates);
}

test.each(["planck", "matter", "p2", "rapier"])(
  "on %s the dots hold after the step rate is dragged, just before a shot or in flight",
  async (engine) => {
    const { page, errors } = await visit(`#engine=${engine}`);
    for (const [before, during] of [
      [[66, 78, 96, 120, 144], []],
      [[], [138, 120, 90, 60, 42, 30]],
      [[36, 48, 72, 48, 36, 30], []],
      [[], [42, 90, 144, 132]],
    ]) {
      await dragRate(page, before);
      if (!during.length) await page.evaluate(record, "release" as const);
      await flickMouse(page, [{ x: 450, y: 300 }]);
      if (during.length) {
        await dragRate(page, during.slice(0, -1));
        await page.evaluate(record, "at once" as const);
        await dragRate(page, during.slice(-1));
      }
      const take = await page.evaluate(runToTake);
      expectTrueToPreview(take, take.dotsAfter);
      expect(await page.textContent("#drift")).toBe("");
      await runFrames(page, 30);
    }
    expect(errors).toEqual([]);
  },
);
