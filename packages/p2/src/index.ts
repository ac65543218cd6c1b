import type { Predictor, PredictorOptions } from "truearc";
import { bindPredictor, type Reason, readTimestep, reject } from "truearc/adapter";
import { p2Adapter } from "./adapter.js";
import type { World } from "./internals.js";

export * from "truearc";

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

/** A handle on a p2 world whose bodies are of type `B`. */
export type P2Predictor<B = unknown> = Predictor<B>;

const KILLED: Reason = {
  cause: "game-code",
  message:
    "A sprite was killed in this frame, and Phaser takes its body out only in the next. Predict again then.",
};

/** Makes a handle on a live p2-es or p2 world. Lengths are in the world's units and times in seconds. */
export function createPredictor<B = unknown>(
  world: P2World<B> | PhaserP2<B>,
  options: PredictorOptions = {},
): P2Predictor<B> {
  const phaser = (world as Partial<PhaserP2<B>> | undefined)?.frameRate
    ? (world as PhaserP2<B>)
    : undefined;
  const live = (phaser?.world ?? world) as unknown as World | undefined;
  if (!live?.overlapKeeper) return reject("world", "a World of p2-es 1.x or p2 0.7", world);
  const given = readTimestep(options, "seconds", { timestep: true });
  const timestep = () => given ?? (phaser?.useElapsedTime ? undefined : phaser?.frameRate);
  // Phaser takes a killed sprite's body out only as the next frame begins.
  const leaving = () => (phaser as { _toRemove?: unknown[] } | undefined)?._toRemove?.length;
  const doubtAhead = () => (leaving() ? { step: 1, reason: KILLED } : undefined);
  return bindPredictor(p2Adapter(live, timestep, doubtAhead), options) as unknown as P2Predictor<B>;
}
