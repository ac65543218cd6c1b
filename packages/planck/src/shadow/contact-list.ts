import type { Body, Contact, ContactEdge, FixtureProxy, World } from "../engine/internals.js";
import { passesFilters } from "../engine/lists.js";

/** How planck treats one shape against another. */
interface Kind {
  Contact: new () => Contact;
  evaluate: unknown;
  /** True if the second shape comes first in the contact. */
  swapped: boolean;
}

function joins(contact: Contact, a: FixtureProxy, b: FixtureProxy): boolean {
  const { m_fixtureA, m_fixtureB, m_indexA, m_indexB } = contact;
  if (m_fixtureA !== a.fixture || m_fixtureB !== b.fixture) return false;
  return m_indexA === a.childIndex && m_indexB === b.childIndex;
}

function attach(edge: ContactEdge, body: Body, other: Body, contact: Contact): void {
  edge.contact = contact;
  edge.other = other;
  edge.prev = null;
  edge.next = body.m_contactList;
  if (edge.next) edge.next.prev = edge;
  body.m_contactList = edge;
}

function detach({ prev, next }: ContactEdge, body: Body): void {
  if (next) next.prev = prev;
  if (prev) prev.next = next;
  else body.m_contactList = next;
}

function wake({ m_fixtureA: a, m_fixtureB: b }: Contact): void {
  if (a.m_isSensor || b.m_isSensor) return;
  a.m_body.setAwake(true);
  b.m_body.setAwake(true);
}

/**
 * Makes and destroys a shadow's contacts, and keeps the spare ones. planck has one pool for all worlds, which
 * hands out the contact that has waited longest. Hundreds left there would slow the game's steps and the
 * shadow's alike, as each takes kilobytes that are no longer in the processor's cache.
 */
export class ContactList {
  private readonly spares: Contact[] = [];
  /** By the types of the two shapes. */
  private readonly kinds: Record<string, Record<string, Kind | undefined> | undefined> = {};

  constructor(private readonly world: World) {}

  /** Gives two proxies of different bodies a contact, unless they have one or a filter forbids it. */
  create(a: FixtureProxy, b: FixtureProxy): void {
    const { m_body: bodyA, m_shape: shapeA } = a.fixture;
    const { m_body: bodyB, m_shape: shapeB } = b.fixture;
    for (let edge = bodyB.m_contactList; edge; edge = edge.next)
      if (edge.other === bodyA && (joins(edge.contact, a, b) || joins(edge.contact, b, a))) return;
    const kind = this.kinds[shapeA.m_type]?.[shapeB.m_type];
    if (!kind) this.createFirstOfKind(a, b);
    else if (passesFilters(a.fixture, b.fixture)) {
      if (kind.swapped) this.add(b, a, kind);
      else this.add(a, b, kind);
    }
  }

  /** Adds a contact like a live one, with the impulses that warm-start it. This wakes both bodies. */
  copy(source: Contact, a: FixtureProxy, b: FixtureProxy): void {
    const copy = this.add(a, b, kindOf(source, false));
    copy.m_manifold.set(source.m_manifold);
    copy.m_friction = source.m_friction;
    copy.m_restitution = source.m_restitution;
    copy.m_tangentSpeed = source.m_tangentSpeed;
    copy.m_enabledFlag = source.m_enabledFlag;
    copy.m_touchingFlag = source.m_touchingFlag;
    copy.m_filterFlag = source.m_filterFlag;
    copy.m_toi = source.m_toi;
    copy.m_toiCount = source.m_toiCount;
    copy.m_toiFlag = source.m_toiFlag;
  }

  destroy(contact: Contact): void {
    const { m_prev: prev, m_next: next } = contact;
    if (next) next.m_prev = prev;
    if (prev) prev.m_next = next;
    else this.world.m_contactList = next;
    detach(contact.m_nodeA, contact.m_fixtureA.m_body);
    detach(contact.m_nodeB, contact.m_fixtureB.m_body);
    if (contact.m_manifold.pointCount) wake(contact);
    this.spares.push(contact);
  }

  /** The engine makes it, which shows how it treats those shapes. */
  private createFirstOfKind(a: FixtureProxy, b: FixtureProxy): void {
    const { world, kinds } = this;
    const newest = world.m_contactList;
    world.createContact(a, b);
    const made = world.m_contactList;
    if (!made || made === newest) return;
    const { m_type: type } = a.fixture.m_shape;
    kinds[type] ??= {};
    kinds[type][b.fixture.m_shape.m_type] = kindOf(made, made.m_fixtureA !== a.fixture);
  }

  /** The solver's own fields of a spare one are left as they are, since each step works them out before use. */
  private add(a: FixtureProxy, b: FixtureProxy, kind: Kind): Contact {
    const { world } = this;
    const contact = this.spares.pop() ?? new kind.Contact();
    contact.initialize(a.fixture, a.childIndex, b.fixture, b.childIndex, kind.evaluate);
    contact.m_manifold.pointCount = contact.m_tangentSpeed = contact.m_toiCount = 0;
    contact.m_touchingFlag =
      contact.m_filterFlag =
      contact.m_toiFlag =
      contact.m_islandFlag =
        false;
    contact.m_enabledFlag = true;
    contact.m_toi = 1;
    attach(contact.m_nodeA, a.fixture.m_body, b.fixture.m_body, contact);
    attach(contact.m_nodeB, b.fixture.m_body, a.fixture.m_body, contact);
    wake(contact);
    contact.m_prev = null;
    contact.m_next = world.m_contactList;
    if (contact.m_next) contact.m_next.m_prev = contact;
    world.m_contactList = contact;
    return contact;
  }
}

function kindOf(contact: Contact, swapped: boolean): Kind {
  return {
    Contact: contact.constructor as Kind["Contact"],
    evaluate: contact.m_evaluateFcn,
    swapped,
  };
}
