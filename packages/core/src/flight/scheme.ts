/**
 * One free-flight step of an engine, under a constant acceleration G:
 * `v' = a*v + b*G` and `x' = x + c*v + d*G`. The coefficients carry the engine's velocity unit.
 */
export interface Scheme {
  /** Seconds per step. */
  timestep: number;
  /** The share of the velocity that a step keeps. */
  a: number;
  /** Velocity gained in a step, per unit of acceleration. */
  b: number;
  /** Distance moved in a step, per unit of velocity. */
  c: number;
  /** Distance moved in a step, per unit of acceleration. */
  d: number;
  /** The speed to which the engine cuts any faster body, or Infinity. */
  maxSpeed: number;
}
