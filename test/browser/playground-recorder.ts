import type { Page } from "playwright-core";
import { expect } from "vitest";
import type { Pen } from "../../examples/playground/stage/pen.js";
import type { Stage } from "../../examples/playground/stage/stage.js";
import { type Point, pressMouse, runFrames } from "./examples-site.js";

/** One play of a scene, from its launch to the end of its preview. All is in board pixels. */
export interface Take {
  /** Where the pointer was let go. */
  pointer: Point;
  /** The lines of dots that were on the screen as the pointer was let go, and just after the launch. */
  dotsBefore: Point[][];
  dotsAfter: Point[][];
  /** For each predicted body: its name and its place at each step. */
  predicted: { name: string; points: Point[] }[];
  /** For each named body: the place that the engine gave it at each step. */
  real: { name: string; points: Point[] }[];
}

type EngineBody =
  { getWorldCenter(): Point } | { translation(): Point } | { position: Point | Float32Array };

export interface Playground {
  playground: { stage: Stage<EngineBody>; pen: Pen };
  take: Promise<Take>;
  isTaken(): boolean;
  runFrames(count: number): void;
}

/**
 * Runs in the page, and takes the next play. It reads the engine's own bodies, and knows the units
 * by itself.
 */
export function record(from: "release" | "at once"): void {
  const page = window as unknown as Playground;
  const { stage, pen } = page.playground;
  const bodies = [...stage.things].filter(([, { name }]) => name);
  const inPixels = (body: EngineBody, { x, y }: Point) =>
    "frictionAir" in body ? { x, y } : { x: x * 50, y: 600 - y * 50 };
  const place = (body: EngineBody) => {
    if ("translation" in body) return inPixels(body, body.translation());
    const at = "getWorldCenter" in body ? body.getWorldCenter() : body.position;
    return inPixels(body, "x" in at ? at : { x: at[0], y: at[1] });
  };
  const spy = <T extends object>(target: T, name: keyof T, after: (argument: never) => void) => {
    const original = target[name] as (...args: unknown[]) => void;
    const spying = (...args: unknown[]) => {
      original.apply(target, args);
      after(args[0] as never);
    };
    Object.assign(target, { [name]: spying });
  };

  page.take = new Promise((finish) => {
    const take: Partial<Take> = {};
    let dots: Point[][] = [];
    page.isTaken = () =>
      !!take.real && take.real[0].points.length === take.predicted?.[0].points.length;
    const letGo = ({ clientX, clientY }: PointerEvent) => {
      const box = document.querySelector("canvas")?.getBoundingClientRect() as DOMRect;
      const [x, y] = [(clientX - box.x) / box.width, (clientY - box.y) / box.height];
      take.pointer ??= { x: 900 * x, y: 600 * y };
      take.dotsBefore ??= dots;
    };
    window.addEventListener("pointerup", letGo, { capture: true, once: true });
    spy(pen, "dots", (points: Point[]) => dots.push(points));
    spy(pen, "clear", () => {
      dots = [];
      if (take.real) take.dotsAfter ??= dots;
    });
    spy(stage, "check", (path: Parameters<typeof stage.check>[0]) => {
      if ((from === "release" && !take.pointer) || take.real) return;
      take.predicted = [path, ...path.others].map((each) => ({
        name: stage.things.get(each.body)?.name ?? "",
        points: each.points().map((point) => inPixels(each.body, point)),
      }));
      take.real = bodies.map(([body, { name = "" }]) => ({ name, points: [place(body)] }));
    });
    spy(stage.engine, "step", () => {
      if (!take.real || page.isTaken()) return;
      for (const [i, [body]] of bodies.entries()) take.real[i].points.push(place(body));
      if (page.isTaken()) finish(take as Take);
    });
  });
}

/** Runs in the page, until the play that is being recorded is over. */
export function runToTake(): Promise<Take> {
  const { take, isTaken, runFrames } = window as unknown as Playground;
  for (let frames = 0; !isTaken(); frames++) {
    if (frames > 1000)
      throw new Error(`No play finished. ${document.querySelector("#status")?.textContent}`);
    runFrames(1);
  }
  return take;
}

/** Drags the mouse, and lets go once a frame has shown the drag. */
async function dragAndSee(page: Page, points: Point[]): Promise<void> {
  await pressMouse(page, points);
  await runFrames(page, 1);
  await page.mouse.up();
}

/** Plays the open scene with one gesture. */
export async function play(page: Page, gesture: Point[], drag = dragAndSee): Promise<Take> {
  await page.evaluate(record, "release" as const);
  await drag(page, gesture);
  return page.evaluate(runToTake);
}

/** Runs one frame, and gives what it drew. `exact` is how many of a line's dots are bright. */
export function look(page: Page) {
  return page.evaluate(() => {
    const { playground, runFrames } = window as unknown as Playground;
    const { pen } = playground;
    const context = document.querySelector("canvas")?.getContext("2d") as CanvasRenderingContext2D;
    const { dots, ring, label } = pen;
    const lines: { points: Point[]; exact: number }[] = [];
    const rings: { at: Point; radius: number; colour: string }[] = [];
    const labels: string[] = [];
    pen.dots = (points, ...rest) => {
      const line = { points, exact: 0 };
      context.fill = () => void (context.globalAlpha === 1 && line.exact++);
      dots.call(pen, points, ...rest);
      Reflect.deleteProperty(context, "fill");
      lines.push(line);
    };
    pen.ring = (at, radius, colour) => rings.push({ at, radius, colour });
    pen.label = (text) => labels.push(text);
    runFrames(1);
    Object.assign(pen, { dots, ring, label });
    return { lines, rings, labels };
  });
}

/** Where the scene's body of this name is on the board. */
export function whereIs(page: Page, name: string): Promise<Point> {
  return page.evaluate((name) => {
    const { stage } = (window as unknown as Playground).playground;
    const [[body]] = [...stage.things].filter(([, thing]) => thing.name === name);
    return stage.where(body);
  }, name);
}

export const colourOf = (page: Page, id: string) =>
  page.locator(id).evaluate((element) => getComputedStyle(element).color);

/** A script that makes each look at the page's clock take this long. `ms` is the time so far. */
export const slowClock = (look: number) => `ms = 0; void (performance.now = () => (ms += ${look}))`;

export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

/** The least distance from a point to the line through these points. */
export function distanceToLine(point: Point, line: Point[]): number {
  const gaps = line.slice(1).map((to, i) => {
    const from = line[i];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy) || 0;
    const t = Math.min(Math.max(along, 0), 1);
    return distance(point, { x: from.x + t * dx, y: from.y + t * dy });
  });
  return Math.min(...gaps);
}

/** The real places of the first body with this name. */
export function trail(take: Take, name: string): Point[] {
  const found = take.real.find((body) => body.name === name);
  if (!found) throw new Error(`The scene has no body named "${name}".`);
  return found.points;
}

export const last = (points: Point[]) => points[points.length - 1];

/** How far a body got from where it began. */
export const reach = (points: Point[]) => Math.max(...points.map((p) => distance(p, points[0])));

/** Each predicted body really moved, was at every step where it was said to be, and met every dot. */
export function expectTrueToPreview(take: Take, dots: Point[][]): void {
  expect(dots.length).toBeGreaterThan(0);
  expect(reach(trail(take, take.predicted[0].name))).toBeGreaterThan(100);
  for (const each of take.predicted) expect(take.real).toContainEqual(each);
  dots.forEach((line, i) => {
    const real = trail(take, take.predicted[i].name);
    expect(line.length).toBeGreaterThan(5);
    expect(Math.max(...line.map((dot) => distanceToLine(dot, real)))).toBeLessThan(1e-9);
    expect(distance(last(line), last(real))).toBeLessThanOrEqual(15);
  });
}
