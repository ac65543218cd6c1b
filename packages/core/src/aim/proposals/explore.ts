// Shots that no closed form leads to. `search`'s descent finds them, by how near each flight comes.
import { distance, type Vec } from "../../math/vector.js";
import { speedOf } from "../arcs/arc.js";
import { meets } from "../arcs/constraint.js";
import { Solver } from "../arcs/solver.js";
import type { Attempt, Course, Proposals, Trial } from "../course.js";
import { tried } from "../judge.js";
import type { Tries, Values } from "../search/descent.js";

/** Launches to try: one for each point of the unit interval or square. */
export interface Family<B> extends Omit<Attempt<B>, "velocity"> {
  vary(t: number, u: number): Vec;
}

/** A launch is at most as fast as this many times the slowest direct one, or as gets there in this many seconds. */
const TIMES_SLOWEST = 3;
const BRISK_SECONDS = 1 / 3;

/** The way to the goal is taken to be this many radii longer, for going round things. */
const DETOUR = 20;

/** The nearest launch that keeps both the constraint and the limits, if there is one. */
export function allowedNear<B>(course: Course<B>, wanted: Vec): Vec | undefined {
  const { constraint, limits, goal, bounces } = course;
  const point = goal.mark.at(constraint.steps ?? 0);
  // A bank shot may set off away from the target, so limits within the vertical hold on either side.
  const eitherWay = bounces && limits.angles.every((angle) => Math.abs(angle) <= Math.PI / 2);
  const facing = eitherWay ? undefined : point;
  const velocity = limits.enforce(constraint.project?.(wanted, point) ?? wanted, facing);
  const keeps = limits.allow(velocity, facing) && meets(constraint, velocity, point);
  return keeps && speedOf(velocity) ? velocity : undefined;
}

/** About how far a shot has to go. */
export function wayTo<B>({ launcher, goal }: Course<B>): number {
  return distance(launcher.start, goal.mark.at(0)) + DETOUR * launcher.radius;
}

/** The fastest launch worth trying, and the time of the slowest direct one. */
export function scaleOf<B>(course: Course<B>): { top: number; n: number } {
  const { launcher, limits, goal } = course;
  const slowest = new Solver(course, goal.mark, false).slowest();
  const brisk = wayTo(course) / launcher.stride(launcher.toSteps(BRISK_SECONDS));
  const wanted = Math.max(TIMES_SLOWEST * speedOf(slowest) || 0, brisk, 2 * limits.minSpeed);
  const corner = limits.maxVelocity ? speedOf(limits.maxVelocity) : Infinity;
  return { top: Math.min(wanted, limits.maxSpeed, corner), n: launcher.up ? slowest.n : 0 };
}

/** Flies the launch at a point of a family, if the options allow it. */
export function* tryAt<B>(
  course: Course<B>,
  { vary, ...manner }: Family<B>,
  [t, u]: Values,
): Proposals<B, Trial<B> | undefined> {
  const velocity = allowedNear(course, vary(t, u));
  const trial = velocity && (yield* tried(course, { ...manner, velocity }));
  yield trial;
  return trial;
}

/** Tries up to `count` launches of a family in some order, and returns the least gap. */
export function* explore<B>(
  course: Course<B>,
  family: Family<B>,
  order: Tries<unknown>,
  count = Infinity,
): Proposals<B, number> {
  let least = Infinity;
  for (let i = 0, next = order.next(); i < count && !next.done; i++) {
    const gap = (yield* tryAt(course, family, next.value))?.gap ?? Infinity;
    least = Math.min(least, gap);
    next = order.next(gap);
  }
  return least;
}
