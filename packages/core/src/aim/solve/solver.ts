import { MAX_STEPS } from "../../input/span.js";
import { hiddenRoots, lowest, lowestStep, rootNear, roots } from "../../math/roots.js";
import { distance, norm, type Vec, ZERO } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";
import type { Goal } from "../target.js";
import { type Arc, type FlownArc, SCRATCH, speedOf } from "./arc.js";
import { type Constraint, meets } from "./constraint.js";
import type { LaunchLimits } from "./launch-limits.js";
import { steppedArcs } from "./stepped.js";
import { timeGrid, WIDE_GRID } from "./time-grid.js";

/** How far ahead moving targets and stepped flights are searched, in seconds, stage by stage. */
const HORIZONS = [3, 12, 60];

/** Where flights are stepped, the times that are tried first are in this ratio. */
const STEPPED_RATIO = 1.25;

/** With no acceleration, slower is always possible. The least speed is then the one for this time. */
const WEIGHTLESS_SECONDS = 10;

/** A soft joint gives way to any launch that is hard enough. One this many times too fast is not looked beyond. */
const TEARING = 10;

/** Puts any arc that breaks a limit behind every arc that keeps it. */
const PENALTY = 1e12;

/** What is asked of a launch, whatever it is aimed at. */
export interface Problem<B> {
  launcher: Launcher<B>;
  constraint: Constraint;
  limits: LaunchLimits;
}

/** Finds the arcs that reach a goal under a constraint. It knows nothing of obstacles. */
export class Solver<B> {
  readonly launcher: Launcher<B>;
  readonly constraint: Constraint;
  readonly limits: LaunchLimits;
  private readonly steppedArc?: (n: number) => Arc;
  private grid = WIDE_GRID;

  constructor(
    problem: Problem<B>,
    readonly goal: Goal<B>,
    /** True to solve on real flights, not on the closed form. */
    readonly stepped: boolean,
  ) {
    this.launcher = problem.launcher;
    this.constraint = problem.constraint;
    this.limits = problem.limits;
    this.steppedArc = stepped ? steppedArcs(this.launcher, goal.at) : undefined;
    if (stepped || goal.moves) this.grid = this.gridUpTo(HORIZONS[0]);
  }

  /** The arc that is at the goal at step `n`. */
  arcAt(n: number, into?: Arc): Arc {
    return this.steppedArc ? this.steppedArc(n) : this.launcher.toward(this.goal.at(n), n, into);
  }

  /** The arcs that meet the constraint, best first. They may break the limits. */
  arcs(): Arc[] {
    const { stepped, goal, constraint, launcher } = this;
    const arcAt = (n: number) => this.arcAt(n);
    if (constraint.steps) return [arcAt(constraint.steps)];
    if (!stepped && !goal.moves) return this.times().map(arcAt);
    let arcs: Arc[] = [];
    for (const seconds of HORIZONS) {
      this.grid = this.gridUpTo(seconds);
      arcs = this.times().map(arcAt);
      const [before, last] = this.grid.slice(-2);
      const beyond = speedOf(arcAt(last));
      // Once longer flights need more speed than these, there is nothing better to come.
      if (arcs.length && arcs.every((arc) => !(speedOf(arc) >= beyond))) break;
      // Nor is there for a still goal, once they need ever more speed and are ever further from the constraint.
      const rising = stepped && !goal.moves && beyond > speedOf(arcAt(before));
      const curve = this.curve();
      if (
        rising &&
        (constraint.residual ? curve(last) / curve(before) > 1 : beyond > this.limits.maxSpeed)
      )
        break;
      const hopeless = (n: number) =>
        !(speedOf(arcAt(n)) <= TEARING * (constraint.speed ?? this.limits.maxSpeed));
      if (launcher.constrained && this.grid.every(hopeless)) break;
    }
    return arcs;
  }

  /** The arc of least speed, whatever the constraint. */
  slowest(limits?: LaunchLimits): Arc {
    const { acceleration, stepper } = this.launcher;
    const weightless = !acceleration.x && !acceleration.y;
    const last = weightless ? this.launcher.toSteps(WEIGHTLESS_SECONDS) : Infinity;
    const cost = (n: number) => {
      const arc = this.arcAt(n, SCRATCH);
      const stalls = n > last || (weightless && norm(arc.endX, arc.endY) < stepper.sleepSpeed);
      const fault = stalls ? n : limits && limits.overTilt(arc, arc.point) + limits.overAxis(arc);
      return fault ? PENALTY * (1 + fault) : speedOf(arc);
    };
    return this.arcAt(lowestStep(cost, this.grid));
  }

  /** The elevation nearest to `angle` from which a shot within `maxSpeed`, or else the slowest, gets there. */
  nearestElevation(angle: number): number {
    const { limits } = this;
    const cost = (n: number) => {
      const arc = this.arcAt(n, SCRATCH);
      if (speedOf(arc) > limits.maxSpeed) return PENALTY * speedOf(arc);
      return Math.abs(limits.elevationOf(arc, arc.point) - angle);
    };
    const arc = this.arcAt(lowestStep(cost, this.grid));
    return limits.elevationOf(arc, arc.point);
  }

  /** The allowed launch that passes nearest to the goal, flown. Undefined if none moves the body. */
  closest(): FlownArc | undefined {
    const { constraint, limits, launcher } = this;
    const gap = (n: number) => {
      const arc = this.arcAt(n);
      const allowed = this.allowed(arc, arc.point);
      return distance(launcher.carry(arc, arc.gain), launcher.carry(allowed, arc.gain));
    };
    let n = constraint.steps ?? this.slowest(limits).n;
    if (!constraint.steps && gap(n) !== 0) n = (this.stepped ? lowestStep : lowest)(gap, this.grid);
    // With nothing to bound its speed, the closest launch would be an endless one that takes no time.
    if (!constraint.steps && !constraint.speed && limits.maxSpeed === Infinity) n = Math.max(n, 1);
    const solved = this.arcAt(n);
    // Where no flight was solved, the closed form's guess is the best that there is.
    const arc = speedOf(solved) < Infinity ? solved : launcher.toward(solved.point, n);
    const velocity = this.allowed(arc, arc.point);
    if (!Number.isFinite(speedOf(velocity))) return undefined;
    const path =
      launcher.collides || !launcher.ruled
        ? launcher.free(velocity, n)
        : launcher.real(velocity, n);
    const miss = distance(path.track.get(n), arc.point);
    const good = miss <= this.tolerance(arc) && this.keeps(velocity, arc.point) && !launcher.ruled;
    return { velocity, n, miss, exactSteps: path.exactSteps, good, arc, bias: ZERO };
  }

  /** The nearest launch at `point` that keeps the limits and, unless they forbid it, the constraint. */
  allowed(velocity: Vec, point: Vec): Vec {
    return this.limits.enforce(this.constraint.project?.(velocity, point) ?? velocity);
  }

  /** Whether a launch at `point` is sure to keep the limits and the constraint. */
  keeps(velocity: Vec, point: Vec): boolean {
    return this.limits.allow(velocity, point) && meets(this.constraint, velocity, point);
  }

  tolerance(arc: Arc): number {
    return this.launcher.tolerance ?? this.launcher.noise(arc, arc.point, arc.n);
  }

  private gridUpTo(seconds: number): number[] {
    return timeGrid(this.launcher.toSteps(seconds), this.stepped ? STEPPED_RATIO : 1);
  }

  private times(): number[] {
    const { constraint, grid, limits, launcher } = this;
    const { residual, pick, vertical } = constraint;
    const arcAt = (n: number) => this.arcAt(n);
    if (!residual) {
      const best = this.slowest(limits);
      if (limits.allow(best, best.point)) return [best.n];
      // The slowest whole step breaks a limit, but a time in between, or on another limit, may not.
      const finer = [...grid, best.n].sort((a, b) => a - b);
      const onLimits = limits.boundaries().flatMap((edge) => roots((n) => edge(arcAt(n)), finer));
      const { acceleration } = launcher;
      if (!acceleration.x && !acceleration.y) {
        // Slower is always possible here, so the shot to prefer is the soonest that the limits allow.
        return [
          best.n,
          ...onLimits,
          ...roots((n) => speedOf(arcAt(n)) - limits.maxSpeed, finer),
          grid[grid.length - 1],
        ];
      }
      return [best.n, lowest((n) => speedOf(arcAt(n)), grid), ...onLimits];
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
    const most = launcher.barrel ? Infinity : constraint.paired ? 2 : calm ? 1 : Infinity;
    const times = choose(roots(curve, grid, grid === WIDE_GRID ? most : Infinity));
    return times.length ? times : choose(hiddenRoots(curve, grid));
  }

  private aimedOff(n: number, bias: Vec, into?: Arc): Arc {
    const arc = this.arcAt(n, into);
    if (bias === ZERO) return arc;
    const { x, y } = this.launcher.shifted(arc, bias, arc.gain);
    arc.x = x;
    arc.y = y;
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
  arcNear(n: number, bias: Vec): Arc {
    const { residual, whole } = this.constraint;
    return this.aimedOff(residual && !whole ? rootNear(this.curve(bias), n, MAX_STEPS) : n, bias);
  }
}
