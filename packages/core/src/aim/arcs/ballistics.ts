import { type Stepper, upOf } from "../../flight/stepper.js";
import type { Kinematics } from "../../flight/track.js";
import { Weights } from "../../flight/weights.js";
import { clamp, norm, plus, type Vec, withLength } from "../../math/vector.js";
import { Arc, SCRATCH, speedOf } from "./arc.js";

const weights = new Weights();

/** The least and the most that rounding may leave of a miss, as shares of the problem's size. */
const LEAST_NOISE = 2e-11;
const MOST_NOISE = 5e-5;

/** A limit is still kept by a value that passes it by this share, which is rounding. */
export const LIMIT_SLACK = 1e-9;

/** The closed form of a body's flight, turned round: from a place and a time to a launch. */
export class Ballistics {
  readonly start: Kinematics;
  readonly up: Vec | undefined;
  /** The fastest launch that the engine leaves alone. */
  readonly cap: number;

  constructor(
    /** The body in its launch pose, with the velocity that it has now. With a barrel, at the pivot. */
    readonly stepper: Stepper,
    /** Its acceleration at the start, wind included. */
    public acceleration: Vec,
    readonly maxSpeed: number,
    readonly barrel: number,
  ) {
    this.start = stepper.start;
    this.up = upOf(stepper);
    this.cap = stepper.scheme.maxSpeed / Math.abs(stepper.scheme.a);
  }

  /** The launch velocity that is at `point` at step `n`. */
  toward(point: Vec, n: number, arc = new Arc(), barrel = this.barrel): Arc {
    const { acceleration } = this;
    const { start, pendingAcceleration: pending, scheme } = this.stepper;
    const w = weights.set(scheme, n);
    const {
      moveByVelocity: gain,
      moveByConstant,
      moveByPending,
      speedByConstant,
      speedByPending,
    } = w;
    const fallX = moveByConstant * acceleration.x + moveByPending * pending.x;
    const fallY = moveByConstant * acceleration.y + moveByPending * pending.y;
    let x = (point.x - start.x - fallX) / gain;
    let y = (point.y - start.y - fallY) / gain;
    if (barrel) {
      // The barrel lies along the launch, so it takes its length off the way that speed has to cover.
      const share = 1 - barrel / (gain * norm(x, y));
      x *= share > 0 ? share : NaN;
      y *= share > 0 ? share : NaN;
    }
    arc.n = n;
    arc.point = point;
    arc.gain = gain;
    arc.x = x;
    arc.y = y;
    arc.endX =
      w.speedByVelocity * x + speedByConstant * acceleration.x + speedByPending * pending.x;
    arc.endY =
      w.speedByVelocity * y + speedByConstant * acceleration.y + speedByPending * pending.y;
    return arc;
  }

  /** Where a launch velocity has the body at step `n`. */
  at(velocity: Vec, n: number): Vec {
    const { start } = this;
    const back = this.toward(start, n, SCRATCH, 0);
    return plus(plus(start, back, -back.gain), this.carry(velocity, back.gain));
  }

  /** How far a launch carries the body in a flight of this `gain`, apart from any acceleration. */
  carry(velocity: Vec, gain: number): Vec {
    return withLength(velocity, gain * speedOf(velocity) + this.barrel);
  }

  /** A launch that ends `gain * bias` further on than this one. */
  shifted(velocity: Vec, bias: Vec, gain: number): Vec {
    if (!this.barrel) return plus(velocity, bias);
    const carry = plus(this.carry(velocity, gain), bias, gain);
    return withLength(carry, Math.max(0, speedOf(carry) - this.barrel) / gain);
  }

  /** The miss that rounding alone can leave in a flight of `n` steps to `point`. */
  noise(velocity: Vec, point: Vec, n: number): number {
    const { start, scheme, precision } = this.stepper;
    const travel =
      Math.abs(scheme.c / scheme.timestep) * norm(velocity.x, velocity.y) * Math.min(n, 1);
    const size = norm(start.x, start.y) + norm(point.x, point.y) + travel;
    return size * clamp(2 * precision * n * (1 + n / 100), LEAST_NOISE, MOST_NOISE);
  }
}
