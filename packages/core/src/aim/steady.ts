// `spread` for `aim`: of the launches that arrive, the one that an unsteady hand spoils least.
import { across, dot, minus, type Vec, withLength } from "../math/vector.js";
import type { Arc } from "./arcs/arc.js";
import { Solver } from "./arcs/solver.js";
import type { Course, Trial } from "./course.js";
import { ifAffordable } from "./effort.js";
import { survives } from "./judge.js";
import { errorsOf, SAMPLES, SPREAD_COST } from "./neighbours.js";
import type { Spread } from "./options.js";
import { arrivalOf } from "./proposals/arcs.js";

/** Other flight times that are weighed, as shares of the one that was found. */
const TIMES = [1.1, 1.25, 1.5, 2, 0.85, 0.7, 0.55, 0.4];

/** `chance` is undefined if the call gives up before it has weighed any. */
export function steadiest<B>(
  course: Course<B>,
  first: Trial<B>,
  spread: Required<Spread>,
): { trial: Trial<B>; chance?: number } {
  const { launcher, goal, constraint } = course;
  const { effort } = launcher;
  const { mark, way, n } = first.attempt;
  const last = SPREAD_COST * effort.flights - SAMPLES;

  /** How far the spread moves an arc across its target, by the closed form. It costs no flight. */
  function swayOf(arc: Arc): number {
    const drift = minus(arc.point, mark.at(Math.max(arc.n - 1, 0)));
    const stride = { x: launcher.stride(arc.endX), y: launcher.stride(arc.endY) };
    const heading = withLength(minus(stride, drift), 1);
    const sideways = (part: Vec) => Math.abs(arc.gain * dot(part, across(heading)));
    // A flat arc that is a little off lands a long way off.
    const slant = goal.face ? Math.abs(dot(heading, goal.face.normal)) : 1;
    const sway = (spread.angle * sideways(across(arc)) + spread.speed * sideways(arc)) / slant;
    return Math.max(sway, goal.size || launcher.radius) || Infinity;
  }

  let best: { trial: Trial<B>; chance?: number } = { trial: first };
  /** Flies a trial's neighbours, for as long as it may beat the best. */
  function weigh(trial?: Trial<B>): void {
    if (!trial || trial.doubts.length > first.doubts.length) return;
    const beats = (left: number) => left / SAMPLES > (best.chance ?? -1);
    let left = SAMPLES;
    for (const error of errorsOf(spread))
      if (!survives(course, trial, error) && !beats(--left)) return;
    best = { trial, chance: left / SAMPLES };
  }

  ifAffordable(() => {
    const solver = new Solver(course, mark, false);
    const others = constraint.anyTime
      ? TIMES.map((share) => solver.arcAt(Math.max(1, Math.round(share * n))))
      : solver.arcs.filter((arc) => Math.abs(arc.n - n) > 0.5);
    const own = solver.arcAt(n);
    const arcs = [own, ...(way === "arc" ? others : [])].sort((a, b) => swayOf(a) - swayOf(b));
    for (const arc of arcs) {
      if (best.chance === 1 || (best.chance !== undefined && effort.flights >= last)) break;
      weigh(arc === own ? first : arrivalOf(course, solver, arc));
    }
  });
  return best;
}
