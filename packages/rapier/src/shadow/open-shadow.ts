import { type Box, emptyBox, type ShadowHost } from "truearc/adapter";
import {
  type Body,
  COLLISION_EVENTS,
  type Collider,
  type EventQueue,
} from "../engine/internals.js";
import type { Query } from "../world/body-index.js";
import type { BodyRef } from "../world/body-ref.js";
import { Contacts } from "../world/contacts.js";
import { widen } from "../world/geometry.js";
import type { Live } from "../world/live.js";
import { hasLeftContact, type RapierView } from "../world/view.js";
import { Copy } from "./copy.js";
import { SnapshotDoubts } from "./doubts.js";
import { HOOKED_SUBJECT, openPassage } from "./ignore.js";
import { GameListeners } from "./listeners.js";
import { Mover } from "./mover.js";
import { Pruner } from "./pruner.js";

/** Looks at each step of a shadow for what the core has to be told. */
export interface StepCheck {
  /** A mover is about to take a step, in which it stays within `reach`. */
  beforeMove(mover: Mover, reach: Box, view: RapierView): void;
  afterMove(mover: Mover, fellAsleep: boolean): void;
  afterStep(): void;
}

const area = emptyBox();

/** Steps a copy for one opening of a shadow, and keeps its host informed. */
export class OpenShadow {
  readonly copy: Copy;
  /** By live body, in the live order. */
  readonly movers = new Map<Body, Mover>();
  readonly pruner: Pruner;
  readonly contacts: Contacts;
  readonly doubts: SnapshotDoubts;
  readonly checks: StepCheck[];
  /** True once the engine has missed some steps, and so may list its pairs in another order. */
  hasLeapt = false;
  private readonly listeners: GameListeners;
  /** True if no live mover is left out, so that there is none to look for. */
  private readonly holdsAll: boolean;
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
    this.holdsAll =
      !host.persistent && view.movers.every((each) => held.has(each.body) || !each.enabled);
    this.doubts = new SnapshotDoubts(live, copy, host, [...this.movers.values()]);
    this.checks = [this.doubts];
    this.pruner = new Pruner(live, copy, this.movers);
    this.pruner.start(view, host.persistent);
  }

  step(): void {
    const { copy, host, queue, movers, contacts } = this;
    contacts.beginStep();
    for (const mover of movers.values()) this.lookAhead(mover);
    if (host.solving) this.ask();
    if (host.ignores) this.ignore(host.ignores);
    copy.step(queue, contacts.hooks);
    queue.drainCollisionEvents(this.hear);
    for (const pair of contacts.started)
      for (const each of pair) host.meet(copy.ownerOf(each).original);
    contacts.report();
    this.countJoints();
    for (const mover of movers.values()) this.lookBack(mover);
    copy.changed = false;
    this.listeners.endStep(queue);
    for (const check of this.checks) check.afterStep();
  }

  private readonly hear = (a: number, b: number, started: boolean): void => {
    if (this.contacts.hear(a, b, started)) this.listeners.hear(a, b);
  };

  private hold(body: Body): void {
    const { copy } = this;
    const ref = copy.find(body) as BodyRef;
    this.movers.set(body, new Mover(copy, ref));
    this.live.copies.set(ref.body, ref);
    const { load } = ref.source;
    if (load) Object.assign(copy.loadOf(ref), load);
    // Any edit of its colliders would end that contact, which the live world goes on having.
    if (body !== this.host.subject && hasLeftContact(copy, ref)) return;
    for (const collider of copy.collidersOf(ref))
      collider.setActiveEvents(collider.activeEvents() | COLLISION_EVENTS);
  }

  /** Tells the host what a mover may reach in the coming step. */
  private lookAhead(mover: Mover): void {
    const { view } = this;
    const { ref, start } = mover;
    const { outdated } = ref;
    if (outdated) ref.measure(ref.read().angle);
    ref.outdated = false;
    widen(start, ref.box, view.slack);
    if (outdated || (this.copy.changed && !mover.awake)) mover.awake = ref.awake;
    mover.stirred ||= mover.awake || outdated;
    if (!mover.awake && !(mover.stirred && ref.enabled)) return;
    widen(area, start, view.timestep * ref.topSpeed);
    view.fixturesIn(area, this.meetFixed);
    for (const check of this.checks) check.beforeMove(mover, area, view);
    if (this.holdsAll) return;
    // Whatever is awake has a recording of its own, which the core holds this one against.
    (this.host.subject ? view.moversIn : view.sleepersIn)(area, this.meetMover);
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

  private lookBack(mover: Mover): void {
    const { ref, awake: wasAwake } = mover;
    if (!mover.observe()) return;
    const fellAsleep = wasAwake && !mover.awake && ref.movable;
    for (const check of this.checks) check.afterMove(mover, fellAsleep);
  }

  private countJoints(): void {
    const joints = this.copy.world.impulseJoints.len();
    if (joints === this.joints) return;
    this.joints = joints;
    for (const mover of this.movers.values()) mover.joints = this.copy.countJoints(mover.ref);
  }

  private ask(): void {
    const { copy, movers, view } = this;
    const refs = Array.from(movers.values(), ({ ref }) => ref);
    const fixedIn: Query<Collider> = (box, visit) =>
      view.fixturesIn(box, ({ ref, part }) => {
        const collider = !movers.has(ref.body) && copy.collider(part.collider.handle);
        if (collider) visit(collider);
      });
    this.contacts.ask(refs, fixedIn, this.host.ignores);
  }

  private ignore(ignores: (a: Body, b: Body) => boolean): void {
    const { copy, view, contacts, movers, host } = this;
    const { subject } = host;
    const mover = subject && movers.get(subject);
    if (!mover) return;
    const passage = openPassage(copy, view, contacts, movers, mover, (other) =>
      ignores(subject, other),
    );
    contacts.ignored = passage.pairs;
    if (!passage.exact) host.doubt(HOOKED_SUBJECT, subject);
  }
}
