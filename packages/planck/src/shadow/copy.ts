import {
  BodyMap,
  cannotRun,
  lendStates,
  type Reason,
  type ShadowHost,
  type StateAccess,
} from "truearc/adapter";
import type {
  Body,
  Contact,
  Fixture,
  FixtureProxy,
  Joint,
  TreeNode,
  World,
} from "../engine/internals.js";
import { listOf } from "../engine/lists.js";
import { BODY_METHOD, FIXTURE_METHOD } from "../engine/overrides.js";
import type { Planck } from "../engine/planck.js";
import { copyForNextStep, copyState } from "../engine/state.js";
import type { PlanckView } from "../world/view.js";
import { copyContact, dropContact } from "./copy-contact.js";
import { copyJoint } from "./joints.js";
import { MirrorTree } from "./mirror-tree.js";
import { Spares } from "./spares.js";

const FILTER_SEES_JOINT = cannotRun("A body's shouldCollide, after one of its joints is released,");

/** Copies live bodies, contacts and joints into a private world. Shapes are shared, as they are only read. */
export class WorldCopy {
  readonly bodyMap = new BodyMap<Body>();
  readonly tree: MirrorTree;
  host!: ShadowHost<Body>;
  view!: PlanckView;
  /** The doubts that hold for every further step, by the live mover that they are about, if there is one. */
  readonly doubts = new Map<Body | undefined, Reason>();
  /** The copies of each copied body's fixtures, by live fixture. */
  private fixtures = new Map<Body, Map<Fixture, Fixture>>();
  private readonly spares: Spares;
  /** Saves a body's state in a spare body, which goes back to the spares when it has been loaded. */
  private readonly states: StateAccess<Body> = {
    save: (body) => {
      const state = this.spares.body();
      copyState(state, body);
      return state;
    },
    load: (body, state) => {
      copyState(body, state);
      if (this.bodyMap.original(state) === state) this.spares.keepBody(state);
    },
  };

  constructor(
    readonly engine: Planck,
    readonly world: World,
  ) {
    this.tree = new MirrorTree(world.m_broadPhase.m_tree);
    this.spares = new Spares(world);
  }

  /**
   * Makes a copy with no fixtures yet. It is not in the world's body list, which the engine walks five
   * times in each step: a fixed body is reached through its contacts and joints.
   */
  addBody(body: Body): Body {
    const { overrides, live } = this.engine;
    const copy = this.spares.body();
    copyForNextStep(copy, body);
    // This is reset as the search for impacts starts, which a body that joins later has missed.
    if (live.m_stepComplete) copy.m_sweep.alpha0 = 0;
    if (!overrides.plainBody(body)) this.doubt(BODY_METHOD, body);
    if (!overrides.plainBodyFilter(body))
      copy.shouldCollide = (other) => this.bodiesCollide(copy, other);
    return this.bodyMap.add(body, copy);
  }

  /** Adds a body that may move, so that it needs all its fixtures. */
  addMover(body: Body): void {
    const copy = this.addBody(body);
    copy.m_next = this.world.m_bodyList;
    if (copy.m_next) copy.m_next.m_prev = copy;
    this.world.m_bodyList = copy;
    for (const fixture of listOf(body.m_fixtureList).reverse()) {
      for (const proxy of fixture.m_proxies) {
        const own = this.proxyOf(proxy) as FixtureProxy;
        if (proxy.childIndex >= fixture.m_proxyCount) continue;
        const leaf = this.leafOf(proxy);
        leaf.userData = own;
        // Until the body next moves, its box has to hold its last move as well.
        own.aabb.set(leaf.aabb);
      }
      const own = this.fixtureOf(fixture, copy);
      own.m_next = copy.m_fixtureList;
      copy.m_fixtureList = own;
    }
  }

  /** The copy of a body, which the core may add now. Undefined if the body is not here. */
  bodyOf(body: Body): Body | undefined {
    if (!this.bodyMap.copies.has(body)) this.host.meet(body);
    return this.bodyMap.copies.get(body);
  }

  /** Raises a doubt from now on. One about a static body holds for all that may meet it. */
  doubt(reason: Reason, body?: Body): void {
    const mover = body?.m_type === "static" ? undefined : body;
    this.doubts.set(mover, reason);
    this.host.doubt(reason, mover);
  }

  /** The copy of a proxy. A fixed body's are made one by one, since a chain can have thousands. */
  proxyOf(proxy: FixtureProxy): FixtureProxy | undefined {
    const { fixture, childIndex } = proxy;
    if (fixture.m_body.m_world === this.world) return proxy;
    const body = this.bodyOf(fixture.m_body);
    if (!body) return undefined;
    const copy = this.fixtureOf(fixture, body);
    copy.m_proxies[childIndex] ??= this.spares.proxy(proxy, copy);
    return copy.m_proxies[childIndex];
  }

  leafOf(proxy: FixtureProxy): TreeNode {
    return this.tree.leafOf(this.engine.live.m_broadPhase.m_tree.m_nodes[proxy.proxyId]);
  }

  addContact(contact: Contact): void {
    const { m_indexA: childA, m_indexB: childB } = contact;
    const [a, b] = [contact.m_fixtureA.m_proxies[childA], contact.m_fixtureB.m_proxies[childB]].map(
      (proxy) => this.leafOf(proxy) && this.proxyOf(proxy),
    );
    if (a && b) copyContact(this.world, contact, a, b);
  }

  addJoint(joint: Joint): void {
    this.world.createJoint(copyJoint(joint, this));
  }

  /** Lets go of a copy that has no contacts or joints, and is not in the body list. */
  forget(copy: Body): void {
    this.forgetFixtures(copy);
    this.doubts.delete(this.bodyMap.original(copy));
    this.bodyMap.delete(this.bodyMap.original(copy));
    this.spares.keepBody(copy);
  }

  forgetFixtures(copy: Body): void {
    for (const fixture of this.fixtures.get(copy)?.values() ?? []) this.spares.keepFixture(fixture);
    this.fixtures.delete(copy);
  }

  clear(): void {
    const { world, spares } = this;
    while (world.m_contactList) dropContact(world, world.m_contactList);
    world.m_bodyList = world.m_jointList = null;
    for (const copies of this.fixtures.values())
      for (const fixture of copies.values()) spares.keepFixture(fixture);
    for (const copy of this.bodyMap.copies.values()) spares.keepBody(copy);
    this.bodyMap.clear();
    this.fixtures = new Map();
    this.tree.close();
    if (this.doubts.size) this.doubts.clear();
  }

  /** `b.shouldCollide(a)`, for live fixtures or copies. */
  fixturesCollide(b: Fixture, a: Fixture): boolean {
    if (this.engine.overrides.plainFixtureFilter(b)) return b.shouldCollide(a);
    const [liveB, liveA] = [this.liveFixture(b), this.liveFixture(a)];
    return this.askFilter(liveB.m_body, liveA.m_body, () => liveB.shouldCollide(liveA));
  }

  private bodiesCollide(b: Body, a: Body): boolean {
    const [liveB, liveA] = [b, a].map(this.bodyMap.original);
    // The game's filter sees the live joints, of which some may have been released here.
    if (jointsBetween(b, a) !== jointsBetween(liveB, liveA)) this.doubt(FILTER_SEES_JOINT);
    return this.askFilter(liveB, liveA, () => liveB.shouldCollide(liveA));
  }

  /**
   * Asks a game's own `shouldCollide`, which may compare bodies, read the game's fields and look at motion. So it
   * gets the live objects, and the two bodies and the predicted one have their copies' state during the call.
   */
  private askFilter(a: Body, b: Body, filter: () => boolean): boolean {
    const { bodyMap, host } = this;
    const lent = [...new Set([a, b, host.subject ?? a])].filter((body) => bodyMap.copies.has(body));
    const giveBack = lendStates(
      this.states,
      lent.map((body) => [body, bodyMap.copyOf(body)]),
    );
    try {
      // planck compares the answer loosely with false, so a filter that returns nothing lets them collide.
      return !!(filter() ?? true);
    } finally {
      giveBack();
    }
  }

  private liveFixture(fixture: Fixture): Fixture {
    return fixture.m_body.m_world === this.world ? (fixture.m_userData as Fixture) : fixture;
  }

  private fixtureOf(fixture: Fixture, body: Body): Fixture {
    let copies = this.fixtures.get(body);
    if (!copies) {
      copies = new Map();
      this.fixtures.set(body, copies);
    }
    const known = copies.get(fixture);
    if (known) return known;
    const { overrides } = this.engine;
    const copy = this.spares.fixture(fixture, body);
    if (!overrides.plainFixture(fixture)) this.doubt(FIXTURE_METHOD, fixture.m_body);
    if (!overrides.plainFixtureFilter(fixture))
      copy.shouldCollide = (other) => this.fixturesCollide(copy, other);
    copies.set(fixture, copy);
    return copy;
  }
}

function jointsBetween(body: Body, other: Body): number {
  let count = 0;
  for (let edge = body.m_jointList; edge; edge = edge.next) if (edge.other === other) count++;
  return count;
}
