import { norm, type Vec, ZERO } from "../../math/vector.js";

/** A launch velocity (x, y) that is at `point` at step `n`. NaN where there is none. */
export class Arc implements Vec {
  x = NaN;
  y = NaN;
  n = NaN;
  point: Vec = ZERO;
  /** How far the body has moved by then, for each unit of launch velocity. */
  gain = NaN;
  /** Its velocity then. */
  endX = NaN;
  endY = NaN;
}

/** An arc that has been flown. */
export interface FlownArc {
  velocity: Vec;
  n: number;
  miss: number;
  exactSteps: number;
  /** Whether it arrived and kept the constraint. */
  good: boolean;
  /** The arc that it came from, and the velocity by which that was aimed off. */
  arc: Arc;
  bias: Vec;
}

/** An arc for searches to overwrite. They read it at once, and allocating one costs more than its sums. */
export const SCRATCH = new Arc();

export function speedOf({ x, y }: Vec): number {
  return norm(x, y);
}
