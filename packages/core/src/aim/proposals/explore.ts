// Shots that no closed form leads to. `search`'s descent finds them, by how near each flight comes.
import { clamp, distance, minus, type Vec } from "../../math/vector.js";
import { speedOf } from "../arcs/arc.js";
import { meets } from "../arcs/constraint.js";
import { Solver } from "../arcs/solver.js";
import { type Attempt, type Course, judge, type Trial } from "../judge.js";
import type { Values } from "../search/descent.js";
import { homingOrder } from "../search/order.js";

/** Launches to try: one for each point of the unit interval or square. */
export interface Family<B> extends Omit<Attempt<B>, "velocity"> {
  vary(t: number, u: number): Vec;
  dimensions: number;
  /** The flights without progress after which the search ends, if it is about as near as `NEAR`. */
  patience: number;
  first?: Values;
}

/** A flight makes progress if it leaves less than this share of the least gap so far. */
const PROGRESS = 0.8;

/** Patience goes with the nearness of the best flight, against this share of the way, within these factors. */
const NEAR = 0.4;
const LEAST_PATIENT = 0.5;
const MOST_PATIENT = 6;

/** What a flight uses up of it, if it meets nothing and if it is hidden from the goal. Others use 1. */
const IDLE_COST = 1 / 8;
const HIDDEN_COST = 1 / 2;

/** A flight into other movers uses 1 for this much work, up to this many. */
const USUAL_WORK = 100;
const MOST_COST = 3;

const MAX_FLIGHTS = 2000;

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

/** The fastest launch worth trying, and the time of the slowest direct one. */
export function scaleOf<B>(course: Course<B>): { top: number; n: number } {
  const { launcher, limits, goal } = course;
  const slowest = new Solver(course, goal.mark, false).slowest();
  const way = distance(launcher.stepper.start, goal.mark.at(0)) + DETOUR * launcher.radius;
  const brisk = way / launcher.stride(launcher.toSteps(BRISK_SECONDS));
  const wanted = Math.max(TIMES_SLOWEST * speedOf(slowest) || 0, brisk, 2 * limits.minSpeed);
  const corner = limits.maxVelocity ? speedOf(limits.maxVelocity) : Infinity;
  return { top: Math.min(wanted, limits.maxSpeed, corner), n: launcher.up ? slowest.n : 0 };
}

/** Whether the last flight passes behind something that it has hit, so that no launch near it does better. */
function isHidden<B>({ launcher, around, goal }: Course<B>, { attempt, n, error }: Trial<B>) {
  const hits = launcher.paths[0].hits.filter((hit) => hit.solid && hit.body !== goal.body);
  const [point, struck] = [attempt.mark.at(n), hits.map((hit) => hit.body)];
  return attempt.way === "bank" && !!around.firstCrossing(minus(point, error), point, struck);
}

/** Tries a family of launches, and returns the least gap. */
export function* explore<B>(course: Course<B>, family: Family<B>): Generator<Trial<B>, number> {
  const { launcher, goal } = course;
  const { effort } = launcher;
  const { vary, dimensions, patience, first, ...manner } = family;
  const near = NEAR * distance(launcher.stepper.start, goal.mark.at(0));
  // The gap is smooth between one obstacle and the next, so a descent that stalls once has ended.
  const order = homingOrder(dimensions, first, 1);
  // The limits turn many launches into one, which is flown only once.
  const gaps = new Map<string, number>();
  let [least, idle] = [Infinity, 0];
  let [t, u] = order.next().value;

  for (let i = 0; i < MAX_FLIGHTS; i++) {
    const velocity = allowedNear(course, vary(t, u));
    const key = `${velocity?.x} ${velocity?.y}`;
    let cost = IDLE_COST;
    if (velocity && !gaps.has(key)) {
      const before = effort.work;
      const trial = judge(course, { ...manner, velocity });
      const hidden = trial.gap < Infinity && isHidden(course, trial);
      if (trial.gap < Infinity) cost = hidden ? HIDDEN_COST : 1;
      cost = clamp((effort.work - before) / USUAL_WORK, cost, MOST_COST);
      gaps.set(key, hidden ? Infinity : trial.gap);
      yield trial;
    }
    const gap = gaps.get(key) ?? Infinity;
    if (gap < PROGRESS * least) [least, idle] = [gap, 0];
    else idle += cost;
    if (idle >= patience * clamp(near / least || 1, LEAST_PATIENT, MOST_PATIENT)) break;
    [t, u] = order.next(gap).value;
  }
  return Math.min(...gaps.values());
}
