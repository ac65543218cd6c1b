// What truearc costs the game's own steps.
import { fileURLToPath } from "node:url";
import { busyScenes } from "../test/support/busy-scenes.js";
import { note, reportAtMost } from "./report.js";
import { plainStepTime, stepTime, stepTimeAfterPredicting } from "./step-speed.js";

/** The game's steps may take this many times as long. */
const UNSLOWED = 1.05;

/** Rules hand out Actors and check what they are given, which listeners do not. */
const RULES_OVER_LISTENERS = 1.25;

const ruled = busyScenes["pegs, 100 far balls, wind, blocks"];
const file = (path) => fileURLToPath(new URL(path, import.meta.url));

let plain;
const baseline = (engine) => {
  plain ??= plainStepTime(engine.create);
  return plain;
};

async function inChromium({ family }) {
  const { build, runnerImport } = await import("vite");
  const [{ output }] = await build({
    configFile: false,
    logLevel: "error",
    build: { write: false, lib: { entry: file("page.js"), formats: ["iife"], name: "bench" } },
  });
  const { module } = await runnerImport(file("../test/browser/chromium.ts"));
  const browser = await module.launchChromium();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: output[0].code });
    const ratio = await page.evaluate((name) => globalThis.bench.slowdown(name), family);
    const label = "game's steps after a prediction, Chromium";
    if (ratio) reportAtMost(label, ratio, UNSLOWED);
    else note(label, "   no page for this engine");
  } finally {
    await browser.close();
  }
}

// The rows that do not predict come first.
export default [
  {
    name: "game's steps with an idle handle",
    baseline,
    run(engine, before) {
      const idle = stepTime(engine.create, (sim) => sim.predictor);
      reportAtMost(this.name, idle / before, UNSLOWED);
    },
  },
  {
    name: "game's steps with live rules over listeners",
    baseline: (engine) => stepTime(engine.create, (_, { listen }) => listen(), ruled),
    run(engine, listeners) {
      const addRules = (sim, { rules }) => rules.map((rule) => sim.predictor.addRule(rule));
      const ratio = stepTime(engine.create, addRules, ruled) / listeners;
      reportAtMost(this.name, ratio, RULES_OVER_LISTENERS);
    },
  },
  {
    name: "game's steps after a prediction, Node",
    baseline,
    run(engine, before) {
      reportAtMost(this.name, stepTimeAfterPredicting(engine.create) / before, UNSLOWED);
    },
  },
  { name: "game's steps after a prediction, Chromium", run: inChromium },
];
