import { type Box, ranker, type Scene } from "truearc/adapter";
import {
  type Aabb,
  type Body,
  type Contact,
  edgesOf,
  type Joint,
  listOf,
  proxiesOf,
  type StepArguments,
  type TreeNode,
  type World,
} from "./internals.js";

/** A scene, with the live order of things. planck's lists run newest first. */
export interface PlanckScene extends Scene<Body> {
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

function boxOf({ lowerBound: low, upperBound: high }: Aabb): Box {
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

export function survey(world: World, step: StepArguments, boxMargin: number): PlanckScene {
  const { m_tree: tree, m_moveBuffer: moved } = world.m_broadPhase;
  const bodies = listOf(world.m_bodyList);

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
    coupling: world.m_subStepping ? "all" : "contact",
    slack: 2 * boxMargin,
    timestep: step.dt,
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

    bounds(body) {
      const box: Box = [Infinity, Infinity, -Infinity, -Infinity];
      for (const { proxyId } of proxiesOf(body)) {
        const [minX, minY, maxX, maxY] = boxOf(tree.m_nodes[proxyId].aabb);
        box[0] = Math.min(box[0], minX);
        box[1] = Math.min(box[1], minY);
        box[2] = Math.max(box[2], maxX);
        box[3] = Math.max(box[3], maxY);
      }
      return box;
    },

    links(body, visit) {
      for (let edge = body.m_contactList; edge; edge = edge.next) visit(edge.other);
      for (let edge = body.m_jointList; edge; edge = edge.next) visit(edge.other);
    },
  };
}
