import { readVec } from "../input/read.js";
import { plus, type Vec, type VecLike, withLength, ZERO } from "../math/vector.js";
import type { Reason } from "./doubt.js";
import type { Scheme } from "./scheme.js";
import { type Kinematics, type State, type Track, toState } from "./track.js";

/** The force that the game itself applies before every step: a vector, or a function of the state that gives a vector or nothing. */
export type ForceEachStep = VecLike | ((state: State) => VecLike | undefined | null);

/** A checked {@link ForceEachStep}. */
export type ExternalForce = Vec | ((state: State) => Vec);

/** Gives the game's force, given that `track` is filled up to `step`. */
export type ForceAtStep = (step: number) => Vec;

/** A body at the moment of launch, as plain data. It does not change when the world does. */
export interface Stepper {
  /** The state at step 0. */
  start: Kinematics;
  scheme: Scheme;
  /** The same for the angle. */
  spinScheme: Scheme;
  /** Acceleration from gravity. */
  gravity: Vec;
  /**
   * Acceleration from a force that the engine keeps until the game resets it, if there is one. A game that
   * applies an external force has to reset that, so the one replaces the other.
   */
  standingAcceleration?: Vec;
  /** Acceleration from pending forces, which act in the first step only. */
  pendingAcceleration: Vec;
  /** Angular acceleration from pending torque. */
  pendingSpinAcceleration: number;
  /** Acceleration per unit of force, on each axis. */
  inverseMass: Vec;
  /** The body may fall asleep after `sleepSteps` steps slower than this. 0 if it cannot. */
  sleepSpeed: number;
  sleepSteps: number;
  /** For this many steps the schemes alone do not describe the flight. Usually 0; Infinity for a step that is not affine. */
  irregularSteps: number;
  /** The relative rounding error of the engine's numbers. */
  precision: number;
  /** True if joints, other bodies or the game's own code act on it even in mid-air, so that only a shadow is right. */
  constrained: boolean;
  /** Why the flight is in doubt from its first step, if it is. */
  doubt?: Reason;
  /** Why `run` may vouch for fewer steps than it fills. */
  whyInexact?: Reason;
  /** The factor by which the engine stretches this body's time, where it has one. */
  timeScale?: number;
  /** True if the engine may stop a fast body at a surface, and solve the contact only in the next step. */
  sweeps?: boolean;
  /** True if the engine keeps angles between -π and π. */
  wrapsAngle?: boolean;
  /** The centre of mass in the body's frame, where the engine tells it from the origin. */
  centre?: Vec;
  /**
   * Fills steps `from + 1` to `to` of the track with the engine's own arithmetic, `start` being
   * step `from`. Returns the last step that is sure to be exact.
   */
  run(track: Track, from: number, to: number, forceAt?: ForceAtStep): number;
}

export function readExternalForce(value: ForceEachStep | undefined): ExternalForce | undefined {
  if (typeof value === "function")
    return (state) => readVec("forceEachStep()", value(state) ?? ZERO);
  return value === undefined ? undefined : readVec("forceEachStep", value);
}

export function forceAlong(
  externalForce: ExternalForce | undefined,
  stepper: Stepper,
  track: Track,
): ForceAtStep | undefined {
  if (typeof externalForce !== "function") return externalForce && (() => externalForce);
  return (step) =>
    externalForce(toState(track.get(step), step, stepper.scheme.timestep, stepper.centre));
}

/** Fills a track from step 0 with free flight. */
export function fly(
  stepper: Stepper,
  track: Track,
  steps: number,
  externalForce?: ExternalForce,
): void {
  track.wrapsAngle = !!stepper.wrapsAngle;
  track.reserve(steps).put(0, stepper.start);
  stepper.run(track, 0, steps, forceAlong(externalForce, stepper, track));
}

/** Gravity plus the external force, if that is constant, or else plus any standing force. */
export function accelerationOf(
  { gravity, standingAcceleration, inverseMass }: Stepper,
  externalForce?: ExternalForce,
): Vec {
  if (!externalForce && standingAcceleration) return plus(gravity, standingAcceleration);
  if (typeof externalForce !== "object") return gravity;
  return {
    x: gravity.x + externalForce.x * inverseMass.x,
    y: gravity.y + externalForce.y * inverseMass.y,
  };
}

/** The unit vector against gravity, or undefined with no gravity. */
export function upOf({ gravity }: Stepper): Vec | undefined {
  return gravity.x || gravity.y ? withLength(gravity, -1) : undefined;
}
