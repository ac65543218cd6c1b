import { brief } from "../../input/error.js";
import { clamp, norm } from "../../math/vector.js";
import { type Miss, missed, type Shot } from "../shot.js";
import { type Arc, type FlownArc, speedOf } from "./arc.js";
import { type Ballistics, LIMIT_SLACK } from "./ballistics.js";
import type { Solver } from "./solver.js";

function capped<B>({ stepper, cap }: Ballistics, needs: string, closest?: Shot<B>): Miss<B> {
  const message = `${needs}, but the engine caps speed at ${brief(stepper.scheme.maxSpeed)}. Raise the cap or, if the engine expects metres, do not give it pixels.`;
  return { ...missed("speed-cap", message, closest), maxSpeed: cap };
}

/** The Miss for a launch that needs too much speed, if this one does. */
export function tooFast<B>(
  launcher: Ballistics,
  neededSpeed: number,
  closest?: Shot<B>,
): Miss<B> | undefined {
  const { maxSpeed, cap } = launcher;
  const needs = `The shot needs a speed of ${brief(neededSpeed)}`;
  if (neededSpeed > maxSpeed * (1 + LIMIT_SLACK)) {
    const message = `${needs}, and maxSpeed is ${brief(maxSpeed)}.`;
    return { ...missed("out-of-range", message, closest), neededSpeed, maxSpeed };
  }
  return neededSpeed > cap ? { ...capped(launcher, needs, closest), neededSpeed } : undefined;
}

/** Says why there is no shot in open air. `found` are the arcs that meet the constraint. */
export function explain<B>(solver: Solver<B>, found: Arc[], flown?: FlownArc): Miss<B> {
  const arcs = found.filter((arc) => speedOf(arc) < Infinity);
  const closest = flown && solver.launcher.shot(flown);
  const miss = arcs.length ? limitBroken(solver, arcs, closest) : noArc(solver, closest);
  // A launch that gets there by breaking the constraint has no distance to tell of.
  if (!flown || flown.miss <= solver.tolerance(flown.arc)) return miss;
  const message = `${miss.message} The closest shot misses by ${brief(flown.miss)}.`;
  return { ...miss, message, distance: flown.miss };
}

function limitBroken<B>(solver: Solver<B>, arcs: Arc[], closest?: Shot<B>): Miss<B> {
  const { launcher, limits, constraint } = solver;
  const outOfRange = (message: string) => missed("out-of-range", message, closest);
  const level = arcs.filter((each) => !limits.overTilt(each, each.point));
  const arc = level.find((each) => limits.allow(each, each.point)) ?? level[0];
  if (!arc) {
    const { minElevation, maxElevation } = limits;
    const limitOf = (elevation: number) => clamp(elevation, minElevation, maxElevation);
    const [nearest] = arcs.sort(
      (a, b) => limits.overTilt(a, a.point) - limits.overTilt(b, b.point),
    );
    const first = limits.elevationOf(nearest, nearest.point);
    const free = !constraint.steps && !constraint.residual;
    const neededElevation = free ? solver.nearestElevation(limitOf(first)) : first;
    const limit = `${first < minElevation ? "min" : "max"}Elevation is ${brief(limitOf(first))}`;
    const message = `The shot needs an elevation of ${brief(neededElevation)} rad, and ${limit}.`;
    return { ...outOfRange(message), neededElevation };
  }

  const speed = speedOf(arc);
  const fast = tooFast(launcher, speed, closest);
  if (fast) return fast;
  if (limits.maxVelocity && limits.overAxis(arc)) {
    const [needs, most] = [arc, limits.maxVelocity].map(({ x, y }) => `(${brief(x)}, ${brief(y)})`);
    const message = `The shot needs a velocity of ${needs}, and maxVelocity is ${most}.`;
    // The engine bends a launch that is over its cap, and those are not tried.
    const reason =
      norm(limits.maxVelocity.x, limits.maxVelocity.y) > launcher.cap
        ? "not-found"
        : "out-of-range";
    return { ...missed(reason, message, closest), neededVelocity: { x: arc.x, y: arc.y } };
  }
  if (!limits.allow(arc, arc.point)) {
    const message = `The shot needs a speed of ${brief(speed)}, and minSpeed is ${brief(limits.minSpeed)}.`;
    return { ...outOfRange(message), neededSpeed: speed };
  }
  const landing = norm(arc.endX, arc.endY);
  return landing > launcher.cap
    ? capped(launcher, `The body would arrive at a speed of ${brief(landing)}`, closest)
    : missed("not-found", "No launch was found that really gets there.", closest);
}

function noArc<B>(solver: Solver<B>, closest?: Shot<B>): Miss<B> {
  const { launcher, constraint, goal, stepped } = solver;
  const { speed, elevation } = constraint;
  const slowest = solver.slowest();
  const neededSpeed = speedOf(slowest);
  // Newton's method may fail where a launch exists.
  const reason = stepped ? "not-found" : "out-of-range";
  if (!(neededSpeed < Infinity) || launcher.constrained) {
    const message = launcher.constrained
      ? "No launch was found that moves the body there. If a joint holds it, see release."
      : stepped
        ? "No launch was found that moves the body there."
        : "No launch moves the body there. Is time stopped?";
    return missed(reason, message, closest);
  }
  if (speed !== undefined && speed < neededSpeed) {
    const message = `The target is out of reach at speed ${brief(speed)}. Any shot needs a speed of at least ${brief(neededSpeed)}.`;
    return { ...missed("out-of-range", message, closest), neededSpeed, maxSpeed: speed };
  }
  if (elevation !== undefined) {
    const neededElevation = solver.nearestElevation(elevation);
    const message = `No speed gets there at an elevation of ${brief(elevation)} rad. The nearest elevation that does is ${brief(neededElevation)} rad.`;
    return { ...missed(reason, message, closest), neededElevation };
  }
  const message = constraint.refusal?.(goal.at(slowest.n)) ?? "No arc gets there.";
  return missed(reason, message, closest);
}
