import { fingerprint } from "truearc/adapter";
import type { Body, Contact } from "../engine/internals.js";
import type { WorldCopy } from "../shadow/copy.js";
import type { ImpactWatcher } from "../shadow/shortcuts.js";
import { survivesAdvance } from "./body-state.js";

/** A hash of every bit of a static body that another body can change. */
export function poseHash({ m_sweep: { c, c0, a, a0 }, m_xf: { p, q } }: Body): number {
  fingerprint.add(c.x).add(c.y).add(a).add(c0.x).add(c0.y).add(a0);
  return fingerprint.add(p.x).add(p.y).add(q.s).add(q.c).take();
}

/**
 * Whether the solver would leave a static body as it is. It works the transform out again from the
 * angle, and takes away any velocity as an island falls asleep.
 */
function survivesSolving(body: Body): boolean {
  const { c, c0, a, a0 } = body.m_sweep;
  const { p, q } = body.m_xf;
  if (body.m_linearVelocity.x || body.m_linearVelocity.y || body.m_angularVelocity) return false;
  if (c0.x !== c.x || c0.y !== c.y || a0 !== a || p.x !== c.x || p.y !== c.y) return false;
  return a ? q.s === Math.sin(a) && q.c === Math.cos(a) : !q.s && q.c === 1;
}

/**
 * Reports static bodies as side channels. An impact advances the sweep of each static body near the
 * mover, which can change the last bits of its pose for every other body that meets it. The live
 * body stands for that channel, and its sweep for the time of its last impact.
 */
export class StaticPoses implements ImpactWatcher {
  /** The copies that may have changed, with their hashes as the live world had them. */
  private written = new Map<Body, number>();
  /** Contacts between a static body and one that slept as the search for impacts began. */
  private readonly dormant: Contact[] = [];

  constructor(private readonly worldCopy: WorldCopy) {}

  /** What the steps so far have added to the sum of all static bodies' hashes. */
  change(): number {
    let sum = 0;
    for (const [copy, before] of this.written) sum = (sum + poseHash(copy) - before) | 0;
    return sum;
  }

  beforeStep(): void {
    const { world } = this.worldCopy;
    for (let joint = world.m_jointList; joint; joint = joint.m_next)
      this.use(joint.m_bodyA, joint.m_bodyB, false);
    // The search for impacts tells which of the others were close enough to begin in this step.
    const all = !world.m_continuousPhysics;
    for (let contact = world.m_contactList; contact; contact = contact.m_next) {
      if (all || contact.m_touchingFlag)
        this.use(contact.m_fixtureA.m_body, contact.m_fixtureB.m_body, false);
    }
  }

  beforeImpacts(grounded: readonly Contact[]): void {
    for (const contact of grounded) {
      const { m_body: a } = contact.m_fixtureA;
      const { m_body: b } = contact.m_fixtureB;
      if (!contact.m_toiFlag) this.use(a, b, false);
      if (!(a.m_type === "static" ? b : a).m_awakeFlag) this.dormant.push(contact);
    }
  }

  afterImpacts(grounded: readonly Contact[]): void {
    for (const contact of grounded) {
      const { m_body: a } = contact.m_fixtureA;
      const { m_body: b } = contact.m_fixtureB;
      if ((a.m_type === "static" ? b : a).m_sweep.alpha0) this.use(a, b, true);
    }
    // A body that is woken here starts from the time of the last impact on the static body, whatever its pose.
    for (let contact = this.dormant.pop(); contact; contact = this.dormant.pop()) {
      const { m_body: a } = contact.m_fixtureA;
      const { m_body: b } = contact.m_fixtureB;
      const [fixed, mover] = a.m_type === "static" ? [a, b] : [b, a];
      if (!mover.m_awakeFlag) continue;
      const { host, bodyMap } = this.worldCopy;
      host.reads(bodyMap.original(fixed).m_sweep, bodyMap.original(mover));
    }
  }

  forget(copy: Body): void {
    this.written.delete(copy);
  }

  clear(): void {
    this.written = new Map();
    this.dormant.length = 0;
  }

  /** One of two bodies, if it is static, is met by the other, and in an `impact` is advanced. */
  private use(a: Body, b: Body, impact: boolean): void {
    const fixed = a.m_type === "static" ? a : b;
    const mover = fixed === a ? b : a;
    if (fixed.m_type !== "static") return;
    const { host, bodyMap } = this.worldCopy;
    if (impact) host.writes(bodyMap.original(fixed).m_sweep, bodyMap.original(mover));
    const settled = survivesSolving(fixed);
    if (settled && survivesAdvance(fixed)) return;
    const live = bodyMap.original(fixed);
    host.reads(live, bodyMap.original(mover));
    if (settled && !impact) return;
    host.writes(live, bodyMap.original(mover));
    if (!this.written.has(fixed)) this.written.set(fixed, poseHash(live));
  }
}
