import type { Predictor as AnyPredictor, PredictorOptions } from "truearc";
import { bindPredictor } from "truearc/adapter";
import { matterAdapter } from "./adapter.js";
import { connectPhaser, type HasBody, type MatterScene } from "./connect-phaser.js";
import { createRecording } from "./recording/recording.js";

export * from "truearc";
export type { HasBody, MatterScene } from "./connect-phaser.js";

/** The core's type, taking sprites as well as bodies. */
export type Predictor<B, In = B | HasBody> = AnyPredictor<B, In>;

/** What `createPredictor` gives. For typed bodies, write `PhaserPredictor<MatterJS.BodyType>`. */
export type PhaserPredictor<B = unknown> = Predictor<B>;

/**
 * Makes a predictor for the Matter world of a scene in Phaser 3.60 or later. Sprites go wherever bodies do.
 * Lengths are in px, velocities in px per 1/60 s, and `timestep` in milliseconds.
 */
export function createPredictor<B = unknown>(
  scene: MatterScene<B>,
  options: PredictorOptions<B> = {},
): PhaserPredictor<B> {
  const runtime = connectPhaser(scene, options);
  const adapter = matterAdapter(runtime, options, createRecording(runtime));
  return bindPredictor(adapter, options as PredictorOptions) as unknown as PhaserPredictor<B>;
}
