import type { Contact, Fixture, FixtureProxy, World } from "../engine/internals.js";

interface ContactClass {
  create(a: Fixture, childA: number, b: Fixture, childB: number): Contact;
}

/** Adds a contact like a live one, with the impulses that warm-start it. This asks no filter, and wakes both bodies. */
export function copyContact(world: World, source: Contact, a: FixtureProxy, b: FixtureProxy): void {
  const EngineContact = source.constructor as unknown as ContactClass;
  const copy = EngineContact.create(a.fixture, a.childIndex, b.fixture, b.childIndex);
  copy.m_next = world.m_contactList;
  if (copy.m_next) copy.m_next.m_prev = copy;
  world.m_contactList = copy;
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

/** Destroys a contact that does not end in the live world, so that no event tells of it. */
export function dropContact(world: World, contact: Contact): void {
  contact.m_touchingFlag = false;
  world.destroyContact(contact);
}
