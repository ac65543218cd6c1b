import type { Deadline } from "../predict/deadline.js";
import type { Refusal } from "./refuse.js";

/** The most work in one call that names no number of tries: about a second. See `Forecast.work`. */
export const MAX_WORK = 200_000;

/** Flights that are made whatever they cost, so that a shot into a crowd is still found. */
const SURE_FLIGHTS = 4;

/** A step of the stepper, with the solving around it, costs about this share of a simulated one. */
const STEPPER_WORK = 1 / 32;

/** The work of a flight of some steps, from what its forecast has counted. That takes every step as one. */
export function workOf(counted: number, steps: number): number {
  return Math.max(0, counted - steps) + STEPPER_WORK * steps;
}

/** Ends a call from however deep in a search. It never reaches the user. */
export class GaveUp extends Error {}

/** Gives undefined if the call gives up during some work, so that what it had before is not lost. */
export function ifAffordable<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof GaveUp) return undefined;
    throw error;
  }
}

/**
 * What tells one call from another that a budget has cut short. A game writes its callbacks and lists anew in
 * each frame, so the first count by their text and the second not at all.
 */
export function questionOf(options: { spread?: unknown }, due?: number): string {
  const asked = {
    ...options,
    budget: 0,
    hint: 0,
    delay: due,
    spread: JSON.stringify(options.spread),
  };
  return Object.entries(asked)
    .map(([key, value]) => (typeof value === "object" ? key : `${key} ${value}`))
    .join();
}

/** What one call of `aim`, `jump` or `putt` has spent. */
export class Effort {
  flights = 0;
  work = 0;

  constructor(readonly deadline: Deadline) {}

  /** Whether one more flight like the earlier ones is too much. The first is always made. */
  isSpent(): boolean {
    const { flights, work } = this;
    if (flights >= SURE_FLIGHTS && work + work / flights > MAX_WORK) return true;
    return flights > 0 && this.deadline.passed();
  }

  /** The refusal of a call that gave up. */
  spent(): Refusal<never> {
    const message = this.deadline.passed()
      ? "The budget ran out before a shot was found."
      : `No shot was found within the limit of ${MAX_WORK} body steps.`;
    return { reason: "not-found", message };
  }
}
