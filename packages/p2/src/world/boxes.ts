import { type Box, emptyBox } from "truearc/adapter";
import { blankBody } from "../engine/classes.js";
import type { Aabb, Body } from "../engine/internals.js";
import { integrates } from "../engine/version.js";

export function readBox({ lowerBound: low, upperBound: high }: Aabb, box: Box = emptyBox()): Box {
  box[0] = low[0];
  box[1] = low[1];
  box[2] = high[0];
  box[3] = high[1];
  return box;
}

/** Brings a copy's box up to date. `getAABB` does the same, but a game may have overridden it. */
export function updatedBox(copy: Body): Aabb {
  if (copy.aabbNeedsUpdate) copy.updateAABB();
  return copy.aabb;
}

const NONE: never[] = [];

let spare: Body | undefined;

/** Works out a body's box on a spare body of the same copy of p2, since `getAABB` would write to the live one. */
function freshBox(body: Body): Aabb {
  if (spare?.aabb.constructor !== body.aabb.constructor) spare = blankBody(body);
  spare.shapes = body.shapes;
  spare.position = body.position;
  spare.angle = body.angle;
  spare.updateAABB();
  // The shapes would keep their world alive.
  spare.shapes = NONE;
  return spare.aabb;
}

/** The box that the broadphase will use in the coming step. The next call may overwrite it. */
export function nextBox(body: Body): Aabb {
  return body.aabbNeedsUpdate && body.shapes.length ? freshBox(body) : body.aabb;
}

export const boxOf = (body: Body, into?: Box): Box => readBox(nextBox(body), into);

/** Whether the coming step will use a box from before the game moved the body, and later ones a true one. */
export function boxLags(body: Body): boolean {
  if (body.aabbNeedsUpdate || !integrates(body) || !body.shapes.length) return false;
  const { lowerBound: low, upperBound: high } = freshBox(body);
  const { lowerBound, upperBound } = body.aabb;
  return (
    low[0] !== lowerBound[0] ||
    low[1] !== lowerBound[1] ||
    high[0] !== upperBound[0] ||
    high[1] !== upperBound[1]
  );
}
