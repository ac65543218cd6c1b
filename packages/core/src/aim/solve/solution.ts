import { MAX_STEPS } from "../../input/span.js";
import { distance, type Vec } from "../../math/vector.js";
import type { Miss } from "../shot.js";
import type { Goal } from "../target.js";
import { type Arc, type FlownArc, speedOf } from "./arc.js";
import { explain } from "./explain.js";
import { polish } from "./polish.js";
import { type Problem, Solver } from "./solver.js";

/** A flight is followed for this many times the steps to its peak, if it ends on the way up. */
const PAST_PEAK = 1.25;
const PAST_UNSURE_PEAK = 3;

/** Flights that find the lift for an apex, where the closed form cannot. */
const LIFT_RUNS = 3;

/** The answer to an aiming problem in open air: the best shot, or why there is none. */
export class Solution<B> {
  solver: Solver<B>;
  /** The best arc, checked and polished with the stepper. */
  best?: FlownArc;
  /** Further arcs that keep the constraint and the limits. */
  others: Arc[] = [];
  /** With no `best`, the allowed launch that passes nearest. */
  closest?: FlownArc;
  /** The solver that explains a miss, and the arcs that it found, allowed or not. */
  private explaining: Solver<B>;
  private found: Arc[];

  constructor(problem: Problem<B>, goal: Goal<B>) {
    const { launcher, limits } = problem;
    this.explaining = this.solver = new Solver(problem, goal, !launcher.affine);
    this.found = this.solve();
    if (!this.best) this.closest = this.solver.closest();
    const misled = launcher.affine && launcher.ruled && this.leavesClosedForm();
    // An allowed arc that the stepper did not bear out means that a cap or sleep is at work.
    const unconfirmed = !this.best && this.found.some((arc) => limits.allow(arc, arc.point));
    if (misled || (launcher.affine && unconfirmed)) {
      this.solver = new Solver(problem, goal, true);
      const found = this.solve();
      if (misled) {
        [this.explaining, this.found] = [this.solver, found];
        this.closest = this.best ? undefined : (this.solver.closest() ?? this.closest);
      }
    }
    // At the very edge of range the two arcs meet, and the closest shot is the answer.
    if (!this.best && this.closest?.good) this.best = this.closest;
  }

  /** Why there is no `best`. */
  miss(): Miss<B> {
    return explain(this.explaining, this.found, this.closest);
  }

  private solve(): Arc[] {
    const { solver } = this;
    const { launcher, limits, constraint } = solver;
    const past = solver.stepped ? PAST_UNSURE_PEAK : PAST_PEAK;
    const toPeak = Math.min(Math.ceil(past * (constraint.peak?.step ?? 0)) + 1, MAX_STEPS);
    const fly = (velocity: Vec, n: number) =>
      launcher.ruled && !launcher.collides
        ? launcher.real(velocity, Math.max(n, toPeak))
        : launcher.free(velocity, Math.max(n, toPeak));
    const { peak } = constraint;
    if (peak && solver.stepped) {
      // The closed form's lift may be too far out for any arc to have it.
      const slowest = solver.slowest();
      for (let i = 0; i < LIFT_RUNS && speedOf(slowest) < Infinity; i++) {
        const velocity = peak.apply(slowest);
        peak.learn(launcher.free(velocity, toPeak), velocity);
      }
    }
    const found = solver.arcs();
    this.best = undefined;
    this.others = [];
    for (const arc of found) {
      if (!limits.allow(arc, arc.point)) continue;
      if (this.best) {
        this.others.push(arc);
        continue;
      }
      const flown = polish(solver, arc, fly);
      if (flown?.good) this.best = flown;
      else if (flown && solver.stepped) launcher.effort.closest ??= launcher.shot(flown);
    }
    return found;
  }

  /** Whether rules have bent the flight of the best launch, or of the closest, away from the closed form. */
  private leavesClosedForm(): boolean {
    const { launcher } = this.solver;
    const flown = this.best ?? this.closest;
    if (!flown) return true;
    const { velocity, n, arc, bias, miss } = flown;
    launcher.effort.closest = launcher.shot(flown);
    const expected = distance(launcher.carry(arc, arc.gain), launcher.carry(velocity, arc.gain));
    const off = this.best ? speedOf(bias) * Math.abs(arc.gain) : Math.abs(miss - expected);
    return off > launcher.noise(velocity, arc.point, n);
  }
}
