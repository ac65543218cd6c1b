// Each copy is built as Matter builds the original, so that it has the same hidden class: see layouts.ts.
import type { Vec } from "truearc";
import { type Body, copyVec, emptyList, type Vertex } from "./internals.js";
import { bodyLike } from "./layouts.js";

const NO_VERTICES = emptyList<Vertex>();
const NO_AXES = emptyList<Vec>();

/** A copy with its own motion. It is its own parent and only part, and keeps the id, which orders pairs. */
function copyWith(part: Body, vertices: Vertex[], axes: Vec[]): Body {
  const { x, y, angle } = part.constraintImpulse;
  const copy = bodyLike(part, {
    parts: [part],
    vertices,
    axes,
    bounds: { min: copyVec(part.bounds.min), max: copyVec(part.bounds.max) },
    position: copyVec(part.position),
    positionPrev: copyVec(part.positionPrev),
    velocity: copyVec(part.velocity),
    force: copyVec(part.force),
    positionImpulse: copyVec(part.positionImpulse),
    constraintImpulse: { x, y, angle },
  });
  copy.parts[0] = copy.parent = copy;
  return copy;
}

export function copyPart(part: Body): Body {
  const copy = copyWith(part, [], []);
  for (const { x, y, index, isInternal } of part.vertices)
    copy.vertices.push({ x, y, index, body: copy, isInternal });
  for (const axis of part.axes) copy.axes.push(copyVec(axis));
  return copy;
}

/** A shapeless copy, for a launch to act on and the stepper to start from. */
export const standIn = (body: Body): Body => copyWith(body, NO_VERTICES, NO_AXES);

/** For a copy that is made in mid-step, when the body's forces are ones that this step uses up. */
export function spendForces(copy: Body): void {
  copy.force.x = copy.force.y = copy.torque = copy.totalContacts = 0;
}
