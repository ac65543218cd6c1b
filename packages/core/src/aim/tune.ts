// What `jump` and `putt` share: a launch that is found by correcting one flight in the world after another.

import type { Binding } from "../binding/binding.js";
import { atMost, distance, type Vec } from "../math/vector.js";
import type { PathBuffer } from "../predict/path.js";
import { speedOf } from "./arcs/arc.js";
import { tooFast } from "./arcs/explain.js";
import { homeIn, type Reading } from "./arcs/newton.js";
import { ifAffordable } from "./effort.js";
import { answerFor } from "./hand-over.js";
import { deflects, OVERRUN } from "./hits.js";
import { type Launcher, withLauncher } from "./launcher.js";
import type { Neighbour } from "./neighbours.js";
import type { ShotOptions } from "./options.js";
import { questionOf } from "./question.js";
import { type Refusal, stoppedBy, UNSURE } from "./refuse.js";
import type { Miss, Shot } from "./shot.js";
import { doubtsOf } from "./vouch.js";

/** When a flight did what was asked, as nearly as it did, and the miss that counts as none. */
interface Outcome extends Omit<Reading, "velocity"> {
  n: number;
  miss: number;
  tolerance: number;
}

export interface Tuning<B> {
  /** The closed form's launch, and its gain. */
  first: Vec;
  gain: number;
  /** The length of a flight. It is doubled, up to `maxSteps`, while `read` can tell nothing. */
  steps: number;
  maxSteps: number;
  /** What the body fails to do if no flight is long enough, for the message. */
  never: string;
  /** Whether a place comes before the one that is to be reached. */
  isOnWay(place: Vec): boolean;
  read(path: PathBuffer<B>, velocity: Vec): Outcome | undefined;
}

const UNKNOWN: Outcome = { n: 0, error: { x: NaN, y: NaN }, miss: NaN, noise: 0, tolerance: 0 };

/** The corrections that a budget has cut short, for the next call that asks the same. */
interface Unfinished {
  question: string;
  first: Vec;
  /** What each flight has shown, in order. */
  flown: unknown[];
  steps: number;
}

const unfinished = new WeakMap<object, Unfinished>();

/** A call asks the same if its closed form's launch is within this share of the last call's. */
const SAME_LAUNCH = 1e-3;

/** The answer of `jump` or `putt`. It takes so few flights that a late launch is simply solved again. */
export function tuned<B>(
  binding: Binding<B>,
  body: unknown,
  target: unknown,
  options: ShotOptions<B, unknown>,
  tuningOf: (launcher: Launcher<B>) => Tuning<B>,
): Shot<B> | Miss<B> {
  return answerFor(binding, body, options, (asked) =>
    withLauncher(binding, body, target, asked, 0, (launcher) =>
      tune(launcher, tuningOf(launcher), asked),
    ),
  );
}

function tune<B>(launcher: Launcher<B>, tuning: Tuning<B>, options: object): Shot<B> | Refusal<B> {
  const { first, gain, maxSteps } = tuning;
  if (!Number.isFinite(speedOf(first)))
    return { reason: "out-of-range", message: "No launch moves this body.", proved: true };
  let { steps } = tuning;

  function fly(velocity: Vec, neighbour?: Neighbour) {
    for (; ; steps = Math.min(2 * steps, maxSteps)) {
      const path = launcher.fly(velocity, steps, undefined, neighbour);
      const outcome = tuning.read(path, velocity) ?? UNKNOWN;
      if (outcome === UNKNOWN && steps < maxSteps) continue;
      const { bar, lastTaken } = path;
      const obstacle = path.hits.find((hit) => deflects(hit) && hit.step <= outcome.n + OVERRUN);
      return { ...outcome, velocity, doubts: doubtsOf(path, outcome.n), obstacle, bar, lastTaken };
    }
  }

  const { binding, conditions } = launcher.world;
  const question = conditions.deadline.limited ? questionOf(options) : "";
  const cut = unfinished.get(binding);
  const isResumed =
    cut?.question === question && distance(cut.first, first) <= SAME_LAUNCH * speedOf(first);
  const flown = (isResumed ? cut.flown : []) as ReturnType<typeof fly>[];
  if (isResumed) ({ steps } = cut);
  flown[0] ??= fly(atMost(first, launcher.cap));
  const [plain] = flown;
  if (Number.isNaN(plain.miss))
    return { reason: "not-found", message: `The body ${tuning.never} within ${steps} steps.` };
  let solved = plain;
  let flights = 0;
  // Given the earlier call's flights again, Newton's method comes to where that one stopped.
  const read = (velocity: Vec) => {
    if (!flown[flights]) {
      flown[flights] = fly(velocity);
      launcher.effort.hasGained = isResumed;
    }
    if (flown[flights].miss < solved.miss) solved = flown[flights];
    return flown[flights++];
  };
  const isFinished = ifAffordable(() => homeIn(launcher, read, plain.velocity, gain));
  if (question) unfinished.set(binding, { question, first, flown, steps });

  // It is solved as if there were no `maxSpeed`, so that a Miss can say what speed it takes.
  const velocity = atMost(solved.velocity, launcher.maxSpeed);
  // An earlier call's flight says nothing certain of the world as it is now.
  if (isResumed && !isFinished) return launcher.effort.spent();
  const best = velocity === solved.velocity && !isResumed ? solved : fly(velocity);
  if (isFinished && question) unfinished.delete(binding);
  const { n, miss, bar } = best;
  const closest = launcher.draft(velocity, best);
  const notFound = (message: string): Refusal<B> => ({ reason: "not-found", message, closest });
  if (bar) launcher.loophole = bar.reason.message;
  // The path of a body that a rule has removed stands still, which is neither rest nor a peak.
  if (best.lastTaken <= n) return notFound("A rule removes the body on its way.");
  if (bar && bar.step <= n) return notFound(UNSURE);
  if (miss <= (launcher.tolerance ?? best.tolerance))
    return launcher.vouch(closest, (each) => fly(velocity, each).miss <= launcher.reach(velocity));
  if (!isFinished) return { ...launcher.effort.spent(), closest };
  // An obstacle that gives way may be pushed aside by a harder shot.
  const { obstacle } = plain;
  if (obstacle && tuning.isOnWay(obstacle.state.position))
    return {
      ...stoppedBy(obstacle),
      closest,
      proved: !isResumed && launcher.world.game.isFixed(obstacle.body),
    };
  const isSolved = solved.miss <= solved.tolerance && !solved.obstacle;
  const needed = speedOf(isSolved ? solved.velocity : first);
  // The closed form knows nothing of drag, or of a force that varies.
  const isKnown = isSolved || (launcher.affine && !launcher.world.ruledEachStep);
  const refusal =
    (isKnown ? tooFast(launcher, needed) : undefined) ??
    notFound("No launch was found that gets there.");
  return { ...refusal, closest, distance: miss, proved: !isResumed };
}
