import { MAX_STEPS, toSteps } from "../../input/span.js";
import { hiddenRoots, lowest, lowestStep, rootNear, roots } from "../../math/roots.js";
import { distance, minus, norm, plus, type Vec, ZERO } from "../../math/vector.js";
import type { PathBuffer } from "../../predict/path.js";
import { type Launcher, LIMIT_SLACK } from "../launcher.js";
import type { Goal } from "../target.js";
import { type Arc, SCRATCH, speedOf } from "./arc.js";
import type { Constraint } from "./constraint.js";
import { elevationOf, type LaunchLimits } from "./launch-limits.js";
import { steppedArcs } from "./stepped.js";
import { timeGrid, WIDE_GRID } from "./time-grid.js";

/** How far ahead moving targets and stepped flights are searched, in seconds, stage by stage. */
const HORIZONS = [3, 12, 60];

/** With no acceleration, slower is always possible. The least speed is then the one for this time. */
const WEIGHTLESS_SECONDS = 10;

/** The most flights that polishing one arc may take. */
const POLISH_RUNS = 12;

/** Polishing stops at this share of the allowed noise. */
const POLISH_GOAL = 1 / 16;

/** It also stops after a flight that leaves more than this share of the last one's miss. */
const POLISH_GAIN = 0.7;

/** Puts any arc that breaks a limit behind every arc that keeps it. */
const PENALTY = 1e12;

/** An arc that has been flown. */
export interface FlownArc {
  velocity: Vec;
  n: number;
  miss: number;
  /** Whether it arrived and kept the constraint. */
  good: boolean;
  /** The arc that it came from, and the velocity by which that was aimed off. */
  arc: Arc;
  bias: Vec;
}

/** Finds the arcs that reach a goal under a constraint. It knows nothing of obstacles. */
export class Solver<B> {
  private readonly steppedToward?: (point: Vec, n: number) => Arc;
  private grid = WIDE_GRID;

  constructor(
    readonly launcher: Launcher<B>,
    readonly goal: Goal<B>,
    readonly constraint: Constraint,
    readonly limits: LaunchLimits,
    /** True to solve on the stepper, not on the closed form. */
    readonly stepped: boolean,
  ) {
    this.steppedToward = stepped ? steppedArcs(launcher) : undefined;
  }

  readonly arcAt = (n: number): Arc => this.toward(this.goal.at(n), n);

  private toward(point: Vec, n: number, into?: Arc): Arc {
    return this.steppedToward ? this.steppedToward(point, n) : this.launcher.toward(point, n, into);
  }

  /** The arcs that meet the constraint, best first. They may break the limits. */
  arcs(): Arc[] {
    const { arcAt, stepped, goal, constraint } = this;
    if (constraint.steps) return [arcAt(constraint.steps)];
    if (!stepped && !goal.moves) return this.times().map(arcAt);
    let arcs: Arc[] = [];
    for (const seconds of HORIZONS) {
      const last = this.toSteps(seconds);
      this.grid = timeGrid(last, stepped ? 1.25 : 1);
      arcs = this.times().map(arcAt);
      // Once longer flights need more speed than these, there is nothing better to come.
      const beyond = speedOf(arcAt(last));
      if (arcs.length && arcs.every((arc) => !(speedOf(arc) >= beyond))) break;
    }
    return arcs;
  }

  /** The arc of least speed, whatever the constraint. */
  slowest(limits?: LaunchLimits): Arc {
    const { acceleration, stepper } = this.launcher;
    const weightless = !acceleration.x && !acceleration.y;
    const last = weightless ? this.toSteps(WEIGHTLESS_SECONDS) : Infinity;
    const cost = (n: number) => {
      const arc = this.toward(this.goal.at(n), n, SCRATCH);
      const stalls = n > last || (weightless && norm(arc.endX, arc.endY) < stepper.sleepSpeed);
      const fault = stalls ? n : limits?.overTilt(arc);
      return fault ? PENALTY * (1 + fault) : speedOf(arc);
    };
    return this.arcAt(lowestStep(cost, this.grid));
  }

  /** The allowed launch that passes nearest to the goal, flown. Undefined if none moves the body. */
  closest(): FlownArc | undefined {
    const { constraint, limits } = this;
    const allowed = (arc: Arc) => this.allowed(arc, arc.point);
    const gap = (n: number) => {
      const arc = this.arcAt(n);
      return Math.abs(arc.gain) * distance(arc, allowed(arc));
    };
    const slowest = this.slowest(limits).n;
    const arc = this.arcAt(constraint.steps ?? (gap(slowest) ? lowest(gap, this.grid) : slowest));
    const velocity = allowed(arc);
    if (!Number.isFinite(speedOf(velocity))) return undefined;
    const { n } = arc;
    const miss = distance(this.launcher.free(velocity, n).track.get(n), arc.point);
    const kept = constraint.project ? this.keeps(velocity, arc.point) : !constraint.residual;
    return { velocity, n, miss, good: kept && miss <= this.tolerance(arc), arc, bias: ZERO };
  }

  /** The nearest launch at `point` that keeps the limits and, unless they forbid it, the constraint. */
  allowed(velocity: Vec, point: Vec): Vec {
    return this.limits.enforce(this.constraint.project?.(velocity, point) ?? velocity);
  }

  /** Whether a launch at `point` keeps the constraint, as far as the launch alone shows. */
  keeps(velocity: Vec, point: Vec): boolean {
    const nearest = this.constraint.project?.(velocity, point) ?? velocity;
    return distance(velocity, nearest) <= LIMIT_SLACK * speedOf(velocity);
  }

  /**
   * Flies an arc, aims off by what it missed, and solves again, until only rounding is left. `fly`
   * may give undefined to end it at once.
   */
  polish(
    first: Arc,
    fly: (velocity: Vec, n: number) => PathBuffer<B> | undefined,
    firstBias: Vec = ZERO,
  ): FlownArc | undefined {
    const { constraint, goal } = this;
    let best: FlownArc | undefined;
    let least = Infinity;
    let arc = first;
    let bias = firstBias;
    for (let run = 0; run < POLISH_RUNS && Number.isFinite(speedOf(arc)); run++) {
      const { n } = arc;
      const point = goal.at(n);
      const velocity = this.allowed(arc, point);
      const path = fly(velocity, n);
      if (!path) break;
      const error = minus(point, path.track.get(n));
      const miss = norm(error.x, error.y);
      const worst = Math.max(miss, constraint.peak?.learn(path) ?? 0);
      if (worst < least)
        best = { velocity, n, miss, good: worst <= this.tolerance(arc), arc, bias };
      if (worst > POLISH_GAIN * least) break;
      least = worst;
      if (worst <= POLISH_GOAL * this.launcher.noise(velocity, point, n)) break;
      // What the ground takes from a launch is velocity, which holds for any flight time nearby.
      bias = plus(bias, error, 1 / arc.gain);
      arc = this.arcNear(n, bias);
    }
    return best;
  }

  tolerance(arc: Arc): number {
    return this.launcher.tolerance ?? this.launcher.noise(arc, arc.point, arc.n);
  }

  toSteps(seconds: number): number {
    return Math.min(Math.ceil(toSteps(seconds, this.launcher.stepper.scheme.timestep)), MAX_STEPS);
  }

  private times(): number[] {
    const { arcAt, constraint, grid, limits, launcher } = this;
    const { residual, pick, vertical } = constraint;
    if (!residual) {
      const best = this.slowest(limits);
      if (limits.allow(best)) return [best.n];
      // No whole step keeps the limits, but a time in between may.
      const { up = ZERO } = launcher;
      const tilts = limits.angles.flatMap((angle) =>
        roots((n) => elevationOf(up, arcAt(n)) - angle, grid),
      );
      return [best.n, lowest((n) => speedOf(arcAt(n)), grid), ...tilts];
    }
    if (vertical !== undefined) {
      const arc = arcAt(Math.max(1, this.slowest().n + vertical));
      if (Math.abs(residual(arc) * arc.gain) <= this.tolerance(arc)) return [arc.n];
    }
    const curve = this.curve();
    const choose = (times: number[]) => pick?.(times, arcAt) ?? times;
    // A point that stays put has two arcs of a speed or an apex at most, and in calm air one of an angle.
    const { acceleration, stepper } = launcher;
    const calm =
      acceleration === stepper.gravity &&
      !stepper.pendingAcceleration.x &&
      !stepper.pendingAcceleration.y &&
      stepper.scheme.a > 0;
    const most = constraint.paired ? 2 : calm ? 1 : Infinity;
    const times = choose(roots(curve, grid, grid === WIDE_GRID ? most : Infinity));
    return times.length ? times : choose(hiddenRoots(curve, grid));
  }

  private aimedOff(n: number, bias: Vec, into?: Arc): Arc {
    const arc = this.toward(this.goal.at(n), n, into);
    arc.x += bias.x;
    arc.y += bias.y;
    return arc;
  }

  /** The residual as a distance, which is far nearer to a straight line than it is as a speed. */
  private curve(bias = ZERO): (n: number) => number {
    const { residual } = this.constraint;
    return (n) => {
      const arc = this.aimedOff(n, bias, SCRATCH);
      return residual ? residual(arc) * Math.abs(arc.gain) : 0;
    };
  }

  /** The arc that meets the constraint at about step `n`, when aimed off by `bias`. */
  private arcNear(n: number, bias: Vec): Arc {
    const { residual, whole } = this.constraint;
    return this.aimedOff(residual && !whole ? rootNear(this.curve(bias), n, MAX_STEPS) : n, bias);
  }
}
