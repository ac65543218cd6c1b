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

export const OUT_OF_BUDGET: Refusal<never> = {
  reason: "not-found",
  message: "The budget ran out before a shot was found.",
  endedBy: "budget",
};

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

/** Does some work within a generator of proposals. If the call gives up in it, a later call that goes on tries again. */
export function* patiently<T>(work: () => T): Generator<undefined, T> {
  for (;;) {
    const done = ifAffordable(() => ({ result: work() }));
    if (done) return done.result;
    yield undefined;
  }
}

/** What one call of `aim`, `jump` or `putt` has spent. */
export class Effort {
  flights = 0;
  work = 0;
  /** True once it has got further than the call that it goes on from. */
  hasGained = false;

  constructor(readonly deadline: Deadline) {}

  /** Whether one more flight like the earlier ones is too much. The first is always made. */
  isSpent(): boolean {
    const { flights, work } = this;
    if (flights >= SURE_FLIGHTS && work + work / flights > MAX_WORK) return true;
    return flights > 0 && this.deadline.passed();
  }

  /** The refusal of a call that gave up. */
  spent(): Refusal<never> {
    if (this.deadline.passed()) return OUT_OF_BUDGET;
    const message = `No shot was found within the limit of ${MAX_WORK} body steps.`;
    return { reason: "not-found", message };
  }
}
