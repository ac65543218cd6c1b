import { reachOf } from "../../math/outline.js";
import { distance, dot, plus } from "../../math/vector.js";
import type { Terrain } from "../../predict/terrain.js";
import type { Arrival } from "../launcher.js";
import { blocked, type Miss, missed, type Shot, stopped } from "../shot.js";
import { Solution } from "../solve/solution.js";
import type { Problem } from "../solve/solver.js";
import { stillGoal, type WholeGoal } from "../target.js";
import { bank } from "./bank.js";
import { Barriers } from "./barriers.js";
import { findClearArc } from "./clear-arc.js";
import { Clearance, type Finish } from "./clearance.js";
import { confirmArrival } from "./confirm.js";
import { isEnclosed } from "./enclosure.js";
import { facesAmong, lengthOf, pointsAlong } from "./faces.js";
import { holds, surfaceAt } from "./surface.js";

/** What else a shot through the world has to mind, and may use. */
export interface Course {
  terrain?: Terrain;
  minBounces: number;
  bounces: number;
}

/** A target body's outline is aimed at in about this many places at most, a radius or more apart. */
const MAX_FACES = 64;

/** The centre is aimed this share of the body's reach from such a place: near enough to be sure to touch. */
const TOUCH_DEPTH = 0.6;

/** Once a call has made this many flights, no further face gets a search for a clear arc. */
const MAX_FACE_FLIGHTS = 600;

/** A target body that has not left its place in this many seconds is taken to stay there. */
const STAYS_SECONDS = 3;

/** A shot that gets within this many radii of a point on a surface does not show that none can land there. */
const NEAR_MISS = 2;

/** A face is a top if its normal is within 45° of up. */
const TOP = Math.SQRT1_2;

/** The best shot that gets there in the live world, from the cheapest kind to the dearest, or why none does. */
export function findShot<B>(
  problem: Problem<B>,
  goal: WholeGoal<B>,
  course: Course,
): Shot<B> | Miss<B> {
  const { launcher, constraint } = problem;
  const { effort, collides } = launcher;
  const { terrain, minBounces, bounces } = course;
  const finish: Finish<B> = { terrain, barriers: new Barriers(launcher, goal, terrain) };
  const anyTime = !constraint.steps && !constraint.residual;
  const open = new Solution(problem, goal);
  const flown = open.best ?? open.closest;
  effort.closest = flown && launcher.shot(flown);
  if (collides && launcher.mayPass && goal.body) finish.oneWay = isOneWay(problem, goal.body);

  let clearance = new Clearance(open, finish);
  let arrival = clearance.direct();
  // A shot through a one-way platform passes a point on its top, but does not land there.
  if (collides && !goal.moves && !goal.body && (!arrival || launcher.mayPass)) {
    const surface = surfaceAt(launcher, goal.at(0));
    if (surface && holds(launcher, surface)) {
      clearance = new Clearance(new Solution(problem, stillGoal(surface.centre)), {
        ...finish,
        surface,
      });
      arrival = clearance.direct();
    }
  }
  const { solution } = clearance;
  const confirmed = (found: Arrival<B>) => confirmArrival(launcher, solution.solver.goal, found);
  if (arrival && !minBounces) return confirmed(arrival);
  const { best } = solution;
  if (best) effort.closest = launcher.shot(best);
  effort.hit = clearance.blocker;
  if (!bounces && !best && !mayStillTouch(clearance)) return solution.miss();
  // A rule may break a wall that a bank shot bounces off.
  if (!arrival && collides && !(bounces && launcher.ruled) && isShutOff(clearance)) {
    if (clearance.blocker) return blocked(clearance.blocker, effort.closest);
    return best
      ? missed("not-found", "Walls enclose the target.", effort.closest)
      : solution.miss();
  }

  const clearances = [clearance];
  if (!minBounces) {
    arrival = best && anyTime ? findClearArc(clearance, best.n) : undefined;
    if (!arrival && collides && goal.body) arrival = aimAtFaces(problem, goal, clearances, anyTime);
    arrival ??= aimBeside(problem, clearance, anyTime);
    if (arrival) return confirmed(arrival);
  }
  if (bounces) {
    const tolerance = launcher.tolerance ?? launcher.radius / 2;
    const banked = bank(clearance, minBounces, bounces, tolerance);
    if (banked && banked.miss <= tolerance) return confirmed(banked);
    const direct = best || minBounces ? undefined : solution.miss();
    const message = `No bank shot was found that gets there.${direct ? ` With no bounce: ${direct.message}` : ""}`;
    const { hit, closest } = effort;
    const failure = { ...direct, ...missed("not-found", message, closest), ...(hit && { hit }) };
    return banked ? { ...failure, distance: banked.miss } : failure;
  }

  const tried = clearances.filter((each) => each.solution.best);
  const hit = clearances.find((each) => each.blocker)?.blocker;
  const { surface } = clearance.finish;
  if (!tried.length) {
    const miss = solution.miss();
    return surface || !clearance.conclusive ? { ...miss, reason: "not-found" } : miss;
  }
  // A point at a corner stands for one of its faces, and a shot may still reach it on the other.
  if (hit && !surface?.ambiguous && [clearance, ...tried].every((each) => each.conclusive))
    return blocked(hit, effort.closest);
  if (hit) return stopped(hit, effort.closest);
  const message = "The shot does not arrive, or is too fast for the engine to see it touch.";
  return missed("not-found", message, effort.closest);
}

/** Whether a body is solid from above, so that a rule that lets the aimed one into it makes it a platform. */
function isOneWay<B>({ launcher }: Problem<B>, body: B): boolean {
  const { up } = launcher;
  const outlines = launcher.surroundings().outlines(body);
  const tops = pointsAlong(outlines, lengthOf(outlines) / MAX_FACES).filter(
    ({ normal }) => up && dot(normal, up) > TOP,
  );
  return tops.length > 0 && holds(launcher, tops[tops.length >> 1]);
}

/** Whether a target body or a surface, whose middle is out of range, may have a part that is not. */
function mayStillTouch<B>({ solver, solution, finish }: Clearance<B>): boolean {
  const { launcher, goal } = solver;
  if (finish.surface) return (solution.closest?.miss ?? 0) <= NEAR_MISS * launcher.radius;
  if (!goal.body || !launcher.collides) return false;
  const size = reachOf(launcher.surroundings().outlines(goal.body, true), goal.at(0));
  return (solution.closest?.miss ?? 0) <= size + launcher.radius;
}

function isShutOff<B>({ solver, finish: { surface } }: Clearance<B>): boolean {
  const { launcher, goal } = solver;
  const beside = surface?.otherSide ? [surface.otherSide] : [];
  if (!goal.body) return !goal.moves && isEnclosed(launcher, [goal.at(0), ...beside], !!surface);
  const outlines = launcher.surroundings().outlines(goal.body, true);
  // A body that a game drives goes through walls, so only one that stays where it is counts.
  for (let step = goal.moves ? launcher.toSteps(STAYS_SECONDS) : 0; step > 0; step--)
    if (distance(goal.at(step), goal.at(0)) > launcher.radius) return false;
  const points = pointsAlong(outlines, lengthOf(outlines) / MAX_FACES).map(({ point }) => point);
  return isEnclosed(launcher, [goal.at(0), ...points], true, goal.body);
}

/** Aims at the other places from which the body would land near enough to a point on a surface. */
function aimBeside<B>(
  problem: Problem<B>,
  clearance: Clearance<B>,
  anyTime: boolean,
): Arrival<B> | undefined {
  const { finish } = clearance;
  for (const spot of finish.surface?.around ?? []) {
    const solution = new Solution(problem, stillGoal(spot));
    const beside = new Clearance(solution, finish);
    const arrival =
      beside.direct(true) ??
      (anyTime && solution.best ? findClearArc(beside, solution.best.n) : undefined);
    if (arrival) return arrival;
    // Where an arc only grazes what stops it, one to a place in between may get by.
    const arcs = solution.best && !anyTime ? [solution.best.arc, ...solution.others] : [];
    clearance.conclusive &&= arcs.every((arc) => finish.barriers.stopOf(arc));
  }
  return undefined;
}

/** Aims at the open parts of a target body's outline, nearest first. Adds each to `clearances`. */
function aimAtFaces<B>(
  problem: Problem<B>,
  { body, pointOf }: WholeGoal<B>,
  clearances: Clearance<B>[],
  anyTime: boolean,
): Arrival<B> | undefined {
  if (!body || !pointOf) return undefined;
  const { launcher } = problem;
  const [centre] = clearances;
  const { start } = launcher.stepper;
  const outlines = launcher.surroundings().outlines(body, true);
  const spacing = Math.max(launcher.radius, lengthOf(outlines) / MAX_FACES);
  const faces = facesAmong(launcher, body, pointsAlong(outlines, spacing));
  // The body fits through a gap that lies between places further apart than this.
  if (spacing > 2 * launcher.radius) centre.conclusive = false;

  for (const { point, normal, reach } of faces.sort(
    (a, b) => distance(a.point, start) - distance(b.point, start),
  )) {
    const solution = new Solution(problem, pointOf(plus(point, normal, TOUCH_DEPTH * reach)));
    const clearance = new Clearance(solution, { ...centre.finish, touch: true });
    const arrival = clearance.direct(true);
    if (arrival) return arrival;
    clearances.push(clearance);
  }
  // Under a constraint each place has one or two arcs, and a shot between those may still graze the body.
  if (!anyTime) centre.conclusive = false;
  for (const clearance of anyTime ? clearances.slice(1) : []) {
    const { best } = clearance.solution;
    if (launcher.effort.flights > MAX_FACE_FLIGHTS) clearance.conclusive = false;
    else {
      const arrival = best && findClearArc(clearance, best.n);
      if (arrival) return arrival;
    }
  }
  return undefined;
}
