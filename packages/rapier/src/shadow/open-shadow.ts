import type { ShadowHost } from "truearc/adapter";
import { type Body, COLLISION_EVENTS, type EventQueue } from "../engine/internals.js";
import type { BodyRef } from "../world/body-ref.js";
import { Contacts } from "../world/contacts.js";
import { widen } from "../world/geometry.js";
import type { Live } from "../world/live.js";
import { hasLeftContact, type RapierView } from "../world/view.js";
import { Copy } from "./copy.js";
import type { CopyRef } from "./copy-ref.js";
import { SnapshotDoubts } from "./doubts.js";
import { openPassage } from "./ignore.js";
import { GameListeners } from "./listeners.js";
import { Pruner } from "./pruner.js";

/** Looks at each step of a shadow for what the core has to be told. */
export interface StepCheck {
  /** A mover may be about to move. */
  beforeMove(mover: CopyRef, view: RapierView): void;
  /** These have moved, or have just fallen asleep. */
  afterStep(moved: readonly CopyRef[], fellAsleep: readonly CopyRef[]): void;
}

/** Asking the broadphase for a body's neighbours costs about as much as reading this many bodies. */
const QUERY_READS = 8;

/** Steps a copy for one opening of a shadow, and keeps its host informed. */
export class OpenShadow {
  readonly copy: Copy;
  /** By live body, in the live order. */
  readonly movers = new Map<Body, CopyRef>();
  readonly pruner: Pruner;
  readonly contacts: Contacts;
  readonly doubts: SnapshotDoubts;
  readonly checks: StepCheck[];
  /** True once the engine has missed some steps, and so may list its pairs in another order. */
  hasLeapt = false;
  private readonly listeners: GameListeners;
  /**
   * False if the copy is the whole world and meets things just as the live one will. The host then hears of a
   * body when it is touched or wakes, and nothing needs the movers' boxes.
   */
  private readonly needsBoxes: boolean;
  /** The movers whose contacts the host wants to know about, if they are few. */
  private readonly heard?: CopyRef[];
  /** The number of joints in the copy when the movers' were counted. A copy only loses joints. */
  private joints = -1;

  constructor(
    readonly live: Live,
    public view: RapierView,
    bodies: readonly Body[],
    readonly host: ShadowHost<Body>,
    private readonly queue: EventQueue,
  ) {
    const copy = new Copy(live, view.snapshot(), view.timestep);
    this.copy = copy;
    this.contacts = new Contacts(copy, host, live.journal.hooked, live.asked);
    this.listeners = new GameListeners(live, copy, host);
    if (live.usesHooks) this.contacts.game = this.listeners;
    const held = new Set(bodies);
    for (const body of held.size > 1 ? view.bodies : held) if (held.has(body)) this.hold(body);
    this.countJoints();
    const movers = [...this.movers.values()];
    this.doubts = new SnapshotDoubts(live, copy, host, movers);
    this.checks = [this.doubts];
    this.pruner = new Pruner(live, copy, this.movers, view, host.persistent);
    const { persistent, traced, solving, ignores } = host;
    this.needsBoxes = !!(persistent || traced || solving || ignores || this.pruner.omitted.size);
    const heard = movers.filter(({ original }) => host.hears(original));
    // With sub-steps of CCD, a contact can begin far from where the step found its bodies.
    if (heard.length * QUERY_READS < movers.length && view.coupling !== "all") this.heard = heard;
  }

  step(): void {
    const { copy, host, queue, contacts } = this;
    contacts.beginStep();
    this.prepareMovers();
    if (host.solving) contacts.ask([...this.movers.values()], this.view.fixturesIn, host.ignores);
    if (host.ignores) openPassage(this, host.ignores);
    copy.step(queue, contacts.hooks);
    queue.drainCollisionEvents(this.hear);
    for (const pair of contacts.started)
      for (const each of pair) host.meet(copy.ownerOf(each).original);
    contacts.report();
    this.countJoints();
    this.listeners.endStep(queue);
    this.lookBack();
  }

  private readonly hear = (a: number, b: number, started: boolean): void => {
    if (this.contacts.hear(a, b, started)) this.listeners.hear(a, b);
  };

  private hold(body: Body): void {
    const { copy } = this;
    const mover = copy.find(body) as CopyRef;
    const { rigid, source } = mover;
    this.movers.set(body, mover);
    mover.moving = mover.awake;
    mover.hasCcd = !!rigid?.isCcdEnabled();
    if (source.load) Object.assign(copy.loadOf(mover), source.load);
    // Any edit of its colliders would end that contact, which the live world goes on having.
    if (body !== this.host.subject && hasLeftContact(copy, mover)) return;
    for (const collider of copy.collidersOf(mover))
      collider.setActiveEvents(collider.activeEvents() | COLLISION_EVENTS);
  }

  /** A contact is reported with its bodies as they were before the step, so those that may have one are read now. */
  private prepareMovers(): void {
    const { copy, view, heard, needsBoxes } = this;
    for (const mover of this.movers.values()) {
      // The broadphase has yet to hear of a body that was placed, and does not know how far a bullet will get.
      if (!heard || mover.placed || mover.hasCcd) mover.read();
      if (needsBoxes) widen(mover.start, mover.measure(), view.slack);
      const mayMove =
        mover.moving || (copy.changed && (mover.placed ? mover.enabled : mover.awake));
      if (!mayMove) continue;
      if (needsBoxes) this.lookAhead(mover);
      for (const check of this.checks) check.beforeMove(mover, view);
    }
    if (heard && !needsBoxes) for (const mover of heard) this.readNeighbours(mover);
  }

  private readNeighbours(mover: CopyRef): void {
    const { copy } = this;
    const [minX, minY, maxX, maxY] = mover.reach(this.view);
    if (minX > maxX) return;
    copy.world.collidersWithAabbIntersectingAabb(
      { x: (minX + maxX) / 2, y: (minY + maxY) / 2 },
      { x: (maxX - minX) / 2, y: (maxY - minY) / 2 },
      (collider) => !collider || !!copy.ownerOf(collider).read(),
    );
  }

  /** Tells the host what a mover may reach in the coming step. */
  private lookAhead(mover: CopyRef): void {
    const { view } = this;
    const reach = mover.reach(view);
    view.fixturesIn(reach, this.meetFixed);
    (this.host.stillOnly ? view.sleepersIn : view.moversIn)(reach, this.meetMover);
  }

  private readonly meetFixed = ({ ref }: { ref: BodyRef }) => {
    this.host.meet(ref.body);
    this.pruner.clearUnaccepted(ref.body);
  };

  private readonly meetMover = (ref: BodyRef) => {
    if (this.movers.has(ref.body)) return;
    this.host.meet(ref.body);
    this.pruner.clearAway(ref);
  };

  /** Finds the movers that the step has changed, and the sleepers that it has woken. */
  private lookBack(): void {
    const { copy, host } = this;
    const moved: CopyRef[] = [];
    const fellAsleep: CopyRef[] = [];
    // But for a contact, only an edit wakes a sleeper, or the waking of another in its island.
    let mayHaveWoken = copy.changed;
    for (const mover of this.movers.values()) {
      const { moving, placed } = mover;
      mover.moving = mover.awake;
      mover.placed = false;
      if (!moving && !placed && !mover.moving) continue;
      mover.outdate();
      moved.push(mover);
      if (!moving) mayHaveWoken = true;
      else if (!mover.moving && mover.movable) fellAsleep.push(mover);
    }
    copy.changed = false;
    if (mayHaveWoken && !this.needsBoxes && this.pruner.hasSleepers)
      copy.world.forEachActiveRigidBody((body) => host.meet(copy.refOf(body).original));
    for (const check of this.checks) check.afterStep(moved, fellAsleep);
  }

  private countJoints(): void {
    const joints = this.copy.world.impulseJoints.len();
    if (joints === this.joints) return;
    this.joints = joints;
    for (const mover of this.movers.values()) mover.joints = this.copy.countJoints(mover);
  }
}
