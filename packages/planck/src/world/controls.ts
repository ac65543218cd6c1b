import { planckScheme, type Vec } from "truearc";
import { type Controls, ZERO } from "truearc/adapter";
import type { Body, World } from "../engine/internals.js";
import { edgesOf, listOf } from "../engine/lists.js";
import { applyLaunch, place, read } from "../engine/state.js";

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
    place,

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
