import type { Launched } from "../../input/launch.js";
import { plus, ZERO } from "../../math/vector.js";
import type { Stop } from "../../predict/conditions.js";
import type { Forecast } from "../../predict/forecast.js";
import { readSteps } from "../../predict/options.js";
import { PathBuffer } from "../../predict/path.js";
import { doubted } from "../shot.js";
import { checkTimestep } from "../timestep.js";
import type { Found, SearchMiss, SearchOptions } from "./options.js";

/** A launch whose path is not exact is also tried this many roundings harder and softer. */
const NUDGES = [16, -16];

function scaled(launch: Launched, factor: number): Launched {
  const [velocity, impulse, force] = [launch.velocity, launch.impulse, launch.force].map(
    (each) => each && plus(ZERO, each, factor),
  );
  return { ...launch, velocity, impulse, force };
}

/** The Miss for a launch that the game's own code may divert before its path has ended. */
export function whyDoubted<B>(path: PathBuffer<B>, found: Found<B>): SearchMiss<B> | undefined {
  const { bar: doubt, steps, endedBy } = path;
  if (!doubt || (doubt.step >= steps && endedBy === "hit")) return undefined;
  return doubted(doubt.reason.message, found) as SearchMiss<B>;
}

/** The Miss for an accepted launch whose outcome may not come about in the live world. */
export function whyFragile<B>(
  {
    forecast,
    launch,
    path: tried,
  }: { forecast: Forecast<B>; launch?: Launched; path: PathBuffer<B> },
  found: Found<B>,
  options: SearchOptions<B, unknown>,
  stop: Stop<B> | undefined,
): SearchMiss<B> | undefined {
  const { binding } = forecast;
  const { stepper } = tried;
  const doubt = whyDoubted(tried, found);
  if (doubt) return doubt;

  const path = new PathBuffer<B>();
  // A count of `steps` stays a count under another timestep, and a duration stays a duration.
  const holds = (world: Forecast<B>, variant = launch) => {
    world.run(path, variant, readSteps(options, binding.seconds(world.conditions.timestep)), stop);
    return path.endedBy !== "budget" && !!options.accept?.(path);
  };
  const miss = checkTimestep(forecast, found, (other) => holds(other));
  // A search from mid-step is made again when it is launched.
  const rough = found.doubts.some(({ cause }) => cause === "engine");
  if (miss || !rough || !launch || binding.midStep()) return miss as SearchMiss<B> | undefined;
  if (NUDGES.every((nudge) => holds(forecast, scaled(launch, 1 + nudge * stepper.precision))))
    return undefined;
  const cause = `The outcome turns on the last bits, and the path is exact for only ${tried.exactSteps} steps.`;
  return doubted(cause, found) as SearchMiss<B>;
}
