/** A function of the flight time, in steps. NaN where there is no such flight. */
export type Curve = (n: number) => number;

/** Iteration limits. Each search is down to rounding well before its limit. */
const ROOT_ITERATIONS = 60;
const GOLDEN_ITERATIONS = 48;

/** The shortest flight that is considered, in steps. */
export const SHORTEST = 1e-6;

/** The whole step at which a curve is lowest, if it has one valley between grid points. */
export function lowestStep(f: Curve, grid: readonly number[]): number {
  let best = 1;
  let least = Infinity;
  for (let i = 1; i < grid.length; i++) {
    const value = f(grid[i]);
    if (value < least) {
      least = value;
      best = i;
    }
  }
  let low = Math.ceil(grid[best - 1]);
  let high = grid[best + 1] ?? grid[best];
  while (low < high) {
    const middle = (low + high) >> 1;
    const next = f(middle + 1);
    const here = f(middle);
    if (next < here || (Number.isNaN(here) && middle < grid[best])) low = middle + 1;
    else high = middle;
  }
  return f(low) <= least ? low : grid[best];
}

/** The same, to a fraction of a step, by golden-section search. */
export function lowest(f: Curve, grid: readonly number[]): number {
  const step = lowestStep(f, grid);
  let low = Math.max(step - 1, SHORTEST);
  let high = Math.min(step + 1, grid[grid.length - 1]);
  for (let i = 0; i < GOLDEN_ITERATIONS; i++) {
    const cut = (high - low) * 0.382;
    if (f(low + cut) < f(high - cut)) high -= cut;
    else low += cut;
  }
  return f(low) < f(step) ? low : step;
}

/** Where a curve changes sign between grid points, earliest first and `most` at most. */
export function roots(f: Curve, grid: readonly number[], most = Infinity): number[] {
  const found: number[] = [];
  let before = f(grid[0]);
  for (let i = 1; i < grid.length && found.length < most; i++) {
    const value = f(grid[i]);
    if (!value ? value === 0 && before : before * value < 0) {
      found.push(rootBetween(f, grid[i - 1], grid[i], before, value));
    }
    before = value;
  }
  return found;
}

/** The two roots on either side of a dip that the grid stepped over, if it reaches 0. */
export function hiddenRoots(f: Curve, grid: readonly number[]): number[] {
  const sign = Math.sign(grid.map(f).find((value) => value) ?? 0);
  const upright = (n: number) => sign * f(n);
  const step = lowestStep(upright, grid);
  const dip = upright(step) < 0 ? step : lowest(upright, grid);
  const after = grid.findIndex((n) => n > dip);
  return after > 0 ? roots(f, [grid[after - 1], dip, grid[after]]) : [];
}

/** The root nearest to `n`, within half of `n` and up to `last`. With none, where the curve comes nearest to 0 there. */
export function rootNear(f: Curve, n: number, last: number): number {
  const around = (middle: number, reach: number) => [
    Math.max(middle - reach, SHORTEST),
    middle,
    Math.min(middle + reach, last),
  ];
  const nearest = (times: number[]) => times.sort((a, b) => Math.abs(a - n) - Math.abs(b - n))[0];
  for (const reach of [0.01, 1, n / 2]) {
    const time = nearest(roots(f, around(n, reach)));
    if (time) return time;
  }
  // Near the edge of range, the low arc and the high one may both lie between two of those times.
  const grid = around(Math.ceil(n), Math.ceil(n / 2));
  return nearest(hiddenRoots(f, grid)) ?? lowest((time) => Math.abs(f(time)), grid);
}

/** False position, halving the weight of an end that stays put (the Illinois method). `within` is a share of the root. */
export function rootBetween(
  f: Curve,
  from: number,
  to: number,
  atFrom: number,
  atTo: number,
  within = 1e-13,
): number {
  let a = from;
  let b = to;
  let fa = atFrom;
  let fb = atTo;
  for (let i = 0; i < ROOT_ITERATIONS && fb && Math.abs(b - a) > within * b; i++) {
    const n = b - (fb * (b - a)) / (fb - fa);
    const value = f(n);
    if (n === b || Number.isNaN(value)) break;
    if (value * fb < 0) {
      a = b;
      fa = fb;
    } else fa /= 2;
    b = n;
    fb = value;
  }
  return b;
}
