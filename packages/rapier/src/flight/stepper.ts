import { rapierScheme, type Scheme, type Vec } from "truearc";
import type { ForceAtStep, Kinematics, Reason, Stepper, Track } from "truearc/adapter";
import { angleOf } from "../engine/angle.js";
import type { Pose } from "../engine/hidden-state.js";
import { BY_POSITION, DYNAMIC, FIXED } from "../engine/internals.js";
import { centreOf, type FreeBody } from "./free-body.js";
import { type SleepRule, SleepTimer } from "./sleep.js";

const f = Math.fround;

/** From 0.20: the top speed in length units per second, and the largest turn in a step. */
export const MAX_SPEED = 400;
const MAX_TURN = f(Math.PI / 4);

/** A speed this far under the cap needs no square root to tell so. */
const NEAR_CAP = 0.999;

/** A sub-step turns by the arctangent of spin times time. Below this, that is the product to a millionth. */
const SMALL_TURN = 1.7e-3;

/** Damping that takes more steps than this to halve a spin leaves its share of the turn as it is. */
const LASTING_STEPS = 1e6;

const invert = (value: number) => value && f(1 / value);

/** The settings of a world that a free flight depends on. */
export interface FlightSettings {
  timestep: number;
  gravity: Vec;
  lengthUnit: number;
  sleep: SleepRule;
}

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
  constrained = false;
  /** Why the flight is in doubt without an external force, and with one. */
  forceDoubts: (Reason | undefined)[] = [];
  whyInexact?: Reason;
  readonly centre: Vec;
  readonly wrapsAngle = true;
  readonly sweeps = true;
  /** Where the last `run` left the body, in the numbers that the engine stores. */
  end!: Pose & { vx: number; vy: number; spin: number };
  private readonly sleep: SleepRule;
  private readonly own;

  constructor(
    private readonly free: FreeBody,
    { timestep, gravity, lengthUnit, sleep }: FlightSettings,
  ) {
    const { type, substeps } = free;
    const { inverse, inverseInertia, centre, standing } = free.mass;
    const weight = (axis: "x" | "y") =>
      f(f(f(gravity[axis]) * invert(inverse[axis])) * free.gravityScale);
    const own = {
      h: f(timestep),
      weight: { x: weight("x"), y: weight("y") },
      maxSpeed: sleep.modern ? f(MAX_SPEED * lengthUnit) : Infinity,
      maxSpin: sleep.modern ? f(MAX_TURN * f(1 / f(timestep))) : Infinity,
    };
    this.own = own;
    this.sleep = sleep;
    const { vx, vy, spin, load } = free;
    const { x, y } = centreOf(free, centre);
    this.start = { x, y, vx, vy, angle: angleOf(free.cos, free.sin), spin };
    this.centre = centre;
    this.inverseMass = inverse;
    if (standing.x || standing.y)
      this.standingAcceleration = { x: inverse.x * standing.x, y: inverse.y * standing.y };
    this.gravity = {
      x: inverse.x && free.gravityScale * gravity.x,
      y: inverse.y && free.gravityScale * gravity.y,
    };
    this.pendingAcceleration = { x: inverse.x * load.x, y: inverse.y * load.y };
    this.pendingSpinAcceleration = inverseInertia * load.torque;
    this.scheme = rapierScheme(timestep, free.damping, substeps, own.maxSpeed);
    this.spinScheme = rapierScheme(timestep, free.spinDamping, substeps, own.maxSpin);
    this.sleepSpeed = free.canSleep && type === DYNAMIC ? sleep.speed : 0;
    this.sleepSteps = (sleep.seconds - free.sleepTime) / timestep;
    const still = free.asleep || type === FIXED || type === BY_POSITION;
    this.irregularSteps = still || inverseInertia * standing.torque ? Infinity : this.fitSpin();
  }

  run(track: Pick<Track, "set">, from: number, to: number, push?: ForceAtStep): number {
    const { own, free, centre } = this;
    // The rest of a track is for the solver to fill if the stepper cannot take over.
    this.whyInexact = this.forceDoubts[push ? 1 : 0];
    const isUnsure = this.constrained || this.whyInexact;
    if (isUnsure && from) return from;
    const { h, weight, maxSpeed, maxSpin } = own;
    const { type, substeps } = free;
    const { inverse, inverseInertia, standing } = free.mass;
    const dynamic = type === DYNAMIC;
    const s = f(h / substeps);
    const keep = f(1 / f(1 + f(h * free.damping)));
    const keepSpin = f(1 / f(1 + f(h * free.spinDamping)));
    const fast = (NEAR_CAP * maxSpeed) ** 2;
    const timer = this.sleepSpeed ? new SleepTimer(this.sleep, h, free) : undefined;
    const pose = { x: free.x, y: free.y, cos: free.cos, sin: free.sin };
    // A game that applies a force in each step has to reset the last one first.
    const kept = push ? { x: 0, y: 0 } : standing;
    let awake = !free.asleep && type !== FIXED && type !== BY_POSITION;
    let steady = false;
    const { start } = this;
    const at = awake ? centreOf(pose, centre) : start;
    // These are single already. Rounding tells the JIT that they are numbers, or it would box them in each step.
    let [x, y, vx, vy] = [f(at.x), f(at.y), f(start.vx), f(start.vy)];
    let [angle, spin, cos, sin] = [f(start.angle), f(start.spin), f(pose.cos), f(pose.sin)];
    let [loadX, loadY, torque] = [f(free.load.x), f(free.load.y), f(free.load.torque)];

    for (let step = from; step < to; step++) {
      if (push && dynamic) {
        const force = push(step);
        if (f(force.x) || f(force.y) || (step === from && (standing.x || standing.y))) {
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
        const gainX = f(f(f(f(kept.x + loadX) + weight.x) * inverse.x) * s);
        const gainY = f(f(f(f(kept.y + loadY) + weight.y) * inverse.y) * s);
        const gainSpin = f(f(inverseInertia * f(standing.torque + torque)) * s);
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
    this.end = { x: pose.x, y: pose.y, cos, sin, vx, vy, spin };
    return isUnsure ? from : to;
  }

  /** Fits the angle's scheme to the arctangent, and gives the steps for which none fits. */
  private fitSpin(): number {
    const { spinScheme, pendingSpinAcceleration, own } = this;
    const spin = Math.abs(this.start.spin + pendingSpinAcceleration * own.h);
    const turn = (Math.min(spin, own.maxSpin) * own.h) / this.free.substeps;
    const decay = -Math.log(spinScheme.a);
    if (turn < SMALL_TURN) return 0;
    if (decay * LASTING_STEPS > Math.LN2) return Math.ceil(Math.log(turn / SMALL_TURN) / decay);
    spinScheme.c *= Math.atan(turn) / turn;
    return pendingSpinAcceleration ? 1 : 0;
  }
}
