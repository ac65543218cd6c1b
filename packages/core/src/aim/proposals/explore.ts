// Shots that no closed form leads to. `search`'s descent finds them, by how near each flight comes.
import { distanceTo } from "../../math/outline.js";
import {
  across,
  clamp,
  distance,
  dot,
  minus,
  plus,
  type Vec,
  withLength,
  ZERO,
} from "../../math/vector.js";
import type { PathBuffer } from "../../predict/path.js";
import { speedOf } from "../arcs/arc.js";
import { meets } from "../arcs/constraint.js";
import { Solver } from "../arcs/solver.js";
import { GLANCING, STANDABLE } from "../hits.js";
import { type Attempt, type Course, judge, type Trial } from "../judge.js";
import { offBy } from "../neighbours.js";
import { homingOrder } from "../search/order.js";
import type { Proposals } from "./arcs.js";

/** A flight makes progress if it leaves less than this share of the least gap so far. */
const PROGRESS = 0.8;

/** Flights without progress after which a search ends. Within this share of the way to the goal they grow with its nearness, up to this many times. */
const PATIENCE = 30;
const NEAR_SHARE = 0.4;
const NEAR_PATIENCE = 4;

/** Directions near that of a lob are tried this share as far apart as an even fan would have them. */
const AHEAD = 0.4;

/** A flight that tells nothing has mostly met nothing, and so costs about this share of another. */
const IDLE_COST = 1 / 8;

const HIDDEN_COST = 1 / 2;

const MAX_FLIGHTS = 2000;

/** Patience is for each bounce allowed, up to this many. */
const PATIENT_BOUNCES = 4;

/** A bank shot is followed for this many seconds, or for twice the time of the slowest direct one. */
const BANK_SECONDS = 4;
const ROLL_SECONDS = 10;

/** A roll that arrives is tried at half the speed, up to this many times. */
const GENTLER_ROLLS = 3;

/** A hint is looked around by this many radians, and by this share of its speed. */
const AROUND_HINT = 0.1;

type Family = (t: number, u: number) => Vec;
type Manner<B> = Omit<Attempt<B>, "velocity">;

/** The nearest launch that keeps both the constraint and the limits, if there is one. */
export function allowedNear<B>(course: Course<B>, wanted: Vec): Vec | undefined {
  if (!speedOf(wanted)) return undefined;
  const { constraint, limits, goal } = course;
  const point = goal.mark.at(constraint.steps ?? 0);
  // A bank shot may set off away from the target, so limits within the vertical hold on either side.
  const eitherWay =
    course.bounces && limits.angles.every((angle) => Math.abs(angle) <= Math.PI / 2);
  const facing = eitherWay ? undefined : point;
  const velocity = limits.enforce(constraint.project?.(wanted, point) ?? wanted, facing);
  return limits.allow(velocity, facing) && meets(constraint, velocity, point)
    ? velocity
    : undefined;
}

/** Tries a family of launches, and returns the least gap. */
function* explore<B>(
  course: Course<B>,
  manner: Manner<B>,
  family: Family,
  order: ReturnType<typeof homingOrder>,
  patience: number,
): Generator<Trial<B>, number> {
  const { launcher, goal } = course;
  const near = NEAR_SHARE * distance(launcher.stepper.start, goal.mark.at(0));
  const gaps = new Map<string, number>();
  /** Whether a flight passes on the far side of something that it has hit, so that no launch near it does better. */
  const isHidden = ({ attempt, n, error }: Trial<B>) => {
    const struck = launcher.paths[0].hits.filter((hit) => hit.solid && hit.body !== goal.body);
    const point = attempt.mark.at(n);
    return (
      attempt.way === "bank" &&
      course.around.firstCrossing(
        minus(point, error),
        point,
        struck.map((hit) => hit.body),
      )
    );
  };
  let [least, idle] = [Infinity, 0];
  let [t, u] = order.next().value;
  for (let i = 0; i < MAX_FLIGHTS && idle < patience * clamp(near / least, 1, NEAR_PATIENCE); i++) {
    const velocity = allowedNear(course, family(t, u));
    // The limits turn many launches into one.
    const key = `${velocity?.x} ${velocity?.y}`;
    const trial = velocity && !gaps.has(key) && judge(course, { ...manner, velocity });
    if (trial) yield trial;
    const isLead = trial && trial.gap < Infinity && !isHidden(trial);
    const gap = isLead ? trial.gap : (gaps.get(key) ?? Infinity);
    gaps.set(key, gap);
    if (gap < PROGRESS * least) [least, idle] = [gap, 0];
    else idle += isLead ? 1 : trial && trial.gap < Infinity ? HIDDEN_COST : IDLE_COST;
    [t, u] = order.next(gap).value;
  }
  return Math.min(...gaps.values());
}

/** The fastest launch worth trying, and the time of the slowest direct one. */
function scaleOf<B>(course: Course<B>): { top: number; n: number } {
  const { launcher, limits, goal } = course;
  const slowest = new Solver(course, goal.mark, false).slowest();
  const range = distance(launcher.stepper.start, goal.mark.at(0)) + 20 * launcher.radius;
  const brisk = range / launcher.stride(launcher.toSteps(1 / 3));
  const wanted = Math.max(3 * speedOf(slowest) || 0, brisk, 2 * limits.minSpeed);
  const top = Math.min(
    wanted,
    limits.maxSpeed,
    limits.maxVelocity ? speedOf(limits.maxVelocity) : Infinity,
  );
  return { top, n: launcher.up ? slowest.n : 0 };
}

/** How a bank shot or a roll is flown. */
export function mannerOf<B>(course: Course<B>, way: "bank" | "roll"): Manner<B> {
  const { launcher, constraint, goal } = course;
  const longest =
    way === "roll"
      ? launcher.toSteps(ROLL_SECONDS)
      : Math.max(launcher.toSteps(BANK_SECONDS), 2 * scaleOf(course).n);
  return { way, mark: goal.mark, n: constraint.steps ?? longest };
}

export function* banks<B>(course: Course<B>): Generator<Trial<B>> {
  const { launcher, constraint, limits, goal } = course;
  const { minSpeed, minElevation, maxElevation, maxVelocity: box } = limits;
  const { elevation, peak, residual } = constraint;
  const { top } = scaleOf(course);
  const point = goal.mark.at(0);
  const lob = plus(withLength(minus(point, launcher.stepper.start), 1), launcher.up ?? ZERO);
  // Most bank shots set off much as a lob does, and need most of the speed that a limit leaves them.
  const pace = (u: number) =>
    minSpeed + (top - minSpeed) * (top === limits.maxSpeed ? Math.sqrt(u) : u);
  const part = (share: number, most: number) => (2 * Math.sqrt(share) - 1) * Math.min(most, top);

  const family: Family = (t, u = 1) => {
    const side = 2 * t - 1;
    if (elevation !== undefined) return limits.polar(pace(t), elevation, point);
    if (peak) return limits.polar((side * top) / 2, 0, point);
    if (limits.angles.length) {
      // One half faces away from the target, and the two meet at the highest elevation.
      const [low, high] = [minElevation, maxElevation].map((each) =>
        clamp(each, -Math.PI / 2, Math.PI / 2),
      );
      const angle = high - Math.abs(side) * (high - low);
      return limits.polar(pace(u), side < 0 ? Math.PI - angle : angle, point);
    }
    if (box && !residual)
      return {
        x: part(t, box.x) * Math.sign(lob.x || 1),
        y: part(u, box.y) * Math.sign(lob.y || 1),
      };
    const angle = Math.PI * side * (AHEAD + (1 - AHEAD) * Math.abs(side));
    return withLength(offBy(speedOf(lob) ? lob : { x: 1, y: 0 }, { angle }), pace(u));
  };
  // With a budget, the game has said how long the search may go on.
  const patience = launcher.effort.deadline.limited
    ? Infinity
    : PATIENCE * Math.min(course.bounces, PATIENT_BOUNCES);
  yield* explore(course, mannerOf(course, "bank"), family, homingOrder(residual ? 1 : 2), patience);
}

/** Launches beside one that nearly gets there, or that did so in an earlier frame. */
export function* beside<B>(
  course: Course<B>,
  { velocity, ...manner }: Attempt<B>,
): Generator<Trial<B>> {
  const off = (t: number) => AROUND_HINT * (2 * t - 1);
  const family: Family = (t, u) =>
    offBy(velocity, { angle: manner.way === "roll" ? 0 : off(t), speed: off(u) });
  yield* explore(course, manner, family, homingOrder(2, [0.5, 0.5]), PATIENCE / 16);
}

/** The unit vector along the ground that the body starts on, if a launch leaves it on that ground. */
export function alongGround<B>(
  { launcher: { up }, around }: Course<B>,
  launch: Vec,
): Vec | undefined {
  const ground = up && around.restingOn.find(({ normal }) => dot(normal, up) > STANDABLE);
  return (
    ground && withLength(across(ground.normal), Math.sign(dot(across(ground.normal), launch)) || 1)
  );
}

/** Rolls and slides along the ground that the body starts on, toward the goal. */
export function* rolls<B>(course: Course<B>): Proposals<B> {
  const { launcher, constraint, goal } = course;
  const {
    radius,
    stepper: { start },
  } = launcher;
  const along = alongGround(course, minus(goal.mark.at(0), start));
  if (!along || constraint.arc === "high") return true;
  const { top } = scaleOf(course);
  const velocity = allowedNear(course, withLength(along, top));
  if (!velocity || Math.abs(dot(velocity, across(along))) > GLANCING * speedOf(velocity))
    return true;

  const margin = goal.size + radius;
  const ahead = (point: Vec) => dot(minus(point, start), along);
  const until = ({ track }: PathBuffer<B>, step: number) =>
    !goal.mark.moves &&
    !goal.stay &&
    !constraint.steps &&
    ahead(track.get(step)) > ahead(goal.mark.at(0)) + 2 * margin;
  const manner = { ...mannerOf(course, "roll"), until };
  let trial = judge(course, { ...manner, velocity });
  const { track, steps } = launcher.paths[0];
  const isFlat = Array.from({ length: steps }, (_, step) => track.get(step)).every(
    (point) => Math.abs(dot(minus(point, start), across(along))) < radius / 2,
  );
  // A slower roll may get over a bump, but not past a wall.
  const isWalled =
    trial.hit && Math.abs(dot(minus(trial.hit.point, start), across(along))) < radius / 2;
  const reach = {
    from: start,
    to: plus(start, along, isWalled ? ahead(track.get(steps)) : Number.MAX_SAFE_INTEGER),
  };
  for (let i = 1; trial.verdict === "arrived" && i <= GENTLER_ROLLS; i++) {
    const gentler = allowedNear(course, withLength(velocity, speedOf(velocity) / 2 ** i));
    const next: Trial<B> | undefined = gentler && judge(course, { ...manner, velocity: gentler });
    if (next?.verdict !== "arrived") break;
    trial = next;
  }
  yield trial;

  // On flat ground, slower rolls go along the same line.
  const times = Array.from({ length: goal.mark.moves ? manner.n : 1 }, (_, step) => step);
  if (
    isFlat &&
    times.every((step) => distanceTo(reach, goal.mark.at(step)) > (goal.size || radius / 2))
  )
    return true;
  const gap = yield* explore(
    course,
    manner,
    (t) => withLength(velocity, t * speedOf(velocity)),
    homingOrder(1),
    PATIENCE / 4,
  );
  return gap > 2 * margin && !goal.mark.moves && !goal.stay;
}
