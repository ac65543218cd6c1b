import { brief } from "../../input/error.js";
import { MAX_STEPS } from "../../input/span.js";
import { norm } from "../../math/vector.js";
import type { Launcher } from "../launcher.js";
import { type Miss, missed, type Shot } from "../shot.js";
import type { Goal } from "../target.js";
import { type Arc, speedOf } from "./arc.js";
import type { Constraint } from "./constraint.js";
import { elevationOf, type LaunchLimits } from "./launch-limits.js";
import { type FlownArc, Solver } from "./solver.js";

/** The answer to an aiming problem in open air: the best shot, or why there is none. */
export class Solution<B> {
  solver: Solver<B>;
  /** The best arc, checked and polished with the stepper. */
  best?: FlownArc;
  /** Further arcs that keep the constraint and the limits. */
  others: Arc[] = [];
  /** The first solver, and the arcs that it found, allowed or not. They explain a miss. */
  private readonly first: Solver<B>;
  private readonly found: Arc[];
  private closest?: FlownArc;

  constructor(launcher: Launcher<B>, goal: Goal<B>, constraint: Constraint, limits: LaunchLimits) {
    const stepped = !launcher.affine;
    this.first = this.solver = new Solver(launcher, goal, constraint, limits, stepped);
    this.found = this.solve();
    if (!this.best && !stepped && this.found.some((arc) => limits.allow(arc))) {
      // The closed form had an answer that the stepper did not bear out: a cap or sleep is at work.
      this.solver = new Solver(launcher, goal, constraint, limits, true);
      this.solve();
    }
    if (this.best) return;
    // At the very edge of range the two arcs meet, and the closest shot is the answer.
    this.closest = this.first.closest();
    if (this.closest?.good) this.best = this.closest;
  }

  shot({ velocity, n, miss }: FlownArc): Shot<B> {
    return this.solver.launcher.shot(velocity, n, miss);
  }

  answer(): Shot<B> | Miss<B> {
    if (this.best) return this.shot(this.best);
    const { launcher, constraint, limits } = this.first;
    const closest = this.closest && this.shot(this.closest);
    const by = closest ? ` The closest shot misses by ${brief(closest.miss)}.` : "";
    const arcs = this.found.filter((arc) => speedOf(arc) < Infinity);
    const arc = arcs.find((each) => !limits.overTilt(each));
    if (arc) {
      const landing = norm(arc.endX, arc.endY);
      return (
        launcher.tooFast(speedOf(arc), closest) ??
        (landing > launcher.cap
          ? launcher.capped(`The body would arrive at a speed of ${brief(landing)}`, closest)
          : missed("not-found", `No launch was found that really gets there.${by}`, closest))
      );
    }
    if (arcs.length && launcher.up) {
      const needed = brief(elevationOf(launcher.up, arcs[0]));
      return missed("out-of-range", `The shot needs an elevation of ${needed} rad.${by}`, closest);
    }
    const least = speedOf(this.first.slowest());
    const needs =
      least < Infinity
        ? ` Any shot needs a speed of at least ${brief(least)}.`
        : " No launch moves the body there: is time stopped, or does a joint hold it (see release)?";
    return missed(
      "out-of-range",
      `The target is out of reach ${constraint.label?.() ?? "at any speed"}.${needs}${by}`,
      closest,
    );
  }

  private solve(): Arc[] {
    const { solver } = this;
    const { launcher, limits, constraint } = solver;
    const found = solver.arcs();
    // A flight that ends on the way up has to be followed further to show its peak.
    const toPeak = Math.min(Math.ceil(1.25 * (constraint.peak?.step ?? 0)) + 1, MAX_STEPS);
    this.others = [];
    for (const arc of found) {
      if (!limits.allow(arc)) continue;
      if (this.best) {
        this.others.push(arc);
        continue;
      }
      const flown = solver.polish(arc, (velocity, n) =>
        launcher.free(velocity, Math.max(n, toPeak)),
      );
      if (flown?.good) this.best = flown;
    }
    return found;
  }
}
