import { type Box, grown, overlap } from "truearc/adapter";
import type { Contacts } from "./contacts.js";
import type { Copy } from "./copy.js";
import { type Body, type Collider, FIXED, pairKey, RECYCLE_DISTANCE } from "./engine.js";
import type { Entry } from "./entry.js";
import type { RapierScene } from "./scene.js";

/** A mover, and where it may get to in the coming step. */
export interface Reach {
  readonly entry: Entry;
  readonly swept: Box;
}

/** What a step needs in order for the subject to pass through some bodies. */
export interface Passage {
  /** The pairs of colliders for the hook to rule out. */
  pairs: Set<number>;
  /** False if the hook will change the last bits of one of the subject's other contacts. */
  exact: boolean;
}

/** Whether the engine may keep one of a body's contacts as it is, which it does not once the body has a hook. */
function hasSlowContact(copy: Copy, entry: Entry, counts: (other: Entry) => boolean): boolean {
  const { timestep, lengthUnit } = copy.world;
  // Twice the distance leaves room for a body that has just slowed down or sped up.
  const slow = (2 * RECYCLE_DISTANCE * lengthUnit) / timestep;
  const { vx, vy } = entry.state;
  let found = false;
  copy.pairsOf(entry, (_, collider) => {
    const other = copy.ownerOf(collider);
    found ||= counts(other) && Math.hypot(vx - other.state.vx, vy - other.state.vy) < slow;
  });
  return found;
}

/** Switches the contact hook on for the coming step, wherever the subject is near a body that it ignores. */
export function openPassage(
  copy: Copy,
  scene: RapierScene,
  contacts: Contacts,
  movers: ReadonlyMap<Body, Reach>,
  { entry, swept }: Reach,
  ignores: (other: Body) => boolean,
): Passage {
  const isIgnored = (other: Entry) => other !== entry && ignores(other.original);
  const own = copy.collidersOf(entry);
  const pairs = new Set<number>();
  let hooksSubject = false;

  function pass(other: Entry, collider: Collider): void {
    for (const { handle } of own) pairs.add(pairKey(handle, collider.handle));
    if (collider.isSensor()) return;
    // With no other mover, a fixed collider has no other contact for the hook to change.
    if (other.type === FIXED && movers.size === 1) contacts.flag(collider);
    else hooksSubject = true;
  }

  // A collision may double its speed within the step.
  const area = grown(swept, 2 * scene.timestep * entry.pace);
  scene.fixturesIn(area, ({ part }) => {
    const collider = copy.collider(part.collider.handle);
    if (collider && isIgnored(copy.ownerOf(collider))) pass(copy.ownerOf(collider), collider);
  });
  for (const other of movers.values()) {
    if (!overlap(area, other.swept) || !isIgnored(other.entry)) continue;
    for (const collider of copy.collidersOf(other.entry)) pass(other.entry, collider);
  }
  if (!hooksSubject) return { pairs, exact: true };
  for (const collider of own) contacts.flag(collider);
  const changes = copy.engine.modern && hasSlowContact(copy, entry, (other) => !isIgnored(other));
  return { pairs, exact: !changes };
}
