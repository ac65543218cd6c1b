import { p2Scheme, type Vec } from "truearc";
import {
  blankKinematics,
  type Controls,
  checkBody,
  type Kinematics,
  type Launched,
  overlap,
  reject,
} from "truearc/adapter";
import { isEs, setPair, sleepsByIsland } from "./access.js";
import { Boxes, readBox } from "./boxes.js";
import { type Body, DYNAMIC, SLEEPING, STATIC, type World } from "./internals.js";

/** Refuses a body that could not be dynamic. */
export function checkMass({ mass, invMass }: Body): void {
  const expected =
    "above 0 and finite (p2 forgets the mass of a static or kinematic body, so set body.mass again)";
  checkBody(mass > 0 && mass < Number.MAX_VALUE && invMass < Infinity, "mass", expected, mass);
}

/** The order in which rules take bodies. Under island sleeping p2-es shuffles its list, so ids decide. */
export function inRuleOrder(world: World, bodies: readonly Body[]): readonly Body[] {
  return isEs(world) && sleepsByIsland(world) ? [...bodies].sort((a, b) => a.id - b.id) : bodies;
}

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
    for (const damping of [linear, angular]) {
      if (damping > 1)
        reject(
          "damping",
          "at most 1 in p2, where it is the share of speed lost in a second",
          damping,
        );
    }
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
    const boxes = new Boxes();
    const boxOf = (each: Body) => readBox(boxes.next(each));
    const box = boxOf(body);
    for (const sleeper of sleepers) if (overlap(box, boxOf(sleeper))) sleeper.wakeUp();
  },

  halt(body) {
    setPair(body.velocity, 0, 0);
    body.angularVelocity = 0;
  },
};
