import type { Predictor, PredictorOptions } from "truearc";
import { bindPredictor } from "truearc/adapter";
import { connect, type P2World, type PhaserP2 } from "./connect.js";
import { liveFingerprints } from "./recording/live-fingerprints.js";
import { P2Recorder } from "./recording/recorder.js";

export * from "truearc";
export type { P2World, PhaserP2 };

/** What `createPredictor` gives, for a world whose bodies are of type `B`. */
export type P2Predictor<B = unknown> = Predictor<B>;

/** Makes a predictor for a live p2-es or p2 world. Lengths are in the world's units and times in seconds. */
export function createPredictor<B = unknown>(
  world: P2World<B> | PhaserP2<B>,
  options: PredictorOptions<B> = {},
): P2Predictor<B> {
  const recording = { fingerprints: liveFingerprints, Recorder: P2Recorder };
  return bindPredictor(connect(world, options, recording), options);
}
