import type { PredictorOptions } from "truearc";
import { type Adapter, type Reason, readTimestep } from "truearc/adapter";
import { p2Adapter, type RecordingParts } from "./adapter.js";
import { asPhaser } from "./engine/phaser.js";
import { readWorld } from "./engine/version.js";

/** A World of p2-es or p2, as far as its type is needed to tell its body type. */
export interface P2World<B> {
  bodies: B[];
  narrowphase: object;
}

/** Phaser CE's `game.physics.p2`. */
export interface PhaserP2<B> {
  world: P2World<B>;
  frameRate: number;
  useElapsedTime: boolean;
}

const KILLED: Reason = {
  cause: "game-code",
  message:
    "A sprite was killed in this frame, and Phaser takes its body out only in the next. Predict again then.",
};

/** Checks what `createPredictor` was given, and makes the adapter for it. */
export function connect<B>(
  world: P2World<B> | PhaserP2<B>,
  options: PredictorOptions<B>,
  recording?: RecordingParts,
): Adapter<B> {
  const phaser = asPhaser(world);
  const live = readWorld(phaser?.world ?? world);
  const given = readTimestep(options, "seconds", {});
  const timestep = () => given ?? (phaser?.useElapsedTime ? undefined : phaser?.frameRate);
  const doubtAhead = () => (phaser?._toRemove?.length ? { step: 1, reason: KILLED } : undefined);
  // The adapter's own type for a body covers every version of p2.
  return p2Adapter(live, timestep, doubtAhead, recording) as unknown as Adapter<B>;
}
