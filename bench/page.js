// The part of the benchmark that is bundled for a browser.
import { createPredictor as onMatter } from "@truearc/matter";
import { createPredictor as onP2 } from "@truearc/p2";
import { createPredictor as onPlanck } from "@truearc/planck";
import matter from "matter-js";
import * as p2 from "p2-es";
import * as planck from "planck";
import { MatterSim } from "../test/support/matter-sim.js";
import { P2Sim } from "../test/support/p2-sim.js";
import { PlanckSim } from "../test/support/planck-sim.js";
import { plainStepTime, stepTimeAfterPredicting } from "./step-speed.js";

const SIMS = {
  planck: () => new PlanckSim(planck, onPlanck, {}),
  p2: () => new P2Sim(p2, onP2, {}),
  matter() {
    const engine = matter.Engine.create();
    const createPredictor = (given) => onMatter(engine, { matter, ...given });
    return new MatterSim(matter, { engine, createPredictor }, {});
  },
};

/** How many times as long a game's steps take once the page has predicted. */
export function slowdown(family) {
  const create = SIMS[family];
  if (!create) return undefined;
  const before = plainStepTime(create);
  return stepTimeAfterPredicting(create) / before;
}
