import {
  type ContactPoint,
  contains,
  crossing,
  edgesOf,
  nearestOn,
  normalOf,
  outwardSign,
} from "../../math/outline.js";
import { across, distance, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";

/** The place on a solid surface that a target point stands for. */
export interface Surface<B> extends ContactPoint {
  body: B;
  /** True if the point may stand for another face as well, as at a corner. */
  ambiguous: boolean;
  /** A place just off an unlike face that the point may stand for as well. */
  otherSide?: Vec;
  /** Where the projectile's centre is when it has just landed there. */
  centre: Vec;
  /** Other places for its centre from which it lands near enough, nearest first. */
  around: Vec[];
  /** Whether a hit is within `range` of it, on a like face, with no roof or wall in between. */
  isReachedBy(hit: ContactPoint, range: number): boolean;
}

/** Two faces are alike if their normals are within 45°. */
const SAME_FACE = Math.SQRT1_2;

/** A point this deep in a solid, in projectile radii, still means its surface. */
const MAX_DEPTH = 3;

/** The centre is aimed this share of the projectile's reach from the surface, so that it touches. */
export const LANDING_DEPTH = 0.9;

/** Further places to aim at: in radii along the surface, and in reaches out of it. */
const AROUND = [
  [0, 1],
  [0.5, 0.95],
  [-0.5, 0.95],
  [1, 0.95],
  [-1, 0.95],
  [0.6, 0.7],
  [-0.6, 0.7],
];

const NUDGES = [
  { x: 1, y: 0 },
  { x: -1, y: 0 },
  { x: 0, y: 1 },
  { x: 0, y: -1 },
];

/** A point is too near a surface for the projectile's centre within this many of its reaches. */
const TOO_NEAR = 1.1;

/** A line with no inside is landed on from above, unless it is steeper than this cosine. */
const LEVEL_ENOUGH = 0.3;

/** The surface that a point is on, just inside or just above. */
export function surfaceAt<B>(
  launcher: Launcher<B>,
  target: Vec,
  nudged = false,
): Surface<B> | undefined {
  const { radius, up, stepper } = launcher;
  const surroundings = launcher.surroundings();
  const shapes = surroundings
    .bodiesNear(target, (MAX_DEPTH + 1) * radius)
    .flatMap((body) => surroundings.outlines(body).map((outline) => ({ body, outline })));
  const solid = (point: Vec) => shapes.some(({ outline }) => contains(outline, point));
  let found: (ContactPoint & { body: B; atCorner: boolean }) | undefined;
  let nearest = MAX_DEPTH * radius;
  const faces: ContactPoint[] = [];

  for (const { body, outline } of shapes) {
    const thin = outline.points.length > 1 && outline.radius < radius / MAX_DEPTH;
    const outward = outline.closed ? outwardSign(outline) : 0;
    for (const edge of edgesOf(outline)) {
      const core = nearestOn(edge, target);
      if (distance(core, target) - outline.radius > nearest + radius) continue;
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
      if (solid(plus(point, normal, radius / 4))) continue;
      faces.push({ point, normal });
      if (gap >= nearest) continue;
      nearest = gap;
      const atCorner =
        !!outward && [edge.from, edge.to].some((end) => distance(end, core) < radius / 4);
      found = { body, point, normal, atCorner };
    }
  }
  // Where two walls overlap, the nearest part of each face may lie in the other, with open air just beside it.
  for (const way of found || nudged || !solid(target) ? [] : NUDGES) {
    const beside = surfaceAt(launcher, plus(target, way, radius), true);
    if (beside && distance(beside.point, target) < nearest) return { ...beside, ambiguous: true };
  }
  if (!found) return undefined;
  const { point, normal } = found;
  const reach = surroundings.reach(withLength(normal, -1), stepper.start.angle);
  // Where the projectile fits, the target is a point in the air.
  if (!solid(target) && distance(target, point) > TOO_NEAR * reach) return undefined;
  const centre = plus(point, normal, LANDING_DEPTH * reach);

  /** A fast body sinks in before it is stopped, and may then meet the buried side of the next tile. */
  function surfaced(hit: ContactPoint, range: number): ContactPoint {
    const height = dot(minus(hit.point, point), normal);
    if (Math.abs(dot(hit.normal, normal)) >= SAME_FACE || height > radius / 4) return hit;
    const above = plus(hit.point, normal, -height);
    const ground = surroundings.outlinesNear(above, 3 * radius + range);
    // One that is below the surface and in open air has not come through it.
    const middle = plus(hit.point, hit.normal, reach);
    const sunk =
      dot(minus(middle, point), normal) > 0 || ground.some((each) => contains(each, middle));
    if (height < -range || !sunk) return hit;
    const isGround = (side: number) => {
      const under = plus(plus(above, across(normal), side * radius), normal, -radius / 4);
      return ground.some((outline) => contains(outline, under));
    };
    return isGround(2) && isGround(-2) ? { point: above, normal } : hit;
  }

  function isReachedBy(touch: ContactPoint, range: number): boolean {
    const hit = surfaced(touch, range);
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

  const around = AROUND.map(([along, out]) =>
    plus(plus(point, across(normal), along * radius), normal, out * reach),
  );
  // A point in the middle of a thin wall may mean either side of it.
  const other = faces.find((face) => {
    const alike = dot(face.normal, normal);
    const range = alike > -SAME_FACE ? radius : 3 * distance(target, point);
    return alike < SAME_FACE && distance(face.point, point) <= range;
  });
  const otherSide = other && plus(other.point, other.normal, LANDING_DEPTH * reach);
  return { ...found, ambiguous: found.atCorner || !!other, otherSide, centre, around, isReachedBy };
}

/** A body is dropped on a face from this many inner radii off, at that many a step, for this many steps. */
const DROP_PACE = 0.3;
const DROP_STEPS = 8;

/** Whether the body is stopped if it comes at a face from outside. A filter or a rule may let it through. */
export function holds<B>(launcher: Launcher<B>, { point, normal }: ContactPoint): boolean {
  const { start, scheme } = launcher.stepper;
  const surroundings = launcher.surroundings();
  const reach = surroundings.reach(withLength(normal, -1), start.angle);
  const pace = DROP_PACE * (surroundings.innerRadius() || launcher.radius);
  const from = plus(point, normal, reach + pace);
  const path = launcher.probe(from, withLength(normal, -pace / Math.abs(scheme.c)), DROP_STEPS);
  // A contact that was there before the drop does not begin, but it shows in how far the body gets.
  const depth = dot(minus(from, path.track.get(DROP_STEPS)), normal);
  return path.hits.some((hit) => hit.solid) || depth < (pace * DROP_STEPS) / 2;
}

/** A landing counts if it is this many radii from the point, and a step's travel more. */
const SAME_SPOT = 1.5;

/** How far from a point on a surface a body that comes in at this speed may land. */
export function landingRange<B>(
  { tolerance, radius, stepper }: Launcher<B>,
  speed: number,
): number {
  return tolerance ?? SAME_SPOT * radius + speed * Math.abs(stepper.scheme.c);
}
