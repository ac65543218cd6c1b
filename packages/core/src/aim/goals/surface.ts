import type { ContactPoint } from "../../math/outline.js";
import { across, distance, dot, minus, plus, type Vec } from "../../math/vector.js";
import { stillMark } from "../arcs/arc.js";
import type { Launcher } from "../launcher.js";
import type { Face, Surroundings } from "../surroundings.js";
import { carried, type Goal, landingRange, SAME_SPOT } from "./goal.js";

/** Two faces are alike if their normals are within 45°. */
const SAME_FACE = Math.SQRT1_2;

/** A point this many of the aimed body's radii deep in a solid still means its surface. */
const MAX_DEPTH = 3;

/** A point is too near a surface for the body's centre within this many stand-offs. */
const TOO_NEAR = 1.1;

/** The centre is aimed this share of its stand-off from the surface, so that it touches. */
export const LANDING_DEPTH = 0.9;

/** Other places to aim at, in radii along the surface. */
const BESIDE = [0, 0.5, -0.5, 1, -1];
const FINELY_BESIDE = [0.25, -0.25, 0.75, -0.75, 1.25, -1.25, 1.5, -1.5, 2, -2];

/** The point is to be on the surface of a body that moves after these many seconds too. */
const LASTS = [1, 2];

/**
 * The faces that a point is on, just inside or just above: one, or more at a corner and in a thin
 * wall. There are none where the aimed body fits.
 */
export function facesAt<B>(launcher: Launcher<B>, around: Surroundings<B>, target: Vec): Face<B>[] {
  const { radius } = launcher;
  const inside = around.isSolid(target);
  // An edge that faces another solid, as between two tiles, is no surface.
  const openNear = (near: Vec) =>
    around
      .facesNear(near, MAX_DEPTH * radius)
      .filter(({ point, normal }) => !around.isSolid(plus(point, normal, radius / 4)));
  let faces = openNear(target);
  // Where two walls overlap, the nearest part of each face may lie in the other, with open air just beside it.
  for (
    let way = { x: radius, y: 0 }, i = 0;
    inside && !faces.length && i < 4;
    i++, way = across(way)
  )
    faces = openNear(plus(target, way));
  if (!faces.length) return faces;
  const nearest = distance(faces[0].point, target);
  if (nearest > (inside ? MAX_DEPTH * radius : TOO_NEAR * around.standOff(faces[0].normal)))
    return [];
  return faces.filter(
    (face, i) =>
      distance(face.point, target) < nearest + radius / 2 &&
      faces.findIndex(({ normal }) => dot(normal, face.normal) > SAME_FACE) === i,
  );
}

/** Whether a face is solid and will still be there. A body that is only passing by makes no surface. */
export function isSurface<B>(launcher: Launcher<B>, around: Surroundings<B>, face: Face<B>) {
  const { body, point } = face;
  const isThere = (seconds: number) => {
    const { track } = around.futureOf(body);
    const back = carried(point, track.get(launcher.toSteps(seconds)), track.get(0));
    return around.facesNear(back, launcher.radius / 4, [body]).length > 0;
  };
  return (around.stays(body) || LASTS.every(isThere)) && !!around.feel(face)?.solid;
}

/** A place on a solid surface that is to be landed on or rolled over. */
export function surfaceGoal<B>(
  launcher: Launcher<B>,
  around: Surroundings<B>,
  faces: Face<B>[],
): Goal<B> {
  const { radius } = launcher;
  const centreAt = ({ point, normal }: ContactPoint, along = 0, depth = LANDING_DEPTH) =>
    plus(plus(point, across(normal), along * radius), normal, depth * around.standOff(normal));

  /** Whether a hit is within `range` of a face, on a like one, with no roof or wall in between. */
  function isOn(face: Face<B>, touch: ContactPoint, range: number): boolean {
    const { point, normal } = face;
    // A fast body sinks in before it is stopped, and may then meet the buried side of the next tile.
    const height = dot(minus(touch.point, point), normal);
    const behind = plus(plus(touch.point, touch.normal, radius / 2), normal, -radius / 4);
    const sunk =
      Math.abs(dot(touch.normal, normal)) < SAME_FACE && height < radius / 4 && height > -range;
    const hit =
      sunk && around.isSolid(behind)
        ? { point: plus(touch.point, normal, -height), normal }
        : touch;
    if (dot(hit.normal, normal) < SAME_FACE || distance(hit.point, point) > range) return false;
    const wall =
      around.firstCrossing(plus(point, normal, radius / 4), centreAt(face)) ??
      around.firstCrossing(centreAt(face), centreAt(hit, 0, 1));
    // A fast hit lies inside the ground, so the way to it may end by going in at the face that was hit.
    return !wall || dot(wall.normal, hit.normal) >= SAME_FACE;
  }

  return {
    mark: stillMark(centreAt(faces[0])),
    face: faces[0],
    size: (launcher.tolerance ?? SAME_SPOT * radius) + radius,
    isCovered: launcher.tolerance === undefined,
    marks: (fine) =>
      faces.flatMap((face) =>
        (fine ? [...BESIDE, ...FINELY_BESIDE] : BESIDE).flatMap((along) =>
          (fine ? [0.5, 0.75, 1] : [0.97]).map((depth) => stillMark(centreAt(face, along, depth))),
        ),
      ),
    isReachedBy: (hit, path) =>
      hit.solid && faces.some((face) => isOn(face, hit, landingRange(launcher, path, hit.step))),
    isPassable: (_, rolling) => rolling,
  };
}
