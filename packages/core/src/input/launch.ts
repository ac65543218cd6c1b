import type { Vec, VecLike } from "../math/vector.js";
import { fail } from "./error.js";
import { conflict, type Keys, optional, readNumber, readVec } from "./read.js";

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
}

/** A launch that has been checked. */
export type Launched = Launch<Vec>;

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

/** Where a Shot that was solved in mid-step keeps the way to solve it again. A spread copies it. */
export const RESOLVE = Symbol("resolve");

export type Provisional<L = Launch> = L & { [RESOLVE]?: () => Launch | undefined };

/** The launch to apply now in place of a provisional one. Any other is as it was. */
export function resolved(launch: Provisional<Launched>): Launched {
  const again = launch[RESOLVE]?.();
  return (again && readLaunch(again)) ?? launch;
}

/** Lets a checked launch be solved again, if the options that it was read from can. */
export function stillProvisional(launch: Launched, options: Provisional): Provisional<Launched> {
  return options[RESOLVE] ? { ...launch, [RESOLVE]: options[RESOLVE] } : launch;
}
