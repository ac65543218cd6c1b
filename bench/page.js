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
import { playRound } from "./step-speed.js";

const SIMS = {
  planck: () => new PlanckSim(planck, onPlanck, {}),
  p2: () => new P2Sim(p2, onP2, {}),
  matter() {
    const engine = matter.Engine.create();
    const createPredictor = (given) => onMatter(engine, { matter, ...given });
    return new MatterSim(matter, { engine, createPredictor }, {});
  },
};

export const knows = (family) => family in SIMS;

export const play = (family, game) => playRound(SIMS[family], game);
