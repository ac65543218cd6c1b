import type Phaser from "phaser";
import type { LitePredictor } from "truearc";
import { bindLitePredictor } from "truearc/adapter";
import { type ArcadeBody, type ArcadeInput, type ArcadeOptions, connect } from "./connect.js";

export * from "truearc";
export type { ArcadeBody, ArcadeOptions, ArcadePair } from "./connect.js";

/** What this entry's `createPredictor` gives. It takes a game object wherever it takes a body. */
export type ArcadePredictor = LitePredictor<ArcadeBody, ArcadeInput>;

/** Makes a predictor that only predicts and launches. Its paths are those of `@truearc/arcade`. */
export function createPredictor(scene: Phaser.Scene, options: ArcadeOptions = {}): ArcadePredictor {
  return bindLitePredictor(connect(scene, options), options, "@truearc/arcade");
}
