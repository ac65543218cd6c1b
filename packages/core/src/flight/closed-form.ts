import { between, nearestShare, norm, type Vec, ZERO } from "../math/vector.js";
import type { Stepper } from "./stepper.js";
import { type Kinematics, velocityOf, wrapped } from "./track.js";
import { Weights } from "./weights.js";

const weights = new Weights();

/** A flight under constant acceleration, evaluated from the schemes alone. */
export class ClosedForm {
  constructor(
    private readonly stepper: Stepper,
    private readonly acceleration: Vec,
    private readonly start = stepper.start,
    private readonly pendingAcceleration = stepper.pendingAcceleration,
    private readonly pendingSpinAcceleration = stepper.pendingSpinAcceleration,
  ) {}

  /** The same body, going on from a later state. */
  from(start: Kinematics): ClosedForm {
    return new ClosedForm(this.stepper, this.acceleration, start, ZERO, 0);
  }

  at(step: number): Kinematics {
    const { start, acceleration, pendingAcceleration, pendingSpinAcceleration } = this;
    const w = weights.set(this.stepper.spinScheme, step);
    const angle =
      start.angle + w.moveByVelocity * start.spin + w.moveByPending * pendingSpinAcceleration;
    const spin = w.speedByVelocity * start.spin + w.speedByPending * pendingSpinAcceleration;
    w.set(this.stepper.scheme, step);
    return {
      x:
        start.x +
        w.moveByVelocity * start.vx +
        w.moveByConstant * acceleration.x +
        w.moveByPending * pendingAcceleration.x,
      y:
        start.y +
        w.moveByVelocity * start.vy +
        w.moveByConstant * acceleration.y +
        w.moveByPending * pendingAcceleration.y,
      vx:
        w.speedByVelocity * start.vx +
        w.speedByConstant * acceleration.x +
        w.speedByPending * pendingAcceleration.x,
      vy:
        w.speedByVelocity * start.vy +
        w.speedByConstant * acceleration.y +
        w.speedByPending * pendingAcceleration.y,
      angle: this.stepper.wrapsAngle && step ? wrapped(angle) : angle,
      spin,
    };
  }

  /**
   * Whether no cap and no sleep can have come into play by `step`. Velocity moves along a straight
   * line from step 1 on, so that line's ends and its nearest point to zero decide it.
   */
  holdsUntil(step: number): boolean {
    const { scheme, spinScheme, sleepSpeed, sleepSteps } = this.stepper;
    if (scheme.maxSpeed === Infinity && !sleepSpeed) return true;
    const first = this.at(1);
    const last = this.at(Math.ceil(step));
    const fastest = Math.max(norm(first.vx, first.vy), norm(last.vx, last.vy));
    if (fastest > scheme.maxSpeed || Math.abs(first.spin) > spinScheme.maxSpeed) return false;
    if (!sleepSpeed) return true;
    if (scheme.a < 0) return false;
    const [from, to] = [velocityOf(first), velocityOf(last)];
    const slowest = between(from, to, nearestShare(from, to, ZERO));
    if (norm(slowest.x, slowest.y) >= sleepSpeed) return true;
    const gainPerStep =
      scheme.b * norm(this.acceleration.x, this.acceleration.y) - (1 - scheme.a) * sleepSpeed;
    return gainPerStep * Math.max(0, sleepSteps - 2) > 2 * sleepSpeed;
  }
}
