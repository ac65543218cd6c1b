import { engineClass } from "truearc/adapter";
import { blankBody, construct } from "../engine/classes.js";
import type { Body, Pair, Shape, World } from "../engine/internals.js";
import { setPair } from "../engine/version.js";

/** Gives a vector with the values and the precision of `from`: `to` itself, if that is of its kind. */
function copyPair(to: Pair, from: Pair): Pair {
  if (to.constructor !== from.constructor) return from.slice();
  setPair(to, from[0], from[1]);
  return to;
}

/**
 * A body that equals another in every field, with vectors of its own and no listeners. It shares the shapes, which a
 * step only reads. The engine's constructor calls methods, so with `overrides` it runs without them.
 */
export function copyBody(body: Body, overrides: boolean): Body {
  const copy: Body = overrides
    ? Object.setPrototypeOf(blankBody(body), Object.getPrototypeOf(body))
    : construct(engineClass(body, "integrate"), [{ id: -1 }], body);
  const { position, previousPosition, interpolatedPosition, velocity, force } = copy;
  const { vlambda, massMultiplier, aabb, listeners } = copy;
  Object.assign(copy, body);
  copy.position = copyPair(position, body.position);
  copy.previousPosition = previousPosition;
  copy.interpolatedPosition = interpolatedPosition;
  copy.velocity = copyPair(velocity, body.velocity);
  copy.force = copyPair(force, body.force);
  copy.vlambda = vlambda;
  copy.massMultiplier = copyPair(massMultiplier, body.massMultiplier);
  copy.aabb = aabb;
  setPair(previousPosition, body.previousPosition[0], body.previousPosition[1]);
  aabb.lowerBound = copyPair(aabb.lowerBound, body.aabb.lowerBound);
  aabb.upperBound = copyPair(aabb.upperBound, body.aabb.upperBound);
  if (listeners) copy.listeners = listeners;
  else if (copy._listeners) copy._listeners = undefined;
  dropSpentForces(copy, body.world);
  return copy;
}

/** A shape for a copy whose overrides may change it, or look at its body. */
export function copyShape(shape: Shape, body: Body): Shape {
  const copy = { ...shape, body, position: shape.position.slice() };
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(shape));
}

/** In mid-step, the forces on a body are ones that this step uses up. */
function dropSpentForces(copy: Body, world: World | null): void {
  if (!world?.stepping) return;
  setPair(copy.force, 0, 0);
  copy.angularForce = 0;
}

/** Makes stand-ins: bodies with just what a launch and free flight touch. It reuses one. */
export function standIns(): (body: Body) => Body {
  let copy: Body | undefined;
  return (body) => {
    copy ??= blankBody(body);
    copy.position = copyPair(copy.position, body.position);
    copy.velocity = copyPair(copy.velocity, body.velocity);
    copy.force = copyPair(copy.force, body.force);
    copy.massMultiplier = copyPair(copy.massMultiplier, body.massMultiplier);
    copy.shapes = body.shapes;
    copy.type = body.type;
    copy.angle = body.angle;
    copy.angularVelocity = body.angularVelocity;
    copy.angularForce = body.angularForce;
    copy.mass = body.mass;
    copy.invMass = body.invMass;
    copy.invInertia = body.invInertia;
    copy.gravityScale = body.gravityScale;
    copy.fixedRotation = body.fixedRotation;
    copy.fixedX = body.fixedX;
    copy.fixedY = body.fixedY;
    copy.sleepState = body.sleepState;
    copy.idleTime = body.idleTime;
    dropSpentForces(copy, body.world);
    return copy;
  };
}
