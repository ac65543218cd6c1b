import { brief } from "../input/error.js";
import { atMost, type Vec } from "../math/vector.js";
import type { Hit, PathBuffer } from "../predict/path.js";
import type { Arrival, Launcher } from "./launcher.js";
import { deflects } from "./obstacles/clearance.js";
import { blocked, type Miss, missed, type Shot, stopped } from "./shot.js";
import { speedOf } from "./solve/arc.js";
import { tooFast } from "./solve/explain.js";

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

/** Flies a launch in the world and corrects it, while that helps. */
export function tune<B>(launcher: Launcher<B>, tuning: Tuning<B>): Shot<B> | Miss<B> {
  const { first, maxSteps } = tuning;
  if (!Number.isFinite(speedOf(first))) return missed("out-of-range", "No launch moves this body.");
  const fastest = Math.min(launcher.maxSpeed, launcher.cap);
  let { steps } = tuning;
  let best: (Arrival<B> & { good: boolean; wanted: number }) | undefined;
  let wanted = first;
  let obstacle: Hit<B> | undefined;
  let isRemoved = false;
  for (let run = 0, idle = 0; run < TUNING_RUNS && idle < (best?.good ? 1 : IDLE_RUNS); run++) {
    const velocity = atMost(wanted, fastest);
    const path = launcher.real(velocity, steps);
    const reading = tuning.read(path, velocity);
    if (!best) obstacle = path.hits.find(deflects);
    if (!reading) {
      if (steps >= maxSteps) break;
      steps = Math.min(2 * steps, maxSteps);
      continue;
    }
    const { step: n, miss, noise, tolerance } = reading;
    const asked = speedOf(wanted);
    wanted = tuning.next(path, velocity);
    idle = best && miss >= best.miss ? idle + 1 : 0;
    if (!idle) {
      const good = miss <= (launcher.tolerance ?? tolerance);
      isRemoved = path.lastTaken <= n;
      const needs = asked > fastest && !run ? asked : speedOf(wanted);
      best = { velocity, n, miss, exactSteps: path.exactSteps, good, wanted: needs };
      launcher.effort.closest = launcher.shot(best);
    }
    if (miss <= TUNING_GOAL * noise || !Number.isFinite(speedOf(wanted))) break;
  }

  if (!best) return missed("not-found", `The body ${tuning.never} within ${steps} steps.`);
  // The path of a body that a rule has removed stands still, which is neither rest nor a peak.
  if (isRemoved)
    return missed("not-found", "A rule removes the body on its way.", launcher.shot(best));
  const { velocity, miss } = best;
  if (best.good) {
    return launcher.confirm(best, (fly, stretch) => {
      const reading = tuning.read(fly(steps * stretch), velocity);
      return !!reading && reading.miss <= (launcher.tolerance ?? launcher.radius);
    });
  }
  const closest = launcher.shot(best);
  // A touch that spoils nothing, as on a smooth wall beside a jump, is no obstacle.
  if (obstacle && launcher.surroundings().isFixed(obstacle.body)) return blocked(obstacle, closest);
  // One that gives way may be pushed aside by a harder shot.
  if (obstacle) return stopped(obstacle, closest);
  const failure =
    tooFast(launcher, best.wanted, closest) ??
    missed("not-found", "No launch was found that gets there.", closest);
  return {
    ...failure,
    message: `${failure.message} The closest shot misses by ${brief(miss)}.`,
    distance: miss,
  };
}
