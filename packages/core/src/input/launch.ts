import type { Vec, VecLike } from "../math/vector.js";
import { fail } from "./error.js";
import { conflict, type Keys, optional, readCount, readNumber, readVec } from "./read.js";

/** How a body is set up before it is launched. */
export interface Pose<V = VecLike> {
  /** Move the centre of mass here first (a muzzle). */
  from?: V;
  /** Turn the body to this angle first, in radians. */
  angle?: number;
  /** Spin it at this rate, in the units of the engine's own call. */
  angularVelocity?: number;
  /** The gravity scale to fly with, on engines that have one. */
  gravityScale?: number;
}

/**
 * How a body is launched, in the engine's own units. With any field given, a body that is asleep,
 * held static or kinematic, or not in the world yet is woken, released and added.
 */
export interface Launch<V = VecLike> extends Pose<V> {
  /** Replaces the velocity, in the units of the engine's own call. */
  velocity?: V;
  /** Adds impulse / mass to the velocity. */
  impulse?: V;
  /** Acts for one step. */
  force?: V;
  /** The world point at which `impulse` or `force` acts. Default: the centre of mass. */
  point?: V;
  /** Steps from now until the launch, at most 3,600. The world and the body go on meanwhile. */
  delay?: number;
}

/** A launch that has been checked. */
export type Launched = Omit<Launch<Vec>, "delay">;

export const POSE_KEYS: Keys<Pose> = {
  from: true,
  angle: true,
  angularVelocity: true,
  gravityScale: true,
};

export const LAUNCH_KEYS: Keys<Launch> = {
  velocity: true,
  impulse: true,
  force: true,
  point: true,
  delay: true,
  ...POSE_KEYS,
};

/** Checks a launch and copies it. Gives undefined if the options hold none. */
export function readLaunch(options: Launch): Launched | undefined {
  const velocity = optional(readVec, "velocity", options.velocity);
  const impulse = optional(readVec, "impulse", options.impulse);
  const force = optional(readVec, "force", options.force);
  const point = optional(readVec, "point", options.point);
  const from = optional(readVec, "from", options.from);
  const angle = optional(readNumber, "angle", options.angle);
  const angularVelocity = optional(readNumber, "angularVelocity", options.angularVelocity);
  const gravityScale = optional(readNumber, "gravityScale", options.gravityScale);
  if (velocity && (impulse || force)) conflict("velocity", impulse ? "impulse" : "force");
  if (impulse && force) conflict("impulse", "force");
  if (point && !impulse && !force) fail("conflict", "point needs an impulse or a force.");
  const given = velocity ?? impulse ?? force ?? from ?? angle ?? angularVelocity ?? gravityScale;
  if (given === undefined) return undefined;
  return { velocity, impulse, force, point, from, angle, angularVelocity, gravityScale };
}

/** The fields of a launch that are set, for handing back to the user. */
export function givenFields(launch: Launched | undefined): Launched {
  const given: Record<string, unknown> = {};
  for (const key in launch) {
    const value = launch[key as keyof Launched];
    if (value !== undefined) given[key] = value;
  }
  return given;
}

/** The longest wait for a launch, in steps: a minute at 60 Hz. */
const MAX_DELAY = 3600;

/** The steps from now until a launch. */
export function readDelay({ delay = 0 }: Pick<Launch, "delay">): number {
  return readCount("delay", delay, 0, MAX_DELAY);
}

/** A launch that is waiting until the world's step count is `due`. */
export interface WaitingLaunch<B> {
  body: B;
  launch: Launched;
  due: number;
}

const waiting = new WeakMap<object, Set<unknown>>();

/** The launches that are waiting in a live world, in the order in which they were asked for. */
export function waitingLaunches<B>(world: object): Set<WaitingLaunch<B>> {
  if (!waiting.has(world)) waiting.set(world, new Set());
  return waiting.get(world) as Set<WaitingLaunch<B>>;
}

/**
 * Gives the launch to apply now in place of a Shot's own numbers, if those are out of date. With no
 * `body` it does so only for a Shot that was solved in mid-step.
 */
export type Renew = (launch: Launched, body?: unknown) => Launched | undefined;

/** Where a Shot keeps its way to renew itself: on its vector, so that it survives a spread but not a new vector. */
export const RENEW = Symbol("renew");

export function vectorOf({ velocity, impulse, force, from }: Launch): object & { [RENEW]?: Renew } {
  return velocity ?? impulse ?? force ?? from ?? {};
}

type Renewable = Launched & { renew?: Renew };

/** Lets a checked launch be renewed, if the options that it was read from are a Shot. */
export function stillProvisional(launch: Launched, options: Launch): Renewable {
  const renew = "ok" in options && vectorOf(options)[RENEW];
  return renew ? { ...launch, renew } : launch;
}

/** The launch to apply now. */
export function resolved({ renew, ...launch }: Renewable, body?: unknown): Launched {
  return renew?.(launch, body) ?? launch;
}
