import type { Deadline } from "../deadline.js";

/** Calls in a row that may overrun their budget for the sake of the recordings. Cold code needs a few. */
const MOST_OVERRUNS = 8;

/** Calls for which recording then stops. It doubles each time that the next tries overrun too. */
const FIRST_PAUSE = 8;
const LONGEST_PAUSE = 1024;

/**
 * Recordings are of use only while they run ahead of the game, so each call takes a step or two of them
 * whatever its deadline. This stops that where a budget proves too small even for those steps.
 */
export class Pace {
  /** True if this call is to record nothing. */
  paused = false;
  private overran = false;
  private overruns = 0;
  private callsLeft = 0;
  private nextPause = FIRST_PAUSE;
  private budget = 0;

  /** To be called as each call begins. */
  begin({ budget }: Deadline): void {
    if (budget > this.budget || !(this.overran || this.paused)) {
      this.overruns = this.callsLeft = 0;
      this.nextPause = FIRST_PAUSE;
    } else if (this.overran && ++this.overruns === MOST_OVERRUNS) {
      this.overruns = 0;
      this.callsLeft = this.nextPause;
      this.nextPause = Math.min(2 * this.nextPause, LONGEST_PAUSE);
    }
    this.budget = budget;
    this.overran = false;
    this.paused = this.callsLeft > 0;
    if (this.paused) this.callsLeft--;
  }

  /** To be called after each of a call's paths. */
  check(deadline: Deadline): void {
    this.overran ||= !this.paused && deadline.overrun();
  }
}
