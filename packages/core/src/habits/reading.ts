import { wrapped } from "../flight/track.js";

/**
 * All that a game may edit of a body, in one list: its pose, its velocity and the force on it, each for x, y and
 * the angle, and last a digest of its settings.
 */
export type Reading = number[];
export const [POSE, VELOCITY, FORCE, SETTINGS] = [0, 3, 6, 9];
export const ANGLE = 2;

/** A change under this share of a number is rounding, as when a body is handed to its sprite and back. */
const ROUNDING = 1e-10;

/** What the game has changed of one number between two readings, rounding apart. */
export function changeOf(before: Reading, after: Reading, index: number): number {
  const change = after[index] - before[index];
  const least = index < FORCE ? ROUNDING * (1 + Math.abs(after[index])) : 0;
  const turned = index === ANGLE ? wrapped(change) : change;
  return Math.abs(turned) > least ? turned : 0;
}

/** Whether it has changed the x or the y that starts at an index. */
export const isChanged = (before: Reading, after: Reading, index: number): boolean =>
  !!(changeOf(before, after, index) || changeOf(before, after, index + 1));
