import {
  contains,
  crossing,
  type Edge,
  edgesOf,
  nearestOn,
  type Outline,
} from "../../math/outline.js";
import { between, distance, plus, type Vec } from "../../math/vector.js";
import type { Hit, PathBuffer } from "../../predict/path.js";
import { samplesBetween } from "../../predict/terrain.js";
import type { Launcher } from "../launcher.js";
import { RIM } from "./faces.js";

/** Steps that are asked about at once, since most of a path is far from any wall. */
const STRETCH = 8;

/** A point, and a distance from it within which all of these points lie. */
function circleAround(points: Vec[]): [middle: Vec, range: number] {
  const middle = between(points[0], points[points.length - 1], 0.5);
  return [middle, points.reduce((most, point) => Math.max(most, distance(middle, point)), 0)];
}

/**
 * The wall that a real flight gets past before step `until` though it should not, if any: the centre
 * goes through it, or the whole body skips it between two steps. Engines with no swept test allow
 * that, but nobody asks for it. `target` is no wall. This overwrites the launcher's path.
 */
export function tunnelled<B>(
  launcher: Launcher<B>,
  path: PathBuffer<B>,
  until: number,
  target?: B,
): Hit<B> | undefined {
  const { track, steps, hits } = path;
  const { radius } = launcher;
  const surroundings = launcher.surroundings();
  const last = Math.min(until, steps);
  const points = Array.from({ length: Math.ceil(last) + 1 }, (_, i) =>
    track.get(Math.min(i, last)),
  );
  const passed = new Set(hits.filter((hit) => !hit.solid && !hit.sensor).map((hit) => hit.body));
  const isWall = (body: B) => body !== target && !passed.has(body) && surroundings.isFixed(body);
  const wallsNear = (point: Vec, range: number) =>
    surroundings.bodiesNear(point, range).filter(isWall);

  // Terrain can have thousands of edges, so those within the flight's range are picked out once.
  const [middle, range] = circleAround(points);
  const inRange = (edge: Edge) => distance(nearestOn(edge, middle), middle) <= range;
  const shapes = new Map<B, { outlines: Outline[]; edges: Edge[] }>();
  function shapeOf(wall: B): { outlines: Outline[]; edges: Edge[] } {
    let shape = shapes.get(wall);
    if (!shape) {
      const outlines = surroundings.outlines(wall);
      shape = { outlines, edges: outlines.flatMap(edgesOf).filter(inRange) };
      shapes.set(wall, shape);
    }
    return shape;
  }

  // A fast body sinks into what it lands on before the engine pushes it back.
  const sunk = (point: Vec) =>
    wallsNear(point, 0).some((wall) =>
      shapeOf(wall).outlines.some((each) => contains(each, point)),
    );
  while (points.length > 1 && sunk(points[points.length - 1])) points.pop();
  // An edge that is crossed twice was crossed and crossed back.
  const probes = new Map<Edge | number, Vec[]>();
  let edges: Edge[] = [];
  for (let step = 1; step < points.length; step++) {
    if (step % STRETCH === 1) {
      const walls = wallsNear(...circleAround(points.slice(step - 1, step + STRETCH)));
      edges = walls.flatMap((wall) => shapeOf(wall).edges);
    }
    if (path.isTeleported(step)) continue;
    const [from, to] = [points[step - 1], points[step]];
    for (const edge of edges) {
      const spot = crossing(edge, from, to);
      if (!spot || probes.delete(edge)) continue;
      probes.set(
        edge,
        [0, RIM, -RIM].map((off) => plus(spot.point, spot.normal, off * radius)),
      );
    }
    // The last two steps may be the landing.
    if (step > last - 2 || distance(from, to) <= 2 * radius) continue;
    probes.set(step, samplesBetween(from, to, 2 * radius).slice(0, -1));
  }

  // Only the engine knows its filters, so it is asked what the body would touch.
  for (const probe of [...probes.values()].flat()) {
    if (!wallsNear(probe, radius).length) continue;
    const hit = launcher.probe(probe).hits.find((each) => each.solid && isWall(each.body));
    if (hit) return hit;
  }
  return undefined;
}
