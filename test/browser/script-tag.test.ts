import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { expectExact, type Played } from "../install/expect-exact.js";
import { launchChromium } from "./chromium.js";

const SHOTS = `data:text/javascript;base64,${readFileSync("test/install/shots.js", "base64")}`;

const ADAPTERS = {
  planck: { engine: "planck", script: "packages/planck/dist/truearc-planck.min.js" },
  matter: { engine: "Matter", script: "packages/matter/dist/truearc-matter.min.js" },
  phaser: { engine: "Phaser", script: "packages/matter/dist/truearc-phaser.min.js" },
  p2: { engine: "p2", script: "packages/p2/dist/truearc-p2.min.js" },
};
type Name = keyof typeof ADAPTERS;
type Pair = [adapter: Name, engineBuild: string];

const PLANCK: Pair = ["planck", "planck/dist/planck.min.js"];
const MATTER: Pair = ["matter", "matter-js/build/matter.min.js"];
const PHASER: Pair = ["phaser", "phaser/dist/phaser.min.js"];
const P2: Pair = ["p2", "p2/build/p2.min.js"];
const OLDER: Pair[] = [
  ["planck", "planck-1.0/dist/planck.min.js"],
  ["matter", "matter-0.19/build/matter.min.js"],
  ["phaser", "phaser-3/dist/phaser.min.js"],
];

let browser: Browser;

beforeAll(async () => {
  execSync("npm run prepare");
  browser = await launchChromium();
});

afterAll(() => browser?.close());

/** A blank page with a script tag for each engine, followed by one for its adapter. */
async function open(pairs: Pair[]): Promise<{ page: Page; errors: Error[] }> {
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  for (const [name, engineBuild] of pairs) {
    await page.addScriptTag({ path: `node_modules/${engineBuild}` });
    await page.addScriptTag({ path: ADAPTERS[name].script });
  }
  return { page, errors };
}

function shoot(page: Page, name: Name, global: string): Promise<Played> {
  const call = `shots.${name}(${ADAPTERS[name].engine}, ${global})`;
  return page.evaluate(`import("${SHOTS}").then((shots) => ${call})`);
}

test.each([PLANCK, MATTER, PHASER, P2, ...OLDER])(
  "the %s script predicts a bouncing shot exactly beside %s",
  async (name, engineBuild) => {
    const { page, errors } = await open([[name, engineBuild]]);
    expectExact(await shoot(page, name, "truearc"));
    await page.close();
    expect(errors).toEqual([]);
  },
);

test("follow takes a real SVG path element as its route", async () => {
  const { page, errors } = await open([MATTER]);
  await page.setContent('<svg><path d="M100 0 A100 100 0 0 1 -100 0"/></svg>');
  const trail = await page.evaluate<{ x: number; y: number }[]>(`{
    const engine = Matter.Engine.create();
    const hand = Matter.Bodies.circle(100, 0, 10, { isStatic: true });
    Matter.Composite.add(engine.world, hand);
    truearc.createPredictor(engine).follow(hand, document.querySelector("path"), { duration: 1 });
    Array.from({ length: 60 }, () => {
      Matter.Engine.update(engine, 1000 / 60);
      return { ...hand.position };
    });
  }`);
  await page.close();
  expect(trail).toHaveLength(60);
  trail.forEach(({ x, y }, i) => {
    const angle = (Math.PI * (i + 1)) / 60;
    expect(Math.hypot(x - 100 * Math.cos(angle), y - 100 * Math.sin(angle))).toBeLessThan(0.2);
  });
  expect(errors).toEqual([]);
});

test("all four scripts work on one page, each under its own name", async () => {
  const pairs = [PLANCK, MATTER, PHASER, P2];
  const { page, errors } = await open(pairs);
  for (const [name] of pairs) expectExact(await shoot(page, name, `truearc.${name}`));
  await page.close();
  expect(errors).toEqual([]);
});
