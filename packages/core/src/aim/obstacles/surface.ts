import {
  type ContactPoint,
  contains,
  crossing,
  edgesOf,
  nearestOn,
  normalOf,
  outwardSign,
  reachOf,
} from "../../math/outline.js";
import { distance, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";

/** The place on a solid surface that a target point stands for. */
export interface Surface {
  /** Where the projectile's centre is when it has just landed there. */
  centre: Vec;
  /** Whether a hit is within `range` of it, on a like face, with no roof or wall in between. */
  isReachedBy(hit: ContactPoint, range: number): boolean;
}

/** Two faces are alike if their normals are within 45°. */
const SAME_FACE = Math.SQRT1_2;

/** A point this deep in a solid, in projectile radii, still means its surface. */
const MAX_DEPTH = 3;

/** The centre is aimed this share of the projectile's reach from the surface, so that it touches. */
const LANDING_DEPTH = 0.9;

/** A point is too near a surface for the projectile's centre within this many of its reaches. */
const TOO_NEAR = 1.1;

/** A line with no inside is landed on from above, unless it is steeper than this cosine. */
const LEVEL_ENOUGH = 0.3;

/** The surface that a point is on, just inside or just above. */
export function surfaceAt<B>(launcher: Launcher<B>, target: Vec): Surface | undefined {
  const { body, radius, up, stepper } = launcher;
  const surroundings = launcher.surroundings();
  const outlines = surroundings.outlinesNear(target, (MAX_DEPTH + 1) * radius);
  const solid = (point: Vec) => outlines.some((outline) => contains(outline, point));
  let found: { point: Vec; normal: Vec } | undefined;
  let nearest = MAX_DEPTH * radius;

  for (const outline of outlines) {
    const thin = outline.points.length > 1 && outline.radius < radius / MAX_DEPTH;
    const outward = outline.closed ? outwardSign(outline) : 0;
    for (const edge of edgesOf(outline)) {
      const core = nearestOn(edge, target);
      if (distance(core, target) - outline.radius > nearest) continue;
      const side = normalOf(edge);
      const facing = up && Math.abs(dot(side, up)) > LEVEL_ENOUGH ? up : minus(stepper.start, core);
      // A polygon is landed on from outside, a line from above or the near side, a round shape anywhere.
      const normal =
        outward || thin
          ? withLength(side, outward || Math.sign(dot(side, facing)))
          : withLength(minus(target, core), 1);
      const point = plus(core, normal, outline.radius);
      // At a corner two faces are equally near, and the upper one is what a player means.
      const gap = distance(point, target) - (up ? 1e-3 * radius * dot(normal, up) : 0);
      // An edge that faces another solid, as between two tiles, is no surface.
      if (gap >= nearest || solid(plus(point, normal, radius / 4))) continue;
      nearest = gap;
      found = { point, normal };
    }
  }
  if (!found) return undefined;
  const { point, normal } = found;
  const reach = Math.max(
    0,
    reachOf(surroundings.outlines(body), surroundings.read(body), withLength(normal, -1)),
  );
  // Where the projectile fits, the target is a point in the air.
  if (!solid(target) && distance(target, point) > TOO_NEAR * reach) return undefined;
  const centre = plus(point, normal, LANDING_DEPTH * reach);

  function isReachedBy(hit: ContactPoint, range: number): boolean {
    if (dot(hit.normal, normal) < SAME_FACE || distance(hit.point, point) > range) return false;
    const way = [plus(point, normal, radius / 4), centre, plus(hit.point, hit.normal, reach)];
    const edges = surroundings.outlinesNear(point, range + radius).flatMap(edgesOf);
    const [first] = [0, 1].flatMap((i) =>
      edges
        .flatMap((edge) => crossing(edge, way[i], way[i + 1]) ?? [])
        .sort((a, b) => distance(a.point, way[i]) - distance(b.point, way[i])),
    );
    // A fast hit lies inside the ground, so the way to it may end by going in at the face that was hit.
    return !first || dot(first.normal, hit.normal) >= SAME_FACE;
  }

  return { centre, isReachedBy };
}
