import { reject } from "../../input/error.js";
import { readNumber, readVec } from "../../input/read.js";
import { between, clamp, distance, norm, type Vec, type VecLike } from "../../math/vector.js";

/** Anything that can be measured along its length, such as an SVG path element. */
export interface Measurable {
  /** In world units. */
  getTotalLength(): number;
  /** The point that is this many world units along. */
  getPointAtLength(length: number): VecLike;
}

/** Points, a function of progress from 0 to 1, or something measurable; all in world units. */
export type Route = readonly VecLike[] | ((progress: number) => VecLike) | Measurable;

/** A route by distance. */
export interface Course {
  length: number;
  at(distance: number): Vec;
}

/** The most points that a route may have. */
const MAX_POINTS = 1_000_000;

/** Samples that measure the length of a function's route. */
const FUNCTION_SAMPLES = 4096;

/** A smoothed route has about this many pieces in all, and between these many for each span. */
const SMOOTH_PIECES = 65_536;
const FEWEST_PIECES = 4;
const MOST_PIECES = 256;

/** `closed` asks for a last span back to the first point. */
export function readCourse(route: Route, smooth: boolean, closed: boolean): Course {
  if (Array.isArray(route)) {
    if (!route.length || route.length > MAX_POINTS) {
      const code = route.length ? "over-limit" : "bad-input";
      reject("The route's point count", `from 1 to ${MAX_POINTS}`, route.length, code);
    }
    const count = route.length + (closed ? 1 : 0);
    const pointAt = (i: number) => readVec("route", route[i % route.length], i);
    if (!smooth) return polyline(count, pointAt);
    const points = Array.from({ length: count }, (_, i) => pointAt(i));
    const corners = points.filter((point, i) => !i || distance(point, points[i - 1]));
    return corners.length > 2 ? spline(corners, closed) : polyline(count, pointAt);
  }
  const course = typeof route === "function" ? sampled(route) : measured(route as Measurable);
  return closed ? joined(course, line(course.at(course.length), course.at(0))) : course;
}

export function joined(first: Course, second: Course): Course {
  return {
    length: first.length + second.length,
    at: (s) => (s <= first.length ? first.at(s) : second.at(s - first.length)),
  };
}

export function line(from: Vec, to: Vec): Course {
  return polyline(2, (i) => (i ? to : from));
}

/** Straight lines through some points, or `along(i, t)` at that share of the line from point i. */
function polyline(
  count: number,
  pointAt: (i: number) => Vec,
  along?: (i: number, t: number) => Vec,
): Course {
  // Flat arrays, since the garbage collector would make a long list of objects cost more per point.
  const [xs, ys, marks] = [0, 1, 2].map(() => new Float64Array(count));
  const corner = (i: number) => ({ x: xs[i], y: ys[i] });
  for (let i = 0; i < count; i++) {
    ({ x: xs[i], y: ys[i] } = pointAt(i));
    if (i) marks[i] = marks[i - 1] + norm(xs[i] - xs[i - 1], ys[i] - ys[i - 1]);
  }
  const last = count - 1;
  return {
    length: marks[last],
    at(s) {
      if (s >= marks[last]) return corner(last);
      let low = 0;
      let high = last;
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (marks[middle] <= s) low = middle;
        else high = middle;
      }
      const t = Math.max(0, (s - marks[low]) / (marks[high] - marks[low]));
      return along ? along(low, t) : between(corner(low), corner(high), t);
    },
  };
}

function sampled(route: (progress: number) => VecLike): Course {
  const at = (i: number, t = 0) => readVec("route()", route((i + t) / FUNCTION_SAMPLES));
  return polyline(FUNCTION_SAMPLES + 1, at, at);
}

function measured(route: Measurable): Course {
  if (typeof route?.getTotalLength !== "function" || typeof route.getPointAtLength !== "function") {
    reject("route", "points, a function, or have getTotalLength and getPointAtLength", route);
  }
  const length = readNumber("route.getTotalLength()", route.getTotalLength(), 0);
  const at = (s: number) => route.getPointAtLength(clamp(s, 0, length));
  return { length, at: (s) => readVec("route.getPointAtLength()", at(s)) };
}

/** A centripetal Catmull-Rom curve through the points, which makes no loops, as short lines. */
function spline(points: readonly Vec[], closed: boolean): Course {
  const last = points.length - 1;
  const pieces = clamp(Math.floor(SMOOTH_PIECES / last), FEWEST_PIECES, MOST_PIECES);
  const before = closed ? points[last - 1] : between(points[1], points[0], 2);
  const after = closed ? points[1] : between(points[last - 1], points[last], 2);
  return polyline(last * pieces + 1, (index) => {
    const i = Math.floor(index / pieces);
    if (index === i * pieces) return points[i];
    const [p, q, r, s] = [
      points[i - 1] ?? before,
      points[i],
      points[i + 1],
      points[i + 2] ?? after,
    ];
    const [a, b, c] = [distance(p, q), distance(q, r), distance(r, s)].map(Math.sqrt);
    const t = (index / pieces - i) * b;
    const middle = between(q, r, t / b);
    const early = between(between(p, q, 1 + t / a), middle, (a + t) / (a + b));
    const late = between(middle, between(r, s, (t - b) / c), t / (b + c));
    return between(early, late, t / b);
  });
}
