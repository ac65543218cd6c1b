// What truearc costs the game's own steps.
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import watching from "./habits.js";
import { note, reportAtMost } from "./report.js";

/** The game's steps may take this many times as long. */
const UNSLOWED = 1.05;

/** Rules hand out Actors and check what they are given, which listeners do not. */
const RULES_OVER_LISTENERS = 1.25;

const ROUNDS = 16;

const file = (path) => fileURLToPath(new URL(path, import.meta.url));

/**
 * The time of one player's steps over another's. They take turns, so that both meet the same load,
 * and each stretch of steps counts at its quickest, which leaves out warming up.
 */
async function compare(...players) {
  const best = players.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [i, play] of players.entries())
      best[i] = (await play()).map((time, stretch) => Math.min(time, best[i][stretch] ?? time));
  }
  const [first, second] = best.map((times) => times.reduce((sum, each) => sum + each));
  return first / second;
}

function inNode(name, games, limit) {
  async function run({ family }) {
    const workers = games.map(
      (game) => new Worker(file("step-worker.js"), { workerData: { family, game }, execArgv: [] }),
    );
    const playerOf = (worker) => async () => {
      worker.postMessage("play");
      return (await once(worker, "message"))[0];
    };
    try {
      reportAtMost(name, await compare(...workers.map(playerOf)), limit);
    } finally {
      await Promise.all(workers.map((worker) => worker.terminate()));
    }
  }
  return { name, run };
}

/** A page's clock is coarse unless it is served with these. */
const ISOLATED = {
  "Content-Type": "text/html",
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};

function inChromium(name, games, limit) {
  async function run({ family }) {
    const { build, runnerImport } = await import("vite");
    const [{ output }] = await build({
      configFile: false,
      logLevel: "error",
      define: { "process.env.SCALE": "1" },
      build: { write: false, lib: { entry: file("page.js"), formats: ["iife"], name: "bench" } },
    });
    const { module } = await runnerImport(file("../test/browser/chromium.ts"));
    const browser = await module.launchChromium();
    const server = createServer((_, response) => response.writeHead(200, ISOLATED).end());
    try {
      await once(server.listen(0, "127.0.0.1"), "listening");
      const players = [];
      for (const game of games) {
        const page = await browser.newPage();
        await page.goto(`http://127.0.0.1:${server.address().port}/`);
        await page.addScriptTag({ content: output[0].code });
        if (!(await page.evaluate((each) => globalThis.bench.knows(each), family)))
          return note(name, "   no page for this engine");
        players.push(() => page.evaluate((args) => globalThis.bench.play(...args), [family, game]));
      }
      reportAtMost(name, await compare(...players), limit);
    } finally {
      await browser.close();
      server.close();
    }
  }
  return { name, run };
}

export default [
  ...watching,
  inNode("game's steps with an idle predictor", ["idle", "plain"], UNSLOWED),
  inNode("game's steps, rules over listeners", ["rules", "listeners"], RULES_OVER_LISTENERS),
  inNode("game's steps after a prediction, Node", ["predicted", "plain"], UNSLOWED),
  inChromium("game's steps after a prediction, Chromium", ["predicted", "plain"], UNSLOWED),
];
