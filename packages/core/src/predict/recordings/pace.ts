import type { Deadline } from "../deadline.js";

declare const performance: { now(): number };

/** Calls in a row that the recordings may make overrun their budgets. Cold code needs a few. */
const MOST_OVERRUNS = 8;

/** Calls for which recording then stops. It doubles each time that the next tries overrun too. */
const FIRST_PAUSE = 8;
const LONGEST_PAUSE = 1024;

/** A call has overrun if it is this share of its budget late, and by enough milliseconds to matter to a frame. */
const LATE_SHARE = 0.5;
const LATE_MS = 2;

const allowance = (budget: number) => budget + Math.max(LATE_SHARE * budget, LATE_MS);

/**
 * Recordings are of use only while they run ahead of the game, so each call takes a step or two of them
 * whatever its deadline. This stops that where a budget proves too small even for those steps.
 */
export class Pace {
  /** True if this call is to record nothing. */
  paused = false;
  /** This call's budget and active bodies, and the milliseconds that it has spent on recordings. */
  private budget = Infinity;
  private bodies = 0;
  private spent = 0;
  /** The milliseconds for each body in the latest calls, if they overran. */
  private overruns: number[] = [];
  private leastCost = 0;
  private callsLeft = 0;
  private nextPause = FIRST_PAUSE;

  /** To be called as each call begins. */
  begin({ budget }: Deadline, bodies: number): void {
    if (!this.paused) this.review();
    this.budget = budget;
    this.bodies = bodies;
    this.spent = 0;
    this.paused = this.callsLeft > 0 && this.leastCost * bodies > allowance(budget);
    this.callsLeft = this.paused ? this.callsLeft - 1 : 0;
  }

  /** Does some work on the recordings. */
  time<T>(work: () => T): T {
    if (this.budget === Infinity) return work();
    const start = performance.now();
    const result = work();
    this.spent += performance.now() - start;
    return result;
  }

  private review(): void {
    if (this.spent <= allowance(this.budget)) {
      this.overruns.length = 0;
      this.nextPause = FIRST_PAUSE;
    } else if (this.overruns.push(this.spent / this.bodies) === MOST_OVERRUNS) {
      this.leastCost = Math.min(...this.overruns.splice(0));
      this.callsLeft = this.nextPause;
      this.nextPause = Math.min(2 * this.nextPause, LONGEST_PAUSE);
    }
  }
}
