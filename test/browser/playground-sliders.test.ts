import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { scenes } from "../../examples/playground/scenes/index.js";
import { launchChromium } from "./chromium.js";
import { flickMouse, openHeld, runFrames, type Site, serveExamples } from "./examples-site.js";
import { expectTrueToPreview, type Playground, record, runToTake } from "./playground-recorder.js";

/** A click that sets each scene going, if the middle of the board does not. */
const CLICKS: Record<string, { x: number; y: number }> = {
  pegs: { x: 340, y: 130 },
  pool: { x: 560, y: 250 },
  basketball: { x: 330, y: 440 },
  sweep: { x: 850, y: 500 },
  platform: { x: 720, y: 420 },
};

const CHANGES = { Gravity: "12", Damping: "0.3", Wind: "0.5", "Step rate": "90" };

let browser: Browser;
let site: Site;

beforeAll(async () => {
  [browser, site] = await Promise.all([launchChromium(), serveExamples()]);
});

afterAll(() => Promise.all([browser?.close(), site?.close()]));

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
    const { page, errors } = await openHeld(browser, `${site.url}#scene=${scene}&engine=${engine}`);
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
    expect(errors).toEqual([]);
  });
});
