// The part of the benchmark that is bundled for a browser.
import { createPredictor as onMatter } from "@truearc/matter";
import { createPredictor as onP2 } from "@truearc/p2";
import { createPredictor as onPlanck } from "@truearc/planck";
import matter from "matter-js";
import * as p2 from "p2-es";
import * as planck from "planck";
import { scenes } from "../examples/playground/scenes/index.ts";
import { engines } from "../examples/playground/stage/engines.ts";
import { Stage } from "../examples/playground/stage/stage.ts";
import { castle, poolTable } from "../test/support/levels.js";
import { MatterSim } from "../test/support/matter-sim.js";
import { P2Sim } from "../test/support/p2-sim.js";
import { PlanckSim } from "../test/support/planck-sim.js";
import { baselineOf, preview, timeEachFrame } from "./frames.js";
import { timeOnce } from "./measure.js";
import { playRound } from "./step-speed.js";

const SIMS = {
  planck: (options = {}) => new PlanckSim(planck, onPlanck, options),
  p2: (options = {}) => new P2Sim(p2, onP2, options),
  matter(options = {}) {
    const engine = matter.Engine.create();
    const createPredictor = (given) => onMatter(engine, { matter, ...given });
    return new MatterSim(matter, { engine, createPredictor }, options);
  },
};

export const knows = (family) => family in SIMS;

export const play = (family, game) => playRound(SIMS[family], game);

const FRAMES = 60;

const LEVELS = {
  castle,
  pool: Object.assign((sim) => poolTable(sim), { world: { gravity: [0, 0] } }),
};

export function drag(family, level) {
  if (!knows(family)) return undefined;
  const engine = { create: SIMS[family] };
  const baseline = baselineOf(engine, LEVELS[level], FRAMES);
  return { baseline, times: timeEachFrame(engine, LEVELS[level], FRAMES, preview) };
}

export function repeat(family, level) {
  if (!knows(family)) return undefined;
  return timeEachFrame({ create: SIMS[family] }, LEVELS[level], FRAMES, (game) => preview(game, 0));
}

/** The frames of the Level that warm it up, and those that are timed: two swings of the longest rope. */
const LEVEL_FRAMES = [200, 400];

/** The mean time of the Level's preview with the sling drawn at a rope, and of its second world for as many steps. */
export async function aimAtRope(family) {
  if (!(family in engines)) return undefined;
  const settings = { gravity: 10, damping: 0.2, wind: 0, rate: 60, option: "on" };
  const stage = new Stage((await engines[family].load())(), settings);
  const level = scenes.level.start(stage);
  level.press({ x: 94, y: 486 });
  level.move({ x: 110, y: 510 }, true);

  const spent = { preview: 0, steps: 0, second: 0, secondSteps: 0 };
  const { predict } = stage.predictor;
  stage.predictor.predict = (...args) => {
    let path;
    spent.preview += timeOnce(() => (path = predict(...args)));
    spent.steps += path.steps;
    return path;
  };
  // The Level's own stage is stepped past this, so it times only the second world's.
  const { step } = Stage.prototype;
  Stage.prototype.step = function () {
    spent.second += timeOnce(() => step.call(this));
    spent.secondSteps++;
  };
  for (const frames of LEVEL_FRAMES) {
    for (const key in spent) spent[key] = 0;
    for (let frame = 0; frame < frames; frame++) {
      step.call(stage);
      level.update();
    }
  }
  const frames = LEVEL_FRAMES.at(-1);
  return {
    preview: spent.preview / frames,
    second: ((spent.second / spent.secondSteps) * spent.steps) / frames,
  };
}
