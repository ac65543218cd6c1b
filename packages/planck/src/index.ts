import type { Body, World } from "planck";
import type { Predictor } from "truearc";
import { bindPredictor, reject } from "truearc/adapter";
import { type PlanckOptions, planckAdapter } from "./adapter.js";
import type * as internals from "./internals/index.js";

export * from "truearc";
export type { PlanckOptions };

/** The handle that `createPredictor` gives. */
export type PlanckPredictor = Predictor<Body>;

/** Makes a handle on a live planck world. Lengths are in the world's units and times in seconds. */
export function createPredictor(world: World, options: PlanckOptions = {}): PlanckPredictor {
  const live = world as unknown as internals.World | undefined;
  if (!live?.s_step) return reject("world", "a planck World, version 1.4.2 or later", world);
  return bindPredictor(planckAdapter(live, options)) as unknown as PlanckPredictor;
}
