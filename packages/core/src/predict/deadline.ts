declare const performance: { now(): number };

/** Milliseconds, for timing a piece of work. */
export const clock = (): number => performance.now();

/** Work is begun only if it should end within this share of the budget past it. */
const GRACE = 0.2;

/** The milliseconds that copying one body into a shadow is taken to cost. Warm code on a laptop takes half of that. */
const OPENING_COST = 0.01;

/** Copying cannot be cut short, so it is begun if it should end within this share of the budget past it. */
const OPENING_GRACE = 0.4;

/** A budget has stalled some work if it has cut this many calls in a row short, and none got further than those before. */
export const STALLED_CALLS = 8;

/** When a call has to be done by. It is asked between pieces of work, and takes the next to be like the last. */
export class Deadline {
  readonly limited: boolean;
  private readonly end: number;
  private asked?: number;
  private over = false;

  /** `budget` is in milliseconds from now. */
  constructor(readonly budget = Infinity) {
    this.limited = budget < Infinity;
    this.end = this.limited ? clock() + budget : Infinity;
  }

  /** The milliseconds that are left. */
  get left(): number {
    return Math.max(0, this.end - clock());
  }

  /** A deadline for a part of the work, which may take this share of the time that is left. */
  part(share: number): Deadline {
    return this.limited ? new Deadline(share * this.left) : this;
  }

  /** Whether there is time to copy this many bodies into a shadow, a new one if its view is given. There always is for one. */
  fitsOpening(movers: number, view?: { openingLoad?: number }): boolean {
    const bodies = movers + (view?.openingLoad ?? 0);
    if (!this.limited || bodies < 2) return true;
    // Copying is not a piece of work like the steps that follow it.
    this.asked = undefined;
    return clock() + OPENING_COST * bodies <= this.end + OPENING_GRACE * this.budget;
  }

  /** Once true, it stays true. */
  passed(): boolean {
    if (!this.limited || this.over) return this.over;
    const now = clock();
    const piece = now - (this.asked ?? now);
    this.asked = now;
    this.over = now >= this.end || now + piece > this.end + GRACE * this.budget;
    return this.over;
  }
}

export const NO_DEADLINE = new Deadline();
