import type { Deadline } from "../predict/deadline.js";
import type { Raised } from "../predict/doubts.js";
import { type Miss, missed, type Shot } from "./shot.js";

/** The most body steps (steps times the moving bodies that a flight meets) in one call: a second or two. */
export const MAX_WORK = 300_000;

/** Flights that are made whatever they cost, so that a shot into a crowd is still found. */
const SURE_FLIGHTS = 16;

/** Ends a call from however deep in a search. It never reaches the user. */
export class GaveUp extends Error {}

/** Improves on an answer that is already good, which giving up must not lose. */
export function ifAffordable<T>(improve: () => T): T | undefined {
  try {
    return improve();
  } catch (error) {
    if (error instanceof GaveUp) return undefined;
    throw error;
  }
}

/** What one call of `aim`, `jump` or `putt` has spent, and has to show for it. */
export class Effort<B> {
  flights = 0;
  /** The best launch so far, and what stopped it. */
  closest?: Shot<B>;
  hit?: Miss<B>["hit"];
  /** Why some flight could not be trusted, and why the target's motion cannot be. */
  flightDoubt?: string;
  targetDoubts: readonly Raised<B>[] = [];
  target?: B;
  private work = 0;

  constructor(private readonly deadline: Deadline) {}

  get hasBudget(): boolean {
    return this.deadline.limited;
  }

  /** Counts a flight that is about to be made, or gives up. The first is always made. */
  begin(): void {
    if (this.flights) this.checkTime();
    if (this.flights++ >= SURE_FLIGHTS && this.work > MAX_WORK) throw new GaveUp();
  }

  /** For long work between flights. */
  checkTime(): void {
    if (this.deadline.passed()) throw new GaveUp();
  }

  spend(bodySteps: number): void {
    this.work += bodySteps;
  }

  /** The answer of a call that gave up. */
  answer(): Miss<B> {
    const message = this.deadline.passed()
      ? "The budget ran out before a shot was found."
      : `No shot was found within the limit of ${MAX_WORK} body steps.`;
    return { ...missed("not-found", message, this.closest), ...(this.hit && { hit: this.hit }) };
  }
}
