// Launches beside a chosen one: what a varying timestep, rounding or an unsteady hand makes of it.
import { fail } from "../input/error.js";
import type { Launched } from "../input/launch.js";
import { checkOptions, readNumber } from "../input/read.js";
import { placed } from "../math/outline.js";
import { type Vec, ZERO } from "../math/vector.js";
import type { Spread } from "./options.js";

/** How a flight differs from the chosen one: by an angle, by a share of its speed, or in its timestep. */
export interface Neighbour extends Spread {
  timestep?: number;
}

/** A spread is sampled on a lattice of this many points. With this stride and offset, no straight band across its square is misjudged by 0.15. */
export const SAMPLES = 21;
const STRIDE = 17;
const OFFSET = 13;

/** A call with a spread may make this many times the flights that finding a shot took. */
export const SPREAD_COST = 10;

export function readSpread(name: string, value: Spread): Required<Spread> {
  checkOptions(name, value, { angle: true, speed: true });
  if (value.angle === undefined && value.speed === undefined)
    fail("bad-input", `${name} needs an angle, a speed or both.`);
  return {
    angle: readNumber(`${name}.angle`, value.angle ?? 0, 0, Math.PI),
    speed: readNumber(`${name}.speed`, value.speed ?? 0, 0, 1),
  };
}

/** Errors of the hand that stand for all of a spread. The worst come first, as they fail most often. */
export function errorsOf({ angle, speed }: Required<Spread>): Required<Spread>[] {
  const share = (i: number) => (2 * (i % SAMPLES) + 1) / SAMPLES - 1;
  return Array.from({ length: SAMPLES }, (_, i) => [share(i), share(STRIDE * i + OFFSET)])
    .sort((a, b) => Math.hypot(...b) - Math.hypot(...a))
    .map(([a, b]) => ({ angle: a * angle, speed: b * speed }));
}

export function offBy({ x, y }: Vec, { angle = 0, speed = 0 }: Spread): Vec {
  return placed(x * (1 + speed), y * (1 + speed), ZERO, angle);
}

export function launchOffBy(launch: Launched = {}, error: Spread): Launched {
  const [velocity, impulse, force] = [launch.velocity, launch.impulse, launch.force].map(
    (each) => each && offBy(each, error),
  );
  return { ...launch, velocity, impulse, force };
}
