import { readVec } from "../input.js";
import { type Vec, type VecLike, withLength } from "../vector.js";
import type { Scheme } from "./scheme.js";
import { type Kinematics, type State, type Track, toState } from "./track.js";

/** The force that the game itself applies before every step: a vector, or a function of the state. */
export type ForceEachStep = VecLike | ((state: State) => VecLike);

/** A checked {@link ForceEachStep}. */
export type Wind = Vec | ((state: State) => Vec);

/** Gives the game's force, given that `track` is filled up to `step`. */
export type Push = (step: number) => Vec;

/** A body at the moment of launch, as plain data. It does not change when the world does. */
export interface Stepper {
  /** The state at step 0. */
  start: Kinematics;
  scheme: Scheme;
  /** The same for the angle. */
  spinScheme: Scheme;
  /** Acceleration from gravity. */
  gravity: Vec;
  /** Acceleration from pending forces, which act in the first step only. */
  kick: Vec;
  /** Angular acceleration from pending torque. */
  spinKick: number;
  /** Acceleration per unit of force, on each axis. */
  inverseMass: Vec;
  /** The body may fall asleep after `sleepSteps` steps slower than this. 0 if it cannot. */
  sleepSpeed: number;
  sleepSteps: number;
  /** For this many steps the schemes alone do not describe the flight. Usually 0. */
  irregularSteps: number;
  /** The relative rounding error of the engine's numbers. */
  precision: number;
  /** True if joints or other bodies act on it even in mid-air, so that only a shadow is right. */
  tied: boolean;
  /** The factor by which the engine stretches this body's time, where it has one. */
  timeScale?: number;
  /** The centre of mass in the body's frame, where the engine tells it from the origin. */
  centre?: Vec;
  /**
   * Fills steps `from + 1` to `to` of the track with the engine's own arithmetic, `start` being
   * step `from`. Returns the last step that is sure to be exact.
   */
  run(track: Track, from: number, to: number, push?: Push): number;
}

export function readWind(value: ForceEachStep | undefined): Wind | undefined {
  if (typeof value === "function") return (state) => readVec("forceEachStep()", value(state));
  return value === undefined ? undefined : readVec("forceEachStep", value);
}

export function toPush(wind: Wind | undefined, stepper: Stepper, track: Track): Push | undefined {
  if (typeof wind !== "function") return wind && (() => wind);
  return (step) => wind(toState(track.get(step), step, stepper.scheme.timestep, stepper.centre));
}

/** Fills a track from step 0 with free flight. */
export function fly(stepper: Stepper, track: Track, steps: number, wind?: Wind): void {
  track.reserve(steps).put(0, stepper.start);
  stepper.run(track, 0, steps, toPush(wind, stepper, track));
}

/** Gravity plus the wind, if that is constant. */
export function acceleration({ gravity, inverseMass }: Stepper, wind?: Wind): Vec {
  if (typeof wind !== "object") return gravity;
  return { x: gravity.x + wind.x * inverseMass.x, y: gravity.y + wind.y * inverseMass.y };
}

/** The unit vector against gravity, or undefined with no gravity. */
export function upOf({ gravity }: Stepper): Vec | undefined {
  return gravity.x || gravity.y ? withLength(gravity, -1) : undefined;
}
