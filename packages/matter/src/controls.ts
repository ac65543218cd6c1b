import { matterScheme, type Vec } from "truearc";
import {
  blankKinematics,
  type Controls,
  fail,
  type Kinematics,
  type Launched,
  MATTER_BASE_DELTA,
  ZERO,
} from "truearc/adapter";
import { allBodies } from "./composites.js";
import type { Host } from "./host.js";
import { type Body, boxOf, type Constraint, type Engine, meets } from "./internals.js";

/** A body's state from what Matter integrates. `body.velocity` is only a by-product, and often stale. */
export function read(body: Body, into = blankKinematics()): Kinematics {
  const { x, y } = body.position;
  const rate = MATTER_BASE_DELTA / body.deltaTime;
  into.x = x;
  into.y = y;
  into.vx = (x - body.positionPrev.x) * rate;
  into.vy = (y - body.positionPrev.y) * rate;
  into.angle = body.angle;
  into.spin = (body.angle - body.anglePrev) * rate;
  return into;
}

/** Whether an earlier overlap or constraint is still moving a body. */
export function hasLeftovers({ positionImpulse: p, constraintImpulse: c }: Body): boolean {
  return !!(p.x || p.y || c.x || c.y || c.angle);
}

/** The force of gravity on a body, rounded as the engine rounds it. */
export function weightOf(host: Host, body: Body): Vec {
  const { x, y, scale = 0.001 } = host.engine.gravity;
  const control = host.gravity(body);
  if (control !== "shared" && body.ignoreGravity) return ZERO;
  const own = control === "scale" ? body.gravityScale : undefined;
  return { x: body.mass * x * scale * (own?.x ?? 1), y: body.mass * y * scale * (own?.y ?? 1) };
}

/** Launches a live body, a shadow's copy or the stepper's stand-in, so that all three agree. */
export function applyLaunch(host: Host, body: Body, launch: Launched): void {
  const { velocity, impulse, force, from, angle, angularVelocity, gravityScale } = launch;
  const { Body } = host.matter;
  if (body.isStatic) Body.setStatic(body, false);
  Body.set(body, "isSleeping", false);
  if (gravityScale !== undefined) {
    const control = host.gravity(body);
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

/** The labels of the constraints by which Matter's mouse and Phaser's pointer drag a body. */
const POINTER = /^(Mouse|Pointer) Constraint$/;

export const holds = ({ bodyA, bodyB }: Constraint, body: Body): boolean =>
  bodyA?.parent === body || bodyB?.parent === body;

/** Makes pointers let go of a body, and gives its other constraints. A pointer's stays in the world, for the next drag. */
export function releasePointers(constraints: readonly Constraint[], body: Body): Constraint[] {
  const joints: Constraint[] = [];
  for (const constraint of constraints) {
    if (!holds(constraint, body)) continue;
    if (POINTER.test(constraint.label)) constraint.bodyB = null;
    else joints.push(constraint);
  }
  return joints;
}

/** The controls that are the same in the live engine and in a shadow. */
export function bodyControls(
  host: Host,
  engine: Pick<Engine, "world" | "timing" | "enableSleeping">,
): Omit<Controls<Body>, "bodies" | "membership" | "launch" | "release" | "remove"> {
  const { Body } = host.matter;

  /** A static body wakes nothing by itself, and would pass through whatever sleeps in its way. */
  function wakeAround(body: Body): void {
    const box = boxOf(body);
    for (const other of allBodies(engine.world)) {
      if (other.isSleeping && !other.isStatic && meets(other, box))
        Body.set(other, "isSleeping", false);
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
      if (body.isStatic) return;
      Body.set(body, "isSleeping", false);
      Body.setVelocity(body, velocity);
      if (spin !== undefined) Body.setAngularVelocity(body, spin);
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
      const { a, b, c, d } = matterScheme(
        engine.timing.lastDelta,
        body.frictionAir,
        body.timeScale,
      );
      const weight = weightOf(host, body);
      const perForce = d / body.mass;
      return {
        carry: c,
        drift: { x: perForce * (weight.x + body.force.x), y: perForce * (weight.y + body.force.y) },
        spinCarry: c,
        perForce: b / a / body.mass,
      };
    },

    drive(body, velocity, spin) {
      Body.set(body, "isSleeping", false);
      if (!body.isStatic) {
        Body.setVelocity(body, velocity);
        if (spin !== undefined) Body.setAngularVelocity(body, spin);
        return;
      }
      // The solver reads a static body's velocity from its last move, so the move has to count as one.
      Body.setPosition(
        body,
        { x: body.position.x + velocity.x, y: body.position.y + velocity.y },
        true,
      );
      if (spin !== undefined) Body.setAngle(body, body.angle + spin, true);
      if (engine.enableSleeping) wakeAround(body);
    },

    halt(body) {
      Body.setVelocity(body, ZERO);
      Body.setAngularVelocity(body, 0);
    },
  };
}
