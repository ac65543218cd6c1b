// Every kind of shot in turn, from the cheapest and plainest to the dearest.
import { least } from "../../math/sampling.js";
import { distance } from "../../math/vector.js";
import { type Mark, speedOf } from "../arcs/arc.js";
import { LIMIT_SLACK } from "../arcs/ballistics.js";
import { Solver } from "../arcs/solver.js";
import { isEnclosed } from "../enclosure.js";
import { type Course, judge } from "../judge.js";
import { STEADY_WITHIN } from "../launcher.js";
import { Arcs, type Proposals } from "./arcs.js";
import { banks } from "./banks.js";
import { Barriers } from "./barriers.js";
import { allowedNear, explore } from "./explore.js";
import { rolls } from "./rolls.js";

/** The flights after which no further mark gets a search for a clear arc. */
const MARK_FLIGHTS = 300;

/** The flights that are spent on grazing a target, and on landing. */
const GRAZING_FLIGHTS = 60;
const LANDING_FLIGHTS = 200;

/** A landing is first tried in the middle and this share of the way across, at times in this ratio, this many times. */
const NEAR_END = 0.15;
const STEEPER = 1.2;
const STEEPER_TIMES = 6;

/** One in this many of its marks is asked how far out of range it is. */
const SPARSER = 8;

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
    const { launcher, goal, minBounces, bounces } = course;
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
    const inRange = solver.shortfall() <= goal.size;
    // At the very edge of range the two arcs meet, and just beyond it a shot may still touch.
    const closest = inRange && !minBounces && !solver.allowedArcs.length && solver.closest();
    const velocity = closest && allowedNear(course, closest.velocity);
    if (velocity && distance(velocity, closest.velocity) <= LIMIT_SLACK * speedOf(velocity))
      yield judge(course, { velocity, n: closest.n, way: "arc", mark: goal.mark });
    // A rule may break a wall that a bank shot bounces off.
    this.enclosed = (inRange || bounces > 0) && !(bounces && launcher.ruled) && isEnclosed(course);
    if (this.enclosed) return true;

    if (!minBounces) {
      if (inRange) covered = (yield* this.otherArcs(solver)) && covered;
      covered = (yield* rolls(course)) && covered;
    }
    if (bounces) yield* explore(course, banks(course));
    return covered && !bounces;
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
    const isDense = goal.isCovered && (arcs.anyTime || !goal.body);
    if (covered && isDense && solvers.some((each) => each.allowedArcs.length)) return true;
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
    const few = solvers.filter((_, i) => i % SPARSER === 0 || i === solvers.length - 1);
    this.solver =
      solvers.find((each) => each.allowedArcs.length) ?? least(few, (each) => each.shortfall());
    return rolled && this.solver.shortfall() > goal.size;
  }
}
