import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { build, preview } from "vite";
import { afterAll, beforeAll, expect, inject, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.js";

export interface Site {
  url: string;
  close(): Promise<void>;
}

/** A page, with the list of its errors and of the warnings that its scripts give. */
interface Opened {
  page: Page;
  errors: string[];
}

export interface Point {
  x: number;
  y: number;
}

/** All example pages draw on a canvas of this size, however large it is shown. */
const BOARD = { width: 900, height: 600 };

const VIEWPORT = { width: 1280, height: 800 };

/** For `expect.poll`, whose own limit is too short for a busy machine. */
export const PATIENT = { timeout: 60_000 };

const configFile = fileURLToPath(new URL("../../examples/vite.config.ts", import.meta.url));

/** Builds the examples to static files and serves them from a sub-folder of localhost. */
export async function serveExamples(alias: Record<string, string> = {}): Promise<Site> {
  const swapped = Object.keys(alias).filter((name) => alias[name] !== name);
  const outDir = join(inject("builds"), ["site", ...swapped.map((name) => alias[name])].join("-"));
  const config = { configFile, logLevel: "error", build: { outDir }, resolve: { alias } } as const;
  if (!existsSync(outDir)) await build(config);
  const server = await preview({
    ...config,
    base: "/any/folder/",
    preview: { host: "127.0.0.1", port: 0 },
  });
  return { url: server.resolvedUrls?.local[0] ?? "", close: () => server.close() };
}

/** Starts a browser and the examples for a file's tests. `open` is `openHeld` for an address within the site. */
export function useExamples(alias?: Record<string, string>) {
  let browser: Browser;
  let site: Site;
  beforeAll(async () => {
    [browser, site] = await Promise.all([launchChromium(), serveExamples(alias)]);
  });
  afterAll(() => Promise.all([browser?.close(), site?.close()]));
  let shared: Promise<Opened> | undefined;

  /** Shows a scene from its start in one page that lasts for the file, which spares loading and warming it again. */
  async function visit(hash: string): Promise<Opened> {
    shared ??= browser
      .newPage({ viewport: VIEWPORT })
      .then((page) => hold(listenTo(page), site.url));
    const opened = await shared;
    opened.errors.length = 0;
    await opened.page.evaluate(showScene, hash);
    await runFrames(opened.page, 2);
    return opened;
  }

  const open = (address = "", options?: BrowserContextOptions) =>
    openHeld(browser, site.url + address, options);
  return { open, visit };
}

/** Runs in the playground. Goes to an address, and waits for its scene. */
async function showScene(hash: string): Promise<void> {
  const page = window as unknown as { playground: unknown };
  const before = page.playground;
  history.replaceState(null, "", "#");
  location.hash = hash;
  while (page.playground === before) await new Promise((done) => setTimeout(done));
}

/** A page that closes with the test. */
export async function newPage(browser: Browser, options: BrowserContextOptions = {}) {
  const page = await browser.newPage({ viewport: VIEWPORT, ...options });
  onTestFinished(() => page.close());
  return listenTo(page);
}

function listenTo(page: Page): Opened {
  const errors: string[] = [];
  page.on("pageerror", (error) => errors.push(`${error}`));
  page.on("console", (message) => {
    // Chromium's own warnings have no arguments. Rapier's `init` warns of the way in which it calls itself.
    const warns = message.type() === "warning" && message.args().length > 0;
    const isRapiers = message.text().startsWith("using deprecated parameters");
    if (message.type() === "error" || (warns && !isRapiers)) errors.push(message.text());
  });
  return { page, errors };
}

/** Waits until the page has drawn what its latest input asked for. */
function nextFrames(page: Page): Promise<unknown> {
  return page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/** Runs in the page. A frame happens only when the test asks for it, no time passes within one, and chance is seeded. */
function holdFrames(): void {
  let waiting: FrameRequestCallback[] = [];
  let now = 0;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  performance.now = () => now;
  let seed = 20270;
  Math.random = () => {
    seed = (48271 * seed) % 2147483647;
    return seed / 2147483647;
  };
  function runFrames(count: number): void {
    for (let i = 0; i < count; i++) {
      const due = waiting;
      waiting = [];
      now += 1000 / 60;
      for (const callback of due) callback(now);
    }
  }
  Object.assign(window, { runFrames, isWaiting: () => waiting.length > 0 });
}

/** Opens a page that moves on only by `runFrames`, so that a busy machine changes nothing. */
export async function openHeld(browser: Browser, url: string, options?: BrowserContextOptions) {
  return hold(await newPage(browser, options), url);
}

async function hold(opened: Opened, url: string): Promise<Opened> {
  await opened.page.addInitScript(holdFrames);
  await opened.page.goto(url);
  await expect.poll(() => opened.page.evaluate("isWaiting()"), PATIENT).toBe(true);
  await runFrames(opened.page, 2);
  return opened;
}

/** Runs frames of 1/60 s in a page from `openHeld`. */
export async function runFrames(page: Page, count: number): Promise<void> {
  await page.evaluate(`runFrames(${count})`);
}

/** Points of the board, in the page's own pixels. */
export async function onPage(page: Page, points: Point[]): Promise<Point[]> {
  const box = await page.locator("canvas").evaluate((canvas) => {
    canvas.scrollIntoView({ block: "nearest" });
    return canvas.getBoundingClientRect().toJSON();
  });
  return points.map(({ x, y }) => ({
    x: box.x + (x * box.width) / BOARD.width,
    y: box.y + (y * box.height) / BOARD.height,
  }));
}

/** Presses the mouse at the first point of the board and drags it through the rest. */
export async function pressMouse(page: Page, points: Point[]): Promise<void> {
  const [first, ...rest] = await onPage(page, points);
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  for (const { x, y } of rest) await page.mouse.move(x, y);
}

/** The same, and lets go with no frame in between. */
export async function flickMouse(page: Page, points: Point[]): Promise<void> {
  await pressMouse(page, points);
  await page.mouse.up();
}

/** The same, but lets go once the page has drawn the drag. */
export async function dragMouse(page: Page, points: Point[]): Promise<void> {
  await pressMouse(page, points);
  await nextFrames(page);
  await page.mouse.up();
}

type Touch = "touchStart" | "touchMove" | "touchEnd" | "touchCancel";

/** Gives a function that sets which fingers are where on the board, and waits until the page has seen it. */
export async function useFingers(page: Page) {
  const input = await page.context().newCDPSession(page);
  return async (type: Touch, fingers: (Point & { id?: number })[]) => {
    const points = await onPage(page, fingers);
    const touchPoints = points.map((point, i) => ({ ...point, id: fingers[i].id ?? i }));
    const event = await page.evaluateHandle(
      (name) => ({ seen: new Promise((done) => addEventListener(name, () => done(true))) }),
      type.toLowerCase(),
    );
    await input.send("Input.dispatchTouchEvent", { type, touchPoints });
    // Chromium holds back a finger's first small moves.
    if (type !== "touchMove") await event.evaluate(({ seen }) => seen);
  };
}

/** A finger's drag that the system takes away, as for a call or an edge swipe. */
export async function cancelFinger(page: Page, points: Point[]): Promise<void> {
  const touch = await useFingers(page);
  for (const [i, point] of points.entries()) await touch(i ? "touchMove" : "touchStart", [point]);
  await touch("touchCancel", []);
}

/** As `flickMouse` with a finger, in a page from `openHeld`. A frame passes after each move. */
export async function dragFinger(page: Page, points: Point[]): Promise<void> {
  const touch = await useFingers(page);
  for (const [i, point] of points.entries()) {
    await touch(i ? "touchMove" : "touchStart", [point]);
    await runFrames(page, 1);
  }
  await touch("touchEnd", []);
}
