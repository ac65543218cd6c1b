import type { Vec } from "truearc";
import { DYNAMIC, type RigidBody } from "./engine.js";
import { collidersOf } from "./geometry.js";

/** What the game has added to a body. It reads as nothing while the body is not dynamic. */
export interface Forces {
  force: Vec;
  torque: number;
}

export function forcesOf(body: RigidBody): Forces {
  return { force: body.userForce(), torque: body.userTorque() };
}

/** How a body answers forces, with those that it had when that was read. */
export interface Mass extends Forces {
  /** On each axis. 0 where it is locked. */
  inverse: Vec;
  inverseInertia: number;
  /** The centre of mass in the body's frame. */
  centre: Vec;
}

export function massOf(body: RigidBody): Mass {
  const { force, torque } = forcesOf(body);
  return {
    force,
    torque,
    inverse: body.effectiveInvMass(),
    inverseInertia: body.effectiveWorldInvInertia(),
    centre: body.localCom(),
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
