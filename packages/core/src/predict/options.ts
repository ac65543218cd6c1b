import type { ForceEachStep } from "../flight/stepper.js";
import type { State } from "../flight/track.js";
import { fail } from "../input/error.js";
import { LAUNCH_KEYS, type Launch, type Launched, readLaunch } from "../input/launch.js";
import { checkOptions, type Keys } from "../input/read.js";
import { limitSteps, readSpan, type Span, toSteps } from "../input/span.js";
import type { Vec } from "../math/vector.js";
import type { Bodies, Rule } from "../rules/rule.js";
import type { ContactRule } from "./contact-rule.js";
import type { Path } from "./path.js";

/** What acts on a body after its launch. `In` is whatever the adapter accepts as a body. */
export interface WorldOptions<B, In = B> {
  /** The force that the game itself applies before every step. A function should be pure. */
  forceEachStep?: ForceEachStep;
  /** False is free flight through everything. Default true. */
  collide?: boolean;
  /** Bodies that this one passes through: a list, or a test. */
  ignore?: Bodies<In> | ((body: B) => boolean);
  /** The game's own contact rules, such as one-way platforms and pegs that vanish. */
  contactRule?: ContactRule<B>;
  /** Asked before each step: true drops the body's joints. A pointer's hold is dropped at once. */
  release?: (state: State) => boolean;
  /** What-if rules, which act in this call only, after those from `addRule`. */
  rules?: readonly Rule<B, In>[];
  /** The most milliseconds that the call may take. A path then ends early, is still true, and grows in the next call that asks the same. */
  budget?: number;
}

/** How far a path goes and what it holds. It lasts 3 seconds unless a span is given. */
export interface PathOptions<B, In = B> extends WorldOptions<B, In>, Span {
  /** End the path at this solid hit. */
  maxHits?: number;
  /** End the path at the first step after the launch for which this holds. It should be pure. */
  until?: (state: State) => boolean;
  /**
   * End the path in the step in which it enters terrain that is not in the engine, such as a bitmap.
   * It is asked along the way of the body's centre, and is given the body's radius.
   */
  solidAt?: (point: Vec, radius: number) => boolean;
  /** Other bodies whose paths are wanted, in `path.others`. "moved" is all that the shot sets moving. */
  also?: Bodies<In> | "moved";
  /** False steps a copy of the whole world. Default true. */
  prune?: boolean;
}

/** The options of `predict`. A Shot can be passed as it is. */
export interface PredictOptions<B, In = B> extends Launch, PathOptions<B, In> {
  /** An earlier Path to overwrite, so that no buffer is allocated. */
  into?: Path | null;
  /**
   * True goes on with the work of an earlier call that asked the same, although the world has since trembled or
   * far bodies have moved. `exactSteps` ends where that could matter. Default false.
   */
  approximate?: boolean;
}

const DEFAULT_SECONDS = 3;

export const WORLD_KEYS: Keys<WorldOptions<unknown>> = {
  forceEachStep: true,
  collide: true,
  ignore: true,
  contactRule: true,
  release: true,
  rules: true,
  budget: true,
};

export const PATH_KEYS: Keys<PathOptions<unknown>> = {
  ...WORLD_KEYS,
  steps: true,
  duration: true,
  maxHits: true,
  until: true,
  solidAt: true,
  also: true,
  prune: true,
};

/** One object may go to `predict`, `flight` and `launch`, so each takes the options of all. */
const PREDICT_KEYS: Keys<PredictOptions<unknown>> = {
  ...LAUNCH_KEYS,
  ...PATH_KEYS,
  into: true,
  approximate: true,
};

/** A Shot goes there too, with what it says of its own flight. */
const PREDICT_AND_SHOT_KEYS = {
  ...PREDICT_KEYS,
  ok: true,
  time: true,
  miss: true,
  hit: true,
  exact: true,
  doubts: true,
  chance: true,
  t: true,
  values: true,
  score: true,
  tries: true,
  path: true,
} as const;

const okOf = (options: object) => (options as { ok?: boolean } | null)?.ok;

/** Checks the options of a call that takes a launch, and gives the launch in them. */
export function launchIn(call: string, options: Launch): Launched | undefined {
  const isShot = okOf(options) !== undefined;
  if (isShot && "reason" in options) {
    fail("bad-input", `${call} got a Miss. Test shot.ok first, or pass shot.closest.`);
  }
  checkOptions(call, options, isShot ? PREDICT_AND_SHOT_KEYS : PREDICT_KEYS);
  return readLaunch(options);
}

/** The whole number of steps that a path is to have. A duration overrides the steps of a Shot. */
export function readSteps(options: Span, timestep: number): number {
  const { duration } = options;
  const span = duration !== undefined && okOf(options) !== undefined ? { duration } : options;
  return Math.ceil(readSpan(span, timestep) ?? limitSteps(toSteps(DEFAULT_SECONDS, timestep)));
}
