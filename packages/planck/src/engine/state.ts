import type { Vec } from "truearc";
import { blankKinematics, type Kinematics, type Launched, placed, setVec } from "truearc/adapter";
import type { Body, World } from "./internals.js";

/** Sets the centre of mass and the angle, by the call that a game moves a body with. */
export function place(body: Body, centre: Vec, angle: number): void {
  const { x, y } = body.m_sweep.localCenter;
  body.setTransform(placed(-x, -y, centre, angle), angle);
}

/** Launches a live body, a shadow's copy or the stepper's stand-in, so that all three agree. */
export function applyLaunch(body: Body, launch: Launched): void {
  const { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale } = launch;
  const sweep = body.m_sweep;
  body.setType("dynamic");
  if (from || angle !== undefined) place(body, from ?? sweep.c, angle ?? sweep.a);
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
 * The fingerprint has to cover the same fields.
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

/** The switches of a world that a step reads. */
export const SWITCHES = [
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

/** planck updates a contact only if this holds for one of its bodies. */
export const isMoving = (body: Body): boolean => body.m_awakeFlag && body.m_type !== "static";
