import { p2Scheme, type Vec } from "truearc";
import { type Controls, checkBody, overlap, reject } from "truearc/adapter";
import { type Body, DYNAMIC, SLEEPING, STATIC, type World } from "../engine/internals.js";
import { applyLaunch, read } from "../engine/state.js";
import { holds, isEs, setPair, sleepsByIsland } from "../engine/version.js";
import { boxOf } from "./boxes.js";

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

  place(body, { x, y }, angle) {
    setPair(body.position, x, y);
    body.angle = angle;
    body.aabbNeedsUpdate = true;
  },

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
    const box = boxOf(body);
    for (const each of body.world?.bodies ?? []) {
      const sleeps = each.sleepState === SLEEPING && each.type === DYNAMIC;
      if (sleeps && overlap(box, boxOf(each))) each.wakeUp();
    }
  },

  halt(body) {
    setPair(body.velocity, 0, 0);
    body.angularVelocity = 0;
  },
};

export function liveControls(world: World): Controls<Body> {
  const controls: Controls<Body> = {
    ...bodyControls,
    bodies: () => inRuleOrder(world, world.bodies),
    membership: (body) => (body.world === world ? "in" : body.world ? "foreign" : "out"),
    launch(body, launch) {
      checkMass(body);
      applyLaunch(body, launch);
      if (!body.world) world.addBody(body);
    },
    release(body, pointerOnly) {
      if (pointerOnly) return;
      for (const each of world.constraints.filter((link) => holds(link, body)))
        world.removeConstraint(each);
      for (const each of world.springs.filter((link) => holds(link, body)))
        world.removeSpring(each);
    },
    remove(body) {
      controls.release(body, false);
      world.removeBody(body);
    },
  };

  return controls;
}
