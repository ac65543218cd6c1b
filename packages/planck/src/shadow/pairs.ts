import type { Aabb, Body, Contact, FixtureProxy, TreeNode } from "../engine/internals.js";
import { listOf, proxiesOf } from "../engine/lists.js";
import { boxOf } from "../world/view.js";
import type { WorldCopy } from "./copy.js";

function apart({ aabb: { lowerBound: low, upperBound: high } }: TreeNode, box: Aabb): boolean {
  const { lowerBound, upperBound } = box;
  return (
    low.x > upperBound.x || high.x < lowerBound.x || low.y > upperBound.y || high.y < lowerBound.y
  );
}

/** Visits the leaves that meet a box, in the order of planck's own query. */
function query(node: TreeNode | null, box: Aabb, visit: (leaf: TreeNode) => void): void {
  if (!node || apart(node, box)) return;
  if (!node.height) visit(node);
  else {
    query(node.child2, box, visit);
    query(node.child1, box, visit);
  }
}

/**
 * Finds a shadow's new contacts, in place of `World.findNewContacts`. The mirrored tree holds every
 * live proxy, so this is where the shadow meets the rest of the world.
 */
export class Pairs {
  private inherited = false;
  /** The proxy that has moved. */
  private moved!: FixtureProxy;

  constructor(
    private readonly worldCopy: WorldCopy,
    /** Told after each query, with the contact that was the newest before it and the body that had moved. */
    private readonly onQuery: (previous: Contact | null, body: Body) => void,
  ) {}

  /** Takes over the live world's pending moves. */
  open(): void {
    const { world, engine } = this.worldCopy;
    world.m_broadPhase.m_moveBuffer = [...engine.live.m_broadPhase.m_moveBuffer];
    world.m_newFixture = engine.live.m_newFixture;
    this.inherited = world.m_broadPhase.m_moveBuffer.length > 0;
  }

  readonly find = (): void => {
    const { world, host, view } = this.worldCopy;
    const { m_tree: tree, m_moveBuffer: moves } = world.m_broadPhase;
    // Of the inherited moves, only those that overlap a mover can make a contact. This mirrors them.
    if (this.inherited) {
      for (const { proxyId } of listOf(world.m_bodyList).flatMap(proxiesOf))
        query(tree.m_root, tree.m_nodes[proxyId].aabb, () => {});
      this.inherited = false;
    }
    while (moves.length) {
      const id = moves.pop();
      const leaf = id ? tree.m_nodes[id] : undefined;
      if (!leaf?.userData) continue;
      const newest = world.m_contactList;
      this.moved = leaf.userData;
      query(tree.m_root, leaf.aabb, this.pair);
      this.onQuery(newest, this.moved.fixture.m_body);
      if (host.persistent && this.moved.fixture.m_body.m_world === world && view.hasSleepers())
        view.near(boxOf(leaf.aabb), this.meetSleeper);
    }
  };

  private readonly pair = ({ userData: other }: TreeNode): void => {
    // A persistent shadow is not told of changes to a static body that another recording holds.
    if (!other?.fixture.m_body || other.fixture.m_body.m_destroyed) return;
    const { worldCopy, moved } = this;
    const { world, host, bodyMap } = worldCopy;
    const first = other.proxyId < moved.proxyId ? other : moved;
    const second = first === other ? moved : other;
    const a = first.fixture.m_body;
    const b = second.fixture.m_body;
    if (a === b || (a.m_world !== world && b.m_world !== world)) return;
    if (a.m_type !== "dynamic" && b.m_type !== "dynamic") return;
    if (host.ignores?.(bodyMap.original(a), bodyMap.original(b))) return;
    // The engine filters too, but a body that is filtered out need not be met.
    const meets = a.m_world !== b.m_world;
    if (meets && !worldCopy.fixturesCollide(second.fixture, first.fixture)) return;
    const ownFirst = worldCopy.proxyOf(first);
    const ownSecond = worldCopy.proxyOf(second);
    if (ownFirst && ownSecond) world.createContact(ownFirst, ownSecond);
  };

  /**
   * A persistent shadow's tree does not know where other bodies have come to rest since it was copied.
   * Filters are not asked, as the core only notices a change to a sleeper that a recording holds.
   */
  private readonly meetSleeper = (body: Body): void => {
    if (body.m_type === "static") return;
    if (body.m_type === "dynamic" || this.moved.fixture.m_body.m_type === "dynamic")
      this.worldCopy.host.meet(body);
  };
}
