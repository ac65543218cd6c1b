import type { Aabb, Body, Contact, TreeNode, World } from "./internals.js";

/** How far a body's shapes can stray outside the box around their old and new places, by turning. */
function bulge(
  { m_sweep: { c, a, a0 } }: Body,
  { lowerBound: low, upperBound: high }: Aabb,
): number {
  const reach = Math.max(high.x - c.x, c.x - low.x) + Math.max(high.y - c.y, c.y - low.y);
  return reach * Math.abs(a - a0);
}

/** The gap between the boxes that a contact's two shapes have swept in the last step. */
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
  return gap - bulge(fixtureA.m_body, a) - bulge(fixtureB.m_body, b);
}

/** Visits leaves in the order of planck's own query, without its pooled stack. */
function query(node: TreeNode | null, box: Aabb, visit: (id: number) => boolean): void {
  if (!node) return;
  const { lowerBound: low, upperBound: high } = node.aabb;
  if (low.x > box.upperBound.x || high.x < box.lowerBound.x) return;
  if (low.y > box.upperBound.y || high.y < box.lowerBound.y) return;
  if (node.height) {
    query(node.child2, box, visit);
    query(node.child1, box, visit);
  } else visit(node.id);
}

/**
 * Spares a shadow the bookkeeping that takes most of a small world's step, and changes no result.
 * `margin` gives a distance that is well over planck's linear slop.
 */
export function addShortcuts(world: World, copies: Map<Body, Body>, margin: () => number): void {
  const { m_solver: solver, m_broadPhase: broadPhase } = world;
  const { m_tree: tree } = broadPhase;
  const { solveWorldTOI } = solver;
  const { updateContacts } = world;
  tree.query = (box, visit) => query(tree.m_root, box, visit);

  // Setting an array's length is slow, and the engine does it four times for each island.
  solver.clear = () => {
    while (solver.m_bodies.pop());
    while (solver.m_contacts.pop());
    while (solver.m_joints.pop());
  };

  // Most contacts are only between padded boxes. Neither a manifold nor an impact can come of them.
  const apart = (contact: Contact) => gapOf(contact) > margin();

  world.updateContacts = () => {
    let needed = false;
    for (let contact = world.m_contactList; contact && !needed; contact = contact.m_next) {
      const idA = contact.m_fixtureA.m_proxies[contact.m_indexA].proxyId;
      const idB = contact.m_fixtureB.m_proxies[contact.m_indexB].proxyId;
      const idle = !contact.m_touchingFlag && !contact.m_filterFlag && contact.m_enabledFlag;
      needed = !idle || !apart(contact) || !broadPhase.testOverlap(idA, idB);
    }
    if (needed) updateContacts.call(world);
  };

  solver.solveWorldTOI = (step) => {
    let needed = world.m_subStepping;
    for (let contact = world.m_contactList; contact && !needed; contact = contact.m_next) {
      needed = !apart(contact);
    }
    if (!needed) return;
    // The engine does this for the bodies in its list, which the fixed ones are not.
    if (world.m_stepComplete) for (const copy of copies.values()) copy.m_sweep.alpha0 = 0;
    solveWorldTOI.call(solver, step);
  };
}
