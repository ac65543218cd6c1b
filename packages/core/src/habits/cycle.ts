import { clamp } from "../math/vector.js";
import { SHOWN } from "./rhythm.js";

/** A cycle is trusted once this share of its second lap has gone as the first did. */
const CONFIRMED = 1 / 8;

/** So that a short cycle is not found by chance, at least this many steps are compared. */
const FEWEST_COMPARED = 16;

/**
 * In steps: how far a lap may be out of time with the one before. A cycle is seldom a whole number of steps, and a
 * long one turns in whichever frame comes first.
 */
const slackOf = (lap: number): number => clamp(lap / 64, 0.75, 4);

/** A lap that is in time to this share of a step is not worth bettering. */
const IN_TIME = 0.01;

/** The steps after which the latest values have been repeating earlier ones, or 0 if they have not. */
export function lapOf(values: readonly number[]): number {
  const last = values.length - 1;
  let longestStride = 0;
  let still = 0;
  for (let i = 1; i <= last; i++) {
    const stride = Math.abs(values[i] - values[i - 1]);
    longestStride = Math.max(longestStride, stride);
    still = stride ? 0 : still + 1;
  }

  let best = 0;
  let least = Infinity;
  for (let lap = still + 2; least > IN_TIME; lap++) {
    const compared = Math.min(Math.max(lap, FEWEST_COMPARED), last - lap);
    if (compared < Math.max(FEWEST_COMPARED, CONFIRMED * lap, still + 1)) break;
    // Laps that are one step out of time differ, in sum, by the distance that was travelled.
    const slack = slackOf(lap);
    let error = 0;
    let travelled = 0;
    let i = last;
    for (; i > last - compared && error <= (slack + 1) * (travelled + longestStride); i--) {
      error += Math.abs(values[i] - values[i - lap]);
      travelled += Math.abs(values[i] - values[i - 1]);
    }
    if (error < Math.min(slack, least) * travelled) [best, least] = [lap, error / travelled];
  }
  return best;
}

/**
 * Whether the game's changes come round with a lap. A body that is put back now and then goes the same way each
 * time, but not at the same times. `dense` changes are made in every frame.
 */
export function repeatsEdits(changes: readonly number[], lap: number, dense: boolean): boolean {
  const { length } = changes;
  const slack = Math.ceil(slackOf(lap));
  let edits = 0;
  for (let i = length - 1; i >= 0 && !(dense && edits >= SHOWN); i--) {
    if (!edits && i < length - lap) return false;
    if (!changes[i]) continue;
    edits++;
    if (dense || i < Math.max(lap, length - 2 * lap)) continue;
    if (!changes.slice(Math.max(i - lap - slack, 0), i - lap + slack + 1).some(Boolean))
      return false;
  }
  return edits >= SHOWN;
}
