import { brief } from "../input/error.js";
import { atMost, type Vec } from "../math/vector.js";
import type { Hit, PathBuffer } from "../predict/path.js";
import type { Launcher } from "./launcher.js";
import { deflects } from "./obstacles/clearance.js";
import { blocked, type Miss, missed, type Shot } from "./shot.js";
import { speedOf } from "./solve/arc.js";

/** What one flight showed. */
export interface Reading {
  /** When it did what was asked, as nearly as it did. */
  step: number;
  miss: number;
  /** The miss that counts as none. */
  tolerance: number;
  /** The launch velocity to try next. */
  next: Vec;
}

/** The most flights that tuning may take. */
const TUNING_RUNS = 24;

/** Flies a launch in the world and corrects it by what `read` finds, while that helps. */
export function tune<B>(
  launcher: Launcher<B>,
  first: Vec,
  steps: number,
  read: (path: PathBuffer<B>, velocity: Vec) => Reading,
): Shot<B> | Miss<B> {
  if (!Number.isFinite(speedOf(first))) return missed("out-of-range", "No launch moves this body.");
  let best: Shot<B> | undefined;
  let tolerance = 0;
  let wanted = first;
  let obstacle: Hit<B> | undefined;
  for (let run = 0; run < TUNING_RUNS; run++) {
    const velocity = atMost(wanted, Math.min(launcher.maxSpeed, launcher.cap));
    const path = launcher.real(velocity, steps);
    const reading = read(path, velocity);
    const shot = launcher.shot(velocity, reading.step, reading.miss);
    if (!run) obstacle = path.hits.find(deflects);
    if (best && shot.miss >= best.miss) break;
    best = shot;
    tolerance = launcher.tolerance ?? reading.tolerance;
    if (shot.miss <= tolerance / 64) break;
    wanted = reading.next;
  }
  if (best && best.miss <= tolerance) return best;
  // A touch that spoils nothing, as on a smooth wall beside a jump, is no obstacle.
  if (obstacle) return blocked(obstacle, best);
  const message = `The best launch found misses by ${brief(best?.miss ?? 0)}.`;
  return launcher.tooFast(speedOf(wanted), best) ?? missed("not-found", message, best);
}
