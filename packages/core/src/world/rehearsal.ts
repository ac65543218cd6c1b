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

/** Runs a pile for longer than `horizon`, or until it strays or goes round in a circle. */
export function rehearse<B>(
  census: Census<B>,
  members: Member<B>[],
  around: number,
  start: number,
  horizon: number,
): Future {
  // Lengths differ from pile to pile, so that their rehearsals do not all run out in one frame.
  const length = horizon * (1.5 + (start & 0xff) / 0x100);
  const steps = new Map([[start, 0]]);
  let last = 0;
  let lastNew = 0;
  const stays = runAlone(census, members, (step) => {
    if (!members.every((each) => each.movedFrom(each.pose) <= 1)) return false;
    const state = hashPile(members, around);
    if (!steps.has(state)) {
      steps.set(state, step);
      lastNew = step;
    }
    last = step - lastNew < REPEATS ? step : Infinity;
    return last >= length || undefined;
  });
  return { steps, last, strays: !stays };
}
