import type { Binding } from "../binding/binding.js";
import { fail, reject } from "../input/error.js";
import { readLaunch } from "../input/launch.js";
import {
  checkOptions,
  type Keys,
  optional,
  readCount,
  readFlag,
  readFunction,
  readNumber,
  readVec,
} from "../input/read.js";
import { MAX_STEPS } from "../input/span.js";
import { distance } from "../math/vector.js";
import { type Terrain, terrainOf } from "../predict/terrain.js";
import { stillMark } from "./arcs/arc.js";
import { readConstraint } from "./arcs/constraint.js";
import { Limits, needUp } from "./arcs/limits.js";
import { ifAffordable } from "./effort.js";
import { Finder } from "./find-shot.js";
import { bodyGoal } from "./goals/body.js";
import type { Goal } from "./goals/goal.js";
import { landingGoal } from "./goals/landing.js";
import { markOf, pointGoal } from "./goals/point.js";
import { facesAt, isSurface, surfaceGoal } from "./goals/surface.js";
import { answerFor, readHint } from "./hand-over.js";
import { type Launcher, SHOT_KEYS, withLauncher } from "./launcher.js";
import { readSpread } from "./neighbours.js";
import type { AimOptions } from "./options.js";
import { Barriers } from "./proposals/barriers.js";
import { questionOf } from "./question.js";
import type { Refusal } from "./refuse.js";
import type { Miss, Shot } from "./shot.js";
import { Surroundings } from "./surroundings.js";
import { resuming, takeUnfinished } from "./unfinished.js";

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
  hint: true,
  spread: true,
  ...SHOT_KEYS,
};

const MAX_BOUNCES = 16;

const NO_TOP: Refusal<never> = {
  reason: "out-of-range",
  message: "The target has no top with room to land on.",
  proved: true,
};

export function aim<B>(
  binding: Binding<B>,
  body: unknown,
  given: unknown,
  options: AimOptions<B, unknown>,
): Shot<B> | Miss<B> {
  checkOptions("aim", options, KEYS);
  const targetAfter = heldTarget(binding, given);
  return answerFor(binding, body, options, (asked, elapsed, onlyHint) =>
    solve(binding, body, targetAfter(elapsed), asked, onlyHint),
  );
}

/** Gives the same target some steps later, although the game may by then have changed its own object. */
function heldTarget<B>(binding: Binding<B>, target: unknown): (elapsed: number) => unknown {
  if (binding.adapter.toBody(target)) return () => target;
  if (typeof target !== "function") {
    const isList = Array.isArray(target) && typeof target[0] === "object";
    if (isList) reject("target", "one point, one body or a function of the step", target);
    const point = readVec("target", target);
    return () => point;
  }
  const first = readVec("target()", target(0));
  // A function that reads the game's own variables has moved on by itself.
  return (elapsed) =>
    !elapsed || distance(readVec("target()", target(0)), first)
      ? target
      : (step: number) => target(step + elapsed);
}

/** With `onlyHint`, it just checks whether the hint still arrives. */
function solve<B>(
  binding: Binding<B>,
  body: unknown,
  target: unknown,
  options: AimOptions<B, unknown>,
  onlyHint: boolean,
): Shot<B> | Miss<B> {
  const solidAt = optional(readFunction, "solidAt", options.solidAt);
  const lands = readFlag("land", options.land ?? false);
  const barrel = readNumber("barrel", options.barrel ?? 0, 0);
  const spread = optional(readSpread, "spread", options.spread);
  const earlier = readHint(options.hint);
  const { minBounces = 0, bounces = minBounces } = options;
  readCount("bounces", bounces, readCount("minBounces", minBounces, 0, MAX_BOUNCES), MAX_BOUNCES);

  const isBudgeted = options.budget !== undefined && !onlyHint;
  const cut = isBudgeted ? takeUnfinished(binding) : undefined;
  const before = cut?.finder.course;

  function use(launcher: Launcher<B>): Shot<B> | Refusal<B> {
    const { collide } = launcher;
    launcher.allowForRules();
    const constraint = readConstraint(launcher, options, launcher.ruled || !launcher.affine);
    const limits = new Limits(launcher, options);
    const asked = { launcher, constraint, limits, minBounces, bounces };
    if (bounces && (!collide || (constraint.residual && !constraint.project)))
      fail("conflict", 'bounces cannot go with collide: false, arrival or apex: "target".');
    if (lands && (!collide || bounces || typeof target === "function"))
      fail("conflict", "land cannot go with collide: false, bounces or a function as target.");
    const velocity = earlier && launcher.velocityOf(readLaunch(earlier) ?? {});
    if (earlier && !velocity) reject("hint", "an answer of aim", earlier);
    const hint = velocity && {
      velocity,
      n: readNumber("hint.steps", earlier.steps, 0, MAX_STEPS),
      only: onlyHint,
    };

    // Proposals that were cut short hold on to the launcher and the surroundings, so those are renewed in place.
    const fresh = new Surroundings(launcher);
    const around = before ? Object.assign(before.around, fresh) : fresh;
    const terrain = solidAt && terrainOf(solidAt, launcher.radius);
    const goal = readGoal(launcher, around, target, lands, terrain);
    if (!goal) return NO_TOP;
    const barriers = new Barriers(launcher, around, terrain);
    const course = Object.assign(asked, { goal, around, barriers, terrain });
    if (!isBudgeted || goal.mark.moves) return new Finder(course).find(hint, spread);

    return resuming(course, questionOf(options), cut, (finder) => finder.find(hint, spread));
  }
  return withLauncher(binding, body, target, options, barrel, use, before?.launcher);
}

/** The goal that a target stands for. Undefined if it is to be landed on and has no top. */
function readGoal<B>(
  launcher: Launcher<B>,
  around: Surroundings<B>,
  target: unknown,
  lands: boolean,
  terrain?: Terrain,
): Goal<B> | undefined {
  const { binding, body: aimed, conditions } = launcher.world;
  if (typeof target === "function")
    return pointGoal(launcher, markOf(target as () => unknown, conditions.delay), terrain);
  const up = lands && needUp(launcher, "land");
  if (binding.adapter.toBody(target)) {
    const body = binding.body("target", target);
    if (body === aimed) fail("conflict", "The target is the body that is being aimed.");
    if (!binding.adapter.copy)
      fail(
        "unsupported",
        "This adapter cannot copy its world to foresee a target body. Aim at a point.",
      );
    return up ? landingGoal(launcher, around, up, body) : bodyGoal(launcher, around, body);
  }

  const point = readVec("target", target);
  const faces = launcher.collide ? facesAt(launcher, around, point) : [];
  if (up && !faces.length && terrain)
    fail(
      "conflict",
      "land needs a body to land on, and the engine has none at that point. It cannot rest a body on solidAt terrain.",
    );
  if (up) return faces[0] && landingGoal(launcher, around, up, faces[0].body, faces[0]);
  return faces.length && ifAffordable(() => isSurface(launcher, around, faces[0]))
    ? surfaceGoal(launcher, around, faces)
    : pointGoal(launcher, stillMark(point), terrain);
}
