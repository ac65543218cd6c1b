// The ways in which bodies that never meet change each other's last bits, from 0.20 on. Most come down to
// the order in which the solver takes a body's constraints. The other is the step in which a body falls
// asleep: bodies that have parted may share an island until it is split, and one is split in each step.
import { type Collider, DYNAMIC, FIXED, pairKey } from "./engine.js";
import type { Entry } from "./entry.js";
import type { Part } from "./geometry.js";
import type { Space } from "./space.js";

/** Every body that is awake has a hand in it. */
export const FAR_BODIES = {};

/**
 * The solver sorts constraints into colours, in each of which a body is at most once. It takes the colours
 * that are at least this large ahead of the others.
 */
const LARGE_CONTACT_COLOUR = 125;
const LARGE_JOINT_COLOUR = 64;

/** Whether a world has enough bodies, or enough joints, for a large colour. */
export interface Crowding {
  contacts: boolean;
  joints: boolean;
}

export function crowdingOf(space: Space, movers: number): Crowding {
  return { contacts: movers >= LARGE_CONTACT_COLOUR, joints: mayFillJointColour(space) };
}

/** A joint between two dynamic bodies takes up both in its colour, so a rope fills one at half its length. */
function mayFillJointColour(space: Space): boolean {
  const { impulseJoints } = space.world;
  if (impulseJoints.len() < LARGE_JOINT_COLOUR) return false;
  const linked = new Set<Entry>();
  let anchored = 0;
  return impulseJoints.getAll().some((joint) => {
    const ends = [joint.body1(), joint.body2()].map((body) => space.entryOf(body));
    if (ends.some(({ type }) => type !== DYNAMIC)) anchored++;
    else for (const end of ends) linked.add(end);
    return anchored + linked.size / 2 >= LARGE_JOINT_COLOUR;
  });
}

/** The body's contact pairs, as its own collider and the other in turn, and the number of its joints. */
export interface Constraints {
  pairs: Collider[];
  joints: number;
}

/**
 * Whether the order of a body's constraints in the last step depended on far bodies. With `roughly`, pairs
 * that are merely near may count, which is cheaper to tell.
 */
export function isOrderShared(
  space: Space,
  entry: Entry,
  { pairs, joints }: Constraints,
  crowding: Crowding,
  roughly: boolean,
): boolean {
  if (entry.type !== DYNAMIC) return false;
  if (joints && crowding.joints) return true;
  const mayRival = crowding.contacts && joints + pairs.length / 2 > 1;
  if (mayRival && roughly) return true;
  if (!mayRival && !pairs.some((each) => space.ownerOf(each).geometry.composite)) return false;
  // A pair has a manifold for each piece of a shape. All but its first go in one list for the whole world.
  let [touching, extra] = [joints, 0];
  for (let i = 0; i < pairs.length; i += 2) {
    const manifolds = space.manifolds(pairs[i], pairs[i + 1]);
    touching += Math.min(manifolds, 1);
    extra += Math.max(manifolds - 1, 0);
  }
  return extra > 1 || (crowding.contacts && touching > 1);
}

/**
 * Finds a mover for which two contacts began together with one other body, all bare colliders counting as
 * one. They are coloured in the order of a list that every moving body reshuffles.
 */
export function findTie(space: Space, started: readonly Collider[][]): Entry | undefined {
  if (started.length < 2) return undefined;
  const seen = new Set<number>();
  for (const [a, b] of started) {
    if (a.isSensor() || b.isSensor()) continue;
    const owners = [space.ownerOf(a), space.ownerOf(b)];
    const first = owners[0].rigid ?? owners[1].rigid;
    const second = owners[1].rigid ?? first;
    if (!first || !second) continue;
    // No body has a contact with itself, so that key is free to stand for the bare colliders.
    const key = pairKey(first.handle, second.handle);
    if (seen.has(key)) return owners.find(({ type }) => type !== FIXED);
    seen.add(key);
  }
  return undefined;
}

/**
 * Whether a body had more than one manifold or joint in the last step. 0.19 solves them in an order that
 * comes from its broadphase, and a snapshot does not keep all of that, so no copy can be sure of it.
 */
export function hasRivals(space: Space, entry: Entry, { pairs, joints }: Constraints): boolean {
  if (entry.type !== DYNAMIC) return false;
  let count = joints;
  for (let i = 0; i < pairs.length; i += 2) count += space.manifolds(pairs[i], pairs[i + 1]);
  return count > 1;
}

/** The engine sweeps a body that moves half its thickness in a step. This share of its box is safely less. */
const SWEPT_SHARE = 0.1;

/** Whether a body's sweep asks the broadphase for its targets, whose order then decides where it stops, to the last bit. */
export function isBullet(entry: Entry, timestep: number): boolean {
  return maySweep(entry, timestep) && !!entry.rigid?.isCcdEnabled();
}

/**
 * 0.19 goes on solving the contacts of a body that was disabled while it touched something, on whichever
 * body has taken its place in the solver.
 */
export function hasLeftContact(space: Space, entry: Entry): boolean {
  let found = false;
  if (space.engine.modern || entry.enabled) return found;
  space.pairsOf(entry, (own, other) => {
    found ||= space.manifolds(own, other) > 0;
  });
  return found;
}

export function maySweep({ type, pace, geometry }: Entry, timestep: number): boolean {
  const thin = ({ own: { box } }: Part) =>
    pace * timestep > SWEPT_SHARE * Math.min(box[2] - box[0], box[3] - box[1]);
  return type === DYNAMIC && geometry.parts.some(thin);
}
