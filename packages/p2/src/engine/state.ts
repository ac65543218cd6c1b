import { blankKinematics, type Kinematics, type Launched } from "truearc/adapter";
import { type Body, DYNAMIC } from "./internals.js";
import { setPair } from "./version.js";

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

export function read(body: Body, into = blankKinematics()): Kinematics {
  const { position, velocity } = body;
  into.x = position[0];
  into.y = position[1];
  into.vx = velocity[0];
  into.vy = velocity[1];
  into.angle = body.angle;
  into.spin = body.angularVelocity;
  return into;
}
