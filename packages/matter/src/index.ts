import type { Predictor } from "truearc";
import { bindPredictor } from "truearc/adapter";
import { matterAdapter } from "./adapter.js";
import { connect, type MatterEngine, type MatterOptions } from "./connect.js";
import { createRecording } from "./recording/recording.js";

export * from "truearc";
export type { MatterEngine, MatterOptions } from "./connect.js";

/** What `createPredictor` gives. For typed bodies, write `MatterPredictor<Matter.Body>`. */
export type MatterPredictor<B = unknown> = Predictor<B>;

/** Makes a predictor for a live Matter Engine. Lengths are in px, and velocities in px per 1/60 s. */
export function createPredictor<B = unknown>(
  engine: MatterEngine<B>,
  options: MatterOptions<B> = {},
): Predictor<B> {
  const runtime = connect(engine, options);
  const adapter = matterAdapter(runtime, options, createRecording(runtime));
  return bindPredictor(adapter, options as MatterOptions) as unknown as Predictor<B>;
}
