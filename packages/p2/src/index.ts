import type { Predictor, PredictorOptions } from "truearc";
import { bindPredictor, readTimestep, reject } from "truearc/adapter";
import { p2Adapter } from "./adapter.js";
import type { World } from "./internals.js";

export * from "truearc";

/** A World of p2-es or p2, as far as its type is needed to tell its body type. */
export interface P2World<B> {
  bodies: B[];
  narrowphase: object;
}

/** Makes a handle on a live p2-es or p2 world. Lengths are in the world's units and times in seconds. */
export function createPredictor<B = unknown>(
  world: P2World<B>,
  options: PredictorOptions = {},
): Predictor<B> {
  const live = world as unknown as World | undefined;
  if (!live?.overlapKeeper) return reject("world", "a World of p2-es 1.x or p2 0.7", world);
  return bindPredictor(
    p2Adapter(live, readTimestep(options, "seconds", { timestep: true })),
  ) as unknown as Predictor<B>;
}
