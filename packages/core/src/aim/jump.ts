import type { Binding } from "../binding/binding.js";
import { velocityOf } from "../flight/track.js";
import { checkOptions, readPositive } from "../input/read.js";
import { MAX_STEPS } from "../input/span.js";
import { dot, minus, plus } from "../math/vector.js";
import { needUp } from "./arcs/limits.js";
import { Peak } from "./arcs/peak.js";
import { SHOT_KEYS } from "./launcher.js";
import type { ShotOptions } from "./options.js";
import type { Miss, Shot } from "./shot.js";
import { tuned } from "./tune.js";

/** A body that still rises after this many seconds, and twice the time expected, has no peak. */
const LONGEST_SECONDS = 60;

export function jump<B>(
  binding: Binding<B>,
  body: unknown,
  height: number,
  options: ShotOptions<B, unknown>,
): Shot<B> | Miss<B> {
  checkOptions("jump", options, SHOT_KEYS);
  readPositive("height", height);
  return tuned(binding, body, options, (launcher) => {
    const { start } = launcher.stepper;
    const up = needUp(launcher, "jump");
    launcher.allowForRules();
    const peak = new Peak(launcher, up, height, launcher.ruled || !launcher.affine);
    const running = velocityOf(start);
    const steps = Math.min(2 * peak.step + 2, MAX_STEPS);
    return {
      first: peak.apply(running),
      steps,
      maxSteps: Math.max(steps, launcher.toSteps(LONGEST_SECONDS)),
      never: "does not stop rising",
      read({ track, steps: last }, velocity) {
        const step = track.highest(up, last);
        if (step === last) return undefined;
        const miss = Math.abs(height - dot(minus(track.get(step), start), up));
        const noise = launcher.noise(velocity, plus(start, up, height), step);
        return { step, miss, noise, tolerance: noise };
      },
      next(path, velocity) {
        peak.learn(path, velocity);
        return peak.apply(running);
      },
    };
  });
}
