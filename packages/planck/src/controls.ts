import { planckScheme, type Vec } from "truearc";
import {
  blankKinematics,
  type Controls,
  type Kinematics,
  type Launched,
  placed,
  ZERO,
} from "truearc/adapter";
import { type Body, edgesOf, listOf, type World } from "./internals/index.js";

/** Launches a live body, a shadow's copy or the stepper's stand-in, so that all three agree. */
export function applyLaunch(body: Body, launch: Launched): void {
  const { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale } = launch;
  const sweep = body.m_sweep;
  body.setType("dynamic");
  if (from || angle !== undefined) {
    const turn = angle ?? sweep.a;
    const origin = placed(-sweep.localCenter.x, -sweep.localCenter.y, from ?? sweep.c, turn);
    body.setTransform(origin, turn);
  }
  body.setActive(true);
  body.setAwake(true);
  if (gravityScale !== undefined) body.m_gravityScale = gravityScale;
  if (angularVelocity !== undefined) body.setAngularVelocity(angularVelocity);
  if (velocity) body.setLinearVelocity(velocity);
  if (impulse) body.applyLinearImpulse(impulse, point ?? sweep.c, true);
  if (force) body.applyForce(force, point ?? sweep.c, true);
}

export function read(body: Body, into = blankKinematics()): Kinematics {
  const { m_sweep: sweep, m_linearVelocity: velocity } = body;
  into.x = sweep.c.x;
  into.y = sweep.c.y;
  into.vx = velocity.x;
  into.vy = velocity.y;
  into.angle = sweep.a;
  into.spin = body.m_angularVelocity;
  return into;
}

/** The controls of the live world or of a shadow. `original` gives the live body behind a copy. */
export function controlsOf(world: World, original = (body: Body) => body): Controls<Body> {
  return {
    read,
    bodies: () =>
      listOf(world.m_bodyList)
        .filter((body) => body.m_activeFlag)
        .map(original),
    membership(body) {
      if (body.m_world !== world || body.m_destroyed) return "foreign";
      return body.m_activeFlag ? "in" : "out";
    },
    isDynamic: (body) => body.m_type === "dynamic",
    isAwake: (body) => body.m_awakeFlag || body.m_type === "static",
    massOf: (body) => (body.m_type === "dynamic" ? body.m_mass : Infinity),
    launch: applyLaunch,

    applyForce(body, force, point) {
      if (point) body.applyForce(force, point, true);
      else body.applyForceToCenter(force, true);
    },

    applyTorque: (body, torque) => body.applyTorque(torque, true),
    setVelocity,

    setDamping(body, linear, angular = body.m_angularDamping) {
      body.m_linearDamping = linear;
      body.m_angularDamping = angular;
    },

    release(body, pointerOnly) {
      for (const { joint } of edgesOf(body.m_jointList)) {
        if (!pointerOnly || joint.m_type === "mouse-joint") world.destroyJoint(joint);
      }
    },

    remove: (body) => world.destroyBody(body),

    response(body, h) {
      if (body.m_type !== "dynamic")
        return { carry: h, drift: ZERO, spinCarry: h, perForce: Infinity };
      const { c, d } = planckScheme(h, body.m_linearDamping);
      const { m_force: force, m_invMass: inverse, m_gravityScale: scale } = body;
      const gravity = body.m_world.m_gravity;
      return {
        carry: c,
        drift: {
          x: d * (scale * gravity.x + inverse * force.x),
          y: d * (scale * gravity.y + inverse * force.y),
        },
        spinCarry: body.m_fixedRotationFlag ? 0 : planckScheme(h, body.m_angularDamping).c,
        perForce: h * inverse,
      };
    },

    drive: setVelocity,

    halt(body) {
      body.setLinearVelocity(ZERO);
      body.setAngularVelocity(0);
    },
  };
}

function setVelocity(body: Body, velocity: Vec, spin?: number): void {
  body.setAwake(true);
  body.setLinearVelocity(velocity);
  if (spin !== undefined) body.setAngularVelocity(spin);
}
