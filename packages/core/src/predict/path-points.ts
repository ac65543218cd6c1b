import { reject } from "../input/error.js";
import {
  checkOptions,
  type Keys,
  oneOf,
  readFlag,
  readFunction,
  readPositive,
} from "../input/read.js";
import type { View } from "../input/viewport.js";
import { between, distance, nearestShare, type Vec } from "../math/vector.js";

/** Which points of a path to take. With neither `every` nor `spacing`, one for each step. */
export interface PointsOptions {
  /** One point for this many steps. */
  every?: number;
  /** One point for this distance along the path, in world units. */
  spacing?: number;
  /** True ends with the path's last point, even if that is not a whole gap after the one before. */
  last?: boolean;
  /** Gives the points in pixels. */
  view?: View;
}

/** The most points that one call returns. */
const MAX_POINTS = 1_000_000;

const KEYS: Keys<PointsOptions> = { every: true, spacing: true, last: true, view: true };

export const pointAt = (xy: Float64Array, step: number): Vec => ({
  x: xy[2 * step],
  y: xy[2 * step + 1],
});

/** Evenly spaced points on the line through a path's `xy`. */
export function pointsAlong(xy: Float64Array, options: PointsOptions): Vec[] {
  checkOptions("points", options, KEYS);
  const { view, last = false } = options;
  if (view !== undefined) readFunction("view.toScreen", view?.toScreen);
  const key = oneOf(options, ["every", "spacing"]);
  const gap = key ? readPositive(key, options[key]) : 1;
  const corners = Array.from({ length: xy.length / 2 }, (_, step) => pointAt(xy, step));
  const lengths = corners
    .slice(1)
    .map((corner, i) => (key === "spacing" ? distance(corners[i], corner) : 1));
  const least = lengths.reduce((sum, length) => sum + length, 0) / MAX_POINTS;
  if (gap < least) reject(`${key}`, `at least ${least} on this path`, gap, "over-limit");

  const points = [corners[0]];
  let covered = 0;
  lengths.forEach((length, i) => {
    const end = covered + length;
    for (let next = points.length * gap; next <= end; next = points.length * gap) {
      const t = (next - covered) / length;
      points.push(next < end ? between(corners[i], corners[i + 1], t) : corners[i + 1]);
    }
    covered = end;
  });
  if (readFlag("last", last) && (points.length - 1) * gap < covered)
    points.push(corners[corners.length - 1]);
  return view ? points.map((point) => view.toScreen(point)) : points;
}

/** The first fractional step at which the line through a path's `xy` is nearest to a point. */
export function nearestStep(
  xy: Float64Array,
  point: Vec,
  jumps: (step: number) => boolean,
): number {
  let from = pointAt(xy, 0);
  let best = 0;
  let least = distance(from, point);
  for (let step = 1; 2 * step < xy.length; step++) {
    const to = pointAt(xy, step);
    const share = jumps(step) ? 1 : nearestShare(from, to, point);
    const gap = distance(between(from, to, share), point);
    if (gap < least) {
      least = gap;
      best = step - 1 + share;
    }
    from = to;
  }
  return best;
}
