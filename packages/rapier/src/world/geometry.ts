import type { Vec } from "truearc";
import { type Box, emptyBox, extend, type Outline, ZERO } from "truearc/adapter";
import {
  type Body,
  type Collider,
  isRigidBody,
  type Rapier,
  type World,
} from "../engine/internals.js";
import { moved, outlinesOf } from "./outlines.js";

/** The room that shapes take up in some frame. */
export interface Extent {
  readonly box: Box;
  /** How far they reach from the frame's origin. */
  readonly reach: number;
}

/** One live collider, in the frame of its body. */
export interface Part extends Extent {
  readonly collider: Collider;
  readonly outlines: readonly Outline[];
  /** The same in the collider's own frame. */
  readonly own: Extent;
}

/** A body's colliders as they were when it was made. An edit replaces it, so shadows can share it. */
export interface Geometry extends Extent {
  readonly parts: readonly Part[];
  /** True if one of its shapes is made of several pieces. */
  readonly composite: boolean;
}

function extentOf(outlines: readonly Outline[]): Extent {
  const box = emptyBox();
  let reach = 0;
  for (const { points, radius } of outlines) {
    for (const { x, y } of points) {
      extend(box, x - radius, y - radius, x + radius, y + radius);
      reach = Math.max(reach, Math.sqrt(x * x + y * y) + radius);
    }
  }
  return { box, reach };
}

export function collidersOf(body: Body): Collider[] {
  if (!isRigidBody(body)) return [body];
  const colliders: Collider[] = [];
  for (let i = 0, count = body.numColliders(); i < count; i++) colliders.push(body.collider(i));
  return colliders;
}

/** With no body, it is empty. Every body needs one, so the usual ones share what they can. */
export function geometryOf(rapier: Rapier, world: World, body: Body | false): Geometry {
  const parts = (body ? collidersOf(body) : []).map((collider): Part => {
    // `collider.shape` is a cache, which setRadius and its like leave stale.
    let outlines = outlinesOf(rapier, rapier.Shape.fromRaw(world.colliders.raw, collider.handle));
    const skin = collider.contactSkin();
    for (const outline of outlines) outline.radius += skin;
    const own = extentOf(outlines);
    const offset = (collider !== body && collider.translationWrtParent()) || ZERO;
    const turn = (collider !== body && collider.rotationWrtParent()) || 0;
    const isMoved = offset.x || offset.y || turn;
    if (isMoved) outlines = outlines.map((outline) => moved(outline, offset, turn));
    const { box, reach } = isMoved ? extentOf(outlines) : own;
    return { collider, outlines, own, box, reach };
  });
  const composite = parts.some(
    ({ outlines }) =>
      outlines.length > 1 || outlines.some(({ closed, points }) => !closed && points.length > 2),
  );
  const { box, reach } =
    parts.length === 1 ? parts[0] : extentOf(parts.flatMap(({ outlines }) => outlines));
  return { parts, composite, box, reach };
}

/** Grows `into` until it holds an extent whose frame has this origin and angle. */
export function enclose(into: Box, { box, reach }: Extent, { x, y }: Vec, angle: number): Box {
  if (box[0] > box[2]) return into;
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const middleX = (box[0] + box[2]) / 2;
  const middleY = (box[1] + box[3]) / 2;
  const centreX = cos * middleX - sin * middleY;
  const centreY = sin * middleX + cos * middleY;
  const halfX = Math.abs(cos) * (box[2] - middleX) + Math.abs(sin) * (box[3] - middleY);
  const halfY = Math.abs(sin) * (box[2] - middleX) + Math.abs(cos) * (box[3] - middleY);
  extend(
    into,
    x + Math.max(centreX - halfX, -reach),
    y + Math.max(centreY - halfY, -reach),
    x + Math.min(centreX + halfX, reach),
    y + Math.min(centreY + halfY, reach),
  );
  return into;
}

export function clear(box: Box): Box {
  box[0] = box[1] = Infinity;
  box[2] = box[3] = -Infinity;
  return box;
}

/** Sets `into` to a box grown by a margin. */
export function widen(into: Box, box: Box, margin: number): Box {
  into[0] = box[0] - margin;
  into[1] = box[1] - margin;
  into[2] = box[2] + margin;
  into[3] = box[3] + margin;
  return into;
}
