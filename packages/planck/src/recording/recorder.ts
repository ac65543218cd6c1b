import { type Box, emptyBox, extend, type WorldView } from "truearc/adapter";
import type { Body, TreeNode } from "../engine/internals.js";
import { listOf, proxiesOf } from "../engine/lists.js";
import type { WorldCopy } from "../shadow/copy.js";
import { dropContact } from "../shadow/copy-contact.js";
import type { ShadowRecorder } from "../shadow/shadow.js";
import { boxOf, enclose, type PlanckView } from "../world/view.js";
import { detach, ID_GAP, renewLeaves } from "./detach.js";
import { type FingerprintContext, fingerprintOf, settingsHash } from "./fingerprints.js";
import type { LiveFingerprints } from "./live-fingerprints.js";
import { TreeChannels } from "./side-channels.js";
import { StaticPoses } from "./static-poses.js";

interface Mover {
  /** The boxes that its proxies have left in the step under way. */
  readonly left: Box;
  /** Its `settingsHash`, for as long as that stays the same. */
  settings: number | undefined;
}

function empty({ left }: Mover): void {
  left[0] = left[1] = Infinity;
  left[2] = left[3] = -Infinity;
}

/** Lets a shadow be recorded, and last from frame to frame. */
export class PlanckRecorder implements ShadowRecorder {
  private poses!: StaticPoses;
  private tree!: TreeChannels;
  /** By copy. Empty unless the shadow is traced. */
  private movers = new Map<Body, Mover>();
  private readonly context: FingerprintContext;
  private scenerySum?: number;

  constructor(private readonly worldCopy: WorldCopy) {
    const { world, bodyMap } = worldCopy;
    this.context = {
      world,
      timeToSleep: () => this.live.timeToSleep(),
      original: bodyMap.original,
      isPending(id) {
        const moves = world.m_broadPhase.m_moveBuffer;
        return moves.length > 0 && moves.includes(id);
      },
    };
    this.wire();
  }

  private get live(): LiveFingerprints {
    return this.worldCopy.view.fingerprints as LiveFingerprints;
  }

  open(): void {
    const { worldCopy } = this;
    this.poses = new StaticPoses(worldCopy);
    this.tree = new TreeChannels(worldCopy);
    this.movers = new Map();
    for (const copy of worldCopy.host.traced ? listOf(worldCopy.world.m_bodyList) : [])
      this.movers.set(copy, { left: emptyBox(), settings: undefined });
    this.scenerySum = undefined;
    if (worldCopy.host.persistent) detach(worldCopy);
  }

  enters(copy: Body): void {
    this.tree.enters(copy);
  }

  changed(copy: Body): void {
    const mover = this.movers.get(copy);
    if (mover) mover.settings = undefined;
  }

  swept(copy: Body, box: Box): void {
    const { left } = this.movers.get(copy) as Mover;
    for (let side = 0; side < 4; side++) box[side] = left[side];
    enclose(box, copy);
  }

  fingerprint(copy: Body): number {
    const mover = this.movers.get(copy) as Mover;
    mover.settings ??= settingsHash(copy, this.worldCopy.engine.overrides);
    return fingerprintOf(copy, mover.settings, this.context);
  }

  channels(): number {
    this.scenerySum ??= this.live.scenerySum();
    // The live tree's count goes up whenever a leaf is put in or moved.
    const { tree, detached } = this.worldCopy.tree;
    const insertions = tree.m_lastProxyId - (detached ? ID_GAP : 0);
    return (this.scenerySum + this.poses.change() + insertions) | 0;
  }

  links(visit: (a: Body, b: Body) => void): void {
    const { movers } = this;
    const { world, bodyMap } = this.worldCopy;
    const link = (a: Body, b: Body) => {
      if (movers.has(a) && movers.has(b)) visit(bodyMap.original(a), bodyMap.original(b));
    };
    for (let contact = world.m_contactList; contact; contact = contact.m_next)
      link(contact.m_fixtureA.m_body, contact.m_fixtureB.m_body);
    for (let joint = world.m_jointList; joint; joint = joint.m_next)
      link(joint.m_bodyA, joint.m_bodyB);
  }

  drop(copies: readonly Body[]): void {
    const { worldCopy } = this;
    const { world } = worldCopy;
    const nodes = world.m_broadPhase.m_tree.m_nodes;
    const bodies = copies.map(worldCopy.bodyMap.original);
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
    renewLeaves(worldCopy, fixed);
    for (const copy of copies) {
      this.movers.delete(copy);
      this.forget(copy);
    }
  }

  resume(view: WorldView<Body>, changed: readonly Body[]): void {
    this.worldCopy.view = view as PlanckView;
    renewLeaves(this.worldCopy, changed);
    for (const body of changed) {
      const copy = this.worldCopy.bodyMap.copies.get(body);
      if (!copy) continue;
      this.destroyContacts(copy);
      // An anchor's pose is in the fingerprints of the bodies that hang from it, so its copy is still good.
      if (copy.m_jointList) this.worldCopy.forgetFixtures(copy);
      else this.forget(copy);
    }
  }

  /** Wraps the methods of the shadow's world by which it hears of each step. */
  private wire(): void {
    const { world } = this.worldCopy;
    const { step, beginContact, destroyContact, m_solver: solver, m_broadPhase } = world;
    const { m_tree: tree } = m_broadPhase;
    const { solveWorldTOI } = solver;
    const { query, removeLeaf } = tree;

    world.step = (dt, velocityIterations, positionIterations) => {
      this.movers.forEach(empty);
      this.tree.beforeStep();
      this.poses.beforeStep();
      step.call(world, dt, velocityIterations, positionIterations);
      this.tree.afterStep();
    };
    solver.solveWorldTOI = (timeStep) => {
      this.poses.beforeImpacts();
      solveWorldTOI.call(solver, timeStep);
      this.poses.afterImpacts();
    };
    world.beginContact = (contact) => {
      this.tree.began(contact);
      beginContact(contact);
    };
    world.destroyContact = (contact) => {
      this.tree?.destroyed(contact);
      destroyContact.call(world, contact);
    };
    tree.query = (box, visit) => {
      const newest = world.m_contactList;
      query.call(tree, box, visit);
      const leaf: TreeNode | undefined = tree.m_nodes[m_broadPhase.m_queryProxyId];
      const body = leaf?.aabb === box && leaf.userData?.fixture.m_body;
      if (!body) return;
      this.tree.created(newest, body);
      if (this.worldCopy.host.persistent && body.m_world === world) this.meetSleepers(body, leaf);
    };
    // The engine takes a leaf out both to move it and to destroy it.
    tree.removeLeaf = (leaf) => {
      const body = leaf.userData?.fixture.m_body;
      if (body?.m_world === world) {
        const { lowerBound: low, upperBound: high } = leaf.aabb;
        const box = this.movers.get(body)?.left;
        if (box) extend(box, low.x, low.y, high.x, high.y);
        this.tree.reshaped(body);
      }
      removeLeaf.call(tree, leaf);
    };
  }

  /**
   * A detached tree does not know where other bodies have come to rest since it was copied.
   * Filters are not asked, as the core only notices a change to a sleeper that a recording holds.
   */
  private meetSleepers(mover: Body, leaf: TreeNode): void {
    const { view, host } = this.worldCopy;
    if (!this.live.hasSleepers()) return;
    view.near(boxOf(leaf.aabb), (body) => {
      const mayCollide = body.m_type === "dynamic" || mover.m_type === "dynamic";
      if (mayCollide && body.m_type !== "static") host.meet(body);
    });
  }

  private destroyContacts(copy: Body): void {
    while (copy.m_contactList) dropContact(this.worldCopy.world, copy.m_contactList.contact);
  }

  private forget(copy: Body): void {
    this.poses.written.delete(copy);
    this.worldCopy.forget(copy);
  }
}
