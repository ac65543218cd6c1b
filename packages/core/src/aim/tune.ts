import type { Binding } from "../binding/binding.js";
import { atMost, type Vec } from "../math/vector.js";
import type { Raised } from "../predict/doubts.js";
import type { Hit, PathBuffer } from "../predict/path.js";
import { speedOf } from "./arcs/arc.js";
import { tooFast } from "./arcs/explain.js";
import { ifAffordable } from "./effort.js";
import { answerFor } from "./hand-over.js";
import { deflects } from "./hits.js";
import { type Launcher, withLauncher } from "./launcher.js";
import type { ShotOptions } from "./options.js";
import { type Refusal, stoppedBy, UNSURE } from "./refuse.js";
import type { Closest, Miss, Shot } from "./shot.js";
import { doubtsOf } from "./vouch.js";

/** What one flight showed. */
export interface Reading {
  /** When it did what was asked, as nearly as it did. */
  step: number;
  miss: number;
  /** The miss that rounding leaves, and the one that counts as none. */
  noise: number;
  tolerance: number;
}

/** A launch that is found by correcting one flight after another. */
export interface Tuning<B> {
  first: Vec;
  /** The length of a flight. It is doubled, up to `maxSteps`, while `read` can tell nothing. */
  steps: number;
  maxSteps: number;
  /** What the body fails to do if no flight is long enough, for the message. */
  never: string;
  read(path: PathBuffer<B>, velocity: Vec): Reading | undefined;
  /** The launch velocity to try after this flight. */
  next(path: PathBuffer<B>, velocity: Vec): Vec;
}

/** The most flights that tuning may take, and the most in a row that bring it no nearer. */
const TUNING_RUNS = 32;
const IDLE_RUNS = 3;

/** Tuning stops at this share of the noise. */
const TUNING_GOAL = 1 / 64;

/** The flight that has come nearest. */
interface Nearest<B> {
  closest: Closest<B>;
  velocity: Vec;
  arrives: boolean;
  /** The speed that it should have had. */
  needed: number;
  isRemoved: boolean;
  bar?: Raised<B>;
}

/** The answer of `jump` or `putt`. It takes so few flights that a late launch is simply solved again. */
export function tuned<B>(
  binding: Binding<B>,
  body: unknown,
  options: ShotOptions<B, unknown>,
  tuningOf: (launcher: Launcher<B>) => Tuning<B>,
): Shot<B> | Miss<B> {
  return answerFor(binding, body, options, (asked) =>
    withLauncher(binding, body, asked, 0, (launcher) => tune(launcher, tuningOf(launcher))),
  );
}

/** Flies a launch in the world and corrects it, while that helps. */
function tune<B>(launcher: Launcher<B>, tuning: Tuning<B>): Shot<B> | Refusal<B> {
  const { first, maxSteps } = tuning;
  if (!Number.isFinite(speedOf(first)))
    return { reason: "out-of-range", message: "No launch moves this body.", proved: true };
  const fastest = Math.min(launcher.maxSpeed, launcher.cap);
  let { steps } = tuning;
  let best: Nearest<B> | undefined;
  let wanted = first;
  let obstacle: Hit<B> | undefined;
  for (let run = 0, idle = 0; run < TUNING_RUNS && idle < (best?.arrives ? 1 : IDLE_RUNS); run++) {
    const velocity = atMost(wanted, fastest);
    const path = ifAffordable(() => launcher.fly(velocity, steps));
    if (!path && best?.arrives) break;
    if (!path) return { ...launcher.effort.spent(), closest: best?.closest };
    const reading = tuning.read(path, velocity);
    if (!best) obstacle = path.hits.find(deflects);
    if (path.bar) launcher.loophole = path.bar.reason.message;
    if (!reading) {
      if (steps >= maxSteps) break;
      steps = Math.min(2 * steps, maxSteps);
      continue;
    }
    const { step: n, miss, noise, tolerance } = reading;
    const asked = speedOf(wanted);
    wanted = tuning.next(path, velocity);
    idle = best && miss >= best.closest.miss ? idle + 1 : 0;
    if (!idle) {
      best = {
        closest: launcher.draft(velocity, { n, miss, doubts: doubtsOf(path, n) }),
        velocity,
        arrives: miss <= (launcher.tolerance ?? tolerance),
        needed: asked > fastest && !run ? asked : speedOf(wanted),
        isRemoved: path.lastTaken <= n,
        bar: path.bar,
      };
    }
    if (miss <= TUNING_GOAL * noise || !Number.isFinite(speedOf(wanted))) break;
  }

  const notFound = (message: string): Refusal<B> => ({
    reason: "not-found",
    message,
    closest: best?.closest,
  });
  if (!best) return notFound(`The body ${tuning.never} within ${steps} steps.`);
  const { closest, velocity, bar } = best;
  // The path of a body that a rule has removed stands still, which is neither rest nor a peak.
  if (best.isRemoved) return notFound("A rule removes the body on its way.");
  if (bar && bar.step <= closest.steps) return notFound(UNSURE);
  if (best.arrives) {
    return launcher.vouch(closest, (neighbour) => {
      const reading = tuning.read(launcher.fly(velocity, steps, undefined, neighbour), velocity);
      return (
        !!reading &&
        reading.miss <=
          (launcher.tolerance ?? (launcher.radius || launcher.stride(speedOf(velocity))))
      );
    });
  }
  // An obstacle that gives way may be pushed aside by a harder shot.
  if (obstacle)
    return { ...stoppedBy(obstacle), closest, proved: launcher.world.game.isFixed(obstacle.body) };
  const refusal =
    tooFast(launcher, best.needed) ?? notFound("No launch was found that gets there.");
  return { ...refusal, closest, distance: closest.miss, proved: true };
}
