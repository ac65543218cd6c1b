import type { Handle } from "../handle/handle.js";
import { fail } from "../input/error.js";
import { checkOptions, readVec } from "../input/read.js";
import { limitSteps } from "../input/span.js";
import { distance, minus, plus, type VecLike } from "../math/vector.js";
import { SHOT_KEYS, withLauncher } from "./launcher.js";
import type { ShotOptions } from "./options.js";
import type { Miss, Shot } from "./shot.js";
import { tune } from "./tune.js";

/** A body has stopped once damping has cut its speed by this many e-foldings: to 1e-12. */
const DECAYS = 28;

export function putt<B>(
  handle: Handle<B>,
  body: unknown,
  target: VecLike,
  options: ShotOptions<B, unknown>,
): Shot<B> | Miss<B> {
  checkOptions("putt", options, SHOT_KEYS);
  const spot = readVec("spot", target);
  return withLauncher(handle, body, options, (launcher) => {
    const { scheme, sleepSpeed } = launcher.stepper;
    if (Math.abs(scheme.a) >= 1 || launcher.acceleration.x || launcher.acceleration.y) {
      fail(
        "conflict",
        "putt needs a body that comes to rest: with damping, and no gravity or wind.",
      );
    }
    const steps = limitSteps(Math.ceil(DECAYS / -Math.log(Math.abs(scheme.a))) + 1);
    const arc = launcher.toward(spot, steps);
    // Sleep stops a body on a whole step, so the places where it can stop have gaps between them.
    const gap = sleepSpeed * Math.abs(scheme.c);
    return tune(launcher, arc, steps, (path, velocity) => {
      const end = path.track.get(path.steps);
      const noise = launcher.noise(velocity, spot, steps);
      let step = path.steps;
      while (step > 1 && distance(path.track.get(step - 1), end) <= noise / 64) step--;
      return {
        step,
        miss: distance(path.track.get(step), spot),
        tolerance: noise + gap,
        next: plus(velocity, minus(spot, end), 1 / arc.gain),
      };
    });
  });
}
