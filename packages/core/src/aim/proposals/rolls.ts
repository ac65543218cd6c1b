// Rolls and slides along the ground that the body starts on.
import { distanceTo } from "../../math/outline.js";
import { across, distance, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import type { Hit } from "../../predict/path.js";
import { speedOf } from "../arcs/arc.js";
import type { Attempt, Course, Proposals, Trial } from "../course.js";
import { GLANCING, PARALLEL } from "../hits.js";
import { tried } from "../judge.js";
import { evenOrder, homingOrder } from "../search/order.js";
import type { Face } from "../surroundings.js";
import { allowedNear, explore, scaleOf } from "./explore.js";

const ROLL_SECONDS = 10;

/** The first roll would get there in this many seconds if nothing slowed it. Each next one is this many times as fast. */
const GENTLE_SECONDS = 2;
const FASTER = 1.6;

/** If none of those arrives, this many other speeds are tried, and the fastest with this many slight lifts. */
const SPEEDS = 16;
const LIFTS = 9;

/** The greatest lift, as a share of the speed. It stays clear of what is no roll any more. */
const MOST_LIFT = 0.98 * GLANCING;

/** A hit within this many radii of the ground's level is on the ground itself. */
const SEAM_HEIGHT = 0.25;

/** The unit vector along the ground, toward `way`. */
function alongOf<B>({ normal }: Face<B>, way: Vec): Vec {
  return withLength(across(normal), Math.sign(dot(across(normal), way)) || 1);
}

/** How a launch is flown as a roll. Undefined if it leaves the ground. */
export function rollOf<B>(course: Course<B>, velocity?: Vec): Attempt<B> | undefined {
  const { launcher, constraint, goal, around } = course;
  const { mark } = goal;
  const { ground } = around;
  if (!velocity || !ground || Math.abs(dot(velocity, ground.normal)) > GLANCING * speedOf(velocity))
    return undefined;
  const n = constraint.steps ?? launcher.toSteps(ROLL_SECONDS);
  const roll: Attempt<B> = { velocity, way: "roll", mark, n };
  if (mark.moves || goal.stay || constraint.steps) return roll;
  const [along, past] = [alongOf(ground, velocity), 2 * (goal.size + launcher.radius)];
  roll.until = ({ track }, step) => dot(minus(track.get(step), mark.at(0)), along) > past;
  return roll;
}

/** Whether the roll that has just been flown was checked by the ground itself, as at a seam. It then says nothing of other speeds. */
function snags<B>({ launcher }: Course<B>, ground: Face<B>): boolean {
  const isSnag = ({ solid, point, normal }: Hit<B>) =>
    solid &&
    dot(normal, ground.normal) < PARALLEL &&
    Math.abs(dot(minus(point, ground.point), ground.normal)) < SEAM_HEIGHT * launcher.radius;
  return launcher.paths[0].hits.some(isSnag);
}

/** Whether the roll that has just been flown went along flat ground and clear of the goal, as slower ones then do. */
function staysClear<B>({ launcher, goal }: Course<B>, { attempt, hit }: Trial<B>, ground: Face<B>) {
  const { radius, start, paths } = launcher;
  const { track, steps } = paths[0];
  const heightOf = (point: Vec) => dot(minus(point, start), ground.normal);
  const isInLine = (point: Vec) => Math.abs(heightOf(point)) < radius / 2;
  for (let step = 0; step < steps; step++) if (!isInLine(track.get(step))) return false;
  // Slower ones fall where the ground ends, and may come to a goal that lies low.
  const mayFall = distanceTo(ground.edge, track.get(steps)) > 2 * radius;
  if (mayFall && heightOf(goal.mark.at(0)) < -radius) return false;
  // A slower roll may get over a bump, but not past a wall.
  const far = plus(start, alongOf(ground, attempt.velocity), Number.MAX_SAFE_INTEGER);
  const way = { from: start, to: hit && isInLine(hit.point) ? track.get(steps) : far };
  for (let step = goal.mark.moves ? Math.ceil(attempt.n) : 0; step >= 0; step--)
    if (distanceTo(way, goal.mark.at(step)) <= (goal.size || radius / 2)) return false;
  return true;
}

/** Whether the options allow nothing but launches along the ground. */
export function onlyRolls<B>(course: Course<B>): boolean {
  const ground =
    (course.constraint.elevation ?? course.limits.angles[0]) !== undefined && course.around.ground;
  if (!ground) return false;
  const along = alongOf(ground, minus(course.goal.mark.at(0), course.launcher.start));
  return !!rollOf(course, allowedNear(course, plus(along, ground.normal)));
}

export function* rolls<B>(course: Course<B>): Proposals<B> {
  const { launcher, constraint, goal } = course;
  const { ground } = course.around;
  if (!ground || constraint.arc === "high") return true;
  const top = withLength(
    alongOf(ground, minus(goal.mark.at(0), launcher.start)),
    scaleOf(course).top,
  );
  const vary = (share: number) => ({ x: share * top.x, y: share * top.y });
  const fastest = rollOf(course, allowedNear(course, top));
  if (!fastest) return true;

  const first = yield* tried(course, fastest);
  let best = first;
  const isTypical = !snags(course, ground);
  if (isTypical && first.verdict !== "arrived" && staysClear(course, first, ground)) return true;
  const gentle =
    distance(goal.mark.at(0), launcher.start) / launcher.stride(launcher.toSteps(GENTLE_SECONDS));
  const least = constraint.speed ? 1 : Math.max(gentle / speedOf(top), FASTER ** -SPEEDS);
  for (let share = least; share < 1; share *= FASTER) {
    const velocity = allowedNear(course, vary(share));
    const next = velocity && (yield* tried(course, { ...fastest, velocity }));
    if (next?.verdict !== "arrived") continue;
    best = next;
    break;
  }
  yield best;
  const speeds = constraint.speed ? 0 : SPEEDS;
  const rolled = yield* explore(course, { ...fastest, vary }, homingOrder(1), speeds);
  // Where the ground brakes hard, a launch that skims it at first goes further.
  const skim = (share: number) => plus(top, ground.normal, MOST_LIFT * share * speedOf(top));
  const lifts = constraint.residual && !constraint.speed ? 0 : LIFTS;
  const skimmed = yield* explore(course, { ...fastest, vary: skim }, evenOrder(1), lifts);
  // None reaches a goal that the fastest passes well under, unless the ground is so uneven that others do far better.
  const gap = Math.min(first.gap, rolled, skimmed);
  const margin = 2 * (goal.size + launcher.radius) + (first.gap - gap);
  const isUnder = isTypical && dot(first.error, ground.normal) > 0;
  return isUnder && gap > margin && !goal.mark.moves && !goal.stay;
}
