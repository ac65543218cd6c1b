import type { Controls } from "../adapter/controls.js";
import { velocityOf } from "../flight/track.js";
import { atMost, minus, norm, plus, type Vec, ZERO } from "../math/vector.js";

/** Where a followed body is to be, as a pure function of the simulated time. */
export interface Plan {
  /** In seconds. Infinity for a loop. */
  duration: number;
  at(time: number): Vec;
  /** The angle to have, if the body is turned along the route. */
  angleAt?(time: number): number | undefined;
  /** From 0 to 1, within the present lap. */
  progressAt(time: number): number;
  maxForce: number;
}

/** Time this near the end, in seconds, is the end. A sum of timesteps is not exact. */
const TIME_SLACK = 1e-9;

const FULL_TURN = 2 * Math.PI;

/** Steers one body by a plan. The same code drives the live body and its copy in a shadow. */
export class Driver<B> {
  /** Ends the live `follow` that this driver serves. `halt` brings the body to rest. */
  end?: (halt: boolean) => void;

  constructor(
    readonly plan: Plan,
    /** Simulated seconds at the end of the last step. */
    public time = 0,
    /** The same for the step under way, once the body has been steered for it. */
    private next?: number,
  ) {}

  /** A driver at the same point of the plan, for a shadow. */
  fork(): Driver<B> {
    return new Driver(this.plan, this.time, this.next);
  }

  /** Sets the velocity that takes the body to its place at the end of the coming step. */
  steer(controls: Controls<B>, body: B, seconds: number): void {
    if (this.next !== undefined || !seconds) return;
    const { plan } = this;
    const next =
      this.time + seconds > plan.duration - TIME_SLACK ? plan.duration : this.time + seconds;
    const now = controls.read(body);
    const { carry, drift, spinCarry, perForce } = controls.response(body, seconds);
    const from = (point: Vec) => plus(ZERO, minus(minus(plan.at(next), point), drift), 1 / carry);
    let velocity = from(now);

    const maxChange = plan.maxForce * perForce;
    if (maxChange < Infinity) {
      // A body that has fallen behind catches up no faster than it can brake, so it does not overshoot.
      const pace = from(plan.at(this.time));
      const lag = minus(velocity, pace);
      velocity = plus(pace, atMost(lag, Math.sqrt(maxChange * norm(lag.x, lag.y))));
      const present = velocityOf(now);
      velocity = plus(present, atMost(minus(velocity, present), maxChange));
    }

    const angle = plan.angleAt?.(next);
    const turn = (angle ?? now.angle) - now.angle;
    const spin = (turn - FULL_TURN * Math.round(turn / FULL_TURN)) / spinCarry;
    this.next = next;
    if (carry) controls.drive(body, velocity, plan.angleAt && spinCarry ? spin : undefined);
  }

  /** To be called after each step. At the plan's end it halts the body and returns true. */
  finish(controls: Controls<B>, body: B): boolean {
    this.time = this.next ?? this.time;
    this.next = undefined;
    if (this.time < this.plan.duration) return false;
    controls.halt(body);
    return true;
  }
}
