import { planckScheme, type Scheme, type Vec } from "truearc";
import {
  type ForceAtStep,
  type Kinematics,
  type Launched,
  type Reason,
  type Stepper,
  setVec,
  type Track,
} from "truearc/adapter";
import type { Body } from "../engine/internals.js";
import type { ProbeWorld } from "../engine/probe-world.js";
import { isMoving, read, setMotion } from "../engine/state.js";

/** Steps this near a cap, as a share of it, are left to the engine. */
const NEAR_CAP = 1 - 1e-9;

/** Repeats `Solver.solveIsland` for one body that touches nothing. As a closure, this loop is a fifth slower. */
export class PlanckStepper implements Stepper {
  readonly start: Kinematics;
  readonly scheme: Scheme;
  readonly spinScheme: Scheme;
  readonly gravity: Vec;
  readonly pendingAcceleration: Vec;
  readonly pendingSpinAcceleration: number;
  readonly inverseMass: Vec;
  readonly sleepSpeed: number;
  readonly sleepSteps: number;
  readonly irregularSteps: number;
  readonly precision = Number.EPSILON;
  constrained: boolean;
  doubt?: Reason;
  readonly centre: Vec;
  private readonly own;

  constructor(
    private readonly probe: ProbeWorld,
    source: Body,
    h: number,
    launch: Launched | undefined,
  ) {
    const limits = probe.limits();
    const body = probe.load(source, launch);
    const { m_gravity: g, m_allowSleep, m_clearForces } = source.m_world;
    const dynamic = body.m_type === "dynamic";
    const own = {
      dynamic,
      awake: isMoving(body),
      gravity: { x: g.x, y: g.y },
      scale: dynamic ? body.m_gravityScale : 0,
      invMass: dynamic ? body.m_invMass : 0,
      invI: dynamic ? body.m_invI : 0,
      damping: dynamic ? body.m_linearDamping : 0,
      spinDamping: dynamic ? body.m_angularDamping : 0,
      force: { x: body.m_force.x, y: body.m_force.y },
      torque: body.m_torque,
      sleepTime: body.m_sleepTime,
      clearsForces: m_clearForces,
    };
    this.own = own;
    this.start = read(body);
    this.scheme = planckScheme(h, own.damping, limits.maxTranslation);
    this.spinScheme = planckScheme(h, own.spinDamping, limits.maxRotation);
    this.gravity = { x: own.scale * g.x, y: own.scale * g.y };
    this.pendingAcceleration = { x: own.invMass * own.force.x, y: own.invMass * own.force.y };
    this.pendingSpinAcceleration = own.invI * own.torque;
    this.inverseMass = { x: own.invMass, y: own.invMass };
    this.sleepSpeed = m_allowSleep && body.m_autoSleepFlag ? limits.sleepSpeed : 0;
    this.sleepSteps = (limits.sleepTime - own.sleepTime) / h;
    this.irregularSteps = own.awake && m_clearForces ? 0 : Infinity;
    this.constrained = source.m_jointList !== null;
    this.centre = { x: body.m_sweep.localCenter.x, y: body.m_sweep.localCenter.y };
  }

  run(track: Track, from: number, to: number, push?: ForceAtStep): number {
    const { own, scheme, spinScheme } = this;
    const h = scheme.timestep;
    const fallX = h * own.scale * own.gravity.x;
    const fallY = h * own.scale * own.gravity.y;
    const perForce = h * own.invMass;
    const perTorque = h * own.invI;
    const keep = scheme.a;
    const keepSpin = spinScheme.a;
    const slow = this.sleepSpeed ** 2;
    const fast = (NEAR_CAP * scheme.maxSpeed) ** 2;
    const fastSpin = NEAR_CAP * spinScheme.maxSpeed;
    const { clearsForces, dynamic } = own;
    let { x, y, vx, vy, angle, spin } = this.start;
    let { x: fx, y: fy } = own.force;
    let { torque, sleepTime, awake } = own;

    for (let step = from; step < to; step++) {
      if (push && dynamic) {
        const force = push(step);
        fx += force.x;
        fy += force.y;
        awake = true;
      }
      if (awake) {
        const nextX = keep * (vx + fallX + perForce * fx);
        const nextY = keep * (vy + fallY + perForce * fy);
        const nextSpin = (spin + perTorque * torque) * keepSpin;
        const speedSquared = nextX * nextX + nextY * nextY;
        if (speedSquared >= slow && speedSquared < fast && Math.abs(nextSpin) < fastSpin) {
          vx = nextX;
          vy = nextY;
          spin = nextSpin;
          x += h * vx;
          y += h * vy;
          angle += h * spin;
          sleepTime = 0;
        } else {
          const body = this.engineStep({ x, y, vx, vy, angle, spin }, fx, fy, torque, sleepTime);
          ({ x, y, vx, vy, angle, spin } = read(body));
          sleepTime = body.m_sleepTime;
          awake = body.m_awakeFlag;
        }
      }
      if (clearsForces || !awake) fx = fy = torque = 0;
      track.set(step + 1, x, y, vx, vy, angle, spin);
    }
    return to;
  }

  /** A step in which a cap or sleep may act, taken by the engine itself. */
  private engineStep(
    now: Kinematics,
    fx: number,
    fy: number,
    torque: number,
    sleepTime: number,
  ): Body {
    const { own, probe } = this;
    const { body, world } = probe;
    setVec(world.m_gravity, own.gravity);
    world.m_allowSleep = this.sleepSpeed > 0;
    body.m_type = "dynamic";
    body.m_awakeFlag = body.m_autoSleepFlag = true;
    body.m_gravityScale = own.scale;
    body.m_invMass = own.invMass;
    body.m_invI = own.invI;
    body.m_linearDamping = own.damping;
    body.m_angularDamping = own.spinDamping;
    setMotion(body, now);
    body.m_force.x = fx;
    body.m_force.y = fy;
    body.m_torque = torque;
    body.m_sleepTime = sleepTime;
    probe.step(this.scheme.timestep);
    return body;
  }
}
