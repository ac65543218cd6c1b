import type { Body, World } from "planck";
import type { Predictor } from "truearc";
import { bindPredictor } from "truearc/adapter";
import { connect, type PlanckOptions } from "./connect.js";
import { liveFingerprints } from "./recording/live-fingerprints.js";
import { PlanckRecorder } from "./recording/recorder.js";

export * from "truearc";
export type { PlanckOptions };

/** What `createPredictor` gives. */
export type PlanckPredictor = Predictor<Body>;

/** Makes a predictor for a live planck world. Lengths are in the world's units and times in seconds. */
export function createPredictor(world: World, options: PlanckOptions = {}): PlanckPredictor {
  const recording = { fingerprints: liveFingerprints, Recorder: PlanckRecorder };
  return bindPredictor(connect(world, options, recording), options);
}
