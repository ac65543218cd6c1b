import { p2Scheme, type Vec } from "truearc";
import { type Controls, type Kinematics, type Launched, overlap } from "truearc/adapter";
import { type Body, DYNAMIC, SLEEPING, STATIC, setPair, type World } from "./internals.js";
import { boxReader } from "./scene.js";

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

export function read({ position, velocity, angle, angularVelocity: spin }: Body): Kinematics {
  return { x: position[0], y: position[1], vx: velocity[0], vy: velocity[1], angle, spin };
}

function setVelocity(body: Body, velocity: Vec, spin?: number): void {
  if (body.type === STATIC) return;
  body.wakeUp();
  setPair(body.velocity, velocity.x, velocity.y);
  if (spin !== undefined) body.angularVelocity = spin;
}

/** The controls that are the same in the live world and in a shadow. */
export const bodyControls: Omit<
  Controls<Body>,
  "bodies" | "membership" | "launch" | "release" | "remove"
> = {
  read,
  isDynamic: (body) => body.type === DYNAMIC,
  isAwake: (body) => body.type === STATIC || body.sleepState !== SLEEPING,
  massOf: (body) => (body.type === DYNAMIC ? body.mass : Infinity),
  setVelocity,

  applyForce(body, { x, y }, point) {
    body.applyForce([x, y], point && [point.x - body.position[0], point.y - body.position[1]]);
  },

  applyTorque(body, torque) {
    body.angularForce += torque;
  },

  setDamping(body, linear, angular = body.angularDamping) {
    body.damping = linear;
    body.angularDamping = angular;
  },

  response(body, h) {
    const { type, force, invMass, massMultiplier: free, fixedRotation } = body;
    const { gravity, applyGravity, applyDamping } = body.world as World;
    const dynamic = type === DYNAMIC;
    const heft = dynamic && applyGravity ? body.mass * body.gravityScale : 0;
    const carryUnder = (damping: number) => p2Scheme(h, dynamic && applyDamping ? damping : 0).c;
    const drift = (axis: number) =>
      h * h * invMass * (force[axis] + heft * gravity[axis]) * free[axis];
    return {
      carry: carryUnder(body.damping),
      drift: { x: drift(0), y: drift(1) },
      spinCarry: fixedRotation ? 0 : carryUnder(body.angularDamping),
      perForce: dynamic ? h * invMass : Infinity,
    };
  },

  drive(body, velocity, spin) {
    setVelocity(body, velocity, spin);
    // A slow body wakes nothing by itself, and would pass through whatever sleeps in its way.
    const sleepers = body.world?.bodies.filter(
      (each) => each.type === DYNAMIC && each.sleepState === SLEEPING,
    );
    if (!sleepers?.length) return;
    const boxOf = boxReader();
    const box = boxOf(body);
    for (const sleeper of sleepers) if (overlap(box, boxOf(sleeper))) sleeper.wakeUp();
  },

  halt(body) {
    setPair(body.velocity, 0, 0);
    body.angularVelocity = 0;
  },
};
