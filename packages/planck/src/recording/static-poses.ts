import { fingerprint } from "truearc/adapter";
import type { Body, Contact } from "../engine/internals.js";
import type { WorldCopy } from "../shadow/copy.js";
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

function staticEnd({ m_fixtureA: a, m_fixtureB: b }: Contact): Body | undefined {
  if (a.m_body.m_type === "static") return a.m_body;
  return b.m_body.m_type === "static" ? b.m_body : undefined;
}

const otherEnd = ({ m_fixtureA: a, m_fixtureB: b }: Contact, end: Body) =>
  a.m_body === end ? b.m_body : a.m_body;

/**
 * Reports static bodies as side channels. An impact advances the sweep of each static body near the
 * mover, which can change the last bits of its pose for every other body that meets it. The live
 * body stands for that channel, and its sweep for the time of its last impact.
 */
export class StaticPoses {
  /** The copies that may have changed, with their hashes as the live world had them. */
  readonly written = new Map<Body, number>();
  /** The static bodies that a sleeper had a contact with as the search for impacts began, each followed by that sleeper. */
  private readonly dormant: Body[] = [];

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

  /** The contacts whose shapes are apart have their `m_toiFlag` set. */
  beforeImpacts(): void {
    for (let contact = this.worldCopy.world.m_contactList; contact; contact = contact.m_next) {
      const fixed = staticEnd(contact);
      if (!fixed) continue;
      const mover = otherEnd(contact, fixed);
      if (!contact.m_toiFlag) this.use(fixed, mover, false);
      if (!mover.m_awakeFlag) this.dormant.push(fixed, mover);
    }
  }

  /** The bodies that took part have an `alpha0`. */
  afterImpacts(): void {
    const { dormant } = this;
    const { world, host, bodyMap } = this.worldCopy;
    for (let contact = world.m_contactList; contact; contact = contact.m_next) {
      const fixed = staticEnd(contact);
      const mover = fixed && otherEnd(contact, fixed);
      if (fixed && mover?.m_sweep.alpha0) this.use(fixed, mover, true);
    }
    // A body that is woken here starts from the time of the last impact on the static body, whatever its pose.
    for (let mover = dormant.pop(); mover; mover = dormant.pop()) {
      const fixed = dormant.pop() as Body;
      if (mover.m_awakeFlag) host.reads(bodyMap.original(fixed).m_sweep, bodyMap.original(mover));
    }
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
