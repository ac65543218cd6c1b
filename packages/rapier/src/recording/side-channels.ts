// The ways in which bodies that never meet change each other's last bits, from 0.20 on. Most come down to
// the order in which the solver takes a body's constraints. The other is the step in which a body falls
// asleep: bodies that have parted may share an island until it is split, and one is split in each step.
import { type Box, grown, lastBits, overlap } from "truearc/adapter";
import { type Collider, DYNAMIC, FIXED, pairKey } from "../engine/internals.js";
import type { CopyRef } from "../shadow/copy-ref.js";
import type { OpenShadow, StepCheck } from "../shadow/open-shadow.js";
import type { BodyRef } from "../world/body-ref.js";
import type { WorldRef } from "../world/world-ref.js";

const RESHUFFLED = lastBits("Leaving sleepers out has changed the order of Rapier's lists");

/** Every body that is awake has a hand in it. */
const FAR_BODIES = {};

/**
 * The solver sorts constraints into colours, in each of which a body is at most once. It takes the colours
 * that are at least this large ahead of the others.
 */
const LARGE_CONTACT_COLOUR = 125;
const LARGE_JOINT_COLOUR = 64;

/** Whether a world has enough bodies, or enough joints, for a large colour. */
export interface Crowding {
  contacts: boolean;
  joints: boolean;
}

export function crowdingOf(worldRef: WorldRef, movers: number): Crowding {
  return { contacts: movers >= LARGE_CONTACT_COLOUR, joints: mayFillJointColour(worldRef) };
}

/** A joint between two dynamic bodies takes up both in its colour, so a rope fills one at half its length. */
function mayFillJointColour(worldRef: WorldRef): boolean {
  const { impulseJoints } = worldRef.world;
  if (impulseJoints.len() < LARGE_JOINT_COLOUR) return false;
  const linked = new Set<BodyRef>();
  let anchored = 0;
  return impulseJoints.getAll().some((joint) => {
    const ends = [joint.body1(), joint.body2()].map((body) => worldRef.refOf(body));
    if (ends.some(({ type }) => type !== DYNAMIC)) anchored++;
    else for (const end of ends) linked.add(end);
    return anchored + linked.size / 2 >= LARGE_JOINT_COLOUR;
  });
}

/**
 * Whether the order of a body's constraints in the last step depended on far bodies. With `roughly`, pairs
 * that are merely near may count, which is cheaper to tell.
 */
function isOrderShared(
  worldRef: WorldRef,
  mover: CopyRef,
  crowding: Crowding,
  roughly: boolean,
): boolean {
  const { joints } = mover;
  const pairs = mover.pairs();
  const mayRival = crowding.contacts && joints + pairs.length / 2 > 1;
  if (mayRival && roughly) return true;
  if (!mayRival && !pairs.some((each) => worldRef.ownerOf(each).geometry.composite)) return false;
  // A pair has a manifold for each piece of a shape. All but its first go in one list for the whole world.
  let [touching, extra] = [joints, 0];
  for (let i = 0; i < pairs.length; i += 2) {
    const manifolds = worldRef.manifolds(pairs[i], pairs[i + 1]);
    touching += Math.min(manifolds, 1);
    extra += Math.max(manifolds - 1, 0);
  }
  return extra > 1 || (crowding.contacts && touching > 1);
}

/**
 * Finds a mover for which two contacts began together with one other body, all bare colliders counting as
 * one. They are coloured in the order of a list that every moving body reshuffles.
 */
function findTie(worldRef: WorldRef, started: readonly Collider[][]): BodyRef | undefined {
  if (started.length < 2) return undefined;
  const seen = new Set<number>();
  for (const [a, b] of started) {
    if (a.isSensor() || b.isSensor()) continue;
    const owners = [worldRef.ownerOf(a), worldRef.ownerOf(b)];
    const first = owners[0].rigid ?? owners[1].rigid;
    const second = owners[1].rigid ?? first;
    if (!first || !second) continue;
    // No body has a contact with itself, so that key is free to stand for the bare colliders.
    const key = pairKey(first.handle, second.handle);
    if (seen.has(key)) return owners.find(({ type }) => type !== FIXED);
    seen.add(key);
  }
  return undefined;
}

/** Tells the host of each step that has depended on far bodies. */
export class SideChannels implements StepCheck {
  private readonly crowding: Crowding;
  /** False if no number of contacts could make their order depend on far bodies. */
  private readonly countsContacts: boolean;
  /** True for one mover that is sure to have an island to itself, as it was not awake. */
  private readonly isAlone: boolean;
  /** The movers with CCD whose sweep in the step under way has several targets. Their order is the broadphase's. */
  private readonly bullets: CopyRef[] = [];
  /** True once a prediction has depended on far bodies, which its host needs to hear only once. */
  private hasTold = false;

  constructor(private readonly shadow: OpenShadow) {
    const { live, view, movers } = shadow;
    const [first] = movers.values();
    this.crowding = crowdingOf(live, view.movers.length);
    this.countsContacts = this.crowding.contacts || live.hasComposite;
    this.isAlone = movers.size === 1 && !first.source.awake;
  }

  beforeMove(mover: CopyRef): void {
    const { view } = this.shadow;
    const isBullet = mover.hasCcd && mover.maySweep(view.timestep);
    if (isBullet && this.countIn(mover.reach(view), mover) > 1) this.bullets.push(mover);
  }

  afterStep(moved: readonly CopyRef[], fellAsleep: readonly CopyRef[]): void {
    const { copy, host, view, contacts, hasLeapt } = this.shadow;
    for (const { original } of moved) host.writes(FAR_BODIES, original);
    // Only a sweep that has stopped the body leaves it beside a target.
    for (const bullet of this.bullets.splice(0))
      if (this.countIn(bullet.reach(view, 0), bullet)) this.tell(bullet);
    const tied = findTie(copy, contacts.started);
    if (tied) this.tell(tied);
    if (!copy.build.modern) return;
    if (!this.isAlone) for (const mover of fellAsleep) this.tell(mover, false);
    for (const mover of moved)
      if ((!this.hasTold || hasLeapt) && this.sharesOrder(mover)) this.tell(mover);
  }

  private sharesOrder(mover: CopyRef): boolean {
    const { copy, host } = this.shadow;
    if (mover.type !== DYNAMIC) return false;
    if (mover.joints && this.crowding.joints) return true;
    return this.countsContacts && isOrderShared(copy, mover, this.crowding, host.persistent);
  }

  /** How many colliders of other bodies may be in a box. */
  private countIn(box: Box, mover: CopyRef): number {
    const { view, movers } = this.shadow;
    let count = 0;
    view.fixturesIn(box, () => count++);
    for (const other of movers.values()) {
      if (other === mover || !other.movable) continue;
      if (overlap(grown(other.measure(), view.timestep * other.topSpeed), box))
        count += other.geometry.parts.length;
    }
    return count;
  }

  private tell({ original }: BodyRef, byOrder = true): void {
    const { host, pruner, hasLeapt } = this.shadow;
    if (byOrder && hasLeapt) host.needsEveryStep();
    host.reads(FAR_BODIES, original);
    this.hasTold = !!host.subject;
    if (!host.subject && pruner.omitted.size) host.doubt(RESHUFFLED, original);
  }
}
