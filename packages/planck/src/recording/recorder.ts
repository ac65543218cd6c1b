import { type Box, emptyBox, extend, type WorldView } from "truearc/adapter";
import type { Body, Contact } from "../engine/internals.js";
import { proxiesOf } from "../engine/lists.js";
import type { WorldCopy } from "../shadow/copy.js";
import { dropContact } from "../shadow/copy-contact.js";
import type { ShadowRecorder } from "../shadow/shadow.js";
import { enclose, type PlanckView } from "../world/view.js";
import { type FingerprintContext, fingerprintOf } from "./fingerprints.js";
import type { LiveFingerprints } from "./live-fingerprints.js";
import { TreeChannels } from "./side-channels.js";
import { StaticPoses } from "./static-poses.js";

function empty(box: Box): void {
  box[0] = box[1] = Infinity;
  box[2] = box[3] = -Infinity;
}

/** Lets a shadow be recorded, and last from frame to frame. */
export class PlanckRecorder implements ShadowRecorder {
  readonly impacts: StaticPoses;
  private readonly tree: TreeChannels;
  /** The movers' copies, each with the boxes that its proxies have left in the step under way. */
  private movers = new Map<Body, Box>();
  private readonly context: FingerprintContext;
  private scenerySum?: number;

  constructor(private readonly worldCopy: WorldCopy) {
    const { world, engine, bodyMap } = worldCopy;
    this.impacts = new StaticPoses(worldCopy);
    this.tree = new TreeChannels(worldCopy);
    this.context = {
      world,
      overrides: engine.overrides,
      isCopy: true,
      timeToSleep: () => this.live.timeToSleep(),
      original: bodyMap.original,
      isPending(id) {
        const moves = world.m_broadPhase.m_moveBuffer;
        return moves.length > 0 && moves.includes(id);
      },
    };

    const { destroyContact } = world;
    world.destroyContact = (contact) => {
      this.tree.destroyed(contact);
      destroyContact.call(world, contact);
    };

    // The engine takes a leaf out both to move it and to destroy it.
    const tree = world.m_broadPhase.m_tree;
    const { removeLeaf } = tree;
    tree.removeLeaf = (leaf) => {
      const body = leaf.userData?.fixture.m_body;
      if (body?.m_world === world) {
        const { lowerBound: low, upperBound: high } = leaf.aabb;
        const box = this.movers.get(body);
        if (box) extend(box, low.x, low.y, high.x, high.y);
        this.tree.reshaped(body);
      }
      removeLeaf.call(tree, leaf);
    };
  }

  private get live(): LiveFingerprints {
    return this.worldCopy.view.fingerprints as LiveFingerprints;
  }

  addMover(copy: Body): void {
    this.movers.set(copy, emptyBox());
  }

  enters(copy: Body): void {
    this.tree.enters(copy);
  }

  beforeStep(): void {
    this.movers.forEach(empty);
    this.tree.beforeStep();
    this.impacts.beforeStep();
  }

  queried(previous: Contact | null, body: Body): void {
    this.tree.created(previous, body);
  }

  began(contact: Contact): void {
    this.tree.began(contact);
  }

  afterStep(): void {
    this.tree.afterStep();
  }

  clear(): void {
    this.tree.clear();
    this.impacts.clear();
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
    this.scenerySum ??= this.live.scenerySum();
    return (this.scenerySum + this.impacts.change() + this.worldCopy.tree.insertions) | 0;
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
    this.renewLeaves(fixed);
    for (const copy of copies) {
      this.movers.delete(copy);
      this.forget(copy);
    }
  }

  resume(view: WorldView<Body>, changed: readonly Body[]): void {
    this.worldCopy.view = view as PlanckView;
    this.renewLeaves(changed);
    for (const body of changed) {
      const copy = this.worldCopy.bodyMap.copies.get(body);
      if (!copy) continue;
      this.destroyContacts(copy);
      // An anchor's pose is in the fingerprints of the bodies that hang from it, so its copy is still good.
      if (copy.m_jointList) this.worldCopy.forgetFixtures(copy);
      else this.forget(copy);
    }
  }

  /** Replaces the leaves of these live bodies by those that the static ones among them have now. */
  private renewLeaves(bodies: readonly Body[]): void {
    if (!bodies.length) return;
    const { tree, engine, bodyMap } = this.worldCopy;
    const nodes = engine.live.m_broadPhase.m_tree.m_nodes;
    const owners = new Set(bodies);
    const fixed = [...owners].filter((body) => body.m_type === "static");
    tree.removeLeaves(new Set([...owners, ...bodies.map(bodyMap.copyOf)]));
    for (const { proxyId } of fixed.flatMap(proxiesOf)) tree.addLeaf(nodes[proxyId]);
  }

  private destroyContacts(copy: Body): void {
    while (copy.m_contactList) dropContact(this.worldCopy.world, copy.m_contactList.contact);
  }

  private forget(copy: Body): void {
    this.impacts.forget(copy);
    this.worldCopy.forget(copy);
  }
}
