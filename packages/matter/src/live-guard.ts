import type { Vec } from "truearc";
import { copyPart } from "./copy.js";
import type { Body } from "./internals.js";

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

function put(target: Vec, { x, y }: Vec): void {
  target.x = x;
  target.y = y;
}

const isUnchanged = (body: Body, was: Body) =>
  same(body.force, was.force) &&
  same(body.position, was.position) &&
  same(body.positionPrev, was.positionPrev) &&
  Object.is(body.torque, was.torque) &&
  Object.is(body.anglePrev, was.anglePrev);

function restore(part: Body, was: Body): void {
  for (const key of VECTORS) put(part[key], was[key]);
  for (const key of NUMBERS) part[key] = was[key];
  for (const key of ["min", "max"] as const) put(part.bounds[key], was.bounds[key]);
  for (const key of ["vertices", "axes"] as const)
    for (const [i, each] of was[key].entries()) if (part[key][i]) put(part[key][i], each);
}

/**
 * A plugin or an override that runs in a shadow may push or move a live body that it closes over. Gives
 * the function that undoes this, and says whether it had to.
 */
export function guardLive(parts: Iterable<Body>): () => boolean {
  const saved = [...parts].map((part) => ({ part, was: copyPart(part) }));
  return () => {
    if (saved.every(({ part, was }) => isUnchanged(part, was))) return false;
    for (const { part, was } of saved) restore(part, was);
    return true;
  };
}
