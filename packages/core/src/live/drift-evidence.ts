import type { Doubt } from "../flight/doubt.js";
import type { Drift } from "../flight/drift.js";
import type { ExternalForce, Stepper } from "../flight/stepper.js";
import type { Kinematics, Track } from "../flight/track.js";
import { distance, norm, type Vec } from "../math/vector.js";
import type { Hit } from "../predict/path.js";

/** What a path foresaw. */
export interface Expected<B> {
  track: Track;
  /** The last step that the body was to take. */
  last: number;
  hits: readonly Hit<B>[];
  doubts: readonly Doubt<B>[];
  collides: boolean;
  /** The body at the launch. */
  stepper: Stepper;
  /** The body after the last step that agreed, by when a rule may have changed its settings. */
  settings: Stepper;
  externalForce: ExternalForce | undefined;
}

/** What happened in the step in which the body left it. */
export interface Observed<B> {
  step: number;
  /** In seconds. */
  timestep: number;
  /** True if this step or an earlier one fell into its frame otherwise than paths assume. */
  uneven: boolean;
  /** True if the game has been turning it. */
  turned: boolean;
  /** True if the body was dynamic, and no longer is. */
  frozen: boolean;
  before: Kinematics;
  after: Kinematics;
  settings: Stepper;
  touchedBefore: readonly B[];
  touchedAfter: readonly B[];
}

/** An engine that hands its bodies to sprites and back in each frame rounds them anew, by less than this share. */
const FRAME_ROUNDING = 1e-10;

/** One bounce makes that rounding no more than this many times larger. */
const AMPLIFIED = 1e4;

/** What the game does within this many steps of a hit, it does because of the hit. */
const AFTER_HIT = 2;

/** The same place but for rounding. */
export const nearPlace = (a: Vec, b: Vec, share = FRAME_ROUNDING): boolean =>
  distance(a, b) <= share * (1 + norm(a.x, a.y));

/** The same but for rounding that bounces have enlarged. */
export const isRounding = (a: Vec, b: Vec): boolean => nearPlace(a, b, AMPLIFIED * FRAME_ROUNDING);

/** The same angle but for rounding and whole turns. */
export const sameAngle = (a: Kinematics, b: Kinematics): boolean =>
  Math.abs(Math.sin((a.angle - b.angle) / 2)) <= FRAME_ROUNDING;

export const samePose = (a: Kinematics, b: Kinematics, turned: boolean) =>
  nearPlace(a, b) && (turned || sameAngle(a, b));

/** The hit that came in this step, or just before it. */
export const recentHit = <B>({ hits }: Expected<B>, step: number) =>
  hits.find((hit) => hit.step <= step && hit.step > step - AFTER_HIT);

/** The same, if it was the first on that body. A game that lets a body bounce there once is not answering the next. */
function decisiveHit<B>(expected: Expected<B>, step: number): Hit<B> | undefined {
  const hit = recentHit(expected, step);
  return hit === expected.hits.find(({ body }) => body === hit?.body) ? hit : undefined;
}

/** Whether the game has put the body elsewhere, stopped it or caught it between two steps, away from any hit. */
export function isTakenBack<B>(expected: Expected<B>, seen: Observed<B>): boolean {
  const { step, before, settings } = seen;
  const was = expected.track.get(step - 1);
  const taken =
    !isRounding(before, was) ||
    (!before.vx && !before.vy && !!(was.vx || was.vy)) ||
    seen.frozen ||
    (settings.constrained && !expected.settings.constrained);
  return step > 1 && taken && !decisiveHit(expected, step - 1);
}

/** Says why a body is out of the world after a step, unless the game has just taken it back. */
export function explainRemoval<B>(expected: Expected<B>, step: number): Drift<B> | undefined {
  const body = decisiveHit(expected, step)?.body;
  const message =
    "The game removed or disabled the body at a hit. End the path there with maxHits, or call self.remove() in a rule's onHit.";
  return body && { step, distance: 0, turn: 0, cause: "contact", message, body };
}
