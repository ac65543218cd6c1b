// The engine's types, and the facts about it that more than one file needs. Nothing of it is imported
// at run time: each build has its own WASM memory, so the game hands over its own module.
import type RAPIER from "@dimforge/rapier2d-compat";
import type { Collider, RigidBody } from "@dimforge/rapier2d-compat";

export type {
  Collider,
  EventQueue,
  PhysicsHooks,
  RigidBody,
  Shape,
  World,
} from "@dimforge/rapier2d-compat";

export type Rapier = typeof RAPIER;

/** A method of one of the engine's objects. */
export type Method = (...args: unknown[]) => unknown;

/** A rigid body, or a collider that has none and so is a fixed body by itself. */
export type Body = RigidBody | Collider;

/** The values of `RigidBodyType`. */
export const DYNAMIC = 0;
export const FIXED = 1;
export const BY_POSITION = 2;
export const SOFT_FRAME = 4;

/** `ActiveEvents.COLLISION_EVENTS`, `ActiveHooks.FILTER_CONTACT_PAIRS`, and the `SolverFlags`. */
export const COLLISION_EVENTS = 1;
export const FILTER_CONTACTS = 1;
export const SOLVE = 1;
export const DO_NOT_SOLVE = 0;

/** From 0.20, a contact is kept as it is until its bodies have moved this far, in length units. */
export const RECYCLE_DISTANCE = 0.05;

const handleBits = new Float64Array(1);
const handleWords = new Uint32Array(handleBits.buffer);

/** A handle is two integers in the bits of a double: a slot, and a count of removals before it was made. */
export function slotOf(handle: number): number {
  handleBits[0] = handle;
  return handleWords[0];
}

export function generationOf(handle: number): number {
  handleBits[0] = handle;
  return handleWords[1];
}

/** Two slots fit in a double's 53 bits if each is below this. WASM memory holds far fewer colliders. */
const MAX_SLOTS = 2 ** 26;

/** A number for a pair of handles in either order. It sorts by the lower slot first. */
export function pairKey(a: number, b: number): number {
  const first = slotOf(a);
  const second = slotOf(b);
  return Math.min(first, second) * MAX_SLOTS + Math.max(first, second);
}

export function isRigidBody(body: Body): body is RigidBody {
  return "numColliders" in body;
}

/**
 * The timestep that a game meant by a single-precision one: 1/60 for 0.016666668. The engine rounds it
 * back to the same number, and seconds convert to whole steps.
 */
export function intendedTimestep(timestep: number): number {
  const single = Math.fround(timestep);
  const fraction = 1 / Math.round(1 / single);
  if (Math.fround(fraction) === single) return fraction;
  const decimal = Number(single.toPrecision(6));
  return Math.fround(decimal) === single ? decimal : single;
}
