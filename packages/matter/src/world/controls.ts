import { matterScheme, type Vec } from "truearc";
import { type Controls, fail, type Launched, ZERO } from "truearc/adapter";
import { read, weightOf } from "../engine/body-state.js";
import { allBodies } from "../engine/composites.js";
import { type Body, boxOf, type Constraint, type Engine, meets } from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";

/** A Phaser scene offers no Sleeping module, and `Body.set` is slow, so it is called only where it would change something. */
function wake({ matter }: Runtime, body: Body): void {
  if (body.isSleeping || body.sleepCounter) matter.Body.set(body, "isSleeping", false);
}

/** Launches a live body, a shadow's copy or the stepper's stand-in, so that all three agree. */
export function applyLaunch(runtime: Runtime, body: Body, launch: Launched): void {
  const { velocity, impulse, force, from, angle, angularVelocity, gravityScale } = launch;
  const { Body } = runtime.matter;
  if (body.isStatic) Body.setStatic(body, false);
  wake(runtime, body);
  if (gravityScale !== undefined) {
    const control = runtime.gravity(body);
    if (control !== "shared") body.ignoreGravity = control === "switch" && !gravityScale;
    if (control === "scale") body.gravityScale = { x: gravityScale, y: gravityScale };
  }
  if (from) Body.setPosition(body, from);
  if (angle !== undefined) Body.setAngle(body, angle);
  if (angularVelocity !== undefined) Body.setAngularVelocity(body, angularVelocity);
  if (velocity) Body.setVelocity(body, velocity);
  const { point } = launch;
  if (force) Body.applyForce(body, point ?? body.position, force);
  if (impulse) {
    // Matter has no impulse call of its own.
    const { x, y, vx, vy, spin } = read(body);
    Body.setVelocity(body, { x: vx + impulse.x / body.mass, y: vy + impulse.y / body.mass });
    const moment = point ? (point.x - x) * impulse.y - (point.y - y) * impulse.x : 0;
    if (moment) Body.setAngularVelocity(body, spin + moment / body.inertia);
  }
}

/** Whether a constraint is the one by which Matter's mouse or Phaser's pointer drags a body. */
export const isPointer = ({ label }: Constraint): boolean =>
  label === "Mouse Constraint" || label === "Pointer Constraint";

export const holds = ({ bodyA, bodyB }: Constraint, body: Body): boolean =>
  bodyA?.parent === body || bodyB?.parent === body;

/** Makes pointers let go of a body, and gives its other constraints. A pointer's stays in the world, for the next drag. */
export function releasePointers(constraints: readonly Constraint[], body: Body): Constraint[] {
  const joints: Constraint[] = [];
  for (const constraint of constraints) {
    if (!holds(constraint, body)) continue;
    if (isPointer(constraint)) constraint.bodyB = null;
    else joints.push(constraint);
  }
  return joints;
}

/** The controls that are the same in the live engine and in a shadow. */
export function bodyControls(
  runtime: Runtime,
  engine: Pick<Engine, "world" | "timing" | "enableSleeping">,
): Omit<Controls<Body>, "bodies" | "membership" | "launch" | "release" | "remove"> {
  const { Body } = runtime.matter;
  const placed = new WeakSet<Body>();

  function setMotion(body: Body, velocity: Vec, spin?: number): void {
    Body.setVelocity(body, velocity);
    if (spin !== undefined) Body.setAngularVelocity(body, spin);
  }

  /** A static body wakes nothing by itself, and would pass through whatever sleeps in its way. */
  function wakeAround(body: Body): void {
    const box = boxOf(body);
    for (const other of allBodies(engine.world)) {
      if (other.isSleeping && !other.isStatic && meets(other, box)) wake(runtime, other);
    }
  }

  return {
    read,
    isDynamic: (body) => !body.isStatic,
    isAwake: (body) => body.isStatic || !body.isSleeping,
    massOf: (body) => body.mass,
    applyForce: (body, force, point) => Body.applyForce(body, point ?? body.position, force),

    applyTorque(body, torque) {
      body.torque += torque;
    },

    setVelocity(body, velocity, spin) {
      // A game may move a static body with a velocity, which the solver then feels. No rule gives it one.
      if (body.isStatic && !placed.delete(body)) return;
      if (!body.isStatic) wake(runtime, body);
      setMotion(body, velocity, spin);
    },

    place(body, position, angle) {
      if (body.isStatic) placed.add(body);
      // Each of these also updates the bounds, so the one that a game would not call is left out.
      if (position.x !== body.position.x || position.y !== body.position.y)
        Body.setPosition(body, position);
      if (angle !== body.angle) Body.setAngle(body, angle);
    },

    setDamping(body, linear, angular = linear) {
      if (angular !== linear) {
        fail(
          "unsupported",
          `Got angular damping ${angular} and linear ${linear}, but Matter has one frictionAir for both. Scale the spin with setVelocity.`,
        );
      }
      body.frictionAir = linear;
    },

    response(body) {
      if (body.isStatic) return { carry: 1, drift: ZERO, spinCarry: 1, perForce: Infinity };
      const { frictionAir, timeScale } = body;
      const { a, b, c, d } = matterScheme(engine.timing.lastDelta, frictionAir, timeScale);
      const weight = weightOf(runtime, body);
      const perForce = d / body.mass;
      return {
        carry: c,
        drift: { x: perForce * (weight.x + body.force.x), y: perForce * (weight.y + body.force.y) },
        spinCarry: c,
        perForce: b / a / body.mass,
      };
    },

    drive(body, velocity, spin) {
      wake(runtime, body);
      if (!body.isStatic) return setMotion(body, velocity, spin);
      // The solver reads a static body's velocity from its last move, so the move has to count as one.
      const { x, y } = body.position;
      Body.setPosition(body, { x: x + velocity.x, y: y + velocity.y }, true);
      if (spin !== undefined) Body.setAngle(body, body.angle + spin, true);
      if (engine.enableSleeping) wakeAround(body);
    },

    halt: (body) => setMotion(body, ZERO, 0),
  };
}
