import type { Aabb, Body, Contact, Fixture, World } from "../engine/internals.js";
import { isMoving, passesFilters } from "../engine/lists.js";

/** How far a body's shapes can stray outside the box around their old and new places, by turning. */
function bulge(fixture: Fixture, { lowerBound: low, upperBound: high }: Aabb): number {
  const { c, a, a0 } = fixture.m_body.m_sweep;
  if (a === a0 || isRound(fixture)) return 0;
  const reach = Math.max(high.x - c.x, c.x - low.x) + Math.max(high.y - c.y, c.y - low.y);
  return reach * Math.abs(a - a0);
}

/** Whether a fixture is a circle around its body's centre of mass, so that turning does not move it. */
function isRound({
  m_shape: { m_type, m_p },
  m_body: {
    m_sweep: { localCenter },
  },
}: Fixture): boolean {
  return m_type === "circle" && m_p.x === localCenter.x && m_p.y === localCenter.y;
}

/** A gap that a contact's two shapes have kept all through the last step. */
function gapOf(contact: Contact): number {
  const { m_fixtureA: fixtureA, m_fixtureB: fixtureB } = contact;
  const a = fixtureA.m_proxies[contact.m_indexA].aabb;
  const b = fixtureB.m_proxies[contact.m_indexB].aabb;
  const gap = Math.max(
    a.lowerBound.x - b.upperBound.x,
    b.lowerBound.x - a.upperBound.x,
    a.lowerBound.y - b.upperBound.y,
    b.lowerBound.y - a.upperBound.y,
  );
  return gap - bulge(fixtureA, a) - bulge(fixtureB, b) - skin(fixtureA) - skin(fixtureB);
}

/** A chain's box leaves its skin out, and at a corner any skin reaches a little beyond the box. */
function skin({ m_shape: shape }: Fixture): number {
  return shape.m_type === "circle" ? 0 : 2 * shape.m_radius;
}

/** planck looks for no impact between two dynamic bodies, unless one is a bullet. */
function neverSwept({ m_fixtureA: { m_body: a }, m_fixtureB: { m_body: b } }: Contact): boolean {
  return a.m_type === "dynamic" && b.m_type === "dynamic" && !a.m_bulletFlag && !b.m_bulletFlag;
}

const isGrounded = ({ m_fixtureA: a, m_fixtureB: b }: Contact) =>
  a.m_body.m_type === "static" || b.m_body.m_type === "static";

/** Told of each search for impacts that is not skipped, with the contacts that have a static body. */
export interface ImpactWatcher {
  /** The contacts whose shapes are apart have their `m_toiFlag` set. */
  beforeImpacts(grounded: readonly Contact[]): void;
  /** The bodies that took part have an `alpha0`. */
  afterImpacts(grounded: readonly Contact[]): void;
}

function rewind(body: Body): void {
  body.m_islandFlag = false;
  body.m_sweep.alpha0 = 0;
}

/**
 * Spares a shadow the bookkeeping that takes most of a small world's step, and changes no result.
 * `margin` gives a distance that is well over planck's linear slop.
 */
export function addShortcuts(world: World, margin: () => number, watcher?: ImpactWatcher): void {
  const { m_solver: solver, m_broadPhase: broadPhase } = world;
  const { solveWorldTOI } = solver;
  const grounded: Contact[] = [];

  // Setting an array's length is slow, and the engine does it four times for each island.
  solver.clear = () => {
    while (solver.m_bodies.pop());
    while (solver.m_contacts.pop());
    while (solver.m_joints.pop());
  };

  // Most contacts are only between padded boxes. Neither a manifold nor an impact can come of them.
  const apart = (contact: Contact) => gapOf(contact) > margin();

  const staysIdle = (contact: Contact) =>
    !contact.m_touchingFlag && contact.m_enabledFlag && apart(contact);

  world.updateContacts = () => {
    for (let contact = world.m_contactList, next = contact; contact; contact = next) {
      const { m_fixtureA: a, m_fixtureB: b, m_filterFlag: refiltered } = contact;
      next = contact.m_next;
      if (refiltered && !passesFilters(a, b)) {
        world.destroyContact(contact);
        continue;
      }
      if (refiltered) contact.m_filterFlag = false;
      if (!isMoving(a.m_body) && !isMoving(b.m_body)) continue;
      const idA = a.m_proxies[contact.m_indexA].proxyId;
      const idB = b.m_proxies[contact.m_indexB].proxyId;
      if (!broadPhase.testOverlap(idA, idB)) world.destroyContact(contact);
      else if (refiltered || !staysIdle(contact)) contact.update(world);
    }
  };

  // The engine starts this phase by forgetting every time of impact, unless it is resuming one. So that
  // is done here, with those of shapes that are apart already marked as "none".
  solver.solveWorldTOI = (step) => {
    const newest = world.m_contactList;
    const fresh = world.m_stepComplete;
    let needed = !fresh;
    while (grounded.pop());
    for (let contact = newest; contact; contact = contact.m_next) {
      if (isGrounded(contact)) grounded.push(contact);
      if (!fresh) continue;
      contact.m_toiFlag = neverSwept(contact) || apart(contact);
      contact.m_islandFlag = false;
      contact.m_toiCount = 0;
      contact.m_toi = 1;
      needed ||= !contact.m_toiFlag;
    }
    if (!needed) return;
    if (fresh) for (let body = world.m_bodyList; body; body = body.m_next) rewind(body);
    world.m_stepComplete = false;
    watcher?.beforeImpacts(grounded);
    solveWorldTOI.call(solver, step);
    for (let made = world.m_contactList; made && made !== newest; made = made.m_next)
      if (isGrounded(made)) grounded.push(made);
    watcher?.afterImpacts(grounded);
    if (!world.m_stepComplete) return;
    // Fixed bodies are not in the body list, so those that took part are made ready for the next search now.
    for (const contact of grounded) {
      rewind(contact.m_fixtureA.m_body);
      rewind(contact.m_fixtureB.m_body);
    }
  };
}
