import { boxTree, type ContactPoint, emptyBox } from "truearc/adapter";
import { type Collider, DYNAMIC, pairKey, RECYCLE_DISTANCE, slotOf } from "../engine/internals.js";
import type { Query } from "./body-index.js";
import type { BodyRef, Fixture } from "./body-ref.js";
import { widen } from "./geometry.js";
import type { WorldRef } from "./world-ref.js";

/** Two colliders that the coming step will solve a contact between. `a` has the lower slot. */
export interface Upcoming {
  key: number;
  a: Collider;
  b: Collider;
  at: ContactPoint;
  /** Whether the last step had the contact too. */
  ongoing: boolean;
}

const area = emptyBox();

function groupsMeet(a: number, b: number): boolean {
  return ((a >>> 16) & b) > 0 && ((b >>> 16) & a) > 0;
}

/** Repeats the engine's own tests of whether two colliders push each other. */
function areSolid(worldRef: WorldRef, a: Collider, b: Collider): boolean {
  if (a.isSensor() || b.isSensor() || !a.isEnabled() || !b.isEnabled()) return false;
  if (!groupsMeet(a.collisionGroups(), b.collisionGroups())) return false;
  if (!groupsMeet(a.solverGroups(), b.solverGroups())) return false;
  const [first, second] = [worldRef.ownerOf(a), worldRef.ownerOf(b)];
  const kinds = (1 << (4 * first.type + second.type)) | (1 << (4 * second.type + first.type));
  let solid = ((a.activeCollisionTypes() | b.activeCollisionTypes()) & kinds) > 0;
  worldRef.jointsOf(first, (other, joint) => {
    if (other === second && !worldRef.world.getImpulseJoint(joint).contactsEnabled()) solid = false;
  });
  return solid;
}

/**
 * Finds the contacts of the coming step from the shapes. The engine's hook is no use for that: it is given
 * no contact point, cannot read a body, and changes results just by being switched on.
 */
export function upcomingContacts(
  worldRef: WorldRef,
  movers: readonly BodyRef[],
  fixedIn: Query<Fixture>,
  wanted: (a: BodyRef, b: BodyRef) => boolean,
): Upcoming[] {
  const { predictionDistance, world } = worldRef;
  const kept = predictionDistance + RECYCLE_DISTANCE * world.lengthUnit;
  const present = movers.filter((ref) => ref.enabled);
  const moversIn = boxTree(present, (ref) => ref.measure(ref.state.angle));
  const found = new Map<number, Upcoming>();
  let placed = false;

  function test(own: Collider, other: Collider): void {
    const key = pairKey(own.handle, other.handle);
    const [a, b] = slotOf(own.handle) < slotOf(other.handle) ? [own, other] : [other, own];
    if (found.has(key) || !areSolid(worldRef, a, b)) return;
    if (!placed) world.propagateModifiedBodyPositionsToColliders();
    placed = true;
    const skins = a.contactSkin() + b.contactSkin();
    const contact = a.contactCollider(b, kept + skins);
    if (!contact) return;
    const ongoing = worldRef.manifolds(a, b) > 0;
    if (!ongoing && contact.distance - skins >= predictionDistance) return;
    const { point1, point2, normal1 } = contact;
    const point = { x: (point1.x + point2.x) / 2, y: (point1.y + point2.y) / 2 };
    found.set(key, { key, a, b, ongoing, at: { point, normal: { x: normal1.x, y: normal1.y } } });
  }

  for (const ref of present) {
    if (!ref.awake) continue;
    const meet = (other: BodyRef, collider: Collider) => {
      if (other === ref || (ref.type !== DYNAMIC && other.type !== DYNAMIC)) return;
      if (!wanted(ref, other)) return;
      for (const own of worldRef.collidersOf(ref)) test(own, collider);
    };
    widen(area, ref.box, kept);
    fixedIn(area, (fixture) => {
      const collider = worldRef.collider(fixture.collider.handle);
      if (collider) meet(worldRef.ownerOf(collider), collider);
    });
    moversIn(area, (other) => {
      if (other !== ref) for (const collider of worldRef.collidersOf(other)) meet(other, collider);
    });
  }
  return [...found.values()].sort((first, second) => first.key - second.key);
}
