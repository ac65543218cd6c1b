import type { Body, World } from "planck";
import type { LitePredictor } from "truearc";
import { bindLitePredictor } from "truearc/adapter";
import { connect, type PlanckOptions } from "./connect.js";

export * from "truearc";
export type { PlanckOptions };

/** What this entry's `createPredictor` gives. */
export type PlanckPredictor = LitePredictor<Body>;

/** Makes a predictor that only predicts and launches. Its paths are those of `@truearc/planck`. */
export function createPredictor(world: World, options: PlanckOptions = {}): PlanckPredictor {
  return bindLitePredictor(connect(world, options), options, "@truearc/planck");
}
