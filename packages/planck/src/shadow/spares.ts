import { engineClass } from "truearc/adapter";
import type { Body, Fixture, FixtureProxy, World } from "../engine/internals.js";

/** Given to a fixture's constructor, which would otherwise make a proxy for each edge of a chain. */
const NO_SHAPE = { getChildCount: () => 0 };

/**
 * Makes a shadow's bodies, fixtures and proxies, and keeps them for its next run. They come from the
 * engine's constructors, so that they share the hidden classes of live ones. Objects of other
 * classes would slow the engine's functions down for the game too.
 */
export class Spares {
  private readonly bodies: Body[] = [];
  private readonly fixtures: Fixture[] = [];
  private readonly proxies: FixtureProxy[] = [];
  private readonly Body: new (
    world: World,
    def: object,
  ) => Body;

  constructor(private readonly world: World) {
    // `createBody` refuses in mid-step, which is when fixed bodies join.
    this.Body = world.createBody().constructor as typeof this.Body;
    world.m_bodyList = null;
  }

  /** A body with no fixtures, contacts or joints, and any state. */
  body(): Body {
    return this.bodies.pop() ?? new this.Body(this.world, {});
  }

  /** A copy of a live fixture, with no proxies yet. */
  fixture(source: Fixture, body: Body): Fixture {
    const copy =
      this.fixtures.pop() ?? new (engineClass(source, "createProxies"))(body, NO_SHAPE, {});
    copy.m_body = body;
    copy.m_next = null;
    copy.m_userData = source;
    copy.m_shape = source.m_shape;
    copy.m_proxyCount = source.m_proxyCount;
    copy.m_friction = source.m_friction;
    copy.m_restitution = source.m_restitution;
    copy.m_density = source.m_density;
    copy.m_isSensor = source.m_isSensor;
    copy.m_filterGroupIndex = source.m_filterGroupIndex;
    copy.m_filterCategoryBits = source.m_filterCategoryBits;
    copy.m_filterMaskBits = source.m_filterMaskBits;
    return copy;
  }

  /** A copy of a live proxy, for a fixture's copy. */
  proxy(source: FixtureProxy, fixture: Fixture): FixtureProxy {
    const { childIndex } = source;
    const EngineProxy = source.constructor as new (fixture: Fixture, child: number) => FixtureProxy;
    const copy = this.proxies.pop() ?? new EngineProxy(fixture, childIndex);
    copy.fixture = fixture;
    copy.childIndex = childIndex;
    copy.proxyId = source.proxyId;
    // The live proxy's own box is not moved by `shiftOrigin`.
    fixture.m_shape.computeAABB(copy.aabb, fixture.m_body.m_xf, childIndex);
    return copy;
  }

  keepBody(body: Body): void {
    body.m_prev = body.m_next = body.m_fixtureList = body.m_contactList = body.m_jointList = null;
    body.m_destroyed = body.m_islandFlag = false;
    body.m_userData = null;
    if (!Object.hasOwn(body, "shouldCollide")) this.bodies.push(body);
  }

  keepFixture(fixture: Fixture): void {
    const { m_proxies: proxies } = fixture;
    // A fixed chain has proxies for a few of its edges only.
    if (proxies.length > 1) fixture.m_proxies = [];
    else if (proxies.length) this.proxies.push(proxies.pop() as FixtureProxy);
    fixture.m_userData = null;
    if (!Object.hasOwn(fixture, "shouldCollide")) this.fixtures.push(fixture);
  }
}
