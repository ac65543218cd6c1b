// What truearc costs the game's own steps.
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { inChromium } from "./chromium.js";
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

function inPages(name, games, limit) {
  const run = ({ family }) =>
    inChromium(async (open) => {
      const players = [];
      for (const game of games) {
        const call = await open();
        if (!(await call("knows", family))) return note(name, "   no page for this engine");
        players.push(() => call("play", family, game));
      }
      reportAtMost(name, await compare(...players), limit);
    });
  return { name, run };
}

export default [
  ...watching,
  inNode("game's steps with an idle predictor", ["idle", "plain"], UNSLOWED),
  inNode("game's steps, rules over listeners", ["rules", "listeners"], RULES_OVER_LISTENERS),
  inNode("game's steps after a prediction, Node", ["predicted", "plain"], UNSLOWED),
  inPages("game's steps after a prediction, Chromium", ["predicted", "plain"], UNSLOWED),
];
