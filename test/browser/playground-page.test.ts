import { describe, expect, test } from "vitest";
import { dragFinger, runFrames, useExamples } from "./examples-site.js";
import {
  distance,
  distanceToLine,
  expectTrueToPreview,
  last,
  play,
  trail,
} from "./playground-recorder.js";

/** Grabs the slingshot's ball where it first hangs, and pulls it a little further. */
const PULL = [
  { x: 112, y: 498 },
  { x: 100, y: 490 },
  { x: 85, y: 475 },
];

/** A press and release that leaves the slingshot's pull as it is. */
const TAP = [{ x: 450, y: 300 }];

const { open, visit } = useExamples();

test("a finger plays the first scene on a phone, where the page fits and the canvas is sharp", async () => {
  const phone = {
    viewport: { width: 375, height: 740 },
    deviceScaleFactor: 3,
    hasTouch: true,
    isMobile: true,
  };
  const { page, errors } = await open("", phone);
  expect(await page.textContent("nav [aria-current]")).toBe("Slingshot");

  const take = await play(page, PULL, dragFinger);
  expectTrueToPreview(take, take.dotsBefore);
  expect(distance(trail(take, "ball")[0], last(PULL))).toBeLessThan(3);

  const density = (canvas: HTMLCanvasElement) => canvas.width / canvas.clientWidth;
  expect(await page.locator("canvas").evaluate(density)).toBe(3);
  expect(await page.evaluate(() => [document.documentElement.scrollWidth, scrollY])).toEqual([
    375, 0,
  ]);
  expect(errors).toEqual([]);
});

test.each([
  [320, 480],
  [375, 553],
  [820, 900],
])(
  "in a window of %i by %i the board and all sliders are in view at once",
  async (width, height) => {
    const { page } = await open("#scene=level", { viewport: { width, height }, hasTouch: true });
    await page.evaluate('document.querySelector("canvas").scrollIntoView()');
    const boxes = await page
      .locator("canvas, [type=range]")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    expect(boxes).toHaveLength(5);
    expect(boxes.filter(({ top, bottom }) => top < -1 || bottom > height)).toEqual([]);
    expect(boxes[0].width).toBeGreaterThan(0.9 * width);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
  },
);

describe.each(["planck", "Matter", "p2-es"])("on %s", (engine) => {
  test("each slider changes the flight in the running world, and the preview stays true", async () => {
    const { page, errors } = await visit("#scene=slingshot");
    await page.getByLabel(engine, { exact: true }).check();
    // A restarted scene would have lost this pull.
    let before = trail(await play(page, PULL), "ball");
    const changes = { Gravity: "14", Damping: "0.6", Wind: "-2", "Step rate": "144" };
    for (const [label, value] of Object.entries(changes)) {
      await page.getByLabel(label, { exact: true }).fill(value);
      const take = await play(page, TAP);
      expectTrueToPreview(take, take.dotsBefore);
      const after = trail(take, "ball");
      expect(distance(after[0], before[0])).toBeLessThan(0.01);
      expect(distance(after[50], before[50]), label).toBeGreaterThan(10);
      before = after;
    }
    expect(await page.textContent("#cost")).toMatch(/^\d+\.\d\d ms$/);
    expect(errors).toEqual([]);
  });

  test("every constraint of the aim scene gives its own arc through the point", async () => {
    const { page, errors } = await visit("#scene=aim&wind=1");
    await page.getByLabel(engine, { exact: true }).check();
    const constraints = await page.locator("#option option").allTextContents();
    const arcs = new Set<string>();
    for (const constraint of constraints) {
      await page.getByLabel("Constraint").selectOption(constraint);
      const take = await play(page, [{ x: 460, y: 300 }]);
      expectTrueToPreview(take, take.dotsBefore);
      expect(distanceToLine(take.pointer, trail(take, "ball")), constraint).toBeLessThan(0.01);
      arcs.add(JSON.stringify(trail(take, "ball")[10]));
    }
    expect(arcs.size).toBe(8);
    expect(errors).toEqual([]);
  });
});

test("a point that is out of reach gets the closest shot, and the reason", async () => {
  const { page, errors } = await open("#scene=aim");
  const take = await play(page, [{ x: 880, y: 30 }]);
  expectTrueToPreview(take, take.dotsBefore);
  expect(distanceToLine(take.pointer, trail(take, "ball"))).toBeGreaterThan(20);
  expect(await page.textContent("#status")).toMatch(/the limit is 15 m\/s/);
  expect(errors).toEqual([]);
});

test("the toggle draws the tutorial parabola, whose miss grows with damping", async () => {
  const { page } = await open();
  await page.evaluate(() => {
    const canvas = document.querySelector("canvas") as HTMLCanvasElement;
    const context = canvas.getContext("2d") as CanvasRenderingContext2D;
    context.clearRect = () => canvas.replaceChildren();
    context.fillText = (text) => canvas.append(text);
  });
  const miss = async () => {
    await runFrames(page, 1);
    return Number((await page.textContent("canvas"))?.match(/parabola: ([\d.]+) px/)?.[1]);
  };
  expect(await miss()).toBeGreaterThan(100);
  await page.getByLabel("Damping").fill("0");
  expect(await miss()).toBeLessThan(15);
  await page.getByLabel("Show the tutorial parabola").uncheck();
  expect(await miss()).toBeNaN();
});

test("the URL holds the scene, the engine and the controls, and survives nonsense", async () => {
  const nonsense = "#scene=constructor&engine=ode&gravity=abc&rate=0&option=7";
  const { page, errors } = await open(nonsense);
  expect(await page.textContent("nav [aria-current]")).toBe("Slingshot");
  expect(await page.getByLabel("Step rate").inputValue()).toBe("30");

  await page.getByRole("link", { name: "Aim" }).click();
  await page.getByLabel("Constraint").selectOption("Peak at the target");
  await page.getByLabel("p2-es").check();
  await page.getByLabel("Wind").fill("2.5");
  await page.waitForURL(/wind=2\.5/);

  const shared = (await open(new URL(page.url()).hash)).page;
  expect(await shared.textContent("nav [aria-current]")).toBe("Aim");
  expect(await shared.getByLabel("p2-es").isChecked()).toBe(true);
  expect(await shared.getByLabel("Wind").inputValue()).toBe("2.5");
  expect(await shared.getByLabel("Constraint").inputValue()).toBe("Peak at the target");
  expect(await shared.textContent("#adapter")).toBe("@truearc/p2");
  expect(errors).toEqual([]);
});
