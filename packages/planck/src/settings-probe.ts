import { engineClass, fingerprint } from "truearc/adapter";
import type { Body, Contact, Joint, Shape, World } from "./internals/index.js";
import { engineClassOf } from "./joints.js";
import type { Overrides } from "./overrides.js";
import { HUGE, type ProbeWorld } from "./probe-world.js";

/** The number from which a test fails. Once it is found, two tests show that it has not moved. */
class Threshold {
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

/** So short a step that no cap acts in it. */
const INSTANT = 1 / HUGE;

/** The size of the two shapes when they are to be apart. They stand one unit from each other. */
const SMALL = 0.1;

/** planck's `ManifoldType.e_circles`. */
const BETWEEN_CIRCLES = 0;

/** The joints whose solvers read the angular settings. The first reads them all. */
const ANGULAR_JOINTS = ["revolute-joint", "prismatic-joint", "weld-joint"];

/**
 * Measures the game's `Settings`, which cannot be reached from a world, by what the engine's own code
 * does to a few private bodies. The limits on iterations of the distance and time of impact
 * routines cannot be measured, since no simple pair of shapes reaches them.
 */
export class SettingsProbe {
  private readonly anchor: Body;
  private readonly body: Body;
  private contact?: Contact;
  private joint?: Joint;

  /** `world` is an empty one. */
  constructor(
    private readonly live: World,
    private readonly world: World,
    private readonly probe: ProbeWorld,
    private readonly overrides: Overrides,
  ) {
    this.anchor = world.createBody({ position: { x: -1, y: 0 } });
    this.body = world.createBody({ type: "dynamic" });
    this.body.m_invI = 1;
  }

  private readonly sleepSpeed = new Threshold(
    (v) => !!this.probe.coast(v, 0, 0, INSTANT).m_sleepTime,
  );
  private readonly sleepSpin = new Threshold(
    (w) => !!this.probe.coast(0, w, 0, INSTANT).m_sleepTime,
  );
  private readonly sleepTime = new Threshold((t) => this.probe.coast(0, 0, t, INSTANT).m_awakeFlag);
  private readonly slop = new Threshold((depth) => !this.push(depth, false));
  private readonly bounceSpeed = new Threshold((speed) => !this.bounces(speed));
  private readonly subSteps = new Threshold((count) => this.takesSubStep(Math.ceil(count)));
  private readonly angularSlop = new Threshold((angle) => this.straightens(angle));

  timeToSleep(): number {
    return this.sleepTime.measure();
  }

  /** 0 in a world whose shapes cannot collide. */
  linearSlop(): number {
    return this.hasContact() ? this.slop.measure() : 0;
  }

  /** A hash of all that it can measure. */
  measure(): number {
    const { maxTranslation, maxRotation } = this.probe.limits();
    const { margin, lookAhead } = this.probe.padding();
    const values = [maxTranslation, maxRotation, margin, lookAhead, this.timeToSleep()];
    values.push(this.sleepSpeed.measure(), this.sleepSpin.measure());
    if (this.hasContact()) {
      const slop = this.slop.measure();
      const shallow = 2 * slop + 1e-6;
      values.push(
        slop,
        this.push(shallow, false),
        this.push(shallow, true),
        this.push(HUGE, false),
      );
      values.push(this.bounceSpeed.measure(), this.subSteps.measure());
    }
    if (this.hasJoint()) {
      values.push(this.angularSlop.measure());
      this.straightens(Math.PI);
      values.push(this.body.c_position.a);
    }
    for (const value of values) fingerprint.add(value);
    return fingerprint.take();
  }

  /** Makes the contact once the live world has a shape to give the class: every contact has a solid one. */
  private hasContact(): boolean {
    const sample = this.contact ? undefined : solidShapeIn(this.live);
    if (sample) {
      const shape = new (engineClass(sample, "computeAABB"))();
      shape._setAsBox?.(SMALL, SMALL);
      const [a, b] = [this.anchor, this.body].map((body) => body.createFixture(shape));
      if (!this.overrides.plainFixtureFilter(b)) b.shouldCollide = () => true;
      if (!this.overrides.plainBodyFilter(this.body)) this.body.shouldCollide = () => true;
      this.world.createContact(a.m_proxies[0], b.m_proxies[0]);
      this.contact = this.world.m_contactList as Contact;
      this.contact.m_restitution = 1;
    }
    return !!this.contact;
  }

  private hasJoint(): boolean {
    const rank = (joint?: Joint) => ANGULAR_JOINTS.indexOf(joint?.m_type ?? "") + 1 || Infinity;
    for (let joint = this.live.m_jointList; joint && rank(this.joint) > 1; joint = joint.m_next) {
      const EngineJoint = rank(joint) < rank(this.joint) && engineClassOf(joint);
      if (!EngineJoint) continue;
      const locked = { enableLimit: true, lowerAngle: 0, upperAngle: 0, referenceAngle: 0 };
      this.joint = new EngineJoint({ bodyA: this.anchor, bodyB: this.body, ...locked });
    }
    return !!this.joint;
  }

  /** Readies the solver for the body, at the origin, and the anchor, `distance` to its left. */
  private place(distance: number, speed: number, angle: number): void {
    const { c_position: position, c_velocity: velocity } = this.body;
    this.anchor.c_position.c.x = -distance;
    position.c.x = position.c.y = velocity.v.y = velocity.w = 0;
    position.a = angle;
    velocity.v.x = -speed;
  }

  /** The contact, as one between two circles that overlap by `depth`. */
  private overlapping(depth: number, speed: number): Contact {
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
  private push(depth: number, atImpact: boolean): number {
    const { world, anchor, body } = this;
    const contact = this.overlapping(depth, 0);
    if (atImpact) contact.solvePositionConstraintTOI(world.s_step, anchor, body);
    else contact.solvePositionConstraint(world.s_step);
    return body.c_position.c.x;
  }

  private bounces(speed: number): boolean {
    const contact = this.overlapping(0, speed);
    contact.initVelocityConstraint(this.world.s_step);
    return contact.v_points[0].velocityBias > 0;
  }

  /** Whether a contact that has had `count` impacts in a step is given another. */
  private takesSubStep(count: number): boolean {
    const { world } = this;
    const contact = this.contact as Contact;
    contact.m_fixtureA.m_shape.m_radius = SMALL;
    contact.m_enabledFlag = contact.m_toiFlag = true;
    contact.m_toi = 0;
    contact.m_toiCount = count;
    world.m_stepComplete = false;
    world.m_solver.solveWorldTOI(world.s_step);
    return !contact.m_toiFlag;
  }

  /** Whether a joint that allows no turn counts as solved at this angle. */
  private straightens(angle: number): boolean {
    const joint = this.joint as Joint;
    this.place(0, 0, angle);
    joint.initVelocityConstraints(this.world.s_step);
    return joint.solvePositionConstraints(this.world.s_step);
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
