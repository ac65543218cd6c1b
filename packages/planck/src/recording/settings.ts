import { fingerprint } from "truearc/adapter";
import { SMALL, Threshold } from "../engine/contact-probe.js";
import type { Contact, Joint } from "../engine/internals.js";
import type { Planck } from "../engine/planck.js";
import { HUGE } from "../engine/probe-world.js";
import { engineClassOf } from "../shadow/joints.js";

/** So short a step that no cap acts in it. */
const INSTANT = 1 / HUGE;

/** The joints whose solvers read the angular settings. The first reads them all. */
const ANGULAR_JOINTS = ["revolute-joint", "prismatic-joint", "weld-joint"];

/**
 * Measures the game's `Settings`, which cannot be reached from a world, by what the engine's own code
 * does to a few private bodies. The limits on iterations of the distance and time of impact
 * routines cannot be measured, since no simple pair of shapes reaches them.
 */
export class SettingsProbe {
  private joint?: Joint;

  constructor(private readonly engine: Planck) {}

  private readonly sleepSpeed = new Threshold(
    (v) => !!this.engine.probe.glide(v, 0, 0, INSTANT).m_sleepTime,
  );
  private readonly sleepSpin = new Threshold(
    (w) => !!this.engine.probe.glide(0, w, 0, INSTANT).m_sleepTime,
  );
  private readonly sleepTime = new Threshold(
    (t) => this.engine.probe.glide(0, 0, t, INSTANT).m_awakeFlag,
  );
  private readonly bounceSpeed = new Threshold((speed) => !this.bounces(speed));
  private readonly subSteps = new Threshold((count) => this.takesSubStep(Math.ceil(count)));
  private readonly angularSlop = new Threshold((angle) => this.straightens(angle));

  timeToSleep(): number {
    return this.sleepTime.measure();
  }

  /** A hash of all that it can measure. */
  measure(): number {
    const { maxTranslation, maxRotation } = this.engine.probe.limits();
    const { margin, lookAhead } = this.engine.probe.padding();
    const values = [maxTranslation, maxRotation, margin, lookAhead, this.timeToSleep()];
    values.push(this.sleepSpeed.measure(), this.sleepSpin.measure());
    const { pair } = this.engine;
    if (pair.hasContact()) {
      const slop = pair.linearSlop();
      const shallow = 2 * slop + 1e-6;
      values.push(
        slop,
        pair.push(shallow, false),
        pair.push(shallow, true),
        pair.push(HUGE, false),
      );
      values.push(this.bounceSpeed.measure(), this.subSteps.measure());
    }
    if (this.hasJoint()) {
      values.push(this.angularSlop.measure());
      this.straightens(Math.PI);
      values.push(pair.body.c_position.a);
    }
    for (const value of values) fingerprint.add(value);
    return fingerprint.take();
  }

  private hasJoint(): boolean {
    const { live, pair } = this.engine;
    const rank = (joint?: Joint) => ANGULAR_JOINTS.indexOf(joint?.m_type ?? "") + 1 || Infinity;
    for (let joint = live.m_jointList; joint && rank(this.joint) > 1; joint = joint.m_next) {
      const EngineJoint = rank(joint) < rank(this.joint) && engineClassOf(joint);
      if (!EngineJoint) continue;
      const locked = { enableLimit: true, lowerAngle: 0, upperAngle: 0, referenceAngle: 0 };
      this.joint = new EngineJoint({ bodyA: pair.anchor, bodyB: pair.body, ...locked });
    }
    return !!this.joint;
  }

  private bounces(speed: number): boolean {
    const { pair } = this.engine;
    const contact = pair.overlapping(0, speed);
    contact.initVelocityConstraint(pair.world.s_step);
    return contact.v_points[0].velocityBias > 0;
  }

  /** Whether a contact that has had `count` impacts in a step is given another. */
  private takesSubStep(count: number): boolean {
    const { pair } = this.engine;
    const { world } = pair;
    const contact = pair.contact as Contact;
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
    const { pair } = this.engine;
    pair.place(0, 0, angle);
    joint.initVelocityConstraints(pair.world.s_step);
    return joint.solvePositionConstraints(pair.world.s_step);
  }
}
