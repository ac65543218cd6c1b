import { expect, test } from "vitest";
import { cancelFinger, flickMouse, PATIENT, runFrames, useExamples } from "./examples-site.js";
import { distance, type Playground, whereIs } from "./playground-recorder.js";

const SIDEWAYS = { viewport: { width: 844, height: 340 }, hasTouch: true, isMobile: true };
const NOT_FIRED = "measured once it moves";

const { open } = useExamples();

test("on a phone held sideways the board is in view, and all else scrolls beside it", async () => {
  const { page } = await open("#scene=aim", SIDEWAYS);
  const input = await page.context().newCDPSession(page);
  for (const y of [320, 250, 150, 50]) {
    const type = y === 320 ? "touchStart" : "touchMove";
    await input.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: 640, y }] });
  }
  await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expect.poll(() => page.evaluate("scrollY"), PATIENT).toBeGreaterThan(100);

  for (const id of ["#board", "#status"]) {
    const box = await page.locator(id).evaluate((each) => each.getBoundingClientRect().toJSON());
    expect(box.top).toBeGreaterThanOrEqual(0);
    expect(box.bottom).toBeLessThanOrEqual(340);
    expect(box.width).toBeGreaterThan(400);
  }
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(844);
});

test.each(["slingshot", "aim", "pool", "sweep"])(
  "a cancelled touch does not fire in %s, and the next press does",
  async (scene) => {
    const { page, errors } = await open(`#scene=${scene}`, SIDEWAYS);
    await cancelFinger(page, [
      { x: 450, y: 300 },
      { x: 400, y: 330 },
    ]);
    await runFrames(page, 30);
    expect(await page.textContent("#steps")).toBe(NOT_FIRED);
    await flickMouse(page, [{ x: 450, y: 300 }]);
    await runFrames(page, 30);
    expect(await page.textContent("#steps")).toMatch(/^worst of [1-9]/);
    expect(errors).toEqual([]);
  },
);

test("a scene's tab works just after a slider has moved", async () => {
  const { page } = await open();
  await page.evaluate(() => {
    // The worst order: the slider's timer falls due between the click and its hashchange event.
    const timers: (() => void)[] = [];
    const { setTimeout } = window;
    Object.assign(window, { setTimeout: (due: () => void) => timers.push(due) });
    const slider = document.getElementById("gravity") as HTMLInputElement;
    slider.value = "5";
    slider.dispatchEvent(new Event("input"));
    Object.assign(window, { setTimeout });
    document.getElementById("scene-tower")?.click();
    for (const due of timers) due();
  });
  await expect.poll(() => page.textContent("nav [aria-current]"), PATIENT).toBe("Tower");
  expect(page.url()).toContain("#scene=tower&engine=planck&gravity=5");
});

test("the keys reach the board, drag, cancel and fire, and do not scroll the page", async () => {
  const { page, errors } = await open();
  const { keyboard } = page;
  await page.locator("nav a").last().focus();
  await keyboard.press("Tab");
  expect(await page.isVisible("#keys")).toBe(true);

  const before = await whereIs(page, "ball");
  await keyboard.down("Space");
  for (const key of ["ArrowLeft", "Shift+ArrowDown", "Escape"]) await keyboard.press(key);
  await keyboard.up("Space");
  await runFrames(page, 5);
  const pulled = { x: before.x - 15, y: before.y + 2 };
  expect(distance(await whereIs(page, "ball"), pulled)).toBeLessThan(0.01);
  expect(await page.textContent("#steps")).toBe(NOT_FIRED);

  await keyboard.press("Enter");
  await runFrames(page, 40);
  expect((await whereIs(page, "ball")).x).toBeGreaterThan(pulled.x + 200);
  expect(await page.textContent("#error")).toBe("0 px");
  expect(await page.evaluate("scrollY")).toBe(0);
  expect(errors).toEqual([]);
});

test("a long Sweep stroke is predicted a stretch at a time, to its end", async () => {
  const { page } = await open("#scene=sweep&engine=p2");
  const stroke = [100, 800, 100, 800, 100, 800].map((x, i) => ({ x, y: 500 - 20 * i }));
  await flickMouse(page, stroke);
  const stretches = await page.evaluate(() => {
    const { playground, runFrames } = window as unknown as Playground;
    const { meter } = playground.stage;
    const seen = [];
    for (; meter.body; runFrames(1)) seen.push({ steps: meter.steps, error: meter.error });
    return seen;
  });
  expect(stretches.length).toBeGreaterThan(500);
  expect(stretches.filter(({ steps, error }) => steps > 150 || error)).toEqual([]);
  expect(distance(await whereIs(page, "hand"), { x: 800, y: 400 })).toBeLessThan(2);
});
