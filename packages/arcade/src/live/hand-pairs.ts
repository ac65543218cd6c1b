import type { Pair, Side } from "../engine/internals.js";
import type { HandPairLists } from "../world/pairs.js";

function sameSide(a: Side | undefined, b: Side | undefined): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b;
  return a.length === b.length && a.every((each, i) => each === b[i]);
}

const samePair = (a: Pair, b: Pair): boolean =>
  a.overlapOnly === b.overlapOnly &&
  ((sameSide(a.object1, b.object1) && sameSide(a.object2, b.object2)) ||
    (sameSide(a.object1, b.object2) && sameSide(a.object2, b.object1)));

/** The calls that the game makes in one part of each frame. Those of the last frame are expected in all to come. */
class Calls {
  last: Pair[] = [];
  /** Those of the frame under way. */
  done: Pair[] = [];

  get expected(): Pair[] {
    return this.done.length > this.last.length ? this.done : this.last;
  }

  /** This part of the frame is over. */
  end(): void {
    if (!this.last.length && !this.done.length) return;
    this.last = this.done;
    this.done = [];
  }

  /** Calls are told apart by their number, since the lists that they name may be new each time. */
  outstanding(expected: readonly Pair[]): readonly Pair[] {
    return this.done.length ? expected.slice(this.done.length) : expected;
  }
}

/** The pairs that a game collides by hand, with `physics.collide` and its relatives. */
export class HandPairs implements HandPairLists {
  /** The lists in `createPredictor`'s options, read afresh each time. */
  named?: () => Pair[];
  readonly callsAfterStep = new Calls();
  readonly callsBeforeStep = new Calls();

  /** Those that the game has been seen to run, and after them any others that it has named. */
  get afterStep(): readonly Pair[] {
    const seen = this.callsAfterStep.expected;
    if (!this.named) return seen;
    const known = [...seen, ...this.beforeStep];
    return [...seen, ...this.named().filter((pair) => !known.some((each) => samePair(each, pair)))];
  }

  get beforeStep(): readonly Pair[] {
    return this.callsBeforeStep.expected;
  }

  /** Whether any of them moves bodies. */
  get separates(): boolean {
    return this.afterStep.some(isSolid) || this.beforeStep.some(isSolid);
  }

  /** The lists as they are now. */
  lists(): HandPairLists {
    return { afterStep: [...this.afterStep], beforeStep: [...this.beforeStep] };
  }

  /** Those that the frame under way has yet to run. */
  outstanding(): HandPairLists {
    return {
      afterStep: this.callsAfterStep.outstanding(this.afterStep),
      beforeStep: this.callsBeforeStep.outstanding(this.beforeStep),
    };
  }
}

export const isSolid = (pair: Pair): boolean => !pair.overlapOnly;
