import { MAX_STEPS } from "../../input/span.js";
import { SHORTEST } from "../../math/roots.js";
import { norm, type Vec, ZERO } from "../../math/vector.js";

/** A point that the body's centre is aimed at. */
export interface Mark {
  /** Where it is at a step, whole or fractional. */
  at(step: number): Vec;
  moves: boolean;
}

export function stillMark(point: Vec): Mark {
  return { at: () => point, moves: false };
}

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

/** An arc for searches to overwrite. They read it at once, and allocating one costs more than its sums. */
export const SCRATCH = new Arc();

export function speedOf({ x, y }: Vec): number {
  return norm(x, y);
}

/** Flight times from almost 0 to `last`, each the next whole step or `ratio` times the one before. */
export function timeGrid(last: number, ratio: number): number[] {
  const grid = [SHORTEST];
  for (let n = 1; n < last; n = Math.max(n + 1, Math.floor(n * ratio))) grid.push(n);
  grid.push(last);
  return grid;
}

/** Flight times tried first when the mark stays put and the closed form holds. */
export const WIDE_GRID = timeGrid(MAX_STEPS, 2);
