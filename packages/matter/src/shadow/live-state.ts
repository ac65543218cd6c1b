import type { Vec } from "truearc";
import { setVec } from "truearc/adapter";
import { copyPart } from "../engine/copy-body.js";
import type { Body } from "../engine/internals.js";

const VECTORS = ["position", "positionPrev", "velocity", "force"] as const;
const NUMBERS = [
  "angle",
  "anglePrev",
  "torque",
  "speed",
  "angularVelocity",
  "angularSpeed",
] as const;

const same = (a: Vec, b: Vec) => Object.is(a.x, b.x) && Object.is(a.y, b.y);

const isUnchanged = (body: Body, was: Body) =>
  same(body.force, was.force) &&
  same(body.position, was.position) &&
  same(body.positionPrev, was.positionPrev) &&
  Object.is(body.torque, was.torque) &&
  Object.is(body.anglePrev, was.anglePrev);

function restore(part: Body, was: Body): void {
  for (const key of VECTORS) setVec(part[key], was[key]);
  for (const key of NUMBERS) part[key] = was[key];
  for (const key of ["min", "max"] as const) setVec(part.bounds[key], was.bounds[key]);
  for (const key of ["vertices", "axes"] as const)
    for (const [i, each] of was[key].entries()) if (part[key][i]) setVec(part[key][i], each);
}

/** How `guardLive` saves, compares and restores a live part. */
export const PART_STATE = { save: copyPart, load: restore, isSame: isUnchanged };
