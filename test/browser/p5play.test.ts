import { execSync } from "node:child_process";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchChromium } from "./chromium.js";

const SCRIPTS = [
  "node_modules/p5/lib/p5.min.js",
  "node_modules/p5play/planck.min.js",
  "node_modules/p5play/p5play.js",
  "packages/planck/dist/truearc-planck.min.js",
];

/** Throws a ball through a curtain that it overlaps, at some crates. p5play's own loop steps the world. */
const SKETCH = `new Promise((resolve) => new p5((p) => {
  let ball, crates, curtain, predictor, path, doubts;
  const real = [];
  const launch = { velocity: [7, -3] };
  p.setup = () => {
    new p.Canvas(800, 600);
    p.world.gravity.y = 10;
    new p.Sprite(400, 580, 2000, 40, "static");
    curtain = new p.Sprite(250, 400, 20, 400, "static");
    crates = [0, 1, 2].map((i) => new p.Sprite(520, 535 - 50 * i, 50, 50));
    ball = new p.Sprite(100, 450, 30);
    ball.overlaps(curtain);
    predictor = truearc.createPredictor(p.world, { trustListeners: true });
  };
  p.draw = () => {
    if (p.frameCount < 5) return;
    if (!path) {
      path = predictor.predict(ball.body, { ...launch, steps: 120 });
      doubts = truearc.createPredictor(p.world).predict(ball.body, { ...launch, steps: 120 }).doubts;
      predictor.launch(ball.body, launch);
    }
    const { x, y } = ball.body.getWorldCenter();
    if (real.push(x, y) < path.xy.length) return;
    p.noLoop();
    const nameOf = (sprite) => sprite === curtain ? "curtain" : crates.includes(sprite) ? "crate" : "floor";
    const hits = path.hits.map((hit) => (hit.sensor ? "through " : "") + nameOf(hit.body.sprite));
    resolve({ real, predicted: [...path.xy], exactSteps: path.exactSteps, hits,
      doubted: doubts.map(({ cause, body, step }) => [cause, nameOf(body.sprite), step - path.hits[0].step]) });
  };
}))`;

interface Played {
  real: number[];
  predicted: number[];
  exactSteps: number;
  hits: string[];
  /** The doubts of a predictor that does not trust listeners, with their steps counted from the first hit. */
  doubted: unknown[];
}

let browser: Browser;

beforeAll(async () => {
  execSync("npm run build -w packages/planck");
  browser = await launchChromium();
});

afterAll(() => browser?.close());

test("a p5play sprite is predicted exactly, through what it overlaps and into what it does not", async () => {
  const page = await browser.newPage({ offline: true });
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  for (const path of SCRIPTS) await page.addScriptTag({ path });
  const { real, predicted, exactSteps, hits, doubted } = await page.evaluate<Played>(SKETCH);
  expect(predicted).toEqual(real);
  expect(exactSteps).toBe(120);
  expect(hits[0]).toBe("through curtain");
  expect(hits).toContain("crate");
  expect(doubted).toEqual([["listener", "curtain", 0]]);
  expect(errors).toEqual([]);
});
