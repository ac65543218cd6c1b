import type { Binding } from "../binding/binding.js";
import { velocityOf } from "../flight/track.js";
import { checkOptions, readPositive } from "../input/read.js";
import { MAX_STEPS } from "../input/span.js";
import { across, dot, minus, plus, withLength } from "../math/vector.js";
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
  return tuned(binding, body, height, options, (launcher) => {
    const { start } = launcher;
    const up = needUp(launcher, "jump");
    launcher.allowForRules();
    const peak = new Peak(launcher, up, height, false);
    const first = peak.apply(velocityOf(start));
    const steps = Math.min(2 * peak.step + 2, MAX_STEPS);
    return {
      first,
      gain: peak.gain,
      steps,
      maxSteps: Math.max(steps, launcher.toSteps(LONGEST_SECONDS)),
      never: "does not stop rising",
      isOnWay: (place) => dot(minus(place, start), up) < height,
      read({ track, steps: last }, velocity) {
        const n = track.highest(up, last);
        if (n === last) return undefined;
        const short = height - dot(minus(track.get(n), start), up);
        // A change of its sideways speed is an error too.
        const aside = peak.gain * dot(minus(first, velocity), across(up));
        const error = plus(withLength(up, short), across(up), aside);
        const noise = launcher.noise(velocity, plus(start, up, height), n);
        return { n, error, miss: Math.hypot(short, aside), noise, tolerance: noise };
      },
    };
  });
}
