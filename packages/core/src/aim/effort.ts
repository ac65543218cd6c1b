import type { Deadline } from "../predict/deadline.js";
import type { Refusal } from "./refuse.js";

/** The most work in one call that names no number of tries: about a second. See `Forecast.work`. */
export const MAX_WORK = 200_000;

/** The most work in one call that names its tries: 1,000 breaks of a rack of 15, at 600 steps each. */
export const MAX_ASKED_WORK = 10_000_000;

/** Flights that are made whatever they cost, so that a shot into a crowd is still found. */
const SURE_FLIGHTS = 6;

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

/** What one call of `aim`, `jump` or `putt` has spent. */
export class Effort {
  flights = 0;
  work = 0;

  constructor(readonly deadline: Deadline) {}

  /** Counts a flight that is about to be made, or gives up. The first is always made. */
  begin(): void {
    if (this.isSpent()) throw new GaveUp();
    this.flights++;
  }

  isSpent(): boolean {
    return (
      (this.flights >= SURE_FLIGHTS && this.work > MAX_WORK) ||
      (this.flights > 0 && this.deadline.passed())
    );
  }

  /** For long work between flights. */
  checkTime(): void {
    if (this.deadline.passed()) throw new GaveUp();
  }

  /** The refusal of a call that gave up. */
  spent(): Refusal<never> {
    const message = this.deadline.passed()
      ? "The budget ran out before a shot was found."
      : `No shot was found within the limit of ${MAX_WORK} body steps.`;
    return { reason: "not-found", message };
  }
}
