import type { Shadow } from "../engine.js";
import { velocityOf } from "../flight/track.js";
import { norm } from "../vector.js";
import type { Census } from "./census.js";
import { type Member, runAlone, type Step } from "./pile.js";

/** Steps for which a pile is watched before it is nudged. */
const TRIAL_STEPS = 8;

/** The most steps that it may take to get over a nudge. A stack in Matter sways for up to 24. */
const RECOVERY_STEPS = 32;

/**
 * A nudge spins a body's rim at this share of the speed that gravity gives in one step. To stop that
 * in time, its supports have to reach about a hundredth of its size past its centre of mass.
 */
const NUDGE = 0.25;

/** A body is calm again once this share of the nudge's speed is left. */
const CALM = 1 / 8;

/** Each member's greatest move, if none moves more than a hair or gathers speed in every step. */
function watch<B>(members: Member<B>[], step: Step<B>): number[] | undefined {
  const creeps = members.map(() => 0);
  const quickening = members.map(() => true);
  for (let n = 0; n < TRIAL_STEPS; n++) {
    if (!step() || !members.every((each) => each.isStill())) return undefined;
    members.forEach(({ move }, i) => {
      quickening[i] &&= move > creeps[i];
      creeps[i] = Math.max(creeps[i], move);
    });
  }
  return quickening.includes(true) ? undefined : creeps;
}

/** Spins every member a little to one side, and says whether they all get over it. */
function recovers<B>(
  census: Census<B>,
  members: Member<B>[],
  step: Step<B>,
  side: number,
): boolean {
  const pushes = new Map<Member<B>, number>();
  const spinning = new Set<Member<B>>();
  function nudge(shadow: Shadow<B>, seconds: number): void {
    for (const each of members) {
      const copy = shadow.copyOf(each.body);
      const { drift } = shadow.response(copy, seconds);
      const push = NUDGE * norm(drift.x, drift.y);
      // With no force on it, a body has nothing to topple it.
      if (!push) continue;
      const spin = (side * push) / each.lever / census.scene.stepPerSpeed;
      shadow.drive(copy, velocityOf(each.now), spin);
      pushes.set(each, push);
      spinning.add(each);
    }
  }
  function isCalm(each: Member<B>): boolean {
    const push = pushes.get(each);
    return push ? each.move * each.leeway <= CALM * push : each.isStill();
  }

  for (let n = 0; n < RECOVERY_STEPS && step(n ? undefined : nudge); n++) {
    // Supports stop a spin or turn it back. Damping alone only slows it.
    for (const each of spinning) if (each.now.spin * side <= 0) spinning.delete(each);
    if (!spinning.size && members.every(isCalm)) return true;
  }
  return false;
}

/**
 * Tries whether a pile that is still is also firm. One that is only balanced can be just as still, and
 * fall seconds later. Gives each member's greatest move in a step if so.
 */
export function trial<B>(census: Census<B>, members: Member<B>[]): number[] | undefined {
  return runAlone(census, members, (step) => {
    const creeps = watch(members, step);
    return creeps && [1, -1].every((side) => recovers(census, members, step, side))
      ? creeps
      : undefined;
  });
}
