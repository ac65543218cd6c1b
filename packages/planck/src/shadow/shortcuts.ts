import type { Aabb, Body, Contact, Fixture, World } from "../engine/internals.js";
import { isMoving } from "../engine/state.js";

/** How far a body's shapes can stray outside the box around their old and new places, by turning. */
function bulge(fixture: Fixture, { lowerBound: low, upperBound: high }: Aabb): number {
  const { c, a, a0 } = fixture.m_body.m_sweep;
  if (a === a0 || isRound(fixture)) return 0;
  const reach = Math.max(high.x - c.x, c.x - low.x) + Math.max(high.y - c.y, c.y - low.y);
  return reach * Math.abs(a - a0);
}

/** Whether a fixture is a circle around its body's centre of mass, so that turning does not move it. */
function isRound({ m_shape: shape, m_body: body }: Fixture): boolean {
  const { x, y } = body.m_sweep.localCenter;
  return shape.m_type === "circle" && shape.m_p.x === x && shape.m_p.y === y;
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

/** planck looks for no impact where nothing moves, nor between two dynamic bodies unless one is a bullet. */
function isSwept({ m_fixtureA: { m_body: a }, m_fixtureB: { m_body: b } }: Contact): boolean {
  if (!isMoving(a) && !isMoving(b)) return false;
  return a.m_type !== "dynamic" || b.m_type !== "dynamic" || a.m_bulletFlag || b.m_bulletFlag;
}

function rewind(body: Body): void {
  body.m_islandFlag = false;
  body.m_sweep.alpha0 = 0;
}

/**
 * Spares a shadow the bookkeeping that takes most of a small world's step, and changes no result.
 * `margin` gives a distance that is well over planck's linear slop.
 */
export function addShortcuts(world: World, margin: () => number): void {
  const { m_solver: solver } = world;
  const { solveWorldTOI } = solver;

  // Setting an array's length is slow, and the engine does it four times for each island.
  solver.clear = () => {
    while (solver.m_bodies.pop());
    while (solver.m_contacts.pop());
    while (solver.m_joints.pop());
  };

  // The engine starts this phase by forgetting every time of impact, unless it is resuming one. So that is done
  // here, with those of shapes that are apart already marked as "none". Most contacts are only between padded boxes.
  solver.solveWorldTOI = (step) => {
    if (world.m_stepComplete) {
      for (let body = world.m_bodyList; body; body = body.m_next) rewind(body);
      for (let contact = world.m_contactList; contact; contact = contact.m_next) {
        contact.m_toiFlag = isSwept(contact) && gapOf(contact) > margin();
        contact.m_islandFlag = false;
        contact.m_toiCount = 0;
        contact.m_toi = 1;
      }
    }
    world.m_stepComplete = false;
    solveWorldTOI.call(solver, step);
    if (!world.m_stepComplete) return;
    // Fixed bodies are not in the body list, so those that took part are made ready for the next search now.
    for (let contact = world.m_contactList; contact; contact = contact.m_next) {
      rewind(contact.m_fixtureA.m_body);
      rewind(contact.m_fixtureB.m_body);
    }
  };
}
