import type { Binding } from "../binding/binding.js";
import { fail } from "../input/error.js";
import { checkOptions, readVec } from "../input/read.js";
import { limitSteps } from "../input/span.js";
import { placed } from "../math/outline.js";
import {
  across,
  clamp,
  distance,
  dot,
  minus,
  plus,
  type Vec,
  type VecLike,
  withLength,
  ZERO,
} from "../math/vector.js";
import type { PathBuffer } from "../predict/path.js";
import { speedOf } from "./arcs/arc.js";
import { type Launcher, SHOT_KEYS } from "./launcher.js";
import type { ShotOptions } from "./options.js";
import type { Miss, Shot } from "./shot.js";
import { type Tuning, tuned } from "./tune.js";

/** A body has stopped once damping has cut its speed by this many e-foldings: to 1e-12. */
const DECAYS = 28;

/** A body has come to rest once it is within this share of the noise from where it ends. */
const AT_REST = 1 / 64;

/** Where a rule or linear drag does the braking: the first and the longest flight, in seconds. */
const FIRST_SECONDS = 4;
const LONGEST_SECONDS = 128;

/** Such braking often ends in a sudden stop or a tremor, so this share of the distance counts as none. */
const ROUGH_TOLERANCE = 1e-3;

/** Distance goes with speed to a power: 1 under damping and 2 under dry friction. A measured one is kept to these. */
const LEAST_POWER = 0.5;
const MOST_POWER = 4;

const NEVER = "does not come to rest";

export function putt<B>(
  binding: Binding<B>,
  body: unknown,
  target: VecLike,
  options: ShotOptions<B, unknown>,
): Shot<B> | Miss<B> {
  checkOptions("putt", options, SHOT_KEYS);
  const spot = readVec("spot", target);
  return tuned(binding, body, options, (launcher) => {
    const { scheme, gravity } = launcher.stepper;
    const damped = Math.abs(scheme.a) < 1;
    const braked = launcher.world.ruledEachStep || !launcher.affine;
    // A force that is a function may be a brake, whatever it is at the start.
    const pushed = typeof options.forceEachStep === "function" ? gravity : launcher.acceleration;
    if (pushed.x || pushed.y || (!damped && !braked)) {
      fail(
        "conflict",
        "putt needs a body that comes to rest: with damping or a rule that slows it, and no gravity or wind.",
      );
    }
    return braked ? underBraking(launcher, spot) : underDamping(launcher, spot);
  });
}

/** The first step from which a path stays within `range` of its end. */
function restStep({ track, steps }: PathBuffer<unknown>, range: number): number {
  const end = track.get(steps);
  let step = steps;
  while (step > 1 && distance(track.get(step - 1), end) <= range) step--;
  return step;
}

/** Sleep stops a body on a whole step, so the places where it can stop have gaps between them. */
function sleepGap<B>(launcher: Launcher<B>): number {
  return launcher.stride(launcher.stepper.sleepSpeed);
}

function underDamping<B>(launcher: Launcher<B>, spot: Vec): Tuning<B> {
  const steps = limitSteps(Math.ceil(DECAYS / -Math.log(Math.abs(launcher.stepper.scheme.a))) + 1);
  const arc = launcher.toward(spot, steps);
  return {
    first: arc,
    steps,
    maxSteps: steps,
    never: NEVER,
    read(path, velocity) {
      const noise = launcher.noise(velocity, spot, steps);
      const step = restStep(path, AT_REST * noise);
      const miss = distance(path.track.get(step), spot);
      const tolerance = noise + sleepGap(launcher);
      // A rule may have set the body going again.
      if (distance(path.track.get(path.steps - 1), path.track.get(path.steps)) > noise)
        return undefined;
      return { step, miss, noise: tolerance, tolerance };
    },
    next: ({ track, steps: last }, velocity) =>
      plus(velocity, minus(spot, track.get(last)), 1 / arc.gain),
  };
}

/** Gives the speed that would have gone the `wanted` length, and learns the power from one call to the next. */
function rescaler(): (speed: number, length: number, wanted: number) => number {
  let last: { speed: number; length: number } | undefined;
  return (speed, length, wanted) => {
    if (!(length * wanted > 0)) return Math.sign(wanted) * 2 * Math.abs(speed);
    const measured = last && Math.log(length / last.length) / Math.log(speed / last.speed);
    last = { speed, length };
    return speed * (wanted / length) ** (1 / clamp(measured || 1.5, LEAST_POWER, MOST_POWER));
  };
}

function underBraking<B>(launcher: Launcher<B>, spot: Vec): Tuning<B> {
  const { start } = launcher.stepper;
  const way = minus(spot, start);
  const steps = launcher.toSteps(FIRST_SECONDS);
  const maxSteps = launcher.toSteps(LONGEST_SECONDS);
  const rough = ROUGH_TOLERANCE * speedOf(way);
  const [alongX, alongY, alongWay] = [rescaler(), rescaler(), rescaler()];
  return {
    first: launcher.toward(spot, steps / 2),
    steps,
    maxSteps,
    never: NEVER,
    read(path, velocity) {
      const noise = launcher.noise(velocity, spot, path.steps);
      // A tremor never ends, so after long enough it counts as rest.
      const range = path.steps < maxSteps / 4 ? AT_REST * noise : Math.max(noise, rough / 4);
      const step = restStep(path, range);
      if (step > (7 / 8) * path.steps) return undefined;
      const miss = Math.max(
        ...[step, path.steps].map((each) => distance(path.track.get(each), spot)),
      );
      return { step, miss, noise, tolerance: noise + rough + sleepGap(launcher) };
    },
    next({ track, steps: end }, velocity) {
      const went = minus(track.get(end), start);
      // An engine's own drag slows each axis by itself, and a rule's the whole velocity.
      if (!launcher.world.ruledEachStep && launcher.stepper.irregularSteps === Infinity)
        return { x: alongX(velocity.x, went.x, way.x), y: alongY(velocity.y, went.y, way.y) };
      const [speed, length] = [speedOf(velocity), speedOf(went)];
      if (!length) return withLength(way, 2 * speed);
      const turn = Math.atan2(dot(way, across(went)), dot(way, went));
      const turned = placed(velocity.x, velocity.y, ZERO, turn);
      return withLength(turned, alongWay(speed, length, speedOf(way)));
    },
  };
}
