// The schemes that `createFlight` users can take ready-made.
import type { Scheme } from "./scheme.js";

/** The milliseconds that Matter's velocities are measured over. */
export const MATTER_BASE_DELTA = 1000 / 60;

/**
 * planck: gravity, then damping, then the move. `timestep` is in seconds, and `maxTranslation` is
 * the longest move in one step, in world units.
 */
export function planckScheme(timestep: number, damping = 0, maxTranslation = 2): Scheme {
  const a = 1 / (1 + timestep * damping);
  const b = a * timestep;
  return { timestep, a, b, c: b, d: b * timestep, maxSpeed: maxTranslation / timestep };
}

/** p2: damping, then gravity, then the move. `timestep` is in seconds. */
export function p2Scheme(timestep: number, damping = 0.1): Scheme {
  const a = (1 - damping) ** timestep;
  return { timestep, a, b: timestep, c: a * timestep, d: timestep * timestep, maxSpeed: Infinity };
}

/**
 * Matter: Verlet with linear drag. `delta` is in milliseconds, velocities in px per 1/60 s and
 * accelerations in px per ms², so default gravity is (0, 0.001).
 */
export function matterScheme(delta: number, frictionAir = 0.01, timeScale = 1): Scheme {
  const h = delta * timeScale;
  const ratio = h / MATTER_BASE_DELTA;
  const a = 1 - frictionAir * ratio;
  const b = h * MATTER_BASE_DELTA;
  return { timestep: delta / 1000, a, b, c: a * ratio, d: h * h, maxSpeed: Infinity };
}

/**
 * Rapier: gravity and the move in each of `substeps` (its `numSolverIterations`), then damping.
 * `timestep` is in seconds. From version 0.20, `maxSpeed` is 400 length units per second.
 */
export function rapierScheme(timestep: number, damping = 0, substeps = 4, maxSpeed = 400): Scheme {
  const a = 1 / (1 + timestep * damping);
  const d = (timestep * timestep * (substeps + 1)) / (2 * substeps);
  // The cap acts before the damping.
  return { timestep, a, b: a * timestep, c: timestep, d, maxSpeed: a * maxSpeed };
}
