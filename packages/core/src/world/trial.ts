import type { Shadow } from "../engine.js";
import { norm } from "../vector.js";
import type { Census } from "./census.js";
import { type Member, runAlone } from "./pile.js";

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

/** Spins a member's copy to one side. Gives the test, for each later step, of whether it is over that. */
function nudge<B>(
  shadow: Shadow<B>,
  member: Member<B>,
  side: number,
  seconds: number,
  stepPerSpeed: number,
): () => boolean {
  const copy = shadow.copyOf(member.body);
  const { drift } = shadow.response(copy, seconds);
  const push = NUDGE * norm(drift.x, drift.y);
  // With no force on it, a body has nothing to topple it.
  if (!push) return () => member.isStill();
  const spin = (side * push) / member.lever / stepPerSpeed;
  shadow.drive(copy, { x: member.now.vx, y: member.now.vy }, spin);
  let stopped = false;
  return () => {
    // Supports stop a spin or turn it back. Damping alone only slows it.
    stopped ||= member.now.spin * side <= 0;
    return stopped && member.move * member.leeway <= CALM * push;
  };
}

/**
 * Tries whether a pile is firm: none of it moves more than a hair, none of it gathers speed in every
 * step, and it gets over a nudge to each side. A pile that is only balanced can be as still as a
 * firm one, and fall seconds later. Gives each member's greatest move before the nudges if so.
 */
export function trial<B>(census: Census<B>, members: Member<B>[]): number[] | undefined {
  const creeps = members.map(() => 0);
  const quickening = members.map(() => true);
  const sides = [-1, 1];
  let side: number | undefined;
  let recoveries: (() => boolean)[] = [];
  let deadline = 0;
  const still = () => members.every((each) => each.isStill());

  function beforeStep(shadow: Shadow<B>, seconds: number): void {
    const toward = side;
    if (!toward) return;
    const { stepPerSpeed } = census.scene;
    recoveries = members.map((each) => nudge(shadow, each, toward, seconds, stepPerSpeed));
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
    } else if (recoveries.filter((recovered) => !recovered()).length) {
      return step < deadline ? undefined : false;
    }
    side = sides.pop();
    deadline = step + RECOVERY_STEPS;
    return side ? undefined : true;
  }

  return still() && runAlone(census, members, decide, beforeStep) ? creeps : undefined;
}
