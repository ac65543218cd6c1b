import type { Shadow } from "../engine.js";
import { norm } from "../vector.js";
import type { Census } from "./census.js";
import { type Member, runAlone } from "./pile.js";

/** Steps for which a pile is watched, and the most that it may take to get over each nudge. */
const TRIAL_STEPS = 8;

/**
 * A nudge spins a body's rim at this share of the speed that gravity gives in one step. To stop that
 * within the trial, its supports have to reach a few hundredths of its size past its centre of mass.
 */
const NUDGE = 0.25;

/** A body has got over a nudge once this share of it is left. */
const CALM = 1 / 8;

/**
 * Tries whether a pile is firm: none of it moves more than a hair, none of it gathers speed in every
 * step, and it gets over a nudge to each side. A pile that is only balanced can be as still as a
 * firm one, and fall seconds later. Gives each member's greatest move before the nudges if so.
 */
export function trial<B>(census: Census<B>, members: Member<B>[]): number[] | undefined {
  const creeps = members.map(() => 0);
  const quickening = members.map(() => true);
  const nudges = members.map(() => 0);
  const sides = [-1, 1];
  let side: number | undefined;
  let deadline = 0;
  const still = () => members.every((each) => each.isStill());

  function nudge(shadow: Shadow<B>, seconds: number): void {
    if (!side) return;
    for (const [i, { body, now, lever, leeway }] of members.entries()) {
      const copy = shadow.copyOf(body);
      const { drift } = shadow.response(copy, seconds);
      // With no force on it, a body has nothing to topple it.
      const push = NUDGE * norm(drift.x, drift.y);
      const spin = (side * push) / lever / census.scene.stepPerSpeed;
      if (push) shadow.drive(copy, { x: now.vx, y: now.vy }, spin);
      nudges[i] = push / leeway;
    }
    side = undefined;
  }

  function decide(step: number): boolean | undefined {
    if (step <= TRIAL_STEPS) {
      members.forEach(({ move }, i) => {
        quickening[i] &&= move > creeps[i];
        creeps[i] = Math.max(creeps[i], move);
      });
      if (!still()) return false;
      if (step < TRIAL_STEPS) return undefined;
      if (quickening.includes(true)) return false;
    } else if (
      !members.every((each, i) => (nudges[i] ? each.move <= CALM * nudges[i] : each.isStill()))
    ) {
      return step < deadline ? undefined : false;
    }
    side = sides.pop();
    deadline = step + TRIAL_STEPS;
    return side ? undefined : true;
  }

  return still() && runAlone(census, members, decide, nudge) ? creeps : undefined;
}
