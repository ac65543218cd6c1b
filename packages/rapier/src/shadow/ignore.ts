import { grown, lastBits, overlap } from "truearc/adapter";
import { type Body, type Collider, FIXED, pairKey, RECYCLE_DISTANCE } from "../engine/internals.js";
import type { BodyRef } from "../world/body-ref.js";
import type { Contacts } from "../world/contacts.js";
import type { RapierView } from "../world/view.js";
import type { Copy } from "./copy.js";
import type { Mover } from "./mover.js";

export const HOOKED_SUBJECT = lastBits(
  "The body passes through an ignored moving body while it rests or rolls on another. That takes Rapier's contact hook, which changes the other contact",
  "Give the two collision groups that keep them apart.",
);

/** What a step needs in order for the subject to pass through some bodies. */
export interface Passage {
  /** The pairs of colliders for the hook to rule out. */
  pairs: Set<number>;
  /** False if the hook will change the last bits of one of the subject's other contacts. */
  exact: boolean;
}

/** Whether the engine may keep one of a body's contacts as it is, which it does not once the body has a hook. */
function hasSlowContact(copy: Copy, ref: BodyRef, counts: (other: BodyRef) => boolean): boolean {
  const { timestep, lengthUnit } = copy.world;
  // Twice the distance leaves room for a body that has just slowed down or sped up.
  const slow = (2 * RECYCLE_DISTANCE * lengthUnit) / timestep;
  const { vx, vy } = ref.state;
  let found = false;
  copy.pairsOf(ref, (_, collider) => {
    const other = copy.ownerOf(collider);
    found ||= counts(other) && Math.hypot(vx - other.state.vx, vy - other.state.vy) < slow;
  });
  return found;
}

/** Switches the contact hook on for the coming step, wherever the subject is near a body that it ignores. */
export function openPassage(
  copy: Copy,
  view: RapierView,
  contacts: Contacts,
  movers: ReadonlyMap<Body, Mover>,
  { ref, start }: Mover,
  ignores: (other: Body) => boolean,
): Passage {
  const isIgnored = (other: BodyRef) => other !== ref && ignores(other.original);
  const own = copy.collidersOf(ref);
  const pairs = new Set<number>();
  let hooksSubject = false;

  function pass(other: BodyRef, collider: Collider): void {
    for (const { handle } of own) pairs.add(pairKey(handle, collider.handle));
    if (collider.isSensor()) return;
    // With no other mover, a fixed collider has no other contact for the hook to change.
    if (other.type === FIXED && movers.size === 1) contacts.flag(collider);
    else hooksSubject = true;
  }

  // A collision may double its speed within the step.
  const area = grown(start, 2 * view.timestep * ref.topSpeed);
  view.fixturesIn(area, ({ part }) => {
    const collider = copy.collider(part.collider.handle);
    if (collider && isIgnored(copy.ownerOf(collider))) pass(copy.ownerOf(collider), collider);
  });
  for (const other of movers.values()) {
    if (!overlap(area, other.start) || !isIgnored(other.ref)) continue;
    for (const collider of copy.collidersOf(other.ref)) pass(other.ref, collider);
  }
  if (!hooksSubject) return { pairs, exact: true };
  for (const collider of own) contacts.flag(collider);
  const changes = copy.build.modern && hasSlowContact(copy, ref, (other) => !isIgnored(other));
  return { pairs, exact: !changes };
}
