import type Phaser from "phaser";
import type { Predictor } from "truearc";
import { bindPredictor } from "truearc/adapter";
import { type ArcadeBody, type ArcadeInput, type ArcadeOptions, connect } from "./connect.js";
import { prepare } from "./recording/fingerprints.js";
import { ArcadeRecorder } from "./recording/recorder.js";

export * from "truearc";
export type { ArcadeBody, ArcadeOptions, ArcadePair } from "./connect.js";

/** What `createPredictor` gives. It takes a game object wherever it takes a body. */
export type ArcadePredictor = Predictor<ArcadeBody, ArcadeInput>;

/**
 * Makes a predictor for the Arcade world of a scene, in Phaser 3.60 to 4. A position is `body.center`, in px.
 * Velocities are in px per second, angles in radians, and spin in degrees per second, as `setAngularVelocity` takes it.
 */
export function createPredictor(scene: Phaser.Scene, options: ArcadeOptions = {}): ArcadePredictor {
  return bindPredictor(connect(scene, options, { prepare, Recorder: ArcadeRecorder }), options);
}
