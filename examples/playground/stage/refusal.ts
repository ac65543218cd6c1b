import type { Miss } from "truearc";
import { type Engine, PIXELS_PER_METRE } from "./engine.ts";

const tenths = (value: number) => Math.round(10 * value) / 10;

/**
 * Words a Miss in the page's metres, m/s and degrees, since its `message` is in the engine's units.
 * `sought` ends the sentence "No shot …", and says what the scene asked for.
 */
export function wordRefusal<B>(miss: Miss<B>, sought: string, { units }: Engine<B>): string {
  const { reason, neededSpeed, maxSpeed, neededElevation, distance = 0 } = miss;
  const metric = (value: number, unit: number) => value / unit / PIXELS_PER_METRE;
  let cause = {
    "out-of-range": `No shot ${sought}.`,
    blocked: `Something is in the way of every shot that ${sought}.`,
    "speed-cap": `A shot that ${sought} would be faster than the engine allows.`,
    timestep: `While the step rate changes, no shot surely ${sought}.`,
    "not-found": `The search gave up before it found a shot that ${sought}.`,
  }[reason];
  if (neededSpeed !== undefined && maxSpeed !== undefined) {
    // Rounded up, so that a speed just over the limit does not read as the limit.
    const needed = Math.ceil(10 * metric(neededSpeed, units.speed)) / 10;
    cause = `That takes ${needed} m/s, and the limit is ${tenths(metric(maxSpeed, units.speed))} m/s.`;
  } else if (neededElevation !== undefined) {
    cause = `That takes a launch at ${Math.round((neededElevation * 180) / Math.PI)}°.`;
  }
  const gap = tenths(metric(distance, units.length));
  return gap ? `${cause} The closest shot misses by ${gap} m.` : cause;
}
