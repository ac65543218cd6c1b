import type { Miss, MissReason } from "truearc";
import { type Engine, PIXELS_PER_METRE } from "./engine.ts";

const REASONS: Partial<Record<MissReason, string>> = {
  "out-of-range": "No shot of this kind gets there.",
  "speed-cap": "The shot would be faster than the engine allows.",
  blocked: "Something is in the way of every shot.",
};

/** A smaller miss than this many metres would read as 0. */
const LEAST_SHOWN = 0.05;

/** Words a Miss in the page's metres and m/s. Its own `message` is in the engine's units. */
export function wordRefusal<B>(miss: Miss<B>, { units }: Engine<B>): string {
  const cause = REASONS[miss.reason] ?? "No shot was found.";
  const gap = (miss.closest?.miss ?? 0) / units.length / PIXELS_PER_METRE;
  return gap < LEAST_SHOWN ? cause : `${cause} The closest misses by ${gap.toFixed(1)} m.`;
}
