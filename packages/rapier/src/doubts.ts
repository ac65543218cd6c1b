// The cases in which a copy's step may differ from the live world's.
import { type Collider, DYNAMIC, FIXED, RECYCLE_DISTANCE } from "./engine.js";
import type { Entry } from "./entry.js";
import type { Space } from "./space.js";

/**
 * Whether a body had more than one contact or joint in the last step. 0.19 solves them in an order that
 * comes from its broadphase, and a snapshot does not keep all of that.
 */
export function hasRivalConstraints(space: Space, entry: Entry): boolean {
  if (entry.type !== DYNAMIC) return false;
  let count = 0;
  space.jointsOf(entry, () => count++);
  space.pairsOf(entry, (own, other) => {
    if (count < 2 && space.touches(own, other)) count++;
  });
  return count > 1;
}

/** Joined bodies sleep and wake together, unless the copy's islands have missed their joint. */
export function sleepsApart(space: Space, entry: Entry): boolean {
  let apart = false;
  space.jointsOf(entry, (other) => {
    apart ||= entry.movable && other.movable && other.awake !== entry.awake;
  });
  return apart;
}

/**
 * Whether two contacts began together between the same two bodies, all bare colliders counting as one.
 * The solver then takes them in the order of a list that every moving body reshuffles.
 */
export function findTie(space: Space, started: readonly Collider[][]): Entry | undefined {
  const seen = new Set<string>();
  for (const pair of started.length > 1 ? started : []) {
    if (pair.some((collider) => collider.isSensor())) continue;
    const key = pair.map((collider) => collider.parent()?.handle).sort();
    if (seen.has(`${key}`))
      return pair.map((each) => space.ownerOf(each)).find((each) => each.type !== FIXED);
    seen.add(`${key}`);
  }
  return undefined;
}

/** Whether a hook on this body's colliders would stop the engine from keeping one of its contacts as it is. */
export function hasSlowContact(
  space: Space,
  entry: Entry,
  counts: (other: Entry) => boolean,
): boolean {
  const { timestep, lengthUnit } = space.world;
  // Twice the distance leaves room for a body that has just slowed down or sped up.
  const slow = (2 * RECYCLE_DISTANCE * lengthUnit) / timestep;
  const { vx, vy } = entry.state;
  let found = false;
  space.pairsOf(entry, (_, collider) => {
    const other = space.ownerOf(collider);
    found ||= counts(other) && Math.hypot(vx - other.state.vx, vy - other.state.vy) < slow;
  });
  return found;
}
