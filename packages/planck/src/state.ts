import type { Vec } from "truearc";
import type { Kinematics } from "truearc/adapter";
import type { Body } from "./internals.js";

export function setVec(to: Vec, from: Vec): void {
  to.x = from.x;
  to.y = from.y;
}

/** Writes a pose and a velocity into a body, and leaves its transform and its boxes alone. */
export function setMotion(body: Body, now: Kinematics): void {
  setVec(body.m_sweep.c, now);
  body.m_sweep.a = now.angle;
  body.m_linearVelocity.x = now.vx;
  body.m_linearVelocity.y = now.vy;
  body.m_angularVelocity = now.spin;
}

/** Gives a body another's state, bit for bit. Its fixtures, contacts and joints are left alone. */
export function copyState(to: Body, from: Body): void {
  to.m_type = from.m_type;
  setVec(to.m_xf.p, from.m_xf.p);
  to.m_xf.q.s = from.m_xf.q.s;
  to.m_xf.q.c = from.m_xf.q.c;
  to.m_sweep.set(from.m_sweep);
  setVec(to.m_linearVelocity, from.m_linearVelocity);
  to.m_angularVelocity = from.m_angularVelocity;
  // In mid-step, the forces on a body are ones that this step uses up.
  const spent = from.m_world.m_locked && from.m_world.m_clearForces;
  to.m_force.x = spent ? 0 : from.m_force.x;
  to.m_force.y = spent ? 0 : from.m_force.y;
  to.m_torque = spent ? 0 : from.m_torque;
  to.m_mass = from.m_mass;
  to.m_invMass = from.m_invMass;
  to.m_I = from.m_I;
  to.m_invI = from.m_invI;
  to.m_linearDamping = from.m_linearDamping;
  to.m_angularDamping = from.m_angularDamping;
  to.m_gravityScale = from.m_gravityScale;
  to.m_sleepTime = from.m_sleepTime;
  to.m_awakeFlag = from.m_awakeFlag;
  to.m_autoSleepFlag = from.m_autoSleepFlag;
  to.m_activeFlag = from.m_activeFlag;
  to.m_bulletFlag = from.m_bulletFlag;
  to.m_fixedRotationFlag = from.m_fixedRotationFlag;
  to.m_userData = from.m_userData;
}
