import type { Kinematics } from "../flight/track.js";
import { hash } from "../kit/hash.js";
import type { Census } from "./census.js";
import { type Member, runAlone } from "./pile.js";

/** What a pile is going to do if it is left alone. */
export interface Future {
  /** The step of the rehearsal for each hash of the pile's state and surroundings. */
  steps: Map<number, number>;
  /** The last step at which it was still in place, and whether it left its place after that. */
  last: number;
  strays: boolean;
}

/** A pile that has been in earlier states, bit for bit, for this many steps running is so for ever. */
const REPEATS = 8;

export function hashState({ x, y, vx, vy, angle, spin }: Kinematics): number {
  // Adding 0 makes -0 and 0 alike.
  return hash([x + 0, y + 0, vx + 0, vy + 0, angle + 0, spin + 0]);
}

/** A hash of the state that a pile is now in, given one of its surroundings. */
export function hashPile<B>(members: Member<B>[], around: number): number {
  return members.reduce((sum, { now }) => (sum + hashState(now)) | 0, around);
}

/** Runs a pile for `length` steps, or until it strays or goes round in a circle. */
export function rehearse<B>(
  census: Census<B>,
  members: Member<B>[],
  around: number,
  length: number,
): Future {
  return runAlone(census, members, (step) => {
    const steps = new Map([[hashPile(members, around), 0]]);
    let [last, lastNew] = [0, 0];
    while (last < length) {
      const stays = step() && members.every((each) => each.movedFrom(each.pose) <= 1);
      if (!stays) return { steps, last, strays: true };
      last++;
      const state = hashPile(members, around);
      if (!steps.has(state)) {
        steps.set(state, last);
        lastNew = last;
      } else if (last - lastNew >= REPEATS) last = Infinity;
    }
    return { steps, last, strays: false };
  });
}
