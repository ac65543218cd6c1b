import { planckScheme } from "truearc";
import { type Controls, type Launched, placed, ZERO } from "truearc/adapter";
import type { Body } from "./internals.js";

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

export const controls: Controls<Body> = {
  read({ m_sweep: { c, a }, m_linearVelocity: v, m_angularVelocity: spin }) {
    return { x: c.x, y: c.y, vx: v.x, vy: v.y, angle: a, spin };
  },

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

  drive(body, velocity, spin) {
    body.setAwake(true);
    body.setLinearVelocity(velocity);
    if (spin !== undefined) body.setAngularVelocity(spin);
  },

  halt(body) {
    body.setLinearVelocity(ZERO);
    body.setAngularVelocity(0);
  },
};
