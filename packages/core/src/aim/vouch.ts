import type { Binding } from "../binding/binding.js";
import { sameTimestep } from "../binding/timestep-history.js";
import { brief } from "../input/error.js";
import { givenFields, type Launched } from "../input/launch.js";
import { addDoubt, type Raised, toDoubt } from "../predict/doubts.js";
import type { WorldOptions } from "../predict/options.js";
import type { Hit, PathBuffer } from "../predict/path.js";
import type { Neighbour } from "./neighbours.js";
import type { Refusal } from "./refuse.js";
import type { Closest, Shot } from "./shot.js";

/** What a flight showed of a launch. */
export interface Flown<B> {
  /** When it arrives or passes nearest, and how near. */
  n: number;
  miss: number;
  doubts?: readonly Raised<B>[];
  hit?: Hit<B>;
}

/** The options that say what the game does. A Shot hands them on to `predict`. */
const HANDED_ON = [
  "forceEachStep",
  "release",
  "contactRule",
  "collide",
  "ignore",
  "rules",
] as const;

/**
 * Where a shot is checked, from the shortest recent timestep (0) to the longest (1). The ends come first,
 * as they fail most often. The rest keep a chaotic shot from passing by luck.
 */
const CHECKED_SHARES = [1, 0, 0.5, 0.25, 0.75, 0.125, 0.625, 0.875];

/** Under a steady timestep other than the predictor's, a shot's `steps` may be out by this many. */
const MAX_STEP_ERROR = 0.5;

/** A launch whose last bits are in doubt is also tried this many roundings harder and softer. */
const NUDGES = [16, -16];

/** A path's doubts up to step `last`. A listener on the `hit` that it was for is none: the body has got there. */
export function doubtsOf<B>(path: PathBuffer<B>, last: number, hit?: Hit<B | null>): Raised<B>[] {
  const onArrival = ({ step, reason }: Raised<B>) =>
    step === hit?.step && reason.cause === "listener" && !reason.decides;
  return path.raised.filter((doubt) => doubt.step <= last && !onArrival(doubt));
}

/** The flights that are spent on looking for a shot with no doubt, once one with a doubt is in hand. */
export const PREFERRING_FLIGHTS = 24;

/** Whether a doubt is about what the game's own code does, and not about the last bits. */
export function isGames({ reason: { cause } }: Raised<unknown>): boolean {
  return cause === "listener" || cause === "steered" || cause === "game-code";
}

/** Whether another launch might be free of some doubts. One from the first step, or about the target, stays. */
export function mayAvoid<B>(doubts: readonly Raised<B>[], target?: B): boolean {
  const stays = ({ step, body }: Raised<B>) => step <= 1 || (!!target && body === target);
  return doubts.some(isGames) && !doubts.some(stays);
}

/** A launch with the fields of a Shot. Only {@link approve} says that it gets there. */
export function draft<B>(
  launch: Launched | undefined,
  { n, miss, doubts = [], hit }: Flown<B>,
  seconds: number,
  options: WorldOptions<B, unknown>,
): Closest<B> {
  const ordered: Raised<B>[] = [];
  for (const doubt of doubts) addDoubt(ordered, doubt);
  const shot: Record<string, unknown> = { ok: false, ...givenFields(launch) };
  shot.steps = n;
  shot.time = n * seconds;
  shot.miss = miss;
  shot.exact = false;
  shot.doubts = ordered.map(toDoubt);
  if (hit) shot.hit = hit;
  for (const key of HANDED_ON) if (options[key] !== undefined) shot[key] = options[key];
  return shot as Closest<B>;
}

/** Makes the Shot of a launch that has arrived, and has passed its {@link checksOf}. */
export function approve<B>(closest: Closest<B>): Shot<B> {
  return Object.assign(closest, { ok: true as const, exact: !closest.doubts.length });
}

/** What a launch has to pass: all of these neighbours have to arrive too. With none, it fails. */
export interface Checks<B> {
  neighbours: Neighbour[];
  otherwise: Refusal<B>;
}

/**
 * A launch also has to arrive under the timesteps that the game has lately taken, and with other last
 * bits where those are in doubt. An exact one needs no check.
 */
export function checksOf<B>(
  binding: Binding<B>,
  closest: Closest<B>,
  precision: number,
): Checks<B> | undefined {
  const { timesteps } = binding.world;
  const assumed = binding.timestep();
  const recent = timesteps.keeps(assumed) ? [assumed] : timesteps.recent();
  const [shortest, longest] = [recent[0], recent[recent.length - 1]];
  const steady = sameTimestep(shortest, longest);

  if (!steady || !sameTimestep(shortest, assumed)) {
    const isOnTime = closest.steps * Math.abs(assumed / shortest - 1) <= MAX_STEP_ERROR;
    const shares = steady ? (isOnTime ? [0] : []) : CHECKED_SHARES;
    const neighbours = shares.map((t) => ({ timestep: shortest + t * (longest - shortest) }));
    const ms = (timestep: number) => brief(1000 * binding.seconds(timestep));
    const advice = timesteps.varies
      ? (binding.adapter.live?.timestepAdvice ?? "Step the world by a fixed timestep.")
      : "Give createPredictor the timestep that the game uses.";
    const message = `The shot gets there in steps of ${ms(assumed)} ms, but not in the game's steps of ${ms(shortest)}${steady ? "" : ` to ${ms(longest)}`} ms. ${advice}`;
    return { neighbours, otherwise: { reason: "timestep", message, closest } };
  }

  const rough = closest.doubts.find(({ cause }) => cause === "engine");
  // A shot from mid-step is solved again when it is launched.
  if (!rough || binding.midStep()) return undefined;
  const neighbours = NUDGES.map((nudge) => ({ speed: nudge * precision }));
  const message = `The outcome turns on the last bits, which are in doubt from step ${rough.step}.`;
  return { neighbours, otherwise: { reason: "not-found", message, closest } };
}
