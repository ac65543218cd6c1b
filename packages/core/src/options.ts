import type { Context } from "./context.js";
import { fail, reject } from "./error.js";
import { type ForceEachStep, readWind } from "./flight/stepper.js";
import type { State } from "./flight/track.js";
import {
  checkOptions,
  limitSteps,
  names,
  optional,
  readCount,
  readFlag,
  readFunction,
  readSpan,
  type Span,
  toSteps,
} from "./input.js";
import { type Launch, type Launched, POSE_KEYS, readLaunch } from "./launch.js";
import type { Path } from "./path.js";
import type { ContactRule } from "./world/contacts.js";
import type { Conditions, Stop } from "./world/forecast.js";

/** What acts on a body after its launch. `In` is whatever the adapter accepts as a body. */
export interface WorldOptions<B, In = B> {
  /** The force that the game itself applies before every step. A function should be pure. */
  forceEachStep?: ForceEachStep;
  /** False is free flight through everything. Default true. */
  collide?: boolean;
  /** Bodies that this one passes through: a list, or a test. */
  ignore?: readonly In[] | ((body: B) => boolean);
  /** The game's own contact rules, such as one-way platforms and pegs that vanish. */
  contactRule?: ContactRule<B>;
  /** Asked before each step: true drops the body's joints. A pointer's hold is dropped at once. */
  release?: (state: State) => boolean;
}

/** How far a path goes and what it holds. It lasts 3 seconds unless a span is given. */
export interface PathOptions<B, In = B> extends WorldOptions<B, In>, Span {
  /** End the path at this solid hit. */
  maxHits?: number;
  /** Other bodies whose paths are wanted, in `path.others`. */
  also?: readonly In[];
  /** False steps a copy of the whole world. Default true. */
  prune?: boolean;
}

/** The options of `predict`. A Shot can be passed as it is. */
export interface PredictOptions<B, In = B> extends Launch, PathOptions<B, In> {
  /** An earlier Path to overwrite, so that no buffer is allocated. */
  into?: Path<B> | null;
}

const DEFAULT_SECONDS = 3;

export const WORLD_KEYS = "forceEachStep collide ignore contactRule release";
export const PATH_KEYS = `${WORLD_KEYS} steps duration maxHits also prune`;

/** One object may go to `predict`, `flight` and `launch`, so each takes the options of all. */
const LAUNCH_KEYS = names("velocity impulse force point", POSE_KEYS, PATH_KEYS, "into");
const SHOT_KEYS = names(...LAUNCH_KEYS, "ok time miss hit t path");

const okOf = (options: object) => (options as { ok?: boolean } | null)?.ok;

/** Checks the options of a call that takes a launch, and gives the launch in them. */
export function launchIn(call: string, options: Launch): Launched | undefined {
  if (okOf(options) === false) {
    fail("bad-input", `${call} got a Miss. Test shot.ok first, or pass shot.closest.`);
  }
  checkOptions(call, options, okOf(options) ? SHOT_KEYS : LAUNCH_KEYS);
  return readLaunch(options);
}

const NONE: never[] = [];

export function readConditions<B>(
  context: Context<B>,
  options: PathOptions<B, unknown>,
): Conditions<B> {
  const { collide = true, prune = true, ignore, also } = options;
  let ignores = ignore as ((body: B) => boolean) | undefined;
  if (ignore !== undefined && typeof ignore !== "function") {
    const ignored = new Set(readList("ignore", ignore).map((b) => context.anyBody("ignore[]", b)));
    ignores = (body) => ignored.has(body);
  }
  return {
    wind: readWind(options.forceEachStep),
    collide: readFlag("collide", collide),
    prune: readFlag("prune", prune),
    also: also === undefined ? NONE : readList("also", also).map((b) => context.body("also[]", b)),
    ignores,
    release: optional(readFunction, "release", options.release),
    rule: optional(readFunction, "contactRule", options.contactRule),
  };
}

function readList(name: string, value: readonly unknown[]): readonly unknown[] {
  return Array.isArray(value) ? value : reject(name, "a list of bodies", value);
}

/** The whole number of steps that a path is to have. A duration overrides the steps of a Shot. */
export function readSteps(options: Span, timestep: number): number {
  const { duration } = options;
  const span = duration !== undefined && okOf(options) ? { duration } : options;
  return Math.ceil(readSpan(span, timestep) ?? limitSteps(toSteps(DEFAULT_SECONDS, timestep)));
}

export function readStop<B>(maxHits: number | undefined): Stop<B> | undefined {
  if (maxHits === undefined || maxHits === Infinity) return undefined;
  readCount("maxHits", maxHits, 1, Infinity);
  return (hit, hits) =>
    hits.length >= maxHits && hit === hits.filter((each) => each.solid)[maxHits - 1];
}
