import type { Binding } from "../binding/binding.js";
import { fail } from "../input/error.js";
import { checkOptions, readVec } from "../input/read.js";
import { limitSteps } from "../input/span.js";
import { distance, minus, type Vec, type VecLike } from "../math/vector.js";
import { type Launcher, SHOT_KEYS } from "./launcher.js";
import type { ShotOptions } from "./options.js";
import type { Miss, Shot } from "./shot.js";
import { type Tuning, tuned } from "./tune.js";

/** A body has stopped once damping has cut its speed by this many e-foldings: to 1e-14. */
const DECAYS = 32;

/** It has come to rest if it stays within this share of the noise for this share of the flight. */
const AT_REST = 1 / 4;
const RESTING = 1 / 8;

/** Where a rule or linear drag does the braking: the first and the longest flight, in seconds. */
const FIRST_SECONDS = 4;
const LONGEST_SECONDS = 128;

/** Such braking often ends in a sudden stop or a tremor, so this share of the distance counts as none. */
const ROUGH_TOLERANCE = 1e-3;

export function putt<B>(
  binding: Binding<B>,
  body: unknown,
  target: VecLike,
  options: ShotOptions<B, unknown>,
): Shot<B> | Miss<B> {
  checkOptions("putt", options, SHOT_KEYS);
  const spot = readVec("spot", target);
  return tuned(binding, body, spot, options, (launcher) => {
    const { scheme, gravity } = launcher.stepper;
    const braked = launcher.world.ruledEachStep || !launcher.affine;
    // A force that is a function may be a brake, whatever it is at the start.
    const pushed = typeof options.forceEachStep === "function" ? gravity : launcher.acceleration;
    if (pushed.x || pushed.y || (Math.abs(scheme.a) >= 1 && !braked)) {
      fail(
        "conflict",
        "putt needs a body that comes to rest: with damping or a rule that slows it, and no gravity or wind.",
      );
    }
    return restingOn(launcher, spot, braked);
  });
}

/** `braked` is true if more than damping slows the body. */
function restingOn<B>(launcher: Launcher<B>, spot: Vec, braked: boolean): Tuning<B> {
  const { start, scheme, sleepSpeed } = launcher.stepper;
  const steps = braked
    ? launcher.toSteps(FIRST_SECONDS)
    : limitSteps(Math.ceil(DECAYS / -Math.log(Math.abs(scheme.a))) + 2);
  const maxSteps = braked ? launcher.toSteps(LONGEST_SECONDS) : steps;
  const rough = braked ? ROUGH_TOLERANCE * distance(start, spot) : 0;
  const arc = launcher.toward(spot, braked ? steps / 2 : steps);
  return {
    first: { x: arc.x, y: arc.y },
    gain: arc.gain,
    steps,
    maxSteps,
    never: "does not come to rest",
    isOnWay: (place) => distance(start, place) < distance(start, spot),
    read({ track, steps: last }, velocity) {
      const noise = launcher.noise(velocity, spot, last);
      // A tremor never ends, so after long enough it counts as rest.
      const range = AT_REST * Math.max(noise, last < maxSteps / 4 ? 0 : rough);
      const end = track.get(last);
      let n = last;
      while (n > 1 && distance(track.get(n - 1), end) <= range) n--;
      if (n > (1 - RESTING) * last) return undefined;
      const miss = Math.max(distance(track.get(n), spot), distance(end, spot));
      // Sleep stops a body on a whole step, so the places where it can stop have gaps between them.
      const tolerance = noise + rough + launcher.stride(sleepSpeed);
      return { n, error: minus(spot, end), miss, noise: braked ? noise : tolerance, tolerance };
    },
  };
}
