import { p2Scheme, type Scheme, type Vec } from "truearc";
import type { ForceAtStep, Kinematics, Reason, Stepper, Track } from "truearc/adapter";
import {
  AWAKE,
  BODY_SLEEPING,
  type Body,
  DYNAMIC,
  NO_SLEEPING,
  SLEEPING,
  SLEEPY,
  STATIC,
  type World,
} from "../engine/internals.js";
import { read } from "../engine/state.js";
import { integrates, toVec } from "../engine/version.js";

const FLOAT32_EPSILON = 2 ** -23;

const ISLAND_SLEEP: Reason = {
  cause: "engine",
  message:
    "Under island sleeping, whether a lone body falls asleep depends on contacts elsewhere. Leave collide on, or use World.BODY_SLEEPING.",
};

const round = (value: number, single: boolean) => (single ? Math.fround(value) : value);

/**
 * Repeats `World.internalStep` for one body that touches nothing, with each of p2's roundings. As a
 * closure, its general loop takes over half as long again.
 */
export class P2Stepper implements Stepper {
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
  readonly precision: number;
  readonly whyInexact = ISLAND_SLEEP;
  private readonly own;

  /** `body` is `source` after its launch. */
  constructor(
    world: World,
    source: Body,
    body: Body,
    h: number,
    readonly constrained: boolean,
  ) {
    const { type, invMass, fixedRotation } = body;
    const dynamic = type === DYNAMIC;
    const damped = dynamic && world.applyDamping;
    // p2's scratch vectors are of the same type as this one, which no game replaces.
    const single = source.vlambda instanceof Float32Array;
    const heft = dynamic && world.applyGravity ? body.mass * body.gravityScale : 0;
    const byIsland = world.sleepMode !== BODY_SLEEPING;
    const sleeps =
      source.allowSleep &&
      type !== STATIC &&
      (!byIsland || (world.sleepMode !== NO_SLEEPING && world.islandSplit));
    const own = {
      single,
      singlePosition: body.position instanceof Float32Array,
      singleVelocity: body.velocity instanceof Float32Array,
      singleForce: body.force instanceof Float32Array,
      moves: integrates(body),
      fixedRotation,
      invMass,
      invInertia: body.invInertia,
      free: toVec(body.massMultiplier),
      weight: {
        x: round(world.gravity[0] * heft, single),
        y: round(world.gravity[1] * heft, single),
      },
      force: toVec(body.force),
      torque: body.angularForce,
      sleepState: body.sleepState,
      idleTime: body.idleTime,
      idleLimit: source.sleepTimeLimit,
      // Islands are only worked out while something in the world has a contact or a constraint.
      unsureOfSleep: byIsland,
      inIsland:
        dynamic &&
        ((source.islandId ?? -1) >= 0 ||
          world.narrowphase.contactEquations.length + world.constraints.length > 0),
    };
    this.own = own;
    this.start = read(body);
    this.scheme = p2Scheme(h, damped ? source.damping : 0);
    this.spinScheme = p2Scheme(h, damped ? source.angularDamping : 0);
    if (fixedRotation) this.spinScheme.b = this.spinScheme.c = this.spinScheme.d = 0;
    this.inverseMass = { x: invMass * own.free.x, y: invMass * own.free.y };
    const { x: perX, y: perY } = this.inverseMass;
    this.gravity = { x: own.weight.x * perX, y: own.weight.y * perY };
    this.pendingAcceleration = { x: own.force.x * perX, y: own.force.y * perY };
    this.pendingSpinAcceleration = own.torque * own.invInertia;
    this.sleepSpeed = sleeps ? source.sleepSpeedLimit : 0;
    this.sleepSteps = (own.idleLimit - own.idleTime) / h;
    this.irregularSteps = own.moves && own.sleepState !== SLEEPING ? 0 : Infinity;
    this.precision = single ? FLOAT32_EPSILON : Number.EPSILON;
  }

  run(track: Track, from: number, to: number, push?: ForceAtStep): number {
    const { own } = this;
    const {
      single,
      singlePosition,
      singleVelocity,
      singleForce,
      moves,
      fixedRotation,
      invInertia,
    } = own;
    const { x: weightX, y: weightY } = own.weight;
    const { x: freeX, y: freeY } = own.free;
    const h = this.scheme.timestep;
    const keep = this.scheme.a;
    const keepSpin = this.spinScheme.a;
    const perForce = h * own.invMass;
    const slow = this.sleepSpeed ** 2;
    let { x, y, vx, vy, angle, spin } = this.start;
    let { x: fx, y: fy } = own.force;
    let { torque, sleepState, idleTime } = own;
    const plain = moves && !push && !slow && single && singlePosition && singleVelocity;
    let exact = to;

    for (let step = from; step < to; step++) {
      if (push) {
        const force = push(step);
        fx = round(fx + force.x, singleForce);
        fy = round(fy + force.y, singleForce);
      }
      if (sleepState !== SLEEPING) {
        fx = round(fx + weightX, singleForce);
        fy = round(fy + weightY, singleForce);
      }
      if (moves) {
        vx = round(
          round(fx * perForce, single) * freeX + round(vx * keep, singleVelocity),
          singleVelocity,
        );
        vy = round(
          round(fy * perForce, single) * freeY + round(vy * keep, singleVelocity),
          singleVelocity,
        );
        x = round(x + round(vx * h, single), singlePosition);
        y = round(y + round(vy * h, single), singlePosition);
        spin *= keepSpin;
        if (!fixedRotation) {
          spin += torque * invInertia * h;
          angle += spin * h;
        }
      }
      fx = fy = torque = 0;
      if (slow) {
        const idle = vx * vx + vy * vy + spin ** 2 < slow;
        idleTime = idle ? idleTime + h : 0;
        sleepState = idle ? SLEEPY : AWAKE;
        if (idleTime > own.idleLimit) {
          if (own.unsureOfSleep) exact = Math.min(exact, step);
          if (!own.unsureOfSleep || own.inIsland) {
            sleepState = SLEEPING;
            vx = vy = spin = 0;
          }
        }
      }
      track.set(step + 1, x, y, vx, vy, angle, spin);
      if (plain && sleepState !== SLEEPING) return this.runPlain(track, step + 1, to);
    }
    return exact;
  }

  /** The rest of a Float32 flight on which only gravity and damping act, with no choices to make. */
  private runPlain({ xy, rest }: Track, from: number, to: number): number {
    const { fround } = Math;
    const { weight, free, invMass, fixedRotation } = this.own;
    const { timestep: h, a: keep } = this.scheme;
    const keepSpin = this.spinScheme.a;
    const turnPerSpin = fixedRotation ? 0 : h;
    const fallX = fround(weight.x * (h * invMass)) * free.x;
    const fallY = fround(weight.y * (h * invMass)) * free.y;
    let x = xy[2 * from];
    let y = xy[2 * from + 1];
    let vx = rest[4 * from];
    let vy = rest[4 * from + 1];
    let angle = rest[4 * from + 2];
    let spin = rest[4 * from + 3];
    for (let step = from + 1; step <= to; step++) {
      rest[4 * step] = vx = fround(fallX + fround(vx * keep));
      rest[4 * step + 1] = vy = fround(fallY + fround(vy * keep));
      rest[4 * step + 3] = spin *= keepSpin;
      rest[4 * step + 2] = angle += spin * turnPerSpin;
      xy[2 * step] = x = fround(x + fround(vx * h));
      xy[2 * step + 1] = y = fround(y + fround(vy * h));
    }
    return to;
  }
}
