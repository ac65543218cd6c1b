// `spread` for `aim`: of the launches that arrive, the one that an unsteady hand spoils least.
import { across, dot, minus, type Vec, withLength } from "../math/vector.js";
import type { Arc } from "./arcs/arc.js";
import { Solver } from "./arcs/solver.js";
import { ifAffordable } from "./effort.js";
import { type Course, judge, type Trial } from "./judge.js";
import { errorsOf, offBy, runChecks, SAMPLES, SPREAD_COST, survivors } from "./neighbours.js";
import type { Spread } from "./options.js";
import { arrivalOf } from "./proposals/arcs.js";
import { allowedNear } from "./proposals/explore.js";

/** Other flight times that are weighed, as shares of the one that was found. */
const TIMES = [1.1, 1.25, 1.5, 2, 0.85, 0.7, 0.55, 0.4];

/** A neighbour that ends before this share of the flight was stopped on its way, and did not merely miss. */
const ON_THE_WAY = 0.8;

/** Known barriers are tried against errors this many times the worst, which allows for the body's own width. */
const CAUTION = 1.5;

export function steadiest<B>(
  course: Course<B>,
  first: Trial<B>,
  spread: Required<Spread>,
): { trial: Trial<B>; chance?: number } {
  const { launcher, goal, limits, barriers, constraint } = course;
  const { effort } = launcher;
  const errors = errorsOf(spread);
  const affordable = SPREAD_COST * effort.flights;
  const { mark, way, n } = first.attempt;

  /** A guess at an arc's chance, from the closed form and the barriers that are known. It costs no flight. */
  function promise(arc: Arc): number {
    const drift = minus(arc.point, mark.at(Math.max(arc.n - 1, 0)));
    const heading = withLength(
      { x: launcher.stride(arc.endX) - drift.x, y: launcher.stride(arc.endY) - drift.y },
      1,
    );
    const sideways = (part: Vec) => Math.abs(arc.gain * dot(part, across(heading)));
    // A flat arc that is a little off lands a long way off.
    const slant = goal.face ? Math.abs(dot(heading, goal.face.normal)) : 1;
    const sway = (spread.angle * sideways(across(arc)) + spread.speed * sideways(arc)) / slant;
    const worst = errors
      .slice(0, 4)
      .map(({ angle, speed }) => ({ angle: CAUTION * angle, speed: CAUTION * speed }));
    const clear = worst.filter((error) => !barriers.stopOf(offBy(arc, error), ON_THE_WAY * arc.n));
    return (
      (Math.min(1, (goal.size || launcher.radius) / sway) * (clear.length + 1)) /
        (worst.length + 1) || 0
    );
  }

  const solver = new Solver(course, mark, false);
  const times = constraint.anyTime
    ? TIMES.map((share) => Math.max(1, Math.round(share * n)))
    : solver.arcs.map((arc) => arc.n);
  const candidates = (way === "arc" ? [n, ...times.filter((time) => Math.abs(time - n) > 0.5)] : [])
    .map((time) => solver.arcAt(time))
    .filter((arc) => arc.n === n || limits.allow(arc, arc.point));

  let best = { trial: first, held: undefined as Required<Spread>[] | undefined };
  let obstructed = false;
  /** Flies a trial's neighbours, for as long as it may beat the best. */
  function weigh(trial?: Trial<B>): void {
    if (trial?.verdict !== "arrived" || trial.doubts.length > first.doubts.length) return;
    const needed = best.held ? best.held.length + 1 : 0;
    const attempt = { ...trial.attempt, n: trial.n };
    obstructed = false;
    const held = runChecks(survivors(errors, needed), (error) => {
      const { verdict, hit } = judge(course, attempt, error);
      if (verdict === "stopped" && hit && hit.step < ON_THE_WAY * trial.n) {
        obstructed = true;
        barriers.learn(hit, attempt.velocity, attempt.n);
      }
      return verdict === "arrived";
    });
    if (held.length >= needed) best = { trial, held };
  }
  // An obstacle that the guesses knew nothing of earns one more try.
  const goesOn = () =>
    !best.held ||
    (best.held.length < SAMPLES &&
      effort.flights < (obstructed ? Math.max(affordable, 2 * SAMPLES) : affordable - SAMPLES));

  ifAffordable(() => {
    while (candidates.length && goesOn()) {
      const promises = candidates.map(promise);
      const [arc] = candidates.splice(promises.indexOf(Math.max(...promises)), 1);
      weigh(arc.n === n ? first : arrivalOf(course, solver, arc));
    }
    if (!best.held) weigh(first);
    // The middle of the launches that got there is further from any that did not.
    for (
      let before: Trial<B> | undefined;
      goal.size && best.held?.length && best.trial !== before && goesOn();
    ) {
      const { trial, held } = best;
      const mean = (key: keyof Spread) =>
        held.reduce((sum, error) => sum + error[key], 0) / held.length;
      const velocity = allowedNear(
        course,
        offBy(trial.attempt.velocity, { angle: mean("angle"), speed: mean("speed") }),
      );
      before = trial;
      weigh(velocity && judge(course, { ...trial.attempt, velocity, asked: false }));
    }
  });
  return { trial: best.trial, chance: best.held && best.held.length / SAMPLES };
}
