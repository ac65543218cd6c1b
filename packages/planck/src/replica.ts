import { BodyMap, type ShadowHost } from "truearc/adapter";
import { ContactList } from "./contact-list.js";
import type { Engine } from "./engine.js";
import { GameFilters } from "./game-filters.js";
import {
  type Body,
  type Contact,
  type Fixture,
  type FixtureProxy,
  type Joint,
  listOf,
  type TreeNode,
  type World,
} from "./internals/index.js";
import { copyJoint } from "./joints.js";
import { MirrorTree } from "./mirror-tree.js";
import { Spares } from "./spares.js";
import { copyForNextStep } from "./state.js";

/** Copies live bodies, contacts and joints into a private world. Shapes are shared, as they are only read. */
export class Replica {
  readonly bodyMap = new BodyMap<Body>();
  readonly tree: MirrorTree;
  readonly contacts: ContactList;
  host!: ShadowHost<Body>;
  /** False once it has had to leave out some of the game's code. */
  exact = true;
  /** The copies of each copied body's fixtures, by live fixture. */
  private fixtures = new Map<Body, Map<Fixture, Fixture>>();
  private readonly spares: Spares;
  private readonly filters: GameFilters;

  constructor(
    readonly engine: Engine,
    readonly world: World,
  ) {
    this.tree = new MirrorTree(world.m_broadPhase.m_tree);
    this.contacts = new ContactList(world);
    this.spares = new Spares(world);
    this.filters = new GameFilters(this.bodyMap, () => this.spares.body());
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
    if (!overrides.plainBody(body)) this.inexact();
    if (!overrides.plainBodyFilter(body))
      copy.shouldCollide = (other) => this.bodiesCollide(copy, other);
    return this.bodyMap.add(body, copy);
  }

  /** Adds a body that may move, so that it needs all its fixtures. */
  addMover(body: Body): Body {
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
    return copy;
  }

  /** The copy of a body, which the core may add now. Undefined if the body is not here. */
  bodyOf(body: Body): Body | undefined {
    if (!this.bodyMap.copies.has(body)) this.host.meet(body);
    return this.bodyMap.copies.get(body);
  }

  inexact(cause?: string): void {
    this.exact = false;
    this.host.inexact(cause);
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
    if (a && b) this.contacts.copy(contact, a, b);
  }

  addJoint(joint: Joint): void {
    this.world.createJoint(copyJoint(joint, this));
  }

  /** Lets go of a copy that has no contacts or joints, and is not in the body list. */
  forget(copy: Body): void {
    this.forgetFixtures(copy);
    this.bodyMap.delete(this.bodyMap.original(copy));
    this.spares.keepBody(copy);
  }

  forgetFixtures(copy: Body): void {
    for (const fixture of this.fixtures.get(copy)?.values() ?? []) this.spares.keepFixture(fixture);
    this.fixtures.delete(copy);
  }

  clear(): void {
    const { world, spares } = this;
    while (world.m_contactList) this.contacts.destroy(world.m_contactList);
    world.m_bodyList = world.m_jointList = null;
    for (const copies of this.fixtures.values())
      for (const fixture of copies.values()) spares.keepFixture(fixture);
    for (const copy of this.bodyMap.copies.values()) spares.keepBody(copy);
    this.bodyMap.clear();
    this.fixtures = new Map();
    this.tree.close();
    this.exact = true;
  }

  /** `b.shouldCollide(a)`, for live fixtures or copies. */
  fixturesCollide(b: Fixture, a: Fixture): boolean {
    if (this.engine.overrides.plainFixtureFilter(b)) return b.shouldCollide(a);
    const [liveB, liveA] = [this.liveFixture(b), this.liveFixture(a)];
    const bodies = [liveB.m_body, liveA.m_body, this.host.subject];
    return this.filters.ask(bodies, () => liveB.shouldCollide(liveA));
  }

  private bodiesCollide(b: Body, a: Body): boolean {
    const [liveB, liveA] = [b, a].map(this.bodyMap.original);
    // The game's filter sees the live joints, of which some may have been released here.
    if (jointsBetween(b, a) !== jointsBetween(liveB, liveA)) this.inexact();
    return this.filters.ask([liveB, liveA, this.host.subject], () => liveB.shouldCollide(liveA));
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
    if (!overrides.plainFixture(fixture)) this.inexact();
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
