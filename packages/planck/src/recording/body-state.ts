import { fingerprint } from "truearc/adapter";
import type { Body } from "../engine/internals.js";

/** Adds to the fingerprint the fields of a body that no step changes. */
export function addSettings(body: Body): void {
  fingerprint.add(body.m_type.length).flag(body.m_activeFlag).flag(body.m_autoSleepFlag);
  fingerprint.flag(body.m_bulletFlag).flag(body.m_fixedRotationFlag);
  fingerprint.add(body.m_linearDamping).add(body.m_angularDamping).add(body.m_gravityScale);
  if (body.m_type === "static") return;
  fingerprint.add(body.m_sweep.localCenter.x).add(body.m_sweep.localCenter.y);
  fingerprint.add(body.m_mass).add(body.m_invMass).add(body.m_I).add(body.m_invI);
}

/** Adds the rest. Time at rest counts up to `timeToSleep`, as more changes nothing. */
export function addMotion(body: Body, timeToSleep: number): void {
  const { m_xf: xf, m_sweep: sweep, m_linearVelocity: velocity } = body;
  fingerprint.add(velocity.x).add(velocity.y).add(body.m_angularVelocity);
  // Whatever hits a static body wakes it, and may change the last bits of its pose.
  if (body.m_type === "static") {
    addRoundedPose(body);
    return;
  }
  fingerprint.add(xf.p.x).add(xf.p.y).add(xf.q.s).add(xf.q.c);
  fingerprint.add(sweep.c.x).add(sweep.c.y).add(sweep.a);
  fingerprint.add(sweep.c0.x).add(sweep.c0.y).add(sweep.a0);
  fingerprint.add(body.m_force.x).add(body.m_force.y).add(body.m_torque);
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
