import type { Miss, MissReason } from "truearc";
import { type Engine, PIXELS_PER_METRE } from "./engine.ts";

const REASONS: Partial<Record<MissReason, string>> = {
  "out-of-range": "No shot of this kind gets there.",
  "speed-cap": "The shot would be faster than the engine allows.",
  blocked: "Something is in the way of every shot.",
};

const tenths = (value: number) => Math.round(10 * value) / 10;

/** Words a Miss in the page's metres, m/s and degrees. Its `message` is in the engine's units. */
export function wordRefusal<B>(miss: Miss<B>, { units }: Engine<B>): string {
  const { reason, neededSpeed, maxSpeed, neededElevation, distance = 0 } = miss;
  const metric = (value: number, unit: number) => value / unit / PIXELS_PER_METRE;
  let cause = REASONS[reason] ?? "No shot was found.";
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
