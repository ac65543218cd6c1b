import { type HiddenState, type Pose, SLEEP_SPIN, sleepThreshold } from "../engine/hidden-state.js";

const f = Math.fround;

/** From 0.20, a body that spins faster than a quarter turn a second stays awake whatever its size. */
const FASTEST_SPIN_SQUARED = f(f(Math.PI / 2) * f(Math.PI / 2));

/** How a world puts bodies to sleep. */
export interface SleepRule {
  modern: boolean;
  /** In world units per second. */
  threshold: number;
  /** The speed below which a body that does not spin is slow. */
  speed: number;
  seconds: number;
}

export function sleepRuleOf(modern: boolean, lengthUnit: number): SleepRule {
  const threshold = f(sleepThreshold(modern) * lengthUnit);
  return {
    modern,
    threshold,
    speed: modern ? 2 * threshold : threshold,
    seconds: modern ? 0.5 : 2,
  };
}

/** How far any point of a body may have moved between two poses, as the engine reckons it. */
function drift(from: Pose, to: Pose, extent: number): number {
  const dx = f(to.x - from.x);
  const dy = f(to.y - from.y);
  const cos = f(f(to.cos * from.cos) + f(to.sin * from.sin));
  const sin = f(f(to.sin * from.cos) - f(to.cos * from.sin));
  const halfSine = f(Math.abs(sin) / f(Math.sqrt(2 * f(1 + cos))));
  return f(f(Math.sqrt(f(f(dx * dx) + f(dy * dy)))) + f(2 * halfSine * extent));
}

/** Runs a lone body's sleep timer as the engine does at the start of each step. */
export class SleepTimer {
  private time: number;
  private readonly previous: Pose;

  /** With no previous pose, the body is taken to be on the move. */
  constructor(
    private readonly rule: SleepRule,
    private readonly timestep: number,
    private readonly body: Omit<HiddenState, "offset">,
  ) {
    this.time = body.sleepTime;
    this.previous = { x: Infinity, y: 0, cos: 1, sin: 0, ...body.previous };
  }

  wake(): void {
    this.time = 0;
  }

  /** Whether the body falls asleep in the step that starts in this state. */
  tick(pose: Pose, vx: number, vy: number, spin: number): boolean {
    const slow = this.rule.modern ? this.hasStayed(pose, spin) : this.isSlow(vx, vy, spin);
    this.time = slow ? f(this.time + this.timestep) : 0;
    return this.time >= this.rule.seconds;
  }

  private isSlow(vx: number, vy: number, spin: number): boolean {
    const { threshold } = this.rule;
    return (
      f(f(vx * vx) + f(vy * vy)) < f(threshold * threshold) && f(spin * spin) < SLEEP_SPIN ** 2
    );
  }

  private hasStayed(pose: Pose, spin: number): boolean {
    const { previous } = this;
    const { extent } = this.body;
    const limit = 2 * f(this.rule.threshold * this.timestep);
    let stayed =
      Math.abs(pose.x - previous.x) <= 2 * limit && Math.abs(pose.y - previous.y) <= 2 * limit;
    if (stayed) {
      const fastest = extent === 0 ? SLEEP_SPIN ** 2 : FASTEST_SPIN_SQUARED;
      stayed = f(spin * spin) < fastest && drift(previous, pose, extent) < limit;
    }
    previous.x = pose.x;
    previous.y = pose.y;
    previous.cos = pose.cos;
    previous.sin = pose.sin;
    return stayed;
  }
}
