import { type Box, emptyBox, extend, type Recorder, type WorldView } from "truearc/adapter";
import { type FingerprintContext, fingerprintOf } from "./fingerprints.js";
import { type Body, proxiesOf, type TreeNode } from "./internals/index.js";
import type { Replica } from "./replica.js";
import { enclose, type PlanckScene } from "./scene.js";
import type { StaticPoses } from "./static-poses.js";

function empty(box: Box): void {
  box[0] = box[1] = Infinity;
  box[2] = box[3] = -Infinity;
}

/** Lets a shadow be recorded, and last from frame to frame. */
export class PlanckRecorder implements Recorder<Body> {
  scene!: PlanckScene;
  /** The movers' copies, each with the boxes that its proxies have left in the step under way. */
  private movers = new Map<Body, Box>();
  private readonly context: FingerprintContext;
  private scenerySum?: number;

  constructor(
    private readonly replica: Replica,
    private readonly poses: StaticPoses,
  ) {
    const { world, engine, bodyMap } = replica;
    this.context = {
      world,
      overrides: engine.overrides,
      isCopy: true,
      timeToSleep: () => this.scene.timeToSleep(),
      original: bodyMap.original,
      isPending(id) {
        const moves = world.m_broadPhase.m_moveBuffer;
        return moves.length > 0 && moves.includes(id);
      },
    };
  }

  addMover(copy: Body): void {
    this.movers.set(copy, emptyBox());
  }

  beforeStep(): void {
    this.movers.forEach(empty);
  }

  /** A leaf is about to be moved or destroyed. */
  leaves(body: Body, { aabb: { lowerBound: low, upperBound: high } }: TreeNode): void {
    const box = this.movers.get(body);
    if (box) extend(box, low.x, low.y, high.x, high.y);
  }

  clear(): void {
    this.movers = new Map();
    this.scenerySum = undefined;
  }

  swept(copy: Body, box: Box): void {
    const left = this.movers.get(copy) as Box;
    for (let side = 0; side < 4; side++) box[side] = left[side];
    enclose(box, copy);
  }

  fingerprint(copy: Body): number {
    return fingerprintOf(copy, this.context);
  }

  channels(): number {
    this.scenerySum ??= this.scene.scenerySum();
    return (this.scenerySum + this.poses.change() + this.replica.tree.insertions) | 0;
  }

  links(visit: (a: Body, b: Body) => void): void {
    const { movers } = this;
    const { world, bodyMap } = this.replica;
    const link = (a: Body, b: Body) => {
      if (movers.has(a) && movers.has(b)) visit(bodyMap.original(a), bodyMap.original(b));
    };
    for (let contact = world.m_contactList; contact; contact = contact.m_next)
      link(contact.m_fixtureA.m_body, contact.m_fixtureB.m_body);
    for (let joint = world.m_jointList; joint; joint = joint.m_next)
      link(joint.m_bodyA, joint.m_bodyB);
  }

  drop(copies: readonly Body[]): void {
    const { replica } = this;
    const { world } = replica;
    const nodes = world.m_broadPhase.m_tree.m_nodes;
    const bodies = copies.map(replica.bodyMap.original);
    for (const copy of copies) {
      while (copy.m_jointList) world.destroyJoint(copy.m_jointList.joint);
      this.destroyContacts(copy);
      // The leaves stay, since the live tree still has them.
      for (const { proxyId } of proxiesOf(copy)) nodes[proxyId].userData = null;
      if (copy.m_destroyed) continue;
      if (copy.m_prev) copy.m_prev.m_next = copy.m_next;
      else world.m_bodyList = copy.m_next;
      if (copy.m_next) copy.m_next.m_prev = copy.m_prev;
    }
    // A static one may be met as a fixed body from now on.
    const fixed = bodies.filter((body) => body.m_type === "static");
    this.renewLeaves(fixed);
    for (const copy of copies) {
      this.movers.delete(copy);
      this.forget(copy);
    }
  }

  resume(scene: WorldView<Body>, changed: readonly Body[]): void {
    this.scene = scene as PlanckScene;
    this.renewLeaves(changed);
    for (const body of changed) {
      const copy = this.replica.bodyMap.copies.get(body);
      if (!copy) continue;
      this.destroyContacts(copy);
      // An anchor's pose is in the fingerprints of the bodies that hang from it, so its copy is still good.
      if (copy.m_jointList) this.replica.forgetFixtures(copy);
      else this.forget(copy);
    }
  }

  /** Replaces the leaves of these live bodies by those that the static ones among them have now. */
  private renewLeaves(bodies: readonly Body[]): void {
    if (!bodies.length) return;
    const { tree, engine, bodyMap } = this.replica;
    const nodes = engine.live.m_broadPhase.m_tree.m_nodes;
    const owners = new Set(bodies);
    const fixed = [...owners].filter((body) => body.m_type === "static");
    tree.removeLeaves(new Set([...owners, ...bodies.map(bodyMap.copyOf)]));
    for (const { proxyId } of fixed.flatMap(proxiesOf)) tree.addLeaf(nodes[proxyId]);
  }

  private destroyContacts(copy: Body): void {
    while (copy.m_contactList) this.replica.world.destroyContact(copy.m_contactList.contact);
  }

  private forget(copy: Body): void {
    this.poses.forget(copy);
    this.replica.forget(copy);
  }
}
