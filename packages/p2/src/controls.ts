import type { Controls, Launched } from "truearc/adapter";
import { type Body, DYNAMIC, setPair } from "./internals.js";

/** Launches a live body, a shadow's copy or the stepper's stand-in, so that all three agree. */
export function applyLaunch(body: Body, launch: Launched): void {
  const { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale } = launch;
  body.type = DYNAMIC;
  if (!body.invMass) body.updateMassProperties();
  body.wakeUp();
  if (gravityScale !== undefined) body.gravityScale = gravityScale;
  if (from) {
    for (const pair of [body.position, body.previousPosition, body.interpolatedPosition]) {
      setPair(pair, from.x, from.y);
    }
  }
  if (angle !== undefined) body.angle = body.previousAngle = body.interpolatedAngle = angle;
  if (from || angle !== undefined) body.aabbNeedsUpdate = true;
  if (angularVelocity !== undefined) body.angularVelocity = angularVelocity;
  if (velocity) setPair(body.velocity, velocity.x, velocity.y);
  const lever = point && [point.x - body.position[0], point.y - body.position[1]];
  if (impulse) body.applyImpulse([impulse.x, impulse.y], lever);
  if (force) body.applyForce([force.x, force.y], lever);
}

/** p2's one event early in a step is `postBroadphase`. By then gravity and damping have been applied. */
export const controls: Controls<Body> = {
  read({ position, velocity, angle, angularVelocity: spin }) {
    return { x: position[0], y: position[1], vx: velocity[0], vy: velocity[1], angle, spin };
  },

  response({ type, force, invMass, massMultiplier: free, fixedRotation }, h) {
    const perForce = h * invMass;
    return {
      carry: h,
      drift: { x: h * perForce * force[0] * free[0], y: h * perForce * force[1] * free[1] },
      spinCarry: fixedRotation ? 0 : h,
      perForce: type === DYNAMIC ? perForce : Infinity,
    };
  },

  drive(body, velocity, spin) {
    body.wakeUp();
    setPair(body.velocity, velocity.x, velocity.y);
    if (spin !== undefined) body.angularVelocity = spin;
    // A slow body wakes nothing by itself, and would pass through whatever sleeps in its way.
    const pairs = body.world?.broadphase.result ?? [];
    for (let i = pairs.indexOf(body); i >= 0; i = pairs.indexOf(body, i + 1)) {
      if (pairs[i ^ 1].type === DYNAMIC) pairs[i ^ 1].wakeUp();
    }
  },

  halt(body) {
    setPair(body.velocity, 0, 0);
    body.angularVelocity = 0;
  },
};
