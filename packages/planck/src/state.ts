import { fingerprint, type Kinematics, setVec } from "truearc/adapter";
import type { Body, World } from "./internals/index.js";

/** Writes a pose and a velocity into a body, and leaves its transform and its boxes alone. */
export function setMotion(body: Body, now: Kinematics): void {
  setVec(body.m_sweep.c, now);
  body.m_sweep.a = now.angle;
  body.m_linearVelocity.x = now.vx;
  body.m_linearVelocity.y = now.vy;
  body.m_angularVelocity = now.spin;
}

/**
 * Gives a body another's state, bit for bit. Its fixtures, contacts and joints are left alone.
 * `addState` has to cover the same fields.
 */
export function copyState(to: Body, from: Body): void {
  to.m_type = from.m_type;
  setVec(to.m_xf.p, from.m_xf.p);
  to.m_xf.q.s = from.m_xf.q.s;
  to.m_xf.q.c = from.m_xf.q.c;
  to.m_sweep.set(from.m_sweep);
  setVec(to.m_linearVelocity, from.m_linearVelocity);
  to.m_angularVelocity = from.m_angularVelocity;
  setVec(to.m_force, from.m_force);
  to.m_torque = from.m_torque;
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

/** The state from which a live body will take its next whole step. */
export function copyForNextStep(to: Body, from: Body): void {
  copyState(to, from);
  // In mid-step, the forces on a body are ones that this step uses up.
  if (from.m_world.m_locked && from.m_world.m_clearForces)
    to.m_force.x = to.m_force.y = to.m_torque = 0;
}

/** Adds a body's state to the fingerprint. Time at rest counts up to `timeToSleep`, as more changes nothing. */
export function addState(body: Body, timeToSleep: number): void {
  const { m_xf: xf, m_sweep: sweep, m_linearVelocity: velocity } = body;
  fingerprint.add(body.m_type.length).flag(body.m_activeFlag).flag(body.m_autoSleepFlag);
  fingerprint.flag(body.m_bulletFlag).flag(body.m_fixedRotationFlag);
  fingerprint.add(body.m_linearDamping).add(body.m_angularDamping).add(body.m_gravityScale);
  fingerprint.add(velocity.x).add(velocity.y).add(body.m_angularVelocity);
  // Whatever hits a static body wakes it, and may change the last bits of its pose.
  if (body.m_type === "static") {
    addRoundedPose(body);
    return;
  }
  fingerprint.add(xf.p.x).add(xf.p.y).add(xf.q.s).add(xf.q.c);
  fingerprint.add(sweep.c.x).add(sweep.c.y).add(sweep.a);
  fingerprint.add(sweep.c0.x).add(sweep.c0.y).add(sweep.a0);
  fingerprint.add(sweep.localCenter.x).add(sweep.localCenter.y);
  fingerprint.add(body.m_force.x).add(body.m_force.y).add(body.m_torque);
  fingerprint.add(body.m_mass).add(body.m_invMass).add(body.m_I).add(body.m_invI);
  fingerprint.flag(body.m_awakeFlag).add(Math.min(body.m_sleepTime, timeToSleep));
}

/** Adds a static body's pose without its last bits, unless those are safe from change. */
export function addRoundedPose(body: Body): void {
  const { c, a } = body.m_sweep;
  fingerprint.add(Math.fround(c.x)).add(Math.fround(c.y)).add(Math.fround(a));
  fingerprint.flag(survivesAdvance(body));
}

/**
 * Whether `Sweep.advance` gives a static body's pose back unchanged. It works out t x + (1 - t) x.
 * For 0 or a power of two the products are exact, and t + (1 - t) rounds to 1 for any t from 0 to 1.
 */
export function survivesAdvance({ m_sweep: { c, a } }: Body): boolean {
  return hasNoMantissa(c.x) && hasNoMantissa(c.y) && hasNoMantissa(a);
}

const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);
const MANTISSA = 0x7fffff;

function hasNoMantissa(value: number): boolean {
  single[0] = value;
  return single[0] === value && !(singleBits[0] & MANTISSA);
}

/** The switches of a world that a step reads. */
const SWITCHES = [
  "m_allowSleep",
  "m_clearForces",
  "m_stepComplete",
  "m_warmStarting",
  "m_continuousPhysics",
  "m_subStepping",
  "m_blockSolve",
] as const;

export function copySettings(to: World, from: World): void {
  for (const key of SWITCHES) to[key] = from[key];
  setVec(to.m_gravity, from.m_gravity);
}

export function addSettings(world: World): void {
  for (const key of SWITCHES) fingerprint.flag(world[key]);
  fingerprint.add(world.m_gravity.x).add(world.m_gravity.y);
}
