import { keep } from "truearc/adapter";
import type { FixtureProxy } from "../engine/internals.js";
import { listOf, proxiesOf } from "../engine/lists.js";
import type { WorldCopy } from "./copy.js";

/** The mirrored tree holds every live proxy, so a shadow meets the rest of the world as the engine pairs them. */
export function meetWhenPaired(worldCopy: WorldCopy): void {
  const { world, bodyMap } = worldCopy;
  const { findNewContacts, createContact, m_broadPhase: broadPhase } = world;
  const { m_tree: tree } = broadPhase;
  const isMirrored = (id: number | null) => !!id && !!tree.m_nodes[id];

  world.findNewContacts = () => {
    // Of the moves that were pending in the live world, only those that overlap a mover can make a contact.
    if (!broadPhase.m_moveBuffer.every(isMirrored)) {
      for (const { proxyId } of listOf(world.m_bodyList).flatMap(proxiesOf))
        tree.query(tree.m_nodes[proxyId].aabb, () => true);
      keep(broadPhase.m_moveBuffer, isMirrored);
    }
    findNewContacts.call(world);
  };

  world.createContact = (first: FixtureProxy | null, second: FixtureProxy | null) => {
    const a = first?.fixture.m_body;
    const b = second?.fixture.m_body;
    // A persistent shadow is not told that a static body which another recording holds was destroyed.
    if (!a || !b || a.m_destroyed || b.m_destroyed) return;
    if (a === b || (a.m_world !== world && b.m_world !== world)) return;
    if (a.m_type !== "dynamic" && b.m_type !== "dynamic") return;
    if (worldCopy.host.ignores?.(bodyMap.original(a), bodyMap.original(b))) return;
    // The engine filters too, but a body that is filtered out need not be met.
    const meets = a.m_world !== b.m_world;
    if (meets && !worldCopy.fixturesCollide(second.fixture, first.fixture)) return;
    const ownFirst = worldCopy.proxyOf(first);
    const ownSecond = worldCopy.proxyOf(second);
    if (ownFirst && ownSecond) createContact.call(world, ownFirst, ownSecond);
  };
}
