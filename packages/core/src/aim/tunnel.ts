import { contains, distanceTo, edgesOf, nearestApproach } from "../math/outline.js";
import { between, distance, type Vec } from "../math/vector.js";
import type { Hit, PathBuffer } from "../predict/path.js";
import { hitAt } from "./hits.js";
import type { Launcher } from "./launcher.js";
import type { Surroundings } from "./surroundings.js";

/** A body has gone into a wall once its centre is within this share of its inner radius of it. */
const SUNK = 0.5;

/** A fast body sinks into what it lands on. Within this many radii of its hit, that is no tunnel. */
const LANDING = 3;

/**
 * The wall or resting body that a flight gets past by step `until` without being stopped, if there is one. Engines
 * with no swept test allow that, but nobody asks for it. `arrival` is the hit that ends the flight.
 */
export function wallSkipped<B>(
  { launcher, around }: { launcher: Launcher<B>; around: Surroundings<B> },
  path: PathBuffer<B>,
  until: number,
  arrival?: Hit<B | null>,
): Hit<B> | undefined {
  if (!launcher.collide) return undefined;
  const { innerRadius } = around;
  const margin = SUNK * innerRadius;
  const passed = path.hits.filter((hit) => !hit.solid).map((hit) => hit.body);
  // Once the flight has hit a mover, no mover is known to be where it was.
  const stir = path.hits.find((hit) => hit.solid && !around.isFixed(hit.body))?.step ?? Infinity;
  const wallsNear = (point: Vec, range: number, orMovers = false) =>
    around
      .bodiesNear(point, range)
      .filter((body) => (orMovers || around.isFixed(body)) && !passed.includes(body));
  const isSunk = (point: Vec) =>
    wallsNear(point, margin).some((wall) =>
      around.outlines(wall).some((outline) => contains(outline, point, margin)),
    );

  let from: Vec = path.track.get(0);
  for (let step = 1; step <= Math.ceil(until); step++) {
    const to = path.track.get(Math.min(step, until));
    // The engine sees every wall that a slower body comes to.
    const isFast = distance(from, to) > innerRadius && !path.isTeleported(step);
    // It has also seen one that the body is in. What counts is on which side the body comes out.
    if (isFast && step < until && isSunk(to)) continue;
    const way = { from, to };
    from = to;
    for (const body of isFast
      ? wallsNear(between(way.from, to, 0.5), distance(way.from, to), step < stir)
      : []) {
      for (const outline of around.outlines(body)) {
        for (const edge of edgesOf(outline)) {
          const point = nearestApproach(way, edge);
          if (distanceTo(edge, point) >= outline.radius + margin) continue;
          const lands =
            step >= until && arrival && distance(point, arrival.point) <= LANDING * launcher.radius;
          if (lands || contains(outline, way.from, margin) || !around.stays(body)) continue;
          const [face] = around.facesNear(point, launcher.radius, [body]);
          if (face && around.feel(face)?.solid) return hitAt(path, step, face);
        }
      }
    }
  }
  return undefined;
}
