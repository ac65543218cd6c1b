import { norm, plus, type Vec, ZERO } from "../math/vector.js";
import type { Scheme } from "./scheme.js";
import type { Stepper } from "./stepper.js";
import type { Kinematics } from "./track.js";

/** The least that describes a body's free flight: where it starts, and the scheme that steps it. */
export interface Motion {
  /** The centre of mass and its velocity at step 0. */
  start: Kinematics;
  scheme: Scheme;
  /** Acceleration from gravity. */
  gravity: Vec;
  /** The scheme of the angle. Default: `scheme`, with no cap. */
  spinScheme?: Scheme;
  /** Default 1. */
  mass?: number;
  /** A force that acts in the first step only. Default: none. */
  pendingForce?: Vec;
  /** The relative rounding error of the engine's numbers: 2 ** -23 for Float32. Default: a double's. */
  precision?: number;
}

/** Steps a motion by its scheme. That is right to within rounding, so no step is called exact. */
export function schemeStepper(motion: Motion): Stepper {
  const { start, scheme, gravity, mass = 1, pendingForce = ZERO } = motion;
  const { a, b, c, d, maxSpeed } = scheme;
  const spinScheme = motion.spinScheme ?? { ...scheme, maxSpeed: Infinity };
  const pendingAcceleration = plus(ZERO, pendingForce, 1 / mass);
  return {
    start,
    scheme,
    spinScheme,
    gravity,
    pendingAcceleration,
    pendingSpinAcceleration: 0,
    inverseMass: { x: 1 / mass, y: 1 / mass },
    sleepSpeed: 0,
    sleepSteps: 0,
    irregularSteps: 0,
    precision: motion.precision ?? Number.EPSILON,
    constrained: false,
    run(track, from, to, forceAt) {
      let { x, y, vx, vy, angle, spin } = start;
      for (let step = from; step < to; step++) {
        const unforced = step === from ? plus(gravity, pendingAcceleration) : gravity;
        const { x: ax, y: ay } = forceAt ? plus(unforced, forceAt(step), 1 / mass) : unforced;
        const cut = Math.min(1, maxSpeed / norm(a * vx + b * ax, a * vy + b * ay));
        x += (c * vx + d * ax) * cut;
        y += (c * vy + d * ay) * cut;
        vx = (a * vx + b * ax) * cut;
        vy = (a * vy + b * ay) * cut;
        angle += spinScheme.c * spin;
        spin *= spinScheme.a;
        track.set(step + 1, x, y, vx, vy, angle, spin);
      }
      return from;
    },
  };
}
