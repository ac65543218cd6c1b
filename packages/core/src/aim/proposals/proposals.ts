// Every kind of shot in turn, from the cheapest and plainest to the dearest.
import { least } from "../../math/sampling.js";
import { distance } from "../../math/vector.js";
import { type Mark, speedOf } from "../arcs/arc.js";
import { LIMIT_SLACK } from "../arcs/ballistics.js";
import { Solver } from "../arcs/solver.js";
import type { Course, Proposals } from "../course.js";
import { patiently } from "../effort.js";
import { isEnclosed } from "../enclosure.js";
import { direct, drawn, otherTimes, refine } from "./arcs.js";
import { banks } from "./banks.js";
import { allowedNear, wayTo } from "./explore.js";
import { onlyRolls, rolls } from "./rolls.js";

/** The flights after which no further mark gets a search for a clear arc. */
const MARK_FLIGHTS = 300;

/** The arcs that are tried for grazing a target, and for landing. */
const GRAZING_ARCS = 60;
const LANDING_ARCS = 200;

/** The ground that a body leaves is taken to shift where it gets to by at most this share of the way. */
const GROUND_SHARE = 0.05;

/** One in this many of a landing's marks is asked how far out of range it is. */
const SPARSER = 20;

/** What proposing has shown that helps to explain a Miss. */
export interface Notes<B> {
  /** The solver for the mark that is nearest to being in range. */
  solver?: Solver<B>;
  /** True once walls are known to shut the goal in. */
  enclosed?: boolean;
}

export function* proposals<B>(course: Course<B>, notes: Notes<B>): Proposals<B> {
  const { launcher, goal, minBounces, bounces } = course;
  let solver = new Solver(course, goal.mark, !launcher.affine);
  if (launcher.ruled && solver.isBent()) solver = new Solver(course, goal.mark, true);
  notes.solver = solver;
  if (goal.stay) return yield* landings(course, solver.stepped, notes);

  // An arc along the ground is one that has no time to fall, at an absurd speed.
  const rolled = !minBounces && onlyRolls(course) ? yield* rolls(course) : undefined;
  let covered = !minBounces && (yield* direct(course, solver, true));
  yield undefined;
  // An arc that the stepper does not bear out means that a cap or sleep is at work.
  if (!launcher.ruled && !minBounces && solver.allowedArcs.length && solver.isBent()) {
    solver = new Solver(course, goal.mark, true);
    covered = (yield* direct(course, solver, true)) && solver.allowedArcs.length > 0;
  }
  const inRange = !minBounces && solver.shortfall() <= goal.size;
  if (!minBounces && !solver.allowedArcs.length)
    covered = (yield* edgeOfRange(course, solver)) && covered;
  // A rule may break a wall that a bank shot bounces off.
  notes.enclosed =
    (bounces ? !launcher.ruled : inRange) && (yield* patiently(() => isEnclosed(course)));
  if (notes.enclosed) return true;

  if (inRange) covered = (yield* otherArcs(course, solver)) && covered;
  if (!minBounces) covered = (rolled ?? (yield* rolls(course))) && covered;
  if (bounces) yield* banks(course);
  return covered && !bounces;
}

/** Just out of range, a shot may still touch a target, and the ground that a body leaves may turn its launch by enough. */
function* edgeOfRange<B>(course: Course<B>, solver: Solver<B>): Proposals<B> {
  const { goal, around } = course;
  const shortfall = solver.shortfall();
  const touches = shortfall <= goal.size;
  const mayBeTurned = shortfall < GROUND_SHARE * wayTo(course) && around.restingOn.length > 0;
  const closest = (touches || mayBeTurned) && solver.closest();
  const velocity = closest && allowedNear(course, closest.velocity);
  if (!velocity || distance(velocity, closest.velocity) > LIMIT_SLACK * speedOf(velocity))
    return true;
  const trial = yield* refine(course, solver, { ...solver.arcAt(closest.n), ...velocity });
  if (touches || trial.verdict === "arrived") yield trial;
  // The closed form is no proof if real flights make up much of what it lacks.
  return touches || trial.gap > shortfall / 2;
}

/** Other flight times, and other parts of the target. */
function* otherArcs<B>(course: Course<B>, first: Solver<B>): Proposals<B> {
  const { launcher, goal } = course;
  const { anyTime } = course.constraint;
  const solverOf = (mark: Mark) => new Solver(course, mark, first.stepped);
  let covered = !anyTime || (yield* otherTimes(course, first));
  if (!goal.size || !launcher.collide) return covered && !goal.mark.moves;

  const solvers = goal.marks(false).map(solverOf);
  for (const solver of solvers) covered = (yield* direct(course, solver)) && covered;
  for (const solver of anyTime ? solvers : []) {
    const isAffordable = launcher.effort.flights < MARK_FLIGHTS;
    covered = isAffordable && (yield* otherTimes(course, solver)) && covered;
  }
  // Under a constraint each mark has one or two arcs, and a shot between those may still touch a body.
  const isDense = goal.isCovered && (anyTime || !goal.body);
  if (covered && isDense && solvers.some((each) => each.allowedArcs.length)) return true;
  yield* drawn(course, goal.marks(true).map(solverOf), GRAZING_ARCS);
  return false;
}

/** A body slides, rolls and bounces as it lands, so all sorts of arcs are tried. */
function* landings<B>(course: Course<B>, stepped: boolean, notes: Notes<B>): Proposals<B> {
  const { goal } = course;
  const solvers = goal.marks(true).map((mark) => new Solver(course, mark, stepped));
  yield* drawn(course, solvers, LANDING_ARCS);
  const rolled = yield* rolls(course);
  const few = solvers.filter((_, i) => i % SPARSER === 0 || i === solvers.length - 1);
  notes.solver =
    solvers.find((each) => each.allowedArcs.length) ?? least(few, (each) => each.shortfall());
  return rolled && notes.solver.shortfall() > goal.size;
}
