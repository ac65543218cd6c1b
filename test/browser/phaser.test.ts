import { createRequire } from "node:module";
import type Phaser from "phaser";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { SlingshotScene } from "../../examples/phaser/slingshot-scene.js";
import { launchChromium } from "./chromium.js";
import {
  cancelFinger,
  dragMouse,
  flickMouse,
  newPage,
  openHeld,
  PATIENT,
  type Point,
  runFrames,
  type Site,
  serveExamples,
} from "./examples-site.js";

interface Flight {
  /** What was last given to `strokePoints` while the ball was held, and whether it was static. */
  preview: Point[];
  wasStatic: boolean;
  /** The Matter body's position at the release and after each engine step. */
  real: Point[];
  collisions: number;
}

interface GamePage {
  game: Phaser.Game;
  flight: Promise<Flight>;
}

/** Runs in the page. */
function record(): void {
  const page = window as unknown as GamePage;
  const scene = page.game.scene.scenes[0] as SlingshotScene;
  const { graphics, ball, matter } = scene;
  const body = ball.body as MatterJS.BodyType;
  const flight: Flight = { preview: [], wasStatic: false, real: [], collisions: 0 };

  const { strokePoints } = graphics;
  graphics.strokePoints = (points) => {
    if (!flight.real.length) Object.assign(flight, { preview: points, wasStatic: body.isStatic });
    return strokePoints.call(graphics, points);
  };
  page.flight = new Promise((finish) => {
    const note = () => {
      flight.real.push({ x: body.position.x, y: body.position.y });
      if (flight.real.length === flight.preview.length) finish(structuredClone(flight));
    };
    const start = () => {
      note();
      matter.world.on("afterupdate", note).on("collisionstart", () => flight.collisions++);
    };
    scene.input.once("pointerup", start);
    scene.input.keyboard?.once("keyup-SPACE", start);
  });
}

function expectTrueToPreview({ preview, real, wasStatic, collisions }: Flight, pull: Point): void {
  expect(wasStatic).toBe(true);
  expect(preview).toHaveLength(181);
  expect(Math.hypot(real[0].x - pull.x, real[0].y - pull.y)).toBeLessThan(2);
  expect(Math.max(...real.map(({ x }) => x))).toBeGreaterThan(pull.x + 300);
  expect(collisions).toBeGreaterThan(0);
  const differs = ({ x, y }: Point, step: number) => x !== preview[step].x || y !== preview[step].y;
  expect(real.findIndex(differs)).toBe(-1);
}

/** Runs the frames of a recorded flight in a page from `openHeld`, without drawing them. */
async function finishFlight(page: Page): Promise<Flight> {
  await page.evaluate("game.scene.scenes[0].scene.setVisible(false), runFrames(200)");
  return page.evaluate(() => (window as unknown as GamePage).flight);
}

const require = createRequire(import.meta.url);
let browser: Browser;

beforeAll(async () => {
  browser = await launchChromium();
});

afterAll(() => browser?.close());

describe.each(["phaser", "phaser-3"])("a Phaser.Game from %s", (name) => {
  const { version } = require(`${name}/package.json`);
  let site: Site;

  beforeAll(async () => {
    site = await serveExamples({ phaser: name });
  });

  afterAll(() => site?.close());

  test("flies a held sprite along its preview, bit for bit, shot after shot", async () => {
    const { page, errors } = await newPage(browser);
    await page.goto(site.url);
    await page.getByRole("link", { name: "Phaser example" }).click();
    await page.waitForFunction("window.game?.scene.scenes[0]?.path");
    const captions = "game.scene.scenes[0].children.list.map((child) => child.text)";
    expect(await page.evaluate(captions)).toContain(`Phaser ${version}`);

    for (const pull of [
      { x: 70, y: 470 },
      { x: 105, y: 500 },
    ]) {
      await page.evaluate(record);
      await dragMouse(page, [{ x: 90, y: 490 }, pull]);
      const flight = await page.evaluate(() => (window as unknown as GamePage).flight);
      expectTrueToPreview(flight, pull);
    }
    expect(errors).toEqual([]);
  });

  async function openGame(options?: BrowserContextOptions) {
    const opened = await openHeld(browser, `${site.url}phaser.html`, options);
    const created = () => opened.page.evaluate("runFrames(1), !!game.scene.scenes[0]?.path");
    await expect.poll(created, PATIENT).toBe(true);
    return opened;
  }

  test.each([
    [
      "a flick",
      [
        { x: 150, y: 420 },
        { x: 70, y: 470 },
      ],
    ],
    ["a tap", [{ x: 70, y: 470 }]],
  ])("%s that ends before the next frame flies along the dots", async (_, gesture) => {
    const { page, errors } = await openGame();
    await page.evaluate(record);
    await runFrames(page, 1);
    await flickMouse(page, gesture);
    expectTrueToPreview(await finishFlight(page), { x: 70, y: 470 });
    expect(errors).toEqual([]);
  });

  test("the keys pull and let go", async () => {
    const { page, errors } = await openGame();
    await page.evaluate(record);
    for (const key of ["ArrowLeft", "ArrowUp", "Space"]) {
      await page.keyboard.press(key);
      await runFrames(page, 1);
    }
    expectTrueToPreview(await finishFlight(page), { x: 85, y: 485 });
    expect(errors).toEqual([]);
  });

  test("on a phone held sideways the board fits, and a cancelled touch does not fire", async () => {
    const viewport = { width: 844, height: 340 };
    const { page } = await openGame({ viewport, hasTouch: true, isMobile: true });
    const box = await page.locator("canvas").boundingBox();
    expect(box && box.y + box.height).toBeLessThanOrEqual(viewport.height);
    await cancelFinger(page, [{ x: 70, y: 470 }]);
    await runFrames(page, 5);
    expect(await page.evaluate("game.scene.scenes[0].ball.isStatic()")).toBe(true);
    expect(await page.evaluate("game.scene.scenes[0].ball.x")).toBeCloseTo(70, -1);
  });
});
