import { reject } from "./error.js";
import { conflict, readNumber } from "./read.js";

/** The most steps that one call will take. A path this long holds 4.8 MB. */
export const MAX_STEPS = 100_000;

/** In steps: a count this near a whole number is that number, so 0.1 s at 60 Hz is 6 steps. */
const WHOLE_STEP_SLACK = 1e-9;

/** How long something lasts. Give at most one. */
export interface Span {
  /** In engine steps, at most 100,000. */
  steps?: number;
  /** In seconds. */
  duration?: number;
}

/** Seconds as a number of steps, which may be fractional. */
export function toSteps(seconds: number, timestep: number): number {
  const steps = seconds / timestep;
  const whole = Math.round(steps);
  return Math.abs(steps - whole) < WHOLE_STEP_SLACK ? whole : steps;
}

/** A span in steps, or undefined if none was given. */
export function readSpan({ steps, duration }: Span, timestep: number): number | undefined {
  if (duration !== undefined) {
    if (steps !== undefined) conflict("steps", "duration");
    return limitSteps(toSteps(readNumber("duration", duration, 0), timestep));
  }
  return steps === undefined ? undefined : limitSteps(readNumber("steps", steps, 0));
}

export function limitSteps(steps: number): number {
  if (steps > MAX_STEPS) reject("The step count", `at most ${MAX_STEPS}`, steps, "over-limit");
  return steps;
}
