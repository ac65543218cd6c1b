import type { Body, World } from "planck";
import type { Predictor } from "truearc";
import { bindPredictor, fail, reject } from "truearc/adapter";
import { type PlanckOptions, planckAdapter } from "./adapter.js";
import type * as internals from "./internals/index.js";

export * from "truearc";
export type { PlanckOptions };

/** The handle that `createPredictor` gives. */
export type PlanckPredictor = Predictor<Body>;

/** Makes a handle on a live planck world. Lengths are in the world's units and times in seconds. */
export function createPredictor(world: World, options: PlanckOptions = {}): PlanckPredictor {
  const live = world as unknown as internals.World | undefined;
  if (!live?.m_broadPhase || !live.m_solver) return reject("world", "a planck World", world);
  // planck does not publish its version. These fields came and went on the way to 1.0.
  if (!live.s_step || "m_proxyCount" in live.m_broadPhase) {
    const version = live.s_step ? "a prerelease of planck 1.0" : "planck-js 0.3 or older";
    fail("unsupported", `This world is from ${version}. truearc supports planck 1.0.6 and later.`);
  }
  return bindPredictor(planckAdapter(live, options), options) as unknown as PlanckPredictor;
}
