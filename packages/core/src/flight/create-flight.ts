import { reject } from "../input/error.js";
import { checkOptions, type Keys, readNumber, readPositive, readVec } from "../input/read.js";
import { type VecLike, ZERO } from "../math/vector.js";
import { type Flight, flightOf } from "./flight.js";
import { schemeStepper } from "./motion.js";
import type { Scheme } from "./scheme.js";
import { type ForceEachStep, readExternalForce } from "./stepper.js";

/** The start of a flight with no engine behind it, in the units of its scheme. */
export interface FlightStart {
  /** Default (0, 0). */
  position?: VecLike;
  /** Default (0, 0). */
  velocity?: VecLike;
  /** A constant acceleration. Default (0, 0). */
  gravity?: VecLike;
  /** A further acceleration in each step; the body's mass is 1. */
  forceEachStep?: ForceEachStep;
}

const KEYS: Keys<FlightStart> = {
  position: true,
  velocity: true,
  gravity: true,
  forceEachStep: true,
};

/** The flight of a point under a {@link Scheme}, with no engine and no world. */
export function createFlight(scheme: Scheme, start: FlightStart = {}): Flight {
  checkOptions("createFlight", start, KEYS);
  readPositive("scheme.timestep", scheme?.timestep);
  for (const key of ["a", "b", "c", "d"] as const) readNumber(`scheme.${key}`, scheme[key]);
  if (!(scheme.maxSpeed > 0)) reject("scheme.maxSpeed", "above 0", scheme.maxSpeed);
  const { position = ZERO, velocity = ZERO, gravity = ZERO } = start;
  const { x: vx, y: vy } = readVec("velocity", velocity);
  const state = { ...readVec("position", position), vx, vy, angle: 0, spin: 0 };
  const stepper = schemeStepper({ scheme, start: state, gravity: readVec("gravity", gravity) });
  return flightOf(stepper, readExternalForce(start.forceEachStep));
}
