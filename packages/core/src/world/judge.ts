import type { Kinematics } from "../flight/track.js";
import type { Census } from "./census.js";
import { Member } from "./pile.js";
import { type Future, hashPile, hashState, rehearse } from "./rehearsal.js";
import { trial } from "./trial.js";

/** What a trial found for one body of a firm pile. */
export interface Verdict {
  /** A hash of the world's settings, of the body and of everything near it. */
  surroundings: number;
  pose: Kinematics;
  /** Its greatest move in one step of the trial, as a share of its leeway. */
  creep: number;
}

/** A rehearsal, and the live step before which it is not made again should the pile do something else. */
export interface Rehearsed extends Future {
  retryAt: number;
}

/** A verdict lapses once its body has moved by this share of its leeway. */
const VERDICT_RANGE = 0.01;

/** A body that moves more than this share of its leeway in a step is not just trembling. */
const TREMBLE = 0.1;

/**
 * The longest horizons for which a trembling and a still pile are rehearsed. A path often ends at a hit
 * long before its horizon, so beyond these it is cheaper to simulate them.
 */
const LONGEST_TREMBLING = 1024;
const LONGEST_STILL = 4096;

/** Beyond them, a pile gets this many steps to show that it repeats itself. */
const SHORT_REHEARSAL = 16;

/** No pile is rehearsed more often than once in this many live steps. */
const RETRY_STEPS = 60;

/** Decides which piles of awake bodies are settled, and remembers it from call to call. */
export function judgeOf<B>(census: Census<B>): {
  knownFirm(body: B): boolean;
  isSettled(pile: B[]): boolean;
} {
  const { scene, horizon } = census;
  const { adapter, clock, verdicts, futures } = census.context;
  const settings = scene.signature();
  const signatures = new Map<B, number>();

  /** Whether an earlier trial found this body firm, and nothing has changed since. */
  function knownFirm(body: B): boolean {
    const verdict = verdicts.get(body as object);
    if (!verdict) return false;
    const member = new Member(census, body);
    return (
      member.isStill(Math.max(verdict.creep, member.move)) &&
      member.movedFrom(verdict.pose) <= VERDICT_RANGE &&
      verdict.surroundings === surroundingsOf(body)
    );
  }

  /**
   * Whether every body of a pile stays inside its leeway within the horizon. A pile that is not firm
   * may yet do so: stacks in Matter and p2 never stop trembling, and a ball gives way to any nudge.
   * Such a pile is rehearsed, and that holds while the live one repeats the rehearsal bit for bit.
   */
  function isSettled(pile: B[]): boolean {
    const members = pile.map((body) => new Member(census, body));
    if (!members.every(({ move }) => move <= TREMBLE)) return false;

    const key = pile[0] as object;
    const surroundings = pile.map((body) => surroundingsOf(body));
    const around = surroundings.reduce((sum, each) => (sum + each) | 0);
    const start = hashPile(members, around);
    const still = members.every((each) => each.isStill());
    const tooLong = horizon > (still ? LONGEST_STILL : LONGEST_TREMBLING);
    const known = futures.get(key);
    const step = known?.steps.get(start);
    if (known && step !== undefined) {
      if (known.last - step >= horizon) return true;
      if (known.strays || tooLong) return false;
    } else if (known && clock.steps < known.retryAt) return false;

    const creeps = still && trial(census, members);
    if (creeps) {
      members.forEach(({ body, pose }, i) => {
        verdicts.set(body as object, { surroundings: surroundings[i], pose, creep: creeps[i] });
      });
      return true;
    }
    // Lengths differ from pile to pile, so that their rehearsals do not all run out in one frame.
    const spare = Math.min(horizon, LONGEST_TREMBLING) * (0.5 + (start & 0xff) / 0x100);
    const future = rehearse(census, members, around, tooLong ? SHORT_REHEARSAL : horizon + spare);
    futures.set(key, { ...future, retryAt: clock.steps + RETRY_STEPS });
    return future.last >= horizon;
  }

  function surroundingsOf(body: B): number {
    let sum = settings;
    scene.near(scene.bounds(body), (other) => {
      let signature = other === body ? scene.signatureOf(body) : signatures.get(other);
      if (signature === undefined) {
        const pose = census.isFixed(other) ? hashState(adapter.read(other)) : 0;
        signature = scene.signatureOf(other) + pose;
        signatures.set(other, signature);
      }
      sum = (sum + signature) | 0;
    });
    return sum;
  }

  return { knownFirm, isSettled };
}
