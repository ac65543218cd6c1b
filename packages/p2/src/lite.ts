import type { LitePredictor, PredictorOptions } from "truearc";
import { bindLitePredictor } from "truearc/adapter";
import { connect, type P2World, type PhaserP2 } from "./connect.js";

export * from "truearc";
export type { P2World, PhaserP2 };

/** What this entry's `createPredictor` gives, for a world whose bodies are of type `B`. */
export type P2Predictor<B = unknown> = LitePredictor<B>;

/** Makes a predictor that only predicts and launches. Its paths are those of `@truearc/p2`. */
export function createPredictor<B = unknown>(
  world: P2World<B> | PhaserP2<B>,
  options: PredictorOptions<B> = {},
): P2Predictor<B> {
  return bindLitePredictor(connect(world, options), options, "@truearc/p2");
}
