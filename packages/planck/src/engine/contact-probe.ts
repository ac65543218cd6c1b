import { engineClass } from "truearc/adapter";
import type { Body, Contact, Shape, World } from "./internals.js";
import type { Overrides } from "./overrides.js";
import { HUGE } from "./probe-world.js";

/** The number from which a test fails. Once it is found, two tests show that it has not moved. */
export class Threshold {
  private low = 0;
  private high = 0;

  constructor(private readonly passes: (value: number) => boolean) {}

  measure(): number {
    const { passes } = this;
    let { low, high } = this;
    if (high && (!low || passes(low)) && (high === HUGE || !passes(high))) return high;
    [low, high] = [0, HUGE];
    for (let middle = high / 2; low < middle && middle < high; middle = (low + high) / 2) {
      if (passes(middle)) low = middle;
      else high = middle;
    }
    [this.low, this.high] = [low, high];
    return high;
  }
}

/** The size of the two shapes when they are to be apart. They stand one unit from each other. */
export const SMALL = 0.1;

/** planck's `ManifoldType.e_circles`. */
const BETWEEN_CIRCLES = 0;

/** Two bodies in a private world, by whose contact the engine's own code shows the game's `Settings`. */
export class ContactProbe {
  readonly anchor: Body;
  readonly body: Body;
  contact?: Contact;
  private readonly slop = new Threshold((depth) => !this.push(depth, false));

  /** `world` is an empty one. */
  constructor(
    private readonly live: World,
    readonly world: World,
    private readonly overrides: Overrides,
  ) {
    this.anchor = world.createBody({ position: { x: -1, y: 0 } });
    this.body = world.createBody({ type: "dynamic" });
    this.body.m_invI = 1;
  }

  /** 0 in a world whose shapes cannot collide. */
  linearSlop(): number {
    return this.hasContact() ? this.slop.measure() : 0;
  }

  /** Makes the contact once the live world has a shape to give the class: every contact has a solid one. */
  hasContact(): boolean {
    const sample = this.contact ? undefined : solidShapeIn(this.live);
    if (sample) {
      const shape = new (engineClass(sample, "computeAABB"))();
      shape._setAsBox?.(SMALL, SMALL);
      const [a, b] = [this.anchor, this.body].map((body) => body.createFixture(shape));
      // No filter that the game has put on a prototype is to be asked.
      if (!this.overrides.plainFixtureFilter(b)) b.shouldCollide = () => true;
      if (!this.overrides.plainBodyFilter(this.body)) this.body.shouldCollide = () => true;
      this.world.createContact(a.m_proxies[0], b.m_proxies[0]);
      this.contact = this.world.m_contactList as Contact;
      this.contact.m_restitution = 1;
    }
    return !!this.contact;
  }

  /** Readies the solver for the body, at the origin, and the anchor, `distance` to its left. */
  place(distance: number, speed: number, angle: number): void {
    const { c_position: position, c_velocity: velocity } = this.body;
    this.anchor.c_position.c.x = -distance;
    position.c.x = position.c.y = velocity.v.y = velocity.w = 0;
    position.a = angle;
    velocity.v.x = -speed;
  }

  /** The contact, as one between two circles that overlap by `depth`. */
  overlapping(depth: number, speed: number): Contact {
    const contact = this.contact as Contact;
    const { m_manifold: manifold } = contact;
    manifold.recycle();
    manifold.type = BETWEEN_CIRCLES;
    manifold.pointCount = 1;
    contact.m_fixtureA.m_shape.m_radius = (1 + depth) / 2;
    contact.initConstraint(this.world.s_step);
    this.place(1, speed, 0);
    return contact;
  }

  /** How far the position solver moves the body out of an overlap. */
  push(depth: number, atImpact: boolean): number {
    const { world, anchor, body } = this;
    const contact = this.overlapping(depth, 0);
    if (atImpact) contact.solvePositionConstraintTOI(world.s_step, anchor, body);
    else contact.solvePositionConstraint(world.s_step);
    return body.c_position.c.x;
  }
}

function solidShapeIn(world: World): Shape | undefined {
  for (let body = world.m_bodyList; body; body = body.m_next) {
    for (let fixture = body.m_fixtureList; fixture; fixture = fixture.m_next) {
      const { m_shape: shape } = fixture;
      if (shape.m_type === "circle" || shape.m_type === "polygon") return shape;
    }
  }
  return undefined;
}
