// The order in which a search tries its launches. It depends on nothing but the scores.
import { evenly } from "../../math/sampling.js";
import { Descent, type Sample, type Tries, type Values } from "./descent.js";

/** Even samples for each dimension: before the first descent, and between later ones. */
const FIRST_SAMPLES = 3;
const MORE_SAMPLES = 2;

/** The best samples that are kept to descend from. */
const KEPT_SAMPLES = 64;

/** The descent from a hint starts within this share of the range. */
const HINT_REACH = 0.02;

/** A descent is set aside after this many moves in a row that do not pay. */
const PATIENCE = 2;

const BASES = [2, 3, 5];

/** The i-th of a sequence that covers the range evenly at every length. */
function evenSample(index: number, dimensions: number): Values {
  // The middle, the two ends, then ever finer halves.
  if (dimensions === 1) return [[0.5, 0, 1][index] ?? evenly(index - 1)];
  return BASES.slice(0, dimensions).map((base) => evenly(index + 1, base));
}

/** About half the gap between this many even samples. */
function reachAmong(samples: number, dimensions: number): number {
  let across = 1;
  while (across ** dimensions < samples) across++;
  return 0.5 / across;
}

/** `hint` is tried first. */
export function* evenOrder(dimensions: number, hint?: Values): Tries<never> {
  if (hint) yield hint;
  for (let index = 0; ; index++) yield evenSample(index, dimensions);
}

/**
 * Scores are rugged, so no one descent can be trusted. Each round takes more even samples, descends
 * from the best that is still unused, and gives the best descent so far one more move.
 */
export function* homingOrder(dimensions: number, hint?: Values): Tries<never> {
  const unused: Sample[] = [];
  let leader = hint && new Descent({ at: hint, score: yield hint }, HINT_REACH);
  if (leader && leader.best.score < Infinity) yield* leader.run(1);
  for (let index = 0; ; ) {
    for (let left = dimensions * (index ? MORE_SAMPLES : FIRST_SAMPLES); left > 0; left--) {
      const at = evenSample(index++, dimensions);
      const score = yield at;
      if (Number.isFinite(score)) unused.push({ at, score });
    }
    unused.sort((a, b) => a.score - b.score).splice(KEPT_SAMPLES);
    const start = unused.shift();
    if (start) {
      const descent = new Descent(start, reachAmong(index, dimensions));
      yield* descent.run(PATIENCE);
      if (!leader || descent.best.score < leader.best.score) {
        leader = descent;
        continue;
      }
    }
    if (leader && !leader.settled) yield* leader.move();
  }
}
