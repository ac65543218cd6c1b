import { angleOf } from "./angle.js";
import type { RigidBody, World } from "./internals.js";
import { restoreBodies, snapshotOfBodies } from "./snapshot.js";
import type { Build } from "./version.js";

/** A body's origin, and its rotation as the engine stores it. */
export interface Pose {
  x: number;
  y: number;
  cos: number;
  sin: number;
}

/** What decides a body's free flight, and is in a snapshot but not in the API. */
export interface HiddenState {
  /** Where its origin is in the snapshot, in bytes. */
  offset: number;
  cos: number;
  sin: number;
  canSleep: boolean;
  /** The seconds for which it has been slow. */
  sleepTime: number;
  /** From 0.20: its pose a step ago, and how far its shapes are taken to reach from its centre of mass. */
  previous?: Pose;
  extent: number;
}

/**
 * Places in a body's record, in bytes. The record has the rotation just before the translation, and then
 * its next pose likewise. Its sleep settings come after parts of varying length, and are told by their thresholds.
 */
const ROTATION_BEFORE_ORIGIN = 8;
const NEXT_POSE = 16;
const NEAREST_SLEEP = 140;
const FURTHEST_SLEEP = 180;
const BYTES_PER_COLLIDER = 8;
const EXTENT_BEFORE_SLEEP = 35;
const SLEEP_TIME = 12;
const PREVIOUS_POSE = 17;

/** A body's angular sleep threshold, which follows the linear one. Both are -1 if it cannot sleep. */
export const SLEEP_SPIN = 0.5;

/** The linear one, in length units per second. */
export const sleepThreshold = (modern: boolean): number => Math.fround(modern ? 0.05 : 0.4);

/**
 * Finds a body in a snapshot by its pose. Bodies that share a pose may differ in the rest, so there can
 * be several answers.
 */
function findHiddenState(bytes: Uint8Array, body: RigidBody, modern: boolean): HiddenState[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const at = (offset: number) => view.getFloat32(offset, true);
  const { x, y } = body.translation();
  const [angle, threshold] = [body.rotation(), sleepThreshold(modern)];
  const colliders = BYTES_PER_COLLIDER * body.numColliders();
  const [next, damping] = [body.nextTranslation(), body.linearDamping()];
  const found: HiddenState[] = [];
  const end = bytes.length - FURTHEST_SLEEP - colliders - PREVIOUS_POSE - 16;

  // A snapshot is mostly zeros, so the search goes by a byte of the origin that is not.
  const origin = new Uint8Array(Float32Array.of(x, y).buffer);
  const marked = Math.max(0, origin.findIndex(Boolean));
  const after = (i: number) => bytes.indexOf(origin[marked], i + marked + 1) - marked;
  for (let i = after(ROTATION_BEFORE_ORIGIN); i > 0 && i < end; i = after(i)) {
    if (at(i) !== x || at(i + 4) !== y || at(i + 16) !== next.x || at(i + 20) !== next.y) continue;
    const [cos, sin] = [at(i - ROTATION_BEFORE_ORIGIN), at(i - ROTATION_BEFORE_ORIGIN + 4)];
    const isRotation = Math.abs(Math.hypot(cos, sin) - 1) < 1e-3;
    if (!isRotation || at(i + 24) !== damping || angleOf(cos, sin) !== angle) continue;
    for (
      let sleep = i + colliders + NEAREST_SLEEP;
      sleep < i + colliders + FURTHEST_SLEEP;
      sleep++
    ) {
      const canSleep = at(sleep) === threshold && at(sleep + 4) === SLEEP_SPIN;
      if (!canSleep && !(at(sleep) === -1 && at(sleep + 4) === -1)) continue;
      const pose = sleep + PREVIOUS_POSE;
      found.push({
        offset: i,
        cos,
        sin,
        canSleep,
        sleepTime: at(sleep + SLEEP_TIME),
        previous: modern
          ? { cos: at(pose), sin: at(pose + 4), x: at(pose + 8), y: at(pose + 12) }
          : undefined,
        extent: modern ? at(sleep - colliders - EXTENT_BEFORE_SLEEP) : 0,
      });
      break;
    }
  }
  return found;
}

function looksOf(body: RigidBody): string {
  const [at, next] = [body.translation(), body.nextTranslation()];
  return [at.x, at.y, next.x, next.y, body.rotation(), body.linearDamping()].join();
}

/** A body's hidden state, or undefined if its record cannot be told from another's. */
export function hiddenStateOf(
  build: Build,
  world: World,
  body: RigidBody,
  bytes = snapshotOfBodies(build.rapier, world),
): HiddenState | undefined {
  const found = findHiddenState(bytes, body, build.modern);
  if (found.length < 2) return found[0];
  // A pool of shots is often parked on one spot. Records are in the order of the bodies.
  const [{ x }, looks] = [body.translation(), looksOf(body)];
  const alike = world.bodies
    .getAll()
    .filter((each) => each.translation().x === x && looksOf(each) === looks);
  return alike.length === found.length ? found[alike.indexOf(body)] : undefined;
}

/**
 * Gives a private world's body a rotation to the last bit, which no angle does. It takes effect once the body is
 * moved. False, with nothing done, if its record cannot be found.
 */
export function setStoredRotation(
  build: Build,
  world: World,
  body: RigidBody,
  { cos, sin }: Pose,
): boolean {
  const bytes = snapshotOfBodies(build.rapier, world);
  const hidden = hiddenStateOf(build, world, body, bytes);
  if (!hidden) return false;
  const view = new DataView(
    bytes.buffer,
    bytes.byteOffset + hidden.offset - ROTATION_BEFORE_ORIGIN,
  );
  for (const pose of [0, NEXT_POSE]) {
    view.setFloat32(pose, cos, true);
    view.setFloat32(pose + 4, sin, true);
  }
  restoreBodies(world, bytes);
  return true;
}
