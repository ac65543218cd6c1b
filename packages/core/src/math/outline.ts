import { least } from "./sampling.js";
import {
  across,
  between,
  distance,
  dot,
  minus,
  nearestShare,
  plus,
  type Vec,
  withLength,
  ZERO,
} from "./vector.js";

/** A shape in world space: a point, a line or a polygon, thickened by `radius`. */
export interface Outline {
  points: Vec[];
  radius: number;
  /** True for a filled polygon, false for an open line. */
  closed: boolean;
}

/** Where two bodies touch. The normal points from the first toward the second. */
export interface ContactPoint {
  point: Vec;
  normal: Vec;
}

/** A straight piece of an outline. */
export interface Edge {
  from: Vec;
  to: Vec;
}

/** The edges of an outline. A circle has one, of no length. */
export function edgesOf({ points, closed }: Outline): Edge[] {
  const count = closed || points.length === 1 ? points.length : points.length - 1;
  return points.slice(0, count).map((from, i) => ({ from, to: points[(i + 1) % points.length] }));
}

/** One of the two unit normals of an edge. */
export function normalOf({ from, to }: Edge): Vec {
  return withLength(across(minus(to, from)), 1);
}

/** 1 if a closed outline's {@link normalOf} points outward, and -1 if inward. */
export function outwardSign(outline: Outline): number {
  const [origin] = outline.points;
  const turns = edgesOf(outline).map(({ from, to }) =>
    dot(minus(from, origin), across(minus(to, origin))),
  );
  return Math.sign(turns.reduce((sum, turn) => sum + turn));
}

/** Where the line from `a` to `b` goes through an edge, with the normal on the side of `a`. */
export function crossing(edge: Edge, a: Vec, b: Vec): ContactPoint | undefined {
  const { from, to } = edge;
  const before = (a.y - from.y) * (to.x - from.x) - (a.x - from.x) * (to.y - from.y);
  const after = (b.y - from.y) * (to.x - from.x) - (b.x - from.x) * (to.y - from.y);
  if (before > 0 === after > 0) return undefined;
  const point = between(a, b, before / (before - after));
  if (dot(minus(from, point), minus(to, point)) > 0) return undefined;
  return { point, normal: withLength(normalOf(edge), before > 0 ? 1 : -1) };
}

export function nearestOn({ from, to }: Edge, point: Vec): Vec {
  return between(from, to, nearestShare(from, to, point));
}

export function distanceTo(edge: Edge, point: Vec): number {
  return distance(nearestOn(edge, point), point);
}

/** The point of the line `way` that is nearest to an edge. */
export function nearestApproach(way: Edge, edge: Edge): Vec {
  const ends = [way.from, way.to, nearestOn(way, edge.from), nearestOn(way, edge.to)];
  return crossing(edge, way.from, way.to)?.point ?? least(ends, (end) => distanceTo(edge, end));
}

/** Whether a point is in an outline, or within `margin` of it. */
export function contains(outline: Outline, point: Vec, margin = 0): boolean {
  let inside = false;
  for (const edge of edgesOf(outline)) {
    if (distanceTo(edge, point) < outline.radius + margin) return true;
    const { from, to } = edge;
    if (from.y > point.y === to.y > point.y) continue;
    if (point.x < between(from, to, (point.y - from.y) / (to.y - from.y)).x) inside = !inside;
  }
  return inside && outline.closed;
}

/** How far shapes reach from a point: along a unit `direction`, or in any. */
export function reachOf(outlines: Outline[], centre: Vec, direction?: Vec): number {
  let reach = direction ? -Infinity : 0;
  for (const { points, radius } of outlines) {
    for (const point of points) {
      const out = direction ? dot(minus(point, centre), direction) : distance(point, centre);
      reach = Math.max(reach, out + radius);
    }
  }
  return reach;
}

/** A point of a body's own frame in world space. */
export function placed(x: number, y: number, origin: Vec, angle: number): Vec {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  return { x: origin.x + cos * x - sin * y, y: origin.y + sin * x + cos * y };
}

/** The length round some outlines. */
export function lengthOf(outlines: Outline[]): number {
  let length = 0;
  for (const outline of outlines) {
    length += 2 * Math.PI * outline.radius;
    for (const { from, to } of edgesOf(outline)) length += distance(from, to);
  }
  return length;
}

/** A circle gets at least this many points. */
const LEAST_ON_CIRCLE = 8;

/** Points along outlines, about `spacing` apart, with their normals. An open line has two sides. */
export function pointsAlong(outlines: Outline[], spacing: number): ContactPoint[] {
  return outlines.flatMap((outline) => {
    const { points, radius, closed } = outline;
    const at = (core: Vec, normal: Vec) => ({ point: plus(core, normal, radius), normal });
    if (points.length === 1) {
      const length = Math.max(LEAST_ON_CIRCLE, 4 * Math.ceil((Math.PI * radius) / 2 / spacing));
      const turn = (2 * Math.PI) / length;
      return Array.from({ length }, (_, i) => at(points[0], placed(1, 0, ZERO, i * turn)));
    }
    return (closed ? [outwardSign(outline)] : [1, -1]).flatMap((sign) => {
      const found: ContactPoint[] = [];
      for (const edge of edgesOf(outline)) {
        const normal = withLength(normalOf(edge), sign);
        const length = distance(edge.from, edge.to);
        const pieces = Math.ceil(length / spacing);
        // Short edges, as of a polygon that stands for a circle, share their points.
        const last = found.at(-1);
        if (pieces <= 1 && last && distance(last.point, edge.from) < spacing - length) continue;
        for (let i = 0; i <= pieces; i++)
          found.push(at(between(edge.from, edge.to, i / pieces || 0), normal));
      }
      return found;
    });
  });
}
