import { expect } from "vitest";
import { gap } from "../support/oracle.js";

/** In metres: a path that stays this near to the flight looks right to a player. */
const CLOSE = 0.1;

/** Counts paths: those that were right to the last bit, those that were close, and those of each that had a doubt. */
export const newTally = () => ({
  paths: 0,
  right: 0,
  rightButDoubted: 0,
  doubted: 0,
  doubtedButClose: 0,
  drifts: 0,
  falseAlarms: 0,
});

/** Flies a path by `step`, which gives the body's real place. No step that the path vouches for may be wrong. */
export function follow(path, tally, label, unit, step) {
  const { drifts } = tally;
  let worst = 0;
  for (let at = 1; at <= path.steps; at++) {
    worst = Math.max(worst, gap(step(), path.at(at).position) / unit);
    if (worst && at <= path.exactSteps) expect.fail(`${label}: step ${at} is off by ${worst} m`);
  }
  const doubted = path.doubts.length > 0;
  tally.paths++;
  tally.right += !worst;
  tally.rightButDoubted += doubted && !worst;
  tally.doubted += doubted;
  tally.doubtedButClose += doubted && worst < CLOSE;
  if (!worst) tally.falseAlarms += tally.drifts - drifts;
}
