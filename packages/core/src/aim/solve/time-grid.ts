import { MAX_STEPS } from "../../input/span.js";
import { SHORTEST } from "../../math/roots.js";

/** Flight times from almost 0 to `last`, each the next whole step or `ratio` times the one before. */
export function timeGrid(last: number, ratio: number): number[] {
  const grid = [SHORTEST];
  for (let n = 1; n < last; n = Math.max(n + 1, Math.floor(n * ratio))) grid.push(n);
  grid.push(last);
  return grid;
}

/** Flight times tried first when the target stays put and the closed form holds. */
export const WIDE_GRID = timeGrid(MAX_STEPS, 2);
