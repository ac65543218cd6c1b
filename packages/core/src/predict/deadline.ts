declare const performance: { now(): number };

/** Milliseconds, for timing a piece of work. */
export const clock = (): number => performance.now();

/** Work is begun only if it should end within this share of the budget past it. */
const GRACE = 0.2;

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

  /** A deadline for a part of the work, which may take this share of the time that is left. */
  part(share: number): Deadline {
    return this.limited ? new Deadline(share * Math.max(0, this.end - clock())) : this;
  }

  /** Whether some more milliseconds of work would end within this many times the budget. */
  fits(work: number, share: number): boolean {
    return !this.limited || clock() + work <= this.end + (share - 1) * this.budget;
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
