import { clamp } from "../math/vector.js";
import { SHOWN } from "./rhythm.js";

/** A cycle is trusted once this share of its second lap has gone as the first did. */
const CONFIRMED = 1 / 8;

/** So that a short cycle is not found by chance, at least this many steps are compared. */
const FEWEST_COMPARED = 16;

const MOST_SLACK = 4;

/**
 * In steps: how far a lap may be out of time with the one before. A cycle is seldom a whole number of steps, and a
 * long one turns in whichever frame comes first.
 */
const slackOf = (lap: number): number => clamp(lap / 64, 0.75, MOST_SLACK);

/** A lap that is in time to this share of a step is not worth bettering. */
const IN_TIME = 0.01;

/** How far the number has gone, in all, by each of its values. */
const travelled: number[] = [];

/** The steps after which the latest values have been repeating earlier ones, or 0 if they have not. With `only`, no other lap is tried. */
export function lapOf(values: readonly number[], only?: number): number {
  const last = values.length - 1;
  let still = 0;
  travelled[0] = 0;
  for (let i = 1; i <= last; i++) {
    const stride = Math.abs(values[i] - values[i - 1]);
    travelled[i] = travelled[i - 1] + stride;
    still = stride ? 0 : still + 1;
  }

  let best = 0;
  let least = Infinity;
  for (let lap = only ?? still + 2; least > IN_TIME && lap <= (only ?? last); lap++) {
    const compared = Math.min(Math.max(lap, FEWEST_COMPARED), last - lap);
    if (compared < Math.max(FEWEST_COMPARED, CONFIRMED * lap, still + 1)) break;
    // Laps that are one step out of time differ, in sum, by the distance that was travelled.
    const way = travelled[last] - travelled[last - compared];
    const slack = slackOf(lap);
    const most = Math.min(slack, least) * way;
    // Most laps are wrong from their first steps: by more than the way that either lap went about then.
    const lead = travelled[last] + travelled[Math.min(last, last - lap + MOST_SLACK)];
    let error = 0;
    let i = last;
    for (; i > last - compared; i--) {
      error += Math.abs(values[i] - values[i - lap]);
      const about = lead - travelled[i - 1] - travelled[Math.max(0, i - lap - MOST_SLACK)];
      if (error >= most || error > slack * about + way / compared) break;
    }
    if (i > last - compared) continue;
    best = lap;
    least = error / way;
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
