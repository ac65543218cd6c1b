// The one place that says whether a launch of `aim` gets there. Everything else only proposes launches.
import { velocityOf } from "../flight/track.js";
import { distance, dot, minus, plus, ZERO } from "../math/vector.js";
import type { Hit, PathBuffer } from "../predict/path.js";
import { Arc, speedOf } from "./arcs/arc.js";
import type { Attempt, Course, Proposals, Trial } from "./course.js";
import { patiently } from "./effort.js";
import { deflects, hitAt, isRolling, nearestPass, OVERRUN, terrainHit } from "./hits.js";
import type { Neighbour } from "./neighbours.js";
import { wallSkipped } from "./tunnel.js";
import { doubtsOf } from "./vouch.js";

/** A neighbour may take this many times as long as the launch that it is beside. */
const NEIGHBOUR_TIME = 1.5;

/** Where a rule has turned a flight, it may arrive this many radians off the direction asked for. */
const ARRIVAL_SLACK = 1e-3;

/** A body starts beside what is within this many radii of it. */
const BESIDE = 1.5;

/** A hit is under `solidAt` terrain if that is still solid this many radii out from it. */
const BURIED = 1.25;

/** The trial of an attempt. If the call gives up in its flight, a later one may ask for more, and it is flown then. */
export function tried<B>(course: Course<B>, attempt: Attempt<B>): Proposals<B, Trial<B>> {
  return patiently(() => judge(course, attempt));
}

/** Whether a neighbour of a launch that has arrived does so too. */
export function survives<B>(course: Course<B>, { attempt, n }: Trial<B>, neighbour: Neighbour) {
  return judge(course, { ...attempt, n }, neighbour).verdict === "arrived";
}

/** Flies an attempt, or a neighbour of it, and gives the verdict. */
export function judge<B>(course: Course<B>, attempt: Attempt<B>, neighbour?: Neighbour): Trial<B> {
  const { launcher, goal, around } = course;
  const flight = fly(course, attempt, neighbour);
  const { path } = flight;
  const trial = touch(course, attempt, flight) ?? pass(course, attempt, flight);
  const { bar } = path;
  if (bar) launcher.loophole = bar.reason.message;
  if (trial.verdict !== "arrived") return trial;

  const { hit, n } = trial;
  const end = hit?.step ?? Math.ceil(n);
  trial.doubts = doubtsOf(path, goal.stay ? path.steps : end, hit);
  if (goal.body && !around.isFixed(goal.body))
    trial.doubts.push(...doubtsOf(around.futureOf(goal.body), end - 1));
  // Whatever the game makes of touching the target, the body has got there.
  if (bar && bar.step <= end && bar.step !== hit?.step)
    return { ...trial, verdict: "missed", gap: Infinity, bar };
  const wall = !attempt.asked && !neighbour && wallSkipped(course, path, hit?.step ?? n, hit);
  return wall ? { ...trial, verdict: "stopped", gap: Infinity, hit: wall } : trial;
}

/** A flight, with the hits that matter. */
interface Flight<B> {
  path: PathBuffer<B>;
  neighbour?: Neighbour;
  bounces: Hit<B>[];
  /** The hit past which nothing counts: one bounce too many, a touch of the target body, or terrain. */
  end?: Hit<B | null>;
}

function fly<B>(course: Course<B>, attempt: Attempt<B>, neighbour?: Neighbour): Flight<B> {
  const { launcher, goal, constraint, around, terrain } = course;
  const { velocity, way, n, until } = attempt;
  const { stay } = goal;
  // A very fast body may graze something far off in its first step.
  const isFarOff = (hit: Hit<B>) =>
    hit.solid &&
    !isRolling(course, hit) &&
    !around.facesNear(launcher.start, BESIDE * launcher.radius + launcher.barrel, [hit.body])
      .length;
  const isBounce = (hit: Hit<B>) =>
    deflects(hit) ? !(way === "roll" && isRolling(course, hit)) : isFarOff(hit);
  const isTouch = (hit: Hit<B>) =>
    hit.body === goal.body && goal.isReachedBy(hit, launcher.paths[0]);
  const endOf = (hits: readonly Hit<B>[]) => {
    let left = way === "bank" ? course.bounces : 0;
    return hits.find((hit) => isTouch(hit) || (isBounce(hit) && !left--));
  };
  const stop = (hit: Hit<B>, hits: readonly Hit<B>[]) => {
    const end = endOf(hits);
    if (!end || !stay) return !!end;
    return hit === end ? !goal.isReachedBy(hit, launcher.paths[0]) : stay.isEndedBy(end, hit);
  };
  const steps = Math.max(neighbour ? NEIGHBOUR_TIME * n : n, constraint.peak?.past ?? 0);
  const also = stay?.also ? [stay.also] : [];
  const { world } = launcher;
  const forecast = until || also.length ? world.alongside(world.body, { until, also }) : world;
  const path = launcher.fly(
    velocity,
    steps + OVERRUN + (stay?.steps ?? 0),
    stop,
    neighbour,
    forecast,
  );

  const hit = endOf(path.hits);
  const ground = terrain && terrainHit(terrain, path, hit?.step ?? path.steps);
  // It may be touching its target already as it meets the terrain.
  const atOnce =
    hit && ground?.step === hit.step && distance(ground.point, hit.point) <= launcher.radius;
  let end = ground && !(atOnce && isTouch(hit)) ? ground : hit;
  // A fast body may go into the terrain and bounce out again within one step.
  const above = hit && end === hit && plus(hit.point, hit.normal, BURIED * launcher.radius);
  if (above && terrain?.isSolid(above)) end = hitAt(path, hit.step, { body: null, point: above });
  return { path, neighbour, bounces: path.hits.filter(isBounce), end };
}

/** A trial to be filled in. Copies that are made by spreading are slow to read, so it is changed in place. */
function missed<B>(
  { launcher: { effort } }: Course<B>,
  attempt: Attempt<B>,
  n: number,
  hit?: Hit<B | null>,
): Trial<B> {
  return { effort, attempt, verdict: "missed", n, error: ZERO, gap: Infinity, hit, doubts: [] };
}

/** The trial of a flight that has a hit which reaches the goal, if it has. */
function touch<B>(course: Course<B>, attempt: Attempt<B>, flight: Flight<B>): Trial<B> | undefined {
  const { launcher, goal, constraint } = course;
  const { path, bounces, end, neighbour } = flight;
  const isArc = attempt.way === "arc";
  const earlier = attempt.way === "bank" ? bounces.slice(course.minBounces, course.bounces) : [];
  const hit = [...earlier, end].find(
    (each) => each && each.step <= (end?.step ?? Infinity) && goal.isReachedBy(each, path),
  );
  if (!hit) return undefined;
  const n = isArc ? attempt.n : (constraint.steps ?? hit.step);
  const trial = missed(course, attempt, n, hit);
  const before = bounces.filter((each) => each !== hit && each.step <= hit.step);
  if (attempt.way === "bank" && !keepsBounces(course, before)) return trial;
  // A touch comes before the time that was asked for, but only by as long as the centres take to meet.
  const stride = launcher.stride(speedOf(velocityOf(path.track.get(hit.step - 1))));
  const early = isArc || neighbour ? 0 : (n - hit.step) * stride;
  if (early > goal.size || early < 0) return { ...trial, gap: Math.abs(early) };
  const { stay } = goal;
  const stays =
    !stay || stay.holds(path, hit.step + Math.floor(stay.steps * launcher.stretch(neighbour)));
  if (!stays) return trial;
  trial.verdict = "arrived";
  trial.gap = 0;
  return trial;
}

/** Whether a bank shot has bounced often enough. One that bounces on its way up never reaches its apex. */
function keepsBounces<B>({ minBounces, constraint }: Course<B>, bounces: Hit<B>[]): boolean {
  return bounces.length >= minBounces && !(bounces[0]?.step <= (constraint.peak?.step ?? 0));
}

/** The trial of a flight that may pass through the mark. */
function pass<B>(course: Course<B>, attempt: Attempt<B>, flight: Flight<B>): Trial<B> {
  const { launcher, goal, constraint, around } = course;
  const { velocity, way, mark } = attempt;
  const { path, bounces, end, neighbour } = flight;
  const stretch = launcher.stretch(neighbour);
  const errorAt = (step: number) => minus(mark.at(step / stretch), path.track.get(step));
  const isExact = way === "arc" && !neighbour;
  const first = way === "bank" ? bounces[Math.max(course.minBounces, 1) - 1]?.step : 0;
  // A hit in the step in which an arc passes does no harm unless it moves the body, which the gap shows.
  const harmless = way === "arc" || way === "brush" ? 0 : 1;
  const last = Math.min(end ? end.step - harmless : path.steps, path.lastTaken);
  const time = isExact ? attempt.n : neighbour ? undefined : constraint.steps;
  const n = time ?? nearestPass(path, errorAt, first, last);

  const trial = missed(course, attempt, n, end);
  if (end && (!isExact || end.step <= Math.ceil(n))) trial.verdict = "stopped";
  if (!(n >= first && n <= last) || (n % 1 && path.isTeleported(Math.ceil(n)))) return trial;
  if (way === "bank" && !keepsBounces(course, bounces)) return trial;
  trial.error = errorAt(n);
  trial.gap = speedOf(trial.error);
  if (isExact && constraint.peak)
    trial.gap = Math.max(trial.gap, constraint.peak.learn(path, velocity));

  const isRough = way === "bank" || way === "brush" || (way === "roll" && goal.size > 0);
  const usual = neighbour
    ? launcher.reach(velocity)
    : isRough
      ? launcher.radius / 2
      : launcher.noise(velocity, mark.at(n), n);
  if (trial.gap > (launcher.tolerance ?? usual)) {
    // A shot into the ground that the body rests on begins no contact.
    const ground =
      isExact && !end && around.restingOn.find(({ normal }) => dot(velocity, normal) <= 0);
    return ground ? { ...trial, verdict: "stopped", hit: hitAt(path, 1, ground) } : trial;
  }
  const hidden = way === "brush" && around.firstCrossing(path.track.get(Math.floor(n)), mark.at(n));
  if (hidden || (isExact && !endsRight(course, path, n)) || !goal.isPassable(n, way === "roll"))
    return trial;
  trial.verdict = "arrived";
  trial.hit = way === "brush" ? end : undefined;
  return trial;
}

/** Whether a flight that rules may have turned comes in as `arrival` or `apex: "target"` asks. */
function endsRight<B>(
  { launcher, constraint }: Course<B>,
  path: PathBuffer<B>,
  n: number,
): boolean {
  const { residual, project, whole } = constraint;
  if (!launcher.ruled || !residual || project) return true;
  const velocity = velocityOf(path.track.get(n));
  const perStep = whole ? 2 * speedOf(launcher.acceleration) * launcher.stepper.scheme.b : 0;
  const off = residual({ ...new Arc(), endX: velocity.x, endY: velocity.y });
  return Math.abs(off) <= ARRIVAL_SLACK * speedOf(velocity) + perStep;
}
