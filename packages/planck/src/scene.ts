import { type Box, hash, ranker, type Scene } from "truearc/adapter";
import {
  type Aabb,
  type Body,
  type Contact,
  edgesOf,
  type Joint,
  listOf,
  proxiesOf,
  type StepArguments,
  shapeBox,
  type TreeNode,
  type World,
} from "./internals.js";
import { cornersOf } from "./outlines.js";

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
    coupled: world.m_subStepping,
    slack: 2 * boxMargin,
    stepPerSpeed: step.dt,
    near,
    bodyRank: ranker(bodies),
    contactRank: lazyRanker(world.m_contactList),
    jointRank: lazyRanker(world.m_jointList),

    activity(body) {
      if (body.m_type === "static" || !body.m_activeFlag) return "fixed";
      if (disturbed.size && isDisturbed(body)) return "restless";
      if (!body.m_jointList) return body.m_awakeFlag ? "awake" : "asleep";
      const refiltered = edgesOf(body.m_contactList).some(({ contact }) => contact.m_filterFlag);
      return body.m_awakeFlag || refiltered ? "restless" : "asleep";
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

    // A shape that leaves its padded box is moved in the tree, which reorders contacts anywhere.
    leeway(body) {
      let least = Infinity;
      for (const proxy of proxiesOf(body)) {
        const [shape, padded] = [shapeBox(proxy), tree.m_nodes[proxy.proxyId].aabb].map(boxOf);
        least = Math.min(least, ...shape.map((side, i) => Math.abs(side - padded[i])));
      }
      return least;
    },

    links(body, visit) {
      for (let edge = body.m_contactList; edge; edge = edge.next) visit(edge.other);
      for (let edge = body.m_jointList; edge; edge = edge.next) visit(edge.other);
    },

    signature: () =>
      hash([world.m_gravity.x, world.m_gravity.y, world.m_allowSleep, ...Object.values(step)]),

    signatureOf(body) {
      const { m_force: force, m_sweep: sweep } = body;
      let result = hash([
        body.m_type.length,
        body.m_invMass,
        body.m_invI,
        sweep.localCenter.x,
        sweep.localCenter.y,
        body.m_gravityScale,
        body.m_linearDamping,
        body.m_angularDamping,
        force.x,
        force.y,
        body.m_torque,
      ]);
      for (const each of listOf(body.m_fixtureList)) {
        const filter = [each.m_filterGroupIndex, each.m_filterCategoryBits, each.m_filterMaskBits];
        result = hash([each.m_isSensor, each.m_shape.m_radius, ...filter], result);
        for (const { x, y } of cornersOf(each.m_shape)) result = hash([x, y], result);
      }
      if (body.m_type === "static") return result;
      for (const { contact } of edgesOf(body.m_contactList)) {
        result = hash(
          [
            contact.m_friction,
            contact.m_restitution,
            contact.m_tangentSpeed,
            contact.m_enabledFlag,
          ],
          result,
        );
      }
      return result;
    },
  };
}
