import type { Body, World } from "planck";
import type { PredictorOptions } from "truearc";
import { type Adapter, optional, readPositive, readTimestep } from "truearc/adapter";
import { planckAdapter, type RecordingParts } from "./adapter.js";
import { readWorld } from "./engine/version.js";

/** The options of planck's `createPredictor`. The timestep and the counts default to what the world last stepped with. */
export interface PlanckOptions extends PredictorOptions<Body> {
  /** The second argument of `world.step`. */
  velocityIterations?: number;
  /** The third argument of `world.step`. */
  positionIterations?: number;
}

/** Checks what `createPredictor` was given, and makes the adapter for it. */
export function connect(
  world: World,
  options: PlanckOptions,
  recording?: RecordingParts,
): Adapter<Body> {
  const live = readWorld(world);
  const timestep = readTimestep(options, "seconds", {
    velocityIterations: true,
    positionIterations: true,
  });
  const [velocityIterations, positionIterations] = (
    ["velocityIterations", "positionIterations"] as const
  ).map((name) => optional(readPositive, name, options[name]));
  const checked = { timestep, velocityIterations, positionIterations };
  // The adapter's own type for a body shows the fields that planck's hides.
  return planckAdapter(live, checked, recording) as unknown as Adapter<Body>;
}
