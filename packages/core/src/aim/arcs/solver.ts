import { MAX_STEPS } from "../../input/span.js";
import { hiddenRoots, lowest, lowestStep, rootNear, roots } from "../../math/roots.js";
import { least } from "../../math/sampling.js";
import { clamp, distance, norm, type Vec, ZERO } from "../../math/vector.js";
import { type Launcher, STEADY_WITHIN } from "../launcher.js";
import { type Arc, type Mark, SCRATCH, speedOf, timeGrid, WIDE_GRID } from "./arc.js";
import type { Constraint } from "./constraint.js";
import type { Limits } from "./limits.js";
import { steppedArcs } from "./stepped.js";

/** How far ahead moving marks and stepped flights are searched, in seconds, stage by stage. */
export const HORIZONS = [3, 12, 60];

/** The times that are tried first are in this ratio, where flights are stepped and where the mark moves. */
const STEPPED_RATIO = 1.25;
const MOVING_RATIO = 1.02;

/** With no acceleration, slower is always possible. The least speed is then the one for this time. */
const WEIGHTLESS_SECONDS = 10;

/** A soft joint gives way to any launch that is hard enough. One this many times too fast is not looked beyond. */
const TEARING = 10;

/** A mark that moves is not waited for once longer flights are this many times too fast. */
const FAR_TOO_FAST = 2;

/** Puts any arc that breaks a limit behind every arc that keeps it. */
const PENALTY = 1e12;

/** Flights that find the lift for an apex, where the closed form cannot. */
const LIFT_RUNS = 3;

/** What is asked of a launch, whatever it is aimed at. */
export interface Problem<B> {
  launcher: Launcher<B>;
  constraint: Constraint;
  limits: Limits;
}

/** The launch nearest to `velocity` that keeps the limits and, unless they forbid it, the constraint. */
export function nearestAllowed<B>({ constraint, limits }: Problem<B>, velocity: Vec, point: Vec) {
  return limits.enforce(constraint.project?.(velocity, point) ?? velocity);
}

/** Finds the arcs that reach a mark under a constraint. It knows nothing of obstacles. */
export class Solver<B> {
  private readonly launcher: Launcher<B>;
  private readonly constraint: Constraint;
  private readonly limits: Limits;
  private readonly steppedArc?: (n: number) => Arc;
  private grid = WIDE_GRID;
  private found?: Arc[];
  private spans?: number[][];
  private nearest?: { velocity: Vec; n: number; miss: number };

  constructor(
    readonly problem: Problem<B>,
    readonly mark: Mark,
    /** True to solve on real flights, not on the closed form. */
    readonly stepped: boolean,
  ) {
    ({ launcher: this.launcher, constraint: this.constraint, limits: this.limits } = problem);
    this.steppedArc = stepped ? steppedArcs(this.launcher, mark) : undefined;
    if (stepped || mark.moves) this.grid = this.gridUpTo(HORIZONS[0]);
  }

  /** The arc that is at the mark at step `n`. */
  arcAt(n: number, into?: Arc): Arc {
    return this.steppedArc ? this.steppedArc(n) : this.launcher.toward(this.mark.at(n), n, into);
  }

  /** The arcs that meet the constraint, best first. They may break the limits. */
  get arcs(): Arc[] {
    this.found ??= this.solve();
    return this.found;
  }

  get allowedArcs(): Arc[] {
    return this.arcs.filter((arc) => this.limits.allow(arc, arc.point));
  }

  /** The arc of least speed, whatever the constraint. */
  slowest(limits?: Limits): Arc {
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

  /** Whether real flight leaves the closed form, as it may under a rule or a cap. */
  isBent(): boolean {
    const { launcher } = this;
    if (this.stepped) return false;
    const [arc] = this.allowedArcs;
    const launch = arc ? { velocity: arc, n: arc.n } : this.closest();
    if (!launch) return true;
    const { velocity, n } = launch;
    const expected = launcher.at(velocity, n);
    // Refining takes up what is left of a wind that was measured.
    const slack = launcher.ruled ? STEADY_WITHIN * distance(expected, launcher.start) : 0;
    const off = distance(launcher.free(velocity, n).track.get(n), expected);
    return off > slack + launcher.noise(velocity, expected, n);
  }

  /** The spans of flight time, up to `longest`, that are worth trying. Where that costs no flight, they keep the limits. */
  spansUpTo(longest: number): number[][] {
    if (this.stepped) return [[1, longest]];
    this.spans ??= this.allowedSpans(this.mark.moves ? this.gridUpTo(HORIZONS[1]) : this.grid);
    return this.spans
      .filter(([from]) => from <= longest)
      .map((span) => span.map((n) => clamp(n, Math.min(1, span[1]), longest)));
  }

  /** The spans of flight time in which arcs keep the limits, earliest first. */
  private allowedSpans(grid: number[]): number[][] {
    const ends = this.limits.boundaries().flatMap((boundary) => {
      const curve = (n: number) => boundary(this.arcAt(n, SCRATCH));
      const times = roots(curve, grid);
      return times.length || this.stepped ? times : hiddenRoots(curve, grid);
    });
    const spans: number[][] = [];
    let inside = false;
    for (const n of [...grid, ...ends].sort((a, b) => a - b)) {
      const arc = this.arcAt(n, SCRATCH);
      const allowed = this.limits.allow(arc, arc.point);
      if (allowed && inside) spans[spans.length - 1][1] = n;
      else if (allowed) spans.push([n, n]);
      inside = allowed;
    }
    return spans;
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

  /** The allowed launch that passes nearest to the mark. Undefined if none moves the body. */
  closest(): { velocity: Vec; n: number; miss: number } | undefined {
    if (this.nearest) return this.nearest;
    const { constraint, limits, launcher, problem } = this;
    const gap = (n: number) => {
      const arc = this.arcAt(n);
      const allowed = nearestAllowed(problem, arc, arc.point);
      return distance(launcher.carry(arc, arc.gain), launcher.carry(allowed, arc.gain));
    };
    let n = constraint.steps ?? (this.allowedArcs[0] ?? this.slowest(limits)).n;
    if (!constraint.steps && !(gap(n) <= launcher.noise(ZERO, this.mark.at(n), n)))
      n = (this.stepped ? lowestStep : lowest)(gap, this.grid);
    // With nothing to bound its speed, the closest launch would be an endless one that takes no time.
    if (!constraint.steps && !constraint.speed && limits.maxSpeed === Infinity) n = Math.max(n, 1);
    const solved = this.arcAt(n);
    // Where no flight was solved, the closed form's guess is the best that there is.
    const arc = speedOf(solved) < Infinity ? solved : launcher.toward(solved.point, n);
    const velocity = nearestAllowed(problem, arc, arc.point);
    if (!Number.isFinite(speedOf(velocity))) return undefined;
    this.nearest = { velocity, n, miss: distance(launcher.endOf(velocity, n), arc.point) };
    return this.nearest;
  }

  /** How far the mark is out of range. It is 0 if some allowed launch gets there, or as near as counts. */
  shortfall(): number {
    if (this.allowedArcs.length) return 0;
    const { launcher, mark } = this;
    const closest = this.closest();
    if (!closest) return Infinity;
    const { velocity, n, miss } = closest;
    return miss > (launcher.tolerance ?? launcher.noise(velocity, mark.at(n), n)) ? miss : 0;
  }

  /** The arc that meets the constraint at about step `n`, when aimed off by `bias`. */
  arcNear(n: number, bias = ZERO): Arc {
    const { residual, whole } = this.constraint;
    return this.aimedOff(residual && !whole ? rootNear(this.curve(bias), n, MAX_STEPS) : n, bias);
  }

  private solve(): Arc[] {
    const { stepped, mark, constraint, launcher, limits } = this;
    const { peak, residual } = constraint;
    const arcAt = (n: number) => this.arcAt(n);
    if (constraint.steps) return [arcAt(constraint.steps)];
    if (!stepped && !mark.moves) return this.times().map(arcAt);
    // The closed form's lift may be too far out for any arc to have it.
    for (let i = 0; peak && stepped && i < LIFT_RUNS; i++) {
      const velocity = peak.apply(this.slowest());
      if (speedOf(velocity) < Infinity) peak.learn(launcher.free(velocity, peak.past), velocity);
    }
    const fastest = constraint.speed ?? limits.maxSpeed;
    let arcs: Arc[] = [];
    for (const seconds of HORIZONS) {
      this.grid = this.gridUpTo(seconds);
      arcs = this.times().map(arcAt);
      // A mark that is out of bounds at first may come round.
      const waits = mark.moves && !arcs.some((arc) => limits.allow(arc, arc.point));
      if (waits && seconds === HORIZONS[0]) continue;
      const [before, last] = this.grid.slice(-2);
      const beyond = speedOf(arcAt(last));
      // Once longer flights need more speed than these, there is nothing better to come.
      if (arcs.length && arcs.every((arc) => !(speedOf(arc) >= beyond))) break;
      // Nor is there once they need ever more speed and are ever further from the constraint.
      const rising = beyond > speedOf(arcAt(before));
      const curve = this.curve();
      const recedes = residual ? curve(last) / curve(before) > 1 : beyond > limits.maxSpeed;
      if (rising && recedes && (!mark.moves || beyond > FAR_TOO_FAST * fastest)) break;
      const tears = (n: number) => !(speedOf(arcAt(n)) <= TEARING * fastest);
      if (launcher.constrained && this.grid.every(tears)) break;
    }
    return arcs;
  }

  private gridUpTo(seconds: number): number[] {
    return timeGrid(this.launcher.toSteps(seconds), this.stepped ? STEPPED_RATIO : MOVING_RATIO);
  }

  private times(): number[] {
    const { constraint, grid, limits, launcher } = this;
    const { residual, pick, vertical } = constraint;
    if (!residual) {
      const best = this.slowest(limits);
      if (limits.allow(best, best.point)) return [best.n];
      // The slowest whole step breaks a limit, but a time in between, or further off, may not.
      const ends = this.allowedSpans([...grid, best.n].sort((a, b) => a - b)).flat();
      return ends.length ? [best.n, least(ends, (n) => Math.abs(n - best.n))] : [best.n];
    }
    if (vertical !== undefined) {
      const arc = this.arcAt(Math.max(1, this.slowest().n + vertical));
      const range = launcher.tolerance ?? launcher.noise(arc, arc.point, arc.n);
      if (Math.abs(residual(arc) * arc.gain) <= range) return [arc.n];
    }
    const curve = this.curve();
    const choose = (times: number[]) => pick?.(times, (n) => this.arcAt(n)) ?? times;
    // A mark that stays put has two arcs of a speed or an apex at most.
    const paired = constraint.paired && !launcher.barrel && grid === WIDE_GRID;
    const times = choose(roots(curve, grid, paired ? 2 : Infinity));
    return times.length ? times : choose(hiddenRoots(curve, grid));
  }

  private aimedOff(n: number, bias: Vec, into?: Arc): Arc {
    const arc = this.arcAt(n, into);
    return bias === ZERO ? arc : Object.assign(arc, this.launcher.shifted(arc, bias, arc.gain));
  }

  /** The residual as a distance, which is far nearer to a straight line than it is as a speed. */
  private curve(bias = ZERO): (n: number) => number {
    const { residual } = this.constraint;
    return (n) => {
      const arc = this.aimedOff(n, bias, SCRATCH);
      return residual ? residual(arc) * Math.abs(arc.gain) : 0;
    };
  }
}
