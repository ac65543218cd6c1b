import type { Pair } from "./internals.js";
import { samePair } from "./pairs.js";

/**
 * The pairs that a game collides by hand, between a step and the end of its frame. Those of the last frame are
 * expected in every frame to come, and after them any others that the game has named.
 */
export class HandPairs {
  /** The game's own lists, read afresh each time. */
  named?: () => Pair[];
  private last: Pair[] = [];
  private done: Pair[] = [];

  /** The game has run a pair in the frame under way. */
  add(pair: Pair): void {
    this.done.push(pair);
  }

  /** A game that collides in a `worldstep` listener does so again in each step. */
  beginStep(): void {
    if (this.done.length) this.done = [];
  }

  endFrame(): void {
    if (!this.last.length && !this.done.length) return;
    this.last = this.done;
    this.done = [];
  }

  expected(): readonly Pair[] {
    const { last, done, named } = this;
    const seen = done.length > last.length ? done : last;
    if (!named) return seen;
    return [...seen, ...named().filter((pair) => !seen.some((each) => samePair(each, pair)))];
  }

  /** Those that the frame under way has yet to run. Calls are told apart by their number, since their lists may be new. */
  outstanding(): readonly Pair[] {
    const expected = this.expected();
    return this.done.length ? expected.slice(this.done.length) : expected;
  }
}
