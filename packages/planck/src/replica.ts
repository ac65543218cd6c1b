import { BodyMap, clone, deepClone, type ShadowHost } from "truearc/adapter";
import {
  type Body,
  type Contact,
  type Fixture,
  type FixtureProxy,
  type Joint,
  listOf,
  shapeBox,
  type World,
} from "./internals.js";
import { MirrorTree } from "./mirror-tree.js";
import { copyState } from "./state.js";

/** Fields of a joint that point at other joints or at the game's objects. */
const SHARED = /^(?!m_)|^m_(userData|prev|next|joint\d)$/;

/** Copies live bodies, contacts and joints into a private world. Shapes are shared, as they are only read. */
export class Replica {
  readonly bodyMap = new BodyMap<Body>();
  readonly tree: MirrorTree;
  host!: ShadowHost<Body>;
  private readonly fixtures = new Map<Fixture, Fixture>();
  private readonly spare: Body[] = [];
  private readonly Body: new (
    world: World,
    def: object,
  ) => Body;

  constructor(
    private readonly live: World,
    private readonly world: World,
  ) {
    this.tree = new MirrorTree(world.m_broadPhase.m_tree);
    // `createBody` refuses in mid-step, which is when fixed bodies join.
    this.Body = world.createBody().constructor as typeof this.Body;
    world.m_bodyList = null;
  }

  /**
   * Makes a copy with no fixtures yet. It is not in the world's body list, which the engine walks five
   * times in each step: a fixed body is reached through its contacts and joints.
   */
  addBody(body: Body): Body {
    const { world } = this;
    const copy = this.spare.pop() ?? new this.Body(world, {});
    copy.m_prev = copy.m_next = copy.m_fixtureList = copy.m_contactList = copy.m_jointList = null;
    copy.m_destroyed = copy.m_islandFlag = false;
    copyState(copy, body);
    // This is reset as the search for impacts starts, which a body that joins later has missed.
    if (this.live.m_stepComplete) copy.m_sweep.alpha0 = 0;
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
        const leaf = fixture.m_proxyCount && this.leafOf(proxy);
        if (!leaf) continue;
        leaf.userData = own;
        // Until the body next moves, its box has to hold its last move as well.
        own.aabb.set(leaf.aabb);
      }
      const own = this.fixtureOf(fixture, copy);
      own.m_next = copy.m_fixtureList;
      copy.m_fixtureList = own;
    }
  }

  /** The copy of a body, which the core may add now. Undefined if the run has to start again. */
  bodyOf(body: Body): Body | undefined {
    this.host.meet(body);
    return this.bodyMap.copies.get(body);
  }

  /** The copy of a proxy. A fixed body's are made one by one, since a chain can have thousands. */
  proxyOf(proxy: FixtureProxy): FixtureProxy | undefined {
    const { fixture, childIndex } = proxy;
    if (fixture.m_body.m_world === this.world) return proxy;
    const body = this.bodyOf(fixture.m_body);
    if (!body) return undefined;
    const copy = this.fixtureOf(fixture, body);
    copy.m_proxies[childIndex] ??= Object.assign(clone(proxy), {
      fixture: copy,
      aabb: shapeBox(proxy),
    });
    return copy.m_proxies[childIndex];
  }

  leafOf(proxy: FixtureProxy) {
    return this.tree.mirror(this.live.m_broadPhase.m_tree.m_nodes[proxy.proxyId]);
  }

  /** Adds a contact with the impulses that warm-start it. Creating it wakes both bodies. */
  addContact(contact: Contact): void {
    const { world } = this;
    const { m_indexA: childA, m_indexB: childB } = contact;
    const [a, b] = [contact.m_fixtureA.m_proxies[childA], contact.m_fixtureB.m_proxies[childB]].map(
      (proxy) => this.leafOf(proxy) && this.proxyOf(proxy),
    );
    if (!a || !b) return;
    const copy = contact.constructor.create(a.fixture, childA, b.fixture, childB);
    copy.m_manifold.set(contact.m_manifold);
    copy.m_friction = contact.m_friction;
    copy.m_restitution = contact.m_restitution;
    copy.m_tangentSpeed = contact.m_tangentSpeed;
    copy.m_enabledFlag = contact.m_enabledFlag;
    copy.m_touchingFlag = contact.m_touchingFlag;
    copy.m_filterFlag = contact.m_filterFlag;
    copy.m_toi = contact.m_toi;
    copy.m_toiCount = contact.m_toiCount;
    copy.m_toiFlag = contact.m_toiFlag;
    copy.m_next = world.m_contactList;
    if (copy.m_next) copy.m_next.m_prev = copy;
    world.m_contactList = copy;
  }

  addJoint(joint: Joint): void {
    const copy = clone(joint) as Joint & Record<string, unknown>;
    for (const [key, value] of Object.entries(joint)) {
      if (SHARED.test(key)) continue;
      if (key.startsWith("m_body")) copy[key] = this.bodyOf(value);
      else copy[key] = key.startsWith("m_edge") ? clone(value) : deepClone(value);
    }
    this.world.createJoint(copy);
  }

  clear(): void {
    const { world } = this;
    // Contacts come from a pool that all worlds share, and are costly to make.
    while (world.m_contactList) world.destroyContact(world.m_contactList);
    world.m_bodyList = world.m_jointList = null;
    for (const copy of this.bodyMap.copies.values()) {
      copy.m_userData = copy.m_fixtureList = null;
      this.spare.push(copy);
    }
    this.bodyMap.clear();
    this.fixtures.clear();
    this.tree.close();
  }

  private fixtureOf(fixture: Fixture, body: Body): Fixture {
    let copy = this.fixtures.get(fixture);
    if (!copy) {
      copy = Object.assign(clone(fixture), { m_body: body, m_next: null, m_proxies: [] });
      this.fixtures.set(fixture, copy);
    }
    return copy;
  }
}
