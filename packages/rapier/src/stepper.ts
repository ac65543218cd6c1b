import { rapierScheme, type Scheme, type Vec } from "truearc";
import type { ForceAtStep, Kinematics, Launched, Stepper, Track } from "truearc/adapter";
import { angleOf } from "./angle.js";
import { BY_POSITION, DYNAMIC, FIXED, type RigidBody } from "./engine.js";
import type { Entry } from "./entry.js";
import { centreOf, type Flier, launched } from "./launched.js";
import type { Live } from "./live.js";
import { forcesOf } from "./mass.js";
import { couplesAll } from "./scene.js";
import { type SleepRule, SleepTimer, sleepRuleOf } from "./sleep.js";

const f = Math.fround;

/** From 0.20: the top speed in length units per second, and the largest turn in a step. */
export const MAX_SPEED = 400;
const MAX_TURN = f(Math.PI / 4);

/** A speed this far under the cap needs no square root to tell so. */
const NEAR_CAP = 0.999;

/** A launch this many times faster than the sleep speed is not slow in its first step, whatever acts on it. */
const SURELY_AWAKE = 8;

/** A sub-step turns by the arctangent of spin times time. Below this, that is the product to a millionth. */
const SMALL_TURN = 1.7e-3;

/** Damping that takes more steps than this to halve a spin leaves its share of the turn as it is. */
const LASTING_STEPS = 1e6;

const invert = (value: number) => value && f(1 / value);

/** Repeats the engine's step for one body that touches nothing, with every operation in single precision. */
export class RapierStepper implements Stepper {
  readonly start: Kinematics;
  readonly scheme: Scheme;
  readonly spinScheme: Scheme;
  readonly gravity: Vec;
  readonly standingAcceleration?: Vec;
  readonly pendingAcceleration: Vec;
  readonly pendingSpinAcceleration: number;
  readonly inverseMass: Vec;
  readonly sleepSpeed: number;
  readonly sleepSteps: number;
  readonly irregularSteps: number;
  readonly precision = 2 ** -23;
  readonly constrained: boolean;
  readonly centre: Vec;
  readonly wrapsAngle = true;
  readonly sweeps = true;
  private readonly flier: Flier;
  private readonly sleep: SleepRule;
  private readonly own;

  constructor(live: Live, entry: Entry, body: RigidBody, timestep: number, launch?: Launched) {
    const { world, engine } = entry.space;
    const { lengthUnit, gravity } = world;
    const sleep = sleepRuleOf(engine.modern, lengthUnit);
    const pull = timestep * Math.hypot(gravity.x, gravity.y);
    const flier = launched(live, entry, body, SURELY_AWAKE * (sleep.speed + pull), launch);
    const { inverse, inverseInertia, centre } = flier.mass;
    const { force, torque } = entry.type === DYNAMIC ? forcesOf(body) : flier.mass;
    const type = launch ? DYNAMIC : entry.type;
    const weight = (axis: "x" | "y") =>
      f(f(f(gravity[axis]) * invert(inverse[axis])) * flier.gravityScale);
    const own = {
      type,
      h: f(timestep),
      substeps: world.numSolverIterations + body.additionalSolverIterations(),
      weight: { x: weight("x"), y: weight("y") },
      force,
      torque,
      damping: body.linearDamping(),
      spinDamping: body.angularDamping(),
      maxSpeed: engine.modern ? f(MAX_SPEED * lengthUnit) : Infinity,
      maxSpin: engine.modern ? f(MAX_TURN * f(1 / f(timestep))) : Infinity,
    };
    this.own = own;
    this.flier = flier;
    this.sleep = sleep;
    const { vx, vy, spin, load } = flier;
    const { x, y } = centreOf(flier, centre);
    this.start = { x, y, vx, vy, angle: angleOf(flier.cos, flier.sin), spin };
    this.centre = centre;
    this.inverseMass = inverse;
    if (force.x || force.y)
      this.standingAcceleration = { x: inverse.x * force.x, y: inverse.y * force.y };
    this.gravity = {
      x: inverse.x && flier.gravityScale * gravity.x,
      y: inverse.y && flier.gravityScale * gravity.y,
    };
    this.pendingAcceleration = { x: inverse.x * load.x, y: inverse.y * load.y };
    this.pendingSpinAcceleration = inverseInertia * load.torque;
    this.scheme = rapierScheme(timestep, own.damping, own.substeps, own.maxSpeed);
    this.spinScheme = rapierScheme(timestep, own.spinDamping, own.substeps, own.maxSpin);
    this.sleepSpeed = flier.canSleep && type === DYNAMIC ? sleep.speed : 0;
    this.sleepSteps = (sleep.seconds - (flier.hidden?.sleepTime ?? 0)) / timestep;
    const still = flier.asleep || type === FIXED || type === BY_POSITION;
    this.irregularSteps = still || inverseInertia * own.torque ? Infinity : this.fitSpin();
    if (!launch && entry === entry.source) Object.assign(this.start, entry.read());

    const joined =
      entry.space.countJoints(entry) > 0 ||
      (world.multibodyJoints.len() > 0 && hasMultibodyJoint(entry, body));
    // An edit may wake it or restart its sleep timer, and so change how long it stays or goes.
    const drowsy = flier.asleep || !!flier.hidden?.sleepTime;
    const mayWake = drowsy && entry === entry.source && live.unsettled && type !== FIXED;
    const isForced = flier.asleep && entry.awake;
    this.constrained =
      joined || isForced || mayWake || type === BY_POSITION || !flier.certain || couplesAll(live);
  }

  run(track: Track, from: number, to: number, push?: ForceAtStep): number {
    const { own, flier, centre } = this;
    // The rest of a track is for the solver to fill if the stepper cannot take over.
    if (this.constrained && from) return from;
    const { h, substeps, weight, maxSpeed, maxSpin } = own;
    const { inverse, inverseInertia } = flier.mass;
    const dynamic = own.type === DYNAMIC;
    const s = f(h / substeps);
    const keep = f(1 / f(1 + f(h * own.damping)));
    const keepSpin = f(1 / f(1 + f(h * own.spinDamping)));
    const fast = (NEAR_CAP * maxSpeed) ** 2;
    const timer = this.sleepSpeed
      ? new SleepTimer(this.sleep, h, flier.extent, flier.hidden)
      : undefined;
    const pose = { x: flier.x, y: flier.y, cos: flier.cos, sin: flier.sin };
    // A game that applies a force in each step has to reset the last one first.
    const standing = push ? { x: 0, y: 0 } : own.force;
    let awake = !flier.asleep && own.type !== FIXED && own.type !== BY_POSITION;
    let steady = false;
    const { start } = this;
    const at = awake ? centreOf(pose, centre) : start;
    // These are single already. Rounding tells the JIT that they are numbers, or it would box them in each step.
    let [x, y, vx, vy] = [f(at.x), f(at.y), f(start.vx), f(start.vy)];
    let [angle, spin, cos, sin] = [f(start.angle), f(start.spin), f(pose.cos), f(pose.sin)];
    let [loadX, loadY, torque] = [f(flier.load.x), f(flier.load.y), f(flier.load.torque)];

    for (let step = from; step < to; step++) {
      if (push && dynamic) {
        const force = push(step);
        if (f(force.x) || f(force.y) || (step === from && (own.force.x || own.force.y))) {
          awake = true;
          timer?.wake();
        }
        loadX = f(loadX + f(force.x));
        loadY = f(loadY + f(force.y));
      }
      if (awake && timer?.tick(pose, vx, vy, spin)) {
        awake = false;
        vx = vy = spin = 0;
      }
      if (awake) {
        const gainX = f(f(f(f(standing.x + loadX) + weight.x) * inverse.x) * s);
        const gainY = f(f(f(f(standing.y + loadY) + weight.y) * inverse.y) * s);
        const gainSpin = f(f(inverseInertia * f(own.torque + torque)) * s);
        // Once normalising leaves a rotation as it is, it stays so until the body spins.
        const turns = !steady || spin !== 0 || gainSpin !== 0;
        for (let i = 0; i < substeps; i++) {
          vx = f(vx + gainX);
          vy = f(vy + gainY);
          if (vx * vx + vy * vy > fast) {
            const speed = f(Math.sqrt(f(f(vx * vx) + f(vy * vy))));
            const cut = speed > maxSpeed ? f(maxSpeed / speed) : 1;
            vx = f(vx * cut);
            vy = f(vy * cut);
          }
          x = f(x + f(vx * s));
          y = f(y + f(vy * s));
          if (!turns) continue;
          spin = Math.max(-maxSpin, Math.min(maxSpin, f(spin + gainSpin)));
          const turn = f(spin * s);
          const nextCos = f(cos - f(turn * sin));
          const nextSin = f(sin + f(turn * cos));
          const length = f(Math.sqrt(f(f(nextCos * nextCos) + f(nextSin * nextSin))));
          steady = length === 1;
          cos = f(nextCos / length);
          sin = f(nextSin / length);
        }
        if (turns) angle = angleOf(cos, sin);
        const offsetX = f(f(cos * centre.x) - f(sin * centre.y));
        const offsetY = f(f(sin * centre.x) + f(cos * centre.y));
        pose.x = f(x - offsetX);
        pose.y = f(y - offsetY);
        pose.cos = cos;
        pose.sin = sin;
        x = f(pose.x + offsetX);
        y = f(pose.y + offsetY);
        vx = f(vx * keep);
        vy = f(vy * keep);
        spin = f(spin * keepSpin);
      }
      loadX = loadY = torque = 0;
      track.set(step + 1, x, y, vx, vy, angle, spin);
    }
    return this.constrained ? from : to;
  }

  /** Fits the angle's scheme to the arctangent, and gives the steps for which none fits. */
  private fitSpin(): number {
    const { spinScheme, pendingSpinAcceleration, own } = this;
    const spin = Math.abs(this.start.spin + pendingSpinAcceleration * own.h);
    const turn = (Math.min(spin, own.maxSpin) * own.h) / own.substeps;
    const decay = -Math.log(spinScheme.a);
    if (turn < SMALL_TURN) return 0;
    if (decay * LASTING_STEPS > Math.LN2) return Math.ceil(Math.log(turn / SMALL_TURN) / decay);
    spinScheme.c *= Math.atan(turn) / turn;
    return pendingSpinAcceleration ? 1 : 0;
  }
}

function hasMultibodyJoint({ space }: Entry, body: RigidBody): boolean {
  let found = false;
  space.world.multibodyJoints.forEachJointHandleAttachedToRigidBody(body.handle, () => {
    found = true;
  });
  return found;
}
