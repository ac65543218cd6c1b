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
  let ball, crates, curtain, predictor, path;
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
    predictor = truearc.createPredictor(p.world);
  };
  p.draw = () => {
    if (p.frameCount < 5) return;
    if (!path) {
      path = predictor.predict(ball.body, { ...launch, steps: 120 });
      predictor.launch(ball.body, launch);
    }
    const { x, y } = ball.body.getWorldCenter();
    if (real.push(x, y) < path.xy.length) return;
    p.noLoop();
    const nameOf = (sprite) => sprite === curtain ? "curtain" : crates.includes(sprite) ? "crate" : "floor";
    const hits = path.hits.map((hit) => (hit.sensor ? "through " : "") + nameOf(hit.body.sprite));
    resolve({ real, predicted: [...path.xy], exactSteps: path.exactSteps, hits });
  };
}))`;

interface Played {
  real: number[];
  predicted: number[];
  exactSteps: number;
  hits: string[];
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
  const { real, predicted, exactSteps, hits } = await page.evaluate<Played>(SKETCH);
  expect(predicted).toEqual(real);
  expect(exactSteps).toBe(120);
  expect(hits[0]).toBe("through curtain");
  expect(hits).toContain("crate");
  expect(errors).toEqual([]);
});
