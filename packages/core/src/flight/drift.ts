import type { Vec } from "../math/vector.js";

/** Why a body left its path. */
export type DriftCause =
  "launch" | "moved" | "timestep" | "gravity" | "damping" | "contact" | "force";

/** The first departure of a body from its path. */
export interface Drift<B = unknown> {
  /** The step of the path at which it showed. */
  step: number;
  /** How far off the body was then, in world units. It is 0 if the body has only turned. */
  distance: number;
  /** How far its angle was off then, in radians. */
  turn: number;
  /** The cause, for programs to test. */
  cause: DriftCause;
  /** The cause in words, with the fix. */
  message: string;
  /** For "force", unless it was only a torque: the whole force that the game applied in that step, ready for `forceEachStep`. */
  force?: Vec;
  /** For "contact": the body that it touched, or was to touch. */
  body?: B;
}
