import { lastBits, overlap, type ShadowHost } from "truearc/adapter";
import { type Body, type Collider, FIXED, pairKey, RECYCLE_DISTANCE } from "../engine/internals.js";
import type { Contacts } from "../world/contacts.js";
import type { RapierView } from "../world/view.js";
import type { Copy } from "./copy.js";
import type { CopyRef } from "./copy-ref.js";

const HOOKED_SUBJECT = lastBits(
  "The body passes through an ignored moving body while it rests or rolls on another, which takes Rapier's contact hook",
  "Give the two collision groups that keep them apart.",
);

/** What is needed of an open shadow. */
interface Passing {
  readonly copy: Copy;
  readonly view: RapierView;
  readonly host: ShadowHost<Body>;
  readonly contacts: Contacts;
  readonly movers: ReadonlyMap<Body, CopyRef>;
}

/** Whether the engine may keep one of a body's contacts as it is, which it does not once the body has a hook. */
function hasSlowContact(copy: Copy, ref: CopyRef, isIgnored: (other: CopyRef) => boolean): boolean {
  const { timestep, lengthUnit } = copy.world;
  // Twice the distance leaves room for a body that has just slowed down or sped up.
  const slow = (2 * RECYCLE_DISTANCE * lengthUnit) / timestep;
  const { vx, vy } = ref.read();
  let found = false;
  copy.pairsOf(ref, (_, collider) => {
    const other = copy.ownerOf(collider);
    found ||= !isIgnored(other) && Math.hypot(vx - other.read().vx, vy - other.state.vy) < slow;
  });
  return found;
}

/** Switches the contact hook on for the coming step, wherever the subject is near a body that it ignores. */
export function openPassage(
  { copy, view, host, contacts, movers }: Passing,
  ignores: (a: Body, b: Body) => boolean,
): void {
  const subject = host.subject && movers.get(host.subject);
  if (!subject) return;
  const isIgnored = (other: CopyRef) =>
    other !== subject && ignores(subject.original, other.original);
  const own = copy.collidersOf(subject);
  const pairs = new Set<number>();
  let hooksSubject = false;

  function pass(other: CopyRef, collider: Collider): void {
    for (const { handle } of own) pairs.add(pairKey(handle, collider.handle));
    if (collider.isSensor()) return;
    // With no other mover, a fixed collider has no other contact for the hook to change.
    if (other.type === FIXED && movers.size === 1) contacts.flag(collider);
    else hooksSubject = true;
  }

  // A collision may double its speed within the step.
  const area = subject.reach(view, 2);
  view.fixturesIn(area, (fixture) => {
    const collider = copy.collider(fixture.collider.handle);
    if (collider && isIgnored(copy.ownerOf(collider))) pass(copy.ownerOf(collider), collider);
  });
  for (const other of movers.values()) {
    if (!overlap(area, other.start) || !isIgnored(other)) continue;
    for (const collider of copy.collidersOf(other)) pass(other, collider);
  }
  contacts.ignored = pairs;
  if (!hooksSubject) return;
  for (const collider of own) contacts.flag(collider);
  if (copy.build.modern && hasSlowContact(copy, subject, isIgnored))
    host.doubt(HOOKED_SUBJECT, subject.original);
}
