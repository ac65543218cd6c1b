import type { Doubt, DoubtData } from "../flight/doubt.js";
import type { ForceEachStep } from "../flight/stepper.js";
import type { State } from "../flight/track.js";
import type { Launch } from "../input/launch.js";
import type { Vec } from "../math/vector.js";
import type { Contact, ContactRule } from "../predict/contact-rule.js";
import type { Hit, HitData } from "../predict/path.js";
import type { Rule } from "../rules/rule.js";

/** A launch that gets there. It goes straight into `predict` and `launch`. */
export interface Shot<B = unknown> extends Launch<Vec> {
  /** Tells a Shot from a {@link Miss}. */
  ok: true;
  /** When it arrives, in steps. It may be fractional. */
  steps: number;
  /** When it arrives, in seconds. */
  time: number;
  /** The distance that is left at `steps`, in world units. */
  miss: number;
  /** True if nothing on the way is in doubt, so that the real flight equals the checked one. */
  exact: boolean;
  /** Why the real flight may differ before it arrives, earliest first. */
  doubts: readonly Doubt<B>[];
  /** With `spread`: the share of such launches that still arrive. */
  chance?: number;
  /** With `delay`: the steps that are still to go until the launch. It counts down as the world steps. */
  readonly delay?: number;
  /** The contact with the target, if that is a body or a point on a surface. */
  hit?: Hit<B>;
  /** As it was given, so that `predict` assumes the same. */
  forceEachStep?: ForceEachStep;
  /** As it was given, so that `predict` assumes the same. */
  collide?: boolean;
  /** As it was given, so that `predict` assumes the same. */
  ignore?: readonly B[] | { test(body: B): boolean }["test"];
  /** As they were given, so that `predict` assumes the same. */
  rules?: readonly Omit<Rule<B>, "bodies" | "others">[];
  /** As it was given, so that `predict` assumes the same. */
  release?(state: State): boolean;
  /** As it was given, so that `predict` assumes the same. */
  contactRule?(contact: Contact<B>): ReturnType<ContactRule>;
  /** A copy as plain data with no bodies or functions, for JSON and `postMessage`. */
  toJSON(): ShotData;
}

/** The best launch of a {@link Miss}. It does not get there, but it goes into `predict` and `launch`. */
export type Closest<B = unknown> = Omit<Shot<B>, "ok"> & { ok: false };

/** How a Shot is to be applied. */
export type By = "velocity" | "impulse" | "force";

/** A Shot that is known to hold the kind of launch that `by` asked for. */
export type ShotBy<B, K extends By> = Shot<B> & Record<K, Vec>;

/** Why there is no shot. */
export type MissReason = "out-of-range" | "speed-cap" | "blocked" | "not-found" | "timestep";

/** The answer when no launch gets there. */
export interface Miss<B = unknown> {
  /** Tells a Miss from a {@link Shot}. */
  ok: false;
  /** The reason, for programs to test. */
  reason: MissReason;
  /** The reason in words, with numbers. */
  message: string;
  /** Given if the budget cut the call short, so that asking again may find a shot. */
  endedBy?: "budget";
  /** Given if it has done so call after call with nothing gained, so that it is too small. */
  stalled?: true;
  /** The launch speed that would get there, if a limit on speed is the cause. */
  neededSpeed?: number;
  /** The limit that it is over: `maxSpeed`, `speed` or the engine's cap. */
  maxSpeed?: number;
  /** The launch velocity that would get there, if `maxVelocity` is the cause. */
  neededVelocity?: Vec;
  /** The elevation that would get there, in radians, if the allowed ones do not. */
  neededElevation?: number;
  /** How far `closest` passes from the target, in world units, if it falls short. */
  distance?: number;
  /** The best launch there is. */
  closest?: Closest<B>;
  /** What stopped the best shot, if anything did. Its `body` is null for `solidAt` terrain. */
  hit?: Hit<B | null>;
  /** A copy as plain data with no bodies or functions, for JSON and `postMessage`. */
  toJSON(): MissData;
}

/** The fields that may hold bodies or functions. */
type Live = "hit" | "closest" | "forceEachStep" | "release" | "contactRule" | "ignore" | "rules";

/** A Shot as plain data, which JSON and `postMessage` can carry. It still goes into `launch` and `predict`. */
export interface ShotData extends Omit<Shot, Live | "doubts" | "toJSON"> {
  doubts: DoubtData[];
  hit?: HitData;
  /** Only if it was a constant. */
  forceEachStep?: Vec;
}

/** A Miss as plain data. */
export interface MissData extends Omit<Miss, Live | "toJSON"> {
  hit?: HitData;
  closest?: Omit<ShotData, "ok"> & { ok: false };
}
