import { velocityOf } from "../flight/track.js";
import type { Handle } from "../handle/handle.js";
import { checkOptions, readPositive } from "../input/read.js";
import { MAX_STEPS } from "../input/span.js";
import { dot, minus, plus } from "../math/vector.js";
import { SHOT_KEYS, withLauncher } from "./launcher.js";
import type { ShotOptions } from "./options.js";
import type { Miss, Shot } from "./shot.js";
import { needUp } from "./solve/launch-limits.js";
import { Peak } from "./solve/peak.js";
import { tune } from "./tune.js";

export function jump<B>(
  handle: Handle<B>,
  body: unknown,
  height: number,
  options: ShotOptions<B, unknown>,
): Shot<B> | Miss<B> {
  checkOptions("jump", options, SHOT_KEYS);
  readPositive("height", height);
  return withLauncher(handle, body, options, (launcher) => {
    const { start } = launcher.stepper;
    const up = needUp(launcher, "jump");
    const peak = new Peak(launcher, up, height);
    const running = velocityOf(start);
    const steps = Math.min(2 * peak.step + 2, MAX_STEPS);
    return tune(launcher, peak.apply(running), steps, (path, velocity) => {
      const step = path.track.highest(up, path.steps);
      peak.learn(path);
      return {
        step,
        miss: Math.abs(height - dot(minus(path.track.get(step), start), up)),
        tolerance: launcher.noise(velocity, plus(start, up, height), step),
        next: peak.apply(running),
      };
    });
  });
}
