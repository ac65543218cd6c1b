import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { expectExact, expectLite, type Played } from "../install/expect-exact.js";
import { launchChromium } from "./chromium.js";

const moduleUrl = (file: string) => `data:text/javascript;base64,${readFileSync(file, "base64")}`;

const SHOTS = moduleUrl("test/install/shots.js");

/** Each script's engine, as a global; its entry in the packages; and its function in shots.js. */
const ADAPTERS = {
  planck: { engine: "planck", entry: "planck", shot: "planck" },
  matter: { engine: "Matter", entry: "matter", shot: "matter" },
  phaser: { engine: "Phaser", entry: "matter/phaser", shot: "phaser" },
  p2: { engine: "p2", entry: "p2", shot: "p2" },
  rapier: { engine: "RAPIER", entry: "rapier", shot: "rapier" },
  arcade: { engine: "Phaser", entry: "arcade", shot: "arcadeInBrowser" },
};
type Name = keyof typeof ADAPTERS;
type Pair = [adapter: Name, engineBuild: string];

const MATTER: Pair = ["matter", "matter-js/build/matter.min.js"];
const NEWEST: Pair[] = [
  ["planck", "planck/dist/planck.min.js"],
  MATTER,
  ["phaser", "phaser/dist/phaser.min.js"],
  ["p2", "p2/build/p2.min.js"],
  ["rapier", "@dimforge/rapier2d-compat/dist/rapier.mjs"],
  ["arcade", "phaser/dist/phaser.min.js"],
];
const OLDER: Pair[] = [
  ["planck", "planck-1.0/dist/planck.min.js"],
  ["matter", "matter-0.19/build/matter.min.js"],
  ["phaser", "phaser-3/dist/phaser.min.js"],
  ["arcade", "phaser-3.60/dist/phaser.min.js"],
];

let browser: Browser;

beforeAll(async () => {
  execSync("npm run prepare");
  browser = await launchChromium();
});

afterAll(() => browser?.close());

/** A blank page with a script tag for each engine, followed by one for each adapter. */
async function open(pairs: Pair[], suffix = ""): Promise<{ page: Page; errors: Error[] }> {
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  for (const build of new Set(pairs.map(([, engineBuild]) => `node_modules/${engineBuild}`))) {
    // Rapier comes only as a module.
    if (!build.endsWith(".mjs")) await page.addScriptTag({ path: build });
    else await page.evaluate(`import("${moduleUrl(build)}").then((all) => { RAPIER = all; })`);
  }
  for (const [name] of pairs) {
    const [folder] = ADAPTERS[name].entry.split("/");
    await page.addScriptTag({ path: `packages/${folder}/dist/truearc-${name}${suffix}.min.js` });
  }
  return { page, errors };
}

function shoot(page: Page, name: Name, global: string): Promise<Played> {
  const call = `shots.${ADAPTERS[name].shot}(${ADAPTERS[name].engine}, ${global})`;
  return page.evaluate(`import("${SHOTS}").then((shots) => ${call})`);
}

test.each([...NEWEST, ...OLDER])(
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

test("all the scripts work on one page, each under its own name", async () => {
  const { page, errors } = await open(NEWEST);
  for (const [name] of NEWEST) expectExact(await shoot(page, name, `truearc.${name}`));
  await page.close();
  expect(errors).toEqual([]);
});

test("so do the lite scripts, which name the full entry for what they lack", async () => {
  const { page, errors } = await open(NEWEST, "-lite");
  for (const [name] of NEWEST)
    expectLite(await shoot(page, name, `truearc.${name}`), ADAPTERS[name].entry);
  await page.close();
  expect(errors).toEqual([]);
});
