// Every kind of shot in turn, from the cheapest and plainest to the dearest.
import { least } from "../../math/sampling.js";
import { distance, minus, type Vec } from "../../math/vector.js";
import { type Mark, speedOf } from "../arcs/arc.js";
import { meets } from "../arcs/constraint.js";
import { Solver } from "../arcs/solver.js";
import { isEnclosed } from "../enclosure.js";
import { GLANCING } from "../hits.js";
import { type Course, judge, type Trial } from "../judge.js";
import { STEADY_WITHIN } from "../launcher.js";
import { Arcs, type Proposals, refine } from "./arcs.js";
import { Barriers } from "./barriers.js";
import { allowedNear, alongGround, banks, beside, mannerOf, rolls } from "./explore.js";

/** The flights after which no further mark gets a search for a clear arc. */
const MARK_FLIGHTS = 300;

/** The flights that are spent on grazing a target, and on landing. */
const GRAZING_FLIGHTS = 60;
const LANDING_FLIGHTS = 200;

/** A landing is first tried in the middle and this share of the way across, at times in this ratio, this many times. */
const NEAR_END = 0.15;
const STEEPER = 1.2;
const STEEPER_TIMES = 6;

/** A hint is the arc of its own flight time if it is within this share of that arc's speed. */
const SAME_ARC = 0.1;

/** An earlier launch, and when it arrived. */
export interface Earlier {
  velocity: Vec;
  n: number;
}

export class Proposer<B> {
  readonly arcs: Arcs<B>;
  /** The solver for the mark that is nearest to being in range. It explains a miss in open air. */
  solver?: Solver<B>;
  /** True once walls are known to shut the goal in. */
  enclosed = false;

  constructor(private readonly course: Course<B>) {
    this.arcs = new Arcs(course, new Barriers(course));
  }

  *all(): Proposals<B> {
    const { course, arcs } = this;
    const { launcher, goal, constraint, minBounces, bounces } = course;
    let solver = new Solver(course, goal.mark, !launcher.affine);
    if (launcher.ruled && this.bends(solver)) solver = new Solver(course, goal.mark, true);
    this.solver = solver;
    if (goal.stay) return yield* this.landings(solver.stepped);

    let covered = !minBounces && (yield* arcs.direct(solver, true));
    // An arc that the stepper does not bear out means that a cap or sleep is at work.
    if (!launcher.ruled && !minBounces && solver.allowedArcs.length && this.bends(solver)) {
      solver = new Solver(course, goal.mark, true);
      covered = (yield* arcs.direct(solver, true)) && solver.allowedArcs.length > 0;
    }
    const closest = solver.allowedArcs.length ? undefined : solver.closest();
    const range = closest
      ? (launcher.tolerance ?? launcher.noise(closest.velocity, goal.mark.at(closest.n), closest.n))
      : 0;
    const inRange =
      solver.allowedArcs.length > 0 || (!!closest && closest.miss <= goal.size + range);
    // At the very edge of range the two arcs meet, and just beyond it a shot may still touch.
    if (
      closest &&
      inRange &&
      !minBounces &&
      meets(constraint, closest.velocity, goal.mark.at(closest.n))
    ) {
      const { velocity, n } = closest;
      if (course.limits.allow(velocity, goal.mark.at(n)))
        yield judge(course, { velocity, n, way: "arc", mark: goal.mark });
    }
    // A rule may break a wall that a bank shot bounces off.
    this.enclosed = (inRange || bounces > 0) && !(bounces && launcher.ruled) && isEnclosed(course);
    if (this.enclosed) return true;

    if (!minBounces) {
      if (inRange) covered = (yield* this.otherArcs(solver)) && covered;
      covered = (yield* rolls(course)) && covered;
    }
    if (bounces) yield* banks(course);
    return covered && !bounces;
  }

  /** An earlier launch. Unless it is to be flown only `asItIs`, it is brought up to date and looked around. */
  *hinted({ velocity: given, n }: Earlier, asItIs: boolean): Generator<Trial<B>> {
    const { course } = this;
    const { launcher, goal, constraint, limits, minBounces, bounces } = course;
    const { mark } = goal;
    const solver = new Solver(course, mark, false);
    const arc = solver.arcAt(constraint.steps ?? n);
    const isArc = !minBounces && distance(arc, given) <= SAME_ARC * speedOf(given);
    const velocity =
      constraint.residual && !constraint.project ? asItIs && given : allowedNear(course, given);
    if (!velocity || (constraint.arc && n < solver.slowest().n !== (constraint.arc === "low")))
      return;

    const along = !isArc && !minBounces && alongGround(course, velocity);
    const isRoll =
      along &&
      distance(along, { x: velocity.x / speedOf(velocity), y: velocity.y / speedOf(velocity) }) <=
        GLANCING;
    if (isRoll || (bounces && !isArc)) {
      const attempt = { ...mannerOf(course, isRoll ? "roll" : "bank"), velocity };
      if (asItIs) yield judge(course, attempt);
      else yield* beside(course, attempt);
      return;
    }
    if (asItIs) {
      yield refine(course, solver, { ...arc, ...velocity }, true, undefined, 1);
      return;
    }
    const fresh = solver.arcNear(arc.n);
    const isFresh = !launcher.ruled && launcher.affine && limits.allow(fresh, fresh.point);
    if (isFresh && isArc && !goal.stay) yield refine(course, solver, fresh);
    yield refine(course, solver, { ...arc, ...velocity }, false, minus(velocity, arc));
    if (isFresh && !isArc) yield refine(course, solver, fresh);
  }

  /** Whether real flight leaves the closed form, as it may under a rule or a cap. */
  private bends(solver: Solver<B>): boolean {
    if (solver.stepped) return false;
    const { launcher } = this.course;
    const [arc] = solver.allowedArcs;
    const launch = arc ? { velocity: arc, n: arc.n } : solver.closest();
    if (!launch) return true;
    const { velocity, n } = launch;
    const expected = launcher.at(velocity, n);
    // Refining takes up what is left of a wind that was measured.
    const slack = launcher.ruled ? STEADY_WITHIN * distance(expected, launcher.stepper.start) : 0;
    return (
      distance(launcher.free(velocity, n).track.get(n), expected) >
      slack + launcher.noise(velocity, expected, n)
    );
  }

  /** Other flight times, and other parts of the target. */
  private *otherArcs(first: Solver<B>): Proposals<B> {
    const { course, arcs } = this;
    const { launcher, goal } = course;
    const solverOf = (mark: Mark) => new Solver(course, mark, first.stepped);
    let covered = !arcs.anyTime || (yield* arcs.otherTimes(first));
    if (!goal.size || !launcher.world.conditions.collide) return covered && !goal.mark.moves;

    const solvers = goal.marks(false).map(solverOf);
    for (const solver of solvers) covered = (yield* arcs.direct(solver)) && covered;
    for (const solver of arcs.anyTime ? solvers : [])
      covered =
        launcher.effort.flights < MARK_FLIGHTS && (yield* arcs.otherTimes(solver)) && covered;
    // Under a constraint each mark has one or two arcs, and a shot between those may still touch a body.
    if (
      covered &&
      goal.isCovered &&
      (arcs.anyTime || !goal.body) &&
      solvers.some((each) => each.allowedArcs.length)
    )
      return true;
    yield* arcs.drawn(goal.marks(true).map(solverOf), GRAZING_FLIGHTS);
    return false;
  }

  /** A body slides, rolls and bounces as it lands, so gentle arcs come first, and then all sorts. */
  private *landings(stepped: boolean): Proposals<B> {
    const { course, arcs } = this;
    const { goal, limits } = course;
    const solvers = goal.marks(true).map((mark) => new Solver(course, mark, stepped));
    for (let i = 0; i < (arcs.anyTime ? 2 * STEEPER_TIMES : 2); i++) {
      const solver = solvers[Math.floor((i % 2 ? NEAR_END : 0.5) * solvers.length)];
      const [best] = solver.allowedArcs;
      const arc = best && (i < 2 ? best : solver.arcAt(Math.round(best.n * STEEPER ** (i >> 1))));
      const trial = arc && limits.allow(arc, arc.point) && arcs.attempt(solver, arc).trial;
      if (trial) yield trial;
    }
    yield* arcs.drawn(solvers, LANDING_FLIGHTS);
    const rolled = yield* rolls(course);
    const gapOf = (solver: Solver<B>) =>
      solver.allowedArcs.length ? 0 : (solver.closest()?.miss ?? Infinity);
    this.solver = solvers.find((solver) => solver.allowedArcs.length) ?? least(solvers, gapOf);
    return rolled && gapOf(this.solver) > goal.size;
  }
}
