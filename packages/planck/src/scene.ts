import { type Box, emptyBox, extend, fingerprint, ranker, type WorldView } from "truearc/adapter";
import type { Engine } from "./engine.js";
import { type FingerprintContext, fingerprintOf } from "./fingerprints.js";
import {
  type Aabb,
  type Body,
  type Contact,
  edgesOf,
  type Joint,
  listOf,
  type TreeNode,
  type World,
} from "./internals/index.js";
import { guardScratch } from "./scratch.js";
import { addSettings } from "./state.js";
import { poseHash } from "./static-poses.js";

/** A scene, with the live order of things. planck's lists run newest first. */
export interface PlanckScene extends WorldView<Body> {
  bodyRank(body: Body): number;
  contactRank(contact: Contact): number;
  jointRank(joint: Joint): number;
  timeToSleep(): number;
  hasSleepers(): boolean;
  linearSlop(): number;
  /** A sum that changes with the number of proxies, and with the last bits of any static body's pose. */
  scenerySum(): number;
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

function scenerySumOf(world: World): number {
  let sum = 0;
  for (let body = world.m_bodyList; body; body = body.m_next) {
    if (body.m_type === "static") sum = (sum + poseHash(body)) | 0;
    for (let each = body.m_fixtureList; each; each = each.m_next)
      sum = (sum + each.m_proxyCount) | 0;
  }
  return sum;
}

const lastBodies = new WeakMap<World, readonly Body[]>();

/** The last survey's list, if that still holds. */
function bodiesOf(world: World): readonly Body[] {
  const last = lastBodies.get(world);
  let count = 0;
  let body = world.m_bodyList;
  for (; body && body === last?.[count]; body = body.m_next) count++;
  if (!body && count === last?.length) return last;
  const bodies = listOf(world.m_bodyList);
  lastBodies.set(world, bodies);
  return bodies;
}

function once<T>(compute: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

export function survey(engine: Engine, timestep: number): PlanckScene {
  const { live: world, overrides, settings } = engine;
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

  const timeToSleep = once(() => settings.timeToSleep());
  const scenerySum = once(() => scenerySumOf(world));
  const pending = new Set(moved);
  const context: FingerprintContext = {
    world,
    overrides,
    isCopy: false,
    timeToSleep,
    original: (body) => body,
    isPending: (id) => pending.size > 0 && pending.has(id),
  };

  return {
    bodies,
    timeToSleep,
    scenerySum,
    hasSleepers: once(() =>
      bodies.some((body) => !body.m_awakeFlag && body.m_type !== "static" && body.m_activeFlag),
    ),
    linearSlop: once(() => settings.linearSlop()),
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

    fingerprints: {
      settings() {
        const restore = guardScratch(world);
        const measured = settings.measure();
        restore?.();
        const { velocityIterations, positionIterations } = engine.nextStep(timestep);
        const plain = overrides.plainWorld();
        addSettings(world);
        fingerprint.add(velocityIterations).add(positionIterations);
        return fingerprint.add(measured).flag(plain).take();
      },
      of: (body) => fingerprintOf(body, context),
      channels: () => (scenerySum() + tree.m_lastProxyId) | 0,
    },
  };
}
