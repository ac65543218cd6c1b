import {
  type Box,
  emptyBox,
  extend,
  type Fingerprints,
  ranker,
  type WorldView,
} from "truearc/adapter";
import type { Aabb, Body, Contact, Joint, TreeNode, World } from "../engine/internals.js";
import { edgesOf, listOf } from "../engine/lists.js";
import type { Planck } from "../engine/planck.js";

/** A world view, with the live order of things. planck's lists run newest first. */
export interface PlanckView extends WorldView<Body> {
  fingerprints?: Fingerprints<Body>;
  bodyRank(body: Body): number;
  contactRank(contact: Contact): number;
  jointRank(joint: Joint): number;
}

function visitLeaves(node: TreeNode, box: Box, visit: (body: Body) => void): void {
  const { lowerBound: low, upperBound: high } = node.aabb;
  if (low.x > box[2] || high.x < box[0] || low.y > box[3] || high.y < box[1]) return;
  if (node.userData) visit(node.userData.fixture.m_body);
  if (node.child2) visitLeaves(node.child2, box, visit);
  if (node.child1) visitLeaves(node.child1, box, visit);
}

export function boxOf({ lowerBound: low, upperBound: high }: Aabb): Box {
  return [low.x, low.y, high.x, high.y];
}

/** Ranks the items of a linked list, which is not walked unless two of them are compared. */
function lazyRanker<T extends { m_next: T | null }>(first: T | null): (item: T) => number {
  let rank: ((item: T) => number) | undefined;
  return (item) => {
    rank ??= ranker(listOf(first));
    return rank(item);
  };
}

/** Extends a box around a body's padded boxes. It may be a live body or a mover's copy. */
export function enclose(box: Box, body: Body): Box {
  const nodes = body.m_world.m_broadPhase.m_tree.m_nodes;
  for (let fixture = body.m_fixtureList; fixture; fixture = fixture.m_next) {
    for (let i = 0; i < fixture.m_proxyCount; i++) {
      const { lowerBound: low, upperBound: high } = nodes[fixture.m_proxies[i].proxyId].aabb;
      extend(box, low.x, low.y, high.x, high.y);
    }
  }
  return box;
}

const lastBodies = new WeakMap<World, readonly Body[]>();

/** Every body. planck adds bodies only at the head of its list, so the last array holds while its head and length do. */
export function bodiesOf(world: World): readonly Body[] {
  const last = lastBodies.get(world);
  if (last?.length === world.m_bodyCount && last[0] === world.m_bodyList) return last;
  const bodies = listOf(world.m_bodyList);
  lastBodies.set(world, bodies);
  return bodies;
}

export function viewOf(engine: Planck, timestep: number): PlanckView {
  const { live: world } = engine;
  const { m_tree: tree, m_moveBuffer: moved } = world.m_broadPhase;
  const bodies = bodiesOf(world);

  const near = (box: Box, visit: (body: Body) => void) => {
    if (tree.m_root) visitLeaves(tree.m_root, box, visit);
  };

  // A proxy that was made, moved or refiltered gets new contacts in the next step, and those wake
  // whatever it overlaps.
  const movedLeaves = moved.flatMap((id) => (id === null ? [] : tree.m_nodes[id]));
  const disturbed = new Set(movedLeaves.map((leaf) => leaf.userData?.fixture.m_body));
  const isDisturbed = (body: Body) => {
    if (disturbed.has(body)) return true;
    for (let leaf = movedLeaves.pop(); leaf; leaf = movedLeaves.pop()) {
      near(boxOf(leaf.aabb), (other) => disturbed.add(other));
    }
    return disturbed.has(body);
  };

  return {
    bodies,
    // A sub-stepping world halts every body when any one has an impact.
    coupling: world.m_subStepping || !world.m_stepComplete ? "all" : "contact",
    slack: 2 * engine.probe.padding().margin,
    timestep,
    near,
    bodyRank: ranker(bodies),
    contactRank: lazyRanker(world.m_contactList),
    jointRank: lazyRanker(world.m_jointList),

    activity(body) {
      if (body.m_type === "static" || !body.m_activeFlag) return "fixed";
      if (disturbed.size && isDisturbed(body)) return "active";
      if (!body.m_jointList) return body.m_awakeFlag ? "active" : "asleep";
      const refiltered = edgesOf(body.m_contactList).some(({ contact }) => contact.m_filterFlag);
      return body.m_awakeFlag || refiltered ? "active" : "asleep";
    },

    bounds: (body) => enclose(emptyBox(), body),

    links(body, visit) {
      for (let edge = body.m_contactList; edge; edge = edge.next) visit(edge.other);
      for (let edge = body.m_jointList; edge; edge = edge.next) visit(edge.other);
    },
  };
}
