// Rolls and slides along the ground that the body starts on.
import { distanceTo } from "../../math/outline.js";
import { across, dot, minus, plus, type Vec, withLength } from "../../math/vector.js";
import { speedOf } from "../arcs/arc.js";
import { GLANCING, STANDABLE } from "../hits.js";
import { type Attempt, type Course, judge, type Trial } from "../judge.js";
import type { Proposals } from "./arcs.js";
import { allowedNear, explore, scaleOf } from "./explore.js";

const ROLL_SECONDS = 10;

/** The fastest roll is halved up to this many times, while it arrives within this many seconds. */
const HALVINGS = 3;
const GENTLE_SECONDS = 2;

const PATIENCE = 9;

/** The unit vector along the ground, toward `way`, if the body starts on any. */
function alongGround<B>({ launcher: { up }, around }: Course<B>, way: Vec): Vec | undefined {
  const ground = up && around.restingOn.find(({ normal }) => dot(normal, up) > STANDABLE);
  const along = ground && across(ground.normal);
  return along && withLength(along, Math.sign(dot(along, way)) || 1);
}

/** How a launch is flown as a roll. Undefined if it leaves the ground. */
export function rollOf<B>(course: Course<B>, velocity?: Vec): Attempt<B> | undefined {
  const { launcher, constraint, goal } = course;
  const { mark } = goal;
  const along = velocity && alongGround(course, velocity);
  if (!along || Math.abs(dot(velocity, across(along))) > GLANCING * speedOf(velocity))
    return undefined;
  const n = constraint.steps ?? launcher.toSteps(ROLL_SECONDS);
  const roll: Attempt<B> = { velocity, way: "roll", mark, n };
  if (mark.moves || goal.stay || constraint.steps) return roll;
  const past = 2 * (goal.size + launcher.radius);
  return {
    ...roll,
    until: ({ track }, step) => dot(minus(track.get(step), mark.at(0)), along) > past,
  };
}

/** Whether the roll that has just been flown went along flat ground and clear of the goal, as slower ones then do. */
function staysClear<B>(
  { launcher, goal }: Course<B>,
  { attempt, hit }: Trial<B>,
  along: Vec,
): boolean {
  const { radius, stepper, paths } = launcher;
  const { track, steps } = paths[0];
  const isInLine = (point: Vec) =>
    Math.abs(dot(minus(point, stepper.start), across(along))) < radius / 2;
  for (let step = 0; step < steps; step++) if (!isInLine(track.get(step))) return false;
  // The ground may end further on than this one went, above a goal that lies low.
  const rest = minus(goal.mark.at(0), track.get(steps));
  if (!hit && dot(rest, along) > 0 && dot(rest, launcher.up as Vec) < -radius) return false;
  // A slower roll may get over a bump, but not past a wall.
  const end =
    hit && isInLine(hit.point)
      ? track.get(steps)
      : plus(stepper.start, along, Number.MAX_SAFE_INTEGER);
  for (let step = goal.mark.moves ? Math.ceil(attempt.n) : 0; step >= 0; step--) {
    const gap = distanceTo({ from: stepper.start, to: end }, goal.mark.at(step));
    if (gap <= (goal.size || radius / 2)) return false;
  }
  return true;
}

export function* rolls<B>(course: Course<B>): Proposals<B> {
  const { launcher, constraint, goal } = course;
  const along = alongGround(course, minus(goal.mark.at(0), launcher.stepper.start));
  if (!along || constraint.arc === "high") return true;
  const { top } = scaleOf(course);
  const vary = (share: number) => withLength(along, share * top);
  const fastest = rollOf(course, allowedNear(course, vary(1)));
  if (!fastest) return true;

  let best = judge(course, fastest);
  // Slower rolls fall shorter, so none reaches a goal that the fastest passes under.
  const isUnder = dot(best.error, launcher.up as Vec) > 0;
  if (best.verdict !== "arrived" && staysClear(course, best, along)) return true;
  for (let i = 1; i <= HALVINGS && !constraint.speed; i++) {
    const velocity = allowedNear(course, vary(0.5 ** i));
    const next = velocity && judge(course, { ...fastest, velocity });
    const isBetter = next?.verdict === "arrived" && next.n <= launcher.toSteps(GENTLE_SECONDS);
    if (best.verdict === "arrived" && !isBetter) break;
    best = next ?? best;
  }
  yield best;
  const gap = yield* explore(course, { ...fastest, vary, dimensions: 1, patience: PATIENCE });
  return isUnder && gap > 2 * (goal.size + launcher.radius) && !goal.mark.moves && !goal.stay;
}
