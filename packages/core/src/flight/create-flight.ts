import { reject } from "../error.js";
import { checkOptions, names, readNumber, readPositive, readVec } from "../input.js";
import { norm, plus, type Vec, type VecLike, ZERO } from "../vector.js";
import { type Flight, flightOf } from "./flight.js";
import type { Scheme } from "./scheme.js";
import { type ForceEachStep, readWind, type Stepper } from "./stepper.js";
import type { Kinematics } from "./track.js";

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

const KEYS = names("position velocity gravity forceEachStep");

/** The flight of a point under a {@link Scheme}, with no engine and no world. */
export function createFlight(scheme: Scheme, start: FlightStart = {}): Flight {
  checkOptions("createFlight", start, KEYS);
  readPositive("scheme.timestep", scheme?.timestep);
  for (const key of ["a", "b", "c", "d"] as const) readNumber(`scheme.${key}`, scheme[key]);
  if (!(scheme.maxSpeed > 0)) reject("scheme.maxSpeed", "above 0", scheme.maxSpeed);
  const { position = ZERO, velocity = ZERO, gravity = ZERO } = start;
  const { x: vx, y: vy } = readVec("velocity", velocity);
  const state = { ...readVec("position", position), vx, vy, angle: 0, spin: 0 };
  const stepper = schemeStepper(scheme, state, readVec("gravity", gravity));
  return flightOf(stepper, readWind(start.forceEachStep));
}

/** A stepper for a point of mass 1 that follows a scheme, with no engine behind it. */
function schemeStepper(scheme: Scheme, start: Kinematics, gravity: Vec): Stepper {
  const { a, b, c, d, maxSpeed } = scheme;
  return {
    start,
    scheme,
    spinScheme: scheme,
    gravity,
    kick: ZERO,
    spinKick: 0,
    inverseMass: { x: 1, y: 1 },
    sleepSpeed: 0,
    sleepSteps: 0,
    irregularSteps: 0,
    precision: Number.EPSILON,
    tied: false,
    run(track, from, to, push) {
      let { x, y, vx, vy } = start;
      for (let step = from; step < to; step++) {
        const pull = push ? plus(gravity, push(step)) : gravity;
        const cut = Math.min(1, maxSpeed / norm(a * vx + b * pull.x, a * vy + b * pull.y));
        x += (c * vx + d * pull.x) * cut;
        y += (c * vy + d * pull.y) * cut;
        vx = (a * vx + b * pull.x) * cut;
        vy = (a * vy + b * pull.y) * cut;
        track.set(step + 1, x, y, vx, vy, 0, 0);
      }
      return to;
    },
  };
}
