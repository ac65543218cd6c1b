import type { Handle } from "../handle/handle.js";
import { fail } from "../input/error.js";
import { checkOptions, type Keys, optional, readCount, readFunction } from "../input/read.js";
import { terrainOf } from "../predict/terrain.js";
import { SHOT_KEYS, withLauncher } from "./launcher.js";
import { bank } from "./obstacles/bank.js";
import { findClearArc } from "./obstacles/clear-arc.js";
import { Clearance } from "./obstacles/clearance.js";
import { surfaceAt } from "./obstacles/surface.js";
import type { AimOptions } from "./options.js";
import { blocked, type Miss, missed, type Shot } from "./shot.js";
import { readConstraint } from "./solve/constraint.js";
import { LaunchLimits } from "./solve/launch-limits.js";
import { Solution } from "./solve/solution.js";
import { readGoal, stillGoal } from "./target.js";

const KEYS: Keys<AimOptions<unknown>> = {
  steps: true,
  duration: true,
  speed: true,
  arc: true,
  elevation: true,
  arrival: true,
  apex: true,
  minElevation: true,
  maxElevation: true,
  bounces: true,
  minBounces: true,
  solidAt: true,
  ...SHOT_KEYS,
};

const MAX_BOUNCES = 16;

export function aim<B>(
  handle: Handle<B>,
  body: unknown,
  target: unknown,
  options: AimOptions<B, unknown>,
): Shot<B> | Miss<B> {
  checkOptions("aim", options, KEYS);
  const solidAt = optional(readFunction, "solidAt", options.solidAt);
  const { minBounces = 0, bounces = minBounces } = options;
  readCount("bounces", bounces, readCount("minBounces", minBounces, 0, MAX_BOUNCES), MAX_BOUNCES);

  return withLauncher(handle, body, options, (launcher) => {
    const constraint = readConstraint(launcher, options);
    const limits = new LaunchLimits(launcher, options);
    const collide = launcher.collides;
    if (bounces && (!collide || (constraint.residual && !constraint.project))) {
      fail("conflict", 'bounces cannot go with collide: false, arrival or apex: "target".');
    }
    const goal = readGoal(handle, launcher, target);
    let solution = new Solution(launcher, goal, constraint, limits);
    if (!collide && !solidAt) return solution.answer();

    const direct = (clearance: Clearance<B>) => {
      const { best, others } = solution;
      if (!best || minBounces) return undefined;
      let shot = clearance.attempt(best.arc, best.bias);
      for (const arc of others) shot ??= clearance.attempt(arc);
      return shot;
    };
    const terrain = solidAt && terrainOf(solidAt, launcher.radius);
    let clearance = new Clearance(solution.solver, terrain);
    let shot = direct(clearance);
    const surface =
      !shot && collide && !goal.moves && !goal.body && surfaceAt(launcher, goal.at(0));
    if (surface) {
      solution = new Solution(launcher, stillGoal(surface.centre), constraint, limits);
      clearance = new Clearance(solution.solver, terrain, surface);
      shot = direct(clearance);
    }
    const { best } = solution;
    const anyTime = !constraint.steps && !constraint.residual;
    if (!shot && best && anyTime && !minBounces) shot = findClearArc(clearance, best.n);
    if (shot) return shot;

    const tolerance = launcher.tolerance ?? launcher.radius / 2;
    const banked = bounces ? bank(clearance, minBounces, bounces, tolerance) : undefined;
    if (banked && banked.miss <= tolerance) return banked;
    if (!best && !minBounces) return solution.answer();
    const closest = banked ?? (best && solution.shot(best));
    return clearance.blocker
      ? blocked(clearance.blocker, closest)
      : missed(
          "not-found",
          bounces
            ? "No bank shot was found that gets there."
            : "The shot does not arrive, or is too fast for the engine to see it touch.",
          closest,
        );
  });
}
