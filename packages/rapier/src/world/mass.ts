import { DYNAMIC, type RigidBody } from "../engine/internals.js";
import type { Load, Mass } from "../flight/free-body.js";
import { collidersOf } from "./geometry.js";

export function standingOf(body: RigidBody): Load {
  const { x, y } = body.userForce();
  return { x, y, torque: body.userTorque() };
}

export function massOf(body: RigidBody): Mass {
  return {
    inverse: body.effectiveInvMass(),
    inverseInertia: body.effectiveWorldInvInertia(),
    centre: body.localCom(),
    standing: standingOf(body),
  };
}

/**
 * Makes a body dynamic and enabled, and gives it its true mass at once. The engine would wait for the
 * next step, and until then an impulse on a body that was disabled does nothing.
 */
export function makeDynamic(body: RigidBody): void {
  if (body.bodyType() !== DYNAMIC) body.setBodyType(DYNAMIC, true);
  if (!body.isEnabled()) body.setEnabled(true);
  for (const collider of collidersOf(body)) {
    if (collider.isEnabled()) continue;
    // Enabling acts only on a collider that the game has disabled, and not on one that its body has.
    collider.setEnabled(true);
    const byGame = collider.isEnabled();
    collider.setEnabled(false);
    if (!byGame) collider.setEnabled(true);
  }
  body.recomputeMassPropertiesFromColliders();
}
