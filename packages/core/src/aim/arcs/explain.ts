import { brief } from "../../input/error.js";
import { least } from "../../math/sampling.js";
import { clamp, norm } from "../../math/vector.js";
import type { Refusal } from "../refuse.js";
import { type Arc, speedOf } from "./arc.js";
import { type Ballistics, LIMIT_SLACK } from "./ballistics.js";
import type { Solver } from "./solver.js";

const reason = "out-of-range";

function capped({ stepper, cap }: Ballistics, needs: string): Refusal<never> {
  const message = `${needs}, but the engine caps speed at ${brief(stepper.scheme.maxSpeed)}. Raise the cap or, if the engine expects metres, do not give it pixels.`;
  return { reason: "speed-cap", message, maxSpeed: cap };
}

/** The refusal of a launch that needs too much speed, if this one does. */
export function tooFast(launcher: Ballistics, neededSpeed: number): Refusal<never> | undefined {
  const { maxSpeed, cap } = launcher;
  const needs = `The shot needs a speed of ${brief(neededSpeed)}`;
  if (neededSpeed > maxSpeed * (1 + LIMIT_SLACK))
    return {
      reason,
      message: `${needs}, and maxSpeed is ${brief(maxSpeed)}.`,
      neededSpeed,
      maxSpeed,
    };
  return neededSpeed > cap ? { ...capped(launcher, needs), neededSpeed } : undefined;
}

/** Says why there is no shot in open air. */
export function explain<B>(solver: Solver<B>): Refusal<never> {
  const arcs = solver.arcs.filter((arc) => speedOf(arc) < Infinity);
  return arcs.length ? limitBroken(solver, arcs) : noArc(solver);
}

function limitBroken<B>(solver: Solver<B>, arcs: Arc[]): Refusal<never> {
  const { launcher, limits, constraint } = solver.problem;
  const { minElevation, maxElevation, maxVelocity, minSpeed } = limits;
  const arc = solver.allowedArcs[0] ?? least(arcs, (each) => limits.overTilt(each, each.point));
  if (limits.overTilt(arc, arc.point)) {
    const elevation = limits.elevationOf(arc, arc.point);
    const limit = clamp(elevation, minElevation, maxElevation);
    const neededElevation = constraint.anyTime ? solver.nearestElevation(limit) : elevation;
    const message = `The shot needs an elevation of ${brief(neededElevation)} rad, and ${elevation < limit ? "min" : "max"}Elevation is ${brief(limit)}.`;
    return { reason, message, neededElevation };
  }

  const speed = speedOf(arc);
  const fast = tooFast(launcher, speed);
  if (fast) return fast;
  if (maxVelocity && limits.overAxis(arc)) {
    const [needs, most] = [arc, maxVelocity].map(({ x, y }) => `(${brief(x)}, ${brief(y)})`);
    return {
      // The engine bends a launch that is over its cap, and those are not tried.
      reason: speedOf(maxVelocity) > launcher.cap ? "not-found" : reason,
      message: `The shot needs a velocity of ${needs}, and maxVelocity is ${most}.`,
      neededVelocity: { x: arc.x, y: arc.y },
    };
  }
  if (!limits.allow(arc, arc.point)) {
    const message = `The shot needs a speed of ${brief(speed)}, and minSpeed is ${brief(minSpeed)}.`;
    return { reason, message, neededSpeed: speed };
  }
  const landing = norm(arc.endX, arc.endY);
  if (landing > launcher.cap)
    return capped(launcher, `The body would arrive at a speed of ${brief(landing)}`);
  const message = "The shot does not arrive, or is too fast for the engine to see it touch.";
  return { reason: "not-found", message };
}

function noArc<B>(solver: Solver<B>): Refusal<never> {
  const { launcher, constraint } = solver.problem;
  const { speed, elevation } = constraint;
  const slowest = solver.slowest();
  const neededSpeed = speedOf(slowest);
  // Newton's method may fail where a launch exists.
  const unsure = solver.stepped ? "not-found" : reason;
  if (!(neededSpeed < Infinity) || launcher.constrained) {
    const cause = launcher.constrained ? "If a joint holds it, see release." : "Is time stopped?";
    return { reason: unsure, message: `No launch was found that moves the body there. ${cause}` };
  }
  if (speed !== undefined && speed < neededSpeed) {
    const message = `The target is out of reach at speed ${brief(speed)}. Any shot needs a speed of at least ${brief(neededSpeed)}.`;
    return { reason, message, neededSpeed, maxSpeed: speed };
  }
  if (elevation !== undefined) {
    const neededElevation = solver.nearestElevation(elevation);
    const message = `No speed gets there at an elevation of ${brief(elevation)} rad. The nearest elevation that does is ${brief(neededElevation)} rad.`;
    return { reason: unsure, message, neededElevation };
  }
  return { reason: unsure, message: constraint.refusal?.(slowest.point) ?? "No arc gets there." };
}
