import { contains, crossing, distanceTo, type Edge, edgesOf, placed } from "../math/outline.js";
import { distance, minus, type Vec, withLength } from "../math/vector.js";
import type { Course } from "./course.js";
import { GaveUp } from "./effort.js";

/** Walls are looked for this many of the body's inner radii from the goal, along rays at least this many radians apart. */
const RANGE = 80;
const FINEST = 2e-3;

/** The most edges that are tried out as walls. */
const MAX_WALLS = 48;

/** The place on a wall that is seen from the goal in some direction. */
interface Sight<B> {
  body: B;
  edge: Edge;
  point: Vec;
}

/**
 * Whether fixed walls shut the goal off from the start, so that no shot reaches it however it bounces.
 * They do if those that can be seen from it make a ring with no gap that the body fits through.
 */
export function isEnclosed<B>({ launcher, around, goal }: Course<B>): boolean {
  if (launcher.mayPass || goal.mark.moves || !launcher.collide) return false;
  const { start, barrel, tolerance = 0 } = launcher;
  const gap = around.innerRadius;
  if (!gap || tolerance > gap) return false;
  const middle = goal.mark.at(0);
  const walls = around
    .bodiesNear(middle, RANGE * gap)
    .filter((body) => body !== goal.body && around.isFixed(body));
  const edges = walls.map((body) => around.outlines(body).flatMap(edgesOf));

  function firstWall(to: Vec): Sight<B> | undefined {
    if (launcher.effort.deadline.passed()) throw new GaveUp();
    let sight: Sight<B> | undefined;
    for (const [i, body] of walls.entries()) {
      for (const edge of edges[i]) {
        const point = crossing(edge, middle, sight?.point ?? to)?.point;
        if (point) sight = { body, edge, point };
      }
    }
    return sight;
  }

  const ring = new Map<Edge, Sight<B>>();
  const { x, y } = withLength(minus(start, middle), RANGE * gap);
  /** Whether the ring is whole between two sights, at these angles from the way to the start. */
  function isShut(from: number, to: number, first?: Sight<B>, last?: Sight<B>): boolean {
    // A muzzle may poke through a wall.
    if (!first || !last || distanceTo(first.edge, start) <= barrel) return false;
    ring.set(first.edge, first);
    const isJoined = first.edge === last.edge || distance(first.point, last.point) <= gap;
    if (isJoined && to - from < Math.PI) return true;
    const half = (from + to) / 2;
    const sight = to - from > FINEST ? firstWall(placed(x, y, middle, half)) : undefined;
    return isShut(from, half, first, sight) && isShut(half, to, sight, last);
  }
  const nearest = firstWall(start);
  if (!isShut(0, 2 * Math.PI, nearest, nearest) || ring.size > MAX_WALLS) return false;

  // A target may poke through one too. A place inside a wall shows nothing.
  const outlines = walls.flatMap((body) => around.outlines(body));
  const places = goal
    .marks(false)
    .map((mark) => mark.at(0))
    .filter((place) => !outlines.some((outline) => contains(outline, place)));
  if ((goal.size && !places.length) || places.some(firstWall)) return false;
  return [...ring.values()].every(({ body, point }) => {
    const [face] = around.facesNear(point, gap, [body]);
    return face && around.feel(face)?.solid;
  });
}
