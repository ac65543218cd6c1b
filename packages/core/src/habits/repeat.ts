import type { Script } from "../adapter/game-watch.js";
import { POSE, type Reading } from "./reading.js";
import type { Law } from "./steady.js";

/** A body's laws, in the order of a Reading. */
export type Laws = (Law | undefined)[];

/** Lets a script move a body from where it is at step `now`, along each axis for as long as it does. */
export function addScript(
  laws: Laws,
  script: Script,
  found: Reading,
  now: number,
  seconds: number,
): void {
  (["x", "y", "angle"] as const).forEach((key, axis) => {
    const at = (step: number) => script((step - now) * seconds)[key];
    const learned = laws[POSE + axis];
    // What the game has been seen to do along an axis may be this very script, which may be about to rest.
    const isScripted = (step: number) => at(step + 1) || at(now + 1);
    laws[POSE + axis] = (step, present, body) => {
      if (!isScripted(step)) return learned?.(step, present, body);
      return at(step + 1) === at(step) ? undefined : found[POSE + axis] + at(step + 1);
    };
  });
}
