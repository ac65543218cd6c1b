import type { Binding } from "../binding/binding.js";
import { fail } from "../input/error.js";
import {
  checkOptions,
  type Keys,
  optional,
  readCount,
  readFlag,
  readFunction,
  readNumber,
} from "../input/read.js";
import { terrainOf } from "../predict/terrain.js";
import { SHOT_KEYS, withLauncher } from "./launcher.js";
import { confirmArrival } from "./obstacles/confirm.js";
import { findShot } from "./obstacles/find-shot.js";
import { land } from "./obstacles/land.js";
import type { AimOptions } from "./options.js";
import type { Miss, Shot } from "./shot.js";
import { readConstraint } from "./solve/constraint.js";
import { LaunchLimits, needUp } from "./solve/launch-limits.js";
import { Solution } from "./solve/solution.js";
import { allowForRules } from "./solve/steady-acceleration.js";
import { readGoal } from "./target.js";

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
  minSpeed: true,
  maxVelocity: true,
  barrel: true,
  land: true,
  bounces: true,
  minBounces: true,
  solidAt: true,
  ...SHOT_KEYS,
};

const MAX_BOUNCES = 16;

export function aim<B>(
  binding: Binding<B>,
  body: unknown,
  target: unknown,
  options: AimOptions<B, unknown>,
): Shot<B> | Miss<B> {
  checkOptions("aim", options, KEYS);
  const solidAt = optional(readFunction, "solidAt", options.solidAt);
  const lands = readFlag("land", options.land ?? false);
  const barrel = readNumber("barrel", options.barrel ?? 0, 0);
  const { minBounces = 0, bounces = minBounces } = options;
  readCount("bounces", bounces, readCount("minBounces", minBounces, 0, MAX_BOUNCES), MAX_BOUNCES);

  return withLauncher(binding, body, options, barrel, (launcher) => {
    const { collides } = launcher;
    allowForRules(launcher);
    const constraint = readConstraint(launcher, options, launcher.ruled || !launcher.affine);
    const problem = { launcher, constraint, limits: new LaunchLimits(launcher, options) };
    if (bounces && (!collides || (constraint.residual && !constraint.project))) {
      fail("conflict", 'bounces cannot go with collide: false, arrival or apex: "target".');
    }
    if (lands && (!collides || bounces || typeof target === "function")) {
      fail(
        "conflict",
        "land cannot go with collide: false, bounces or a target that is a function.",
      );
    }
    const goal = readGoal(binding, launcher, target);
    const terrain = solidAt && terrainOf(solidAt, launcher.radius);
    if (lands) return land(problem, goal, needUp(launcher, "land"), terrain);
    if (collides || terrain) return findShot(problem, goal, { terrain, minBounces, bounces });
    const solution = new Solution(problem, goal);
    return solution.best ? confirmArrival(launcher, goal, solution.best) : solution.miss();
  });
}
