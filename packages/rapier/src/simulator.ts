import { type Box, emptyBox, extend, grown, overlap, type ShadowHost } from "truearc/adapter";
import type { Query } from "./body-index.js";
import { Contacts } from "./contacts.js";
import { Copy } from "./copy.js";
import { type Body, COLLISION_EVENTS, type Collider, type EventQueue, FIXED } from "./engine.js";
import type { Entry } from "./entry.js";
import { GameHooks } from "./game-hooks.js";
import { widen } from "./geometry.js";
import { openPassage, type Reach } from "./ignore.js";
import { JointDoubts } from "./joint-doubts.js";
import type { Live } from "./live.js";
import { Pruner } from "./pruner.js";
import type { RapierScene } from "./scene.js";
import {
  type Constraints,
  type Crowding,
  crowdingOf,
  FAR_BODIES,
  findTie,
  hasLeftContact,
  hasRivals,
  isBullet,
  isOrderShared,
  maySweep,
} from "./side-channels.js";
import type { Stage } from "./stage.js";

/** A body that a shadow simulates. After a step, `swept` is where it could have met another in it. */
export interface Mover extends Reach, Constraints {
  /** False while it sleeps undisturbed. */
  stirred: boolean;
  awake: boolean;
  /** True if its sweep in the step under way has more than one target. */
  hasTargets: boolean;
}

const area = emptyBox();

/** Steps a copy for one opening of a shadow, and keeps its host informed. */
export class Simulator {
  readonly copy: Copy;
  /** By live body, in the live order. */
  readonly movers = new Map<Body, Mover>();
  readonly pruner: Pruner;
  /** True if the live world is to get a launch too, which brings its sweeps up to date. */
  launched = false;
  private readonly contacts: Contacts;
  private readonly gameHooks?: GameHooks;
  private readonly crowding: Crowding;
  /** True for one mover that is sure to have an island to itself, as it was not awake. */
  private readonly isAlone: boolean;
  private readonly jointDoubts?: JointDoubts;
  /** True if no live mover is left out, so that there is none to look for. */
  private readonly holdsAll: boolean;
  /** False if no number of contacts could make their order depend on far bodies. */
  private readonly countsContacts: boolean;
  private exact = true;
  /** True once a prediction has depended on far bodies, which its host needs to hear only once. */
  private hasReadFarBodies = false;
  /** The number of joints in the copy when the movers' were counted. A copy only loses joints. */
  private joints = -1;

  constructor(
    private readonly live: Live,
    public scene: RapierScene,
    bodies: readonly Body[],
    private readonly host: ShadowHost<Body>,
    private readonly queue: EventQueue,
    stage: Stage,
  ) {
    const staged = host.subject && stage.snapshotFor(scene, bodies);
    this.copy = new Copy(live, staged ?? scene.snapshot(), scene.timestep);
    this.crowding = crowdingOf(live, scene.movers.length);
    this.countsContacts =
      !live.engine.modern || this.crowding.contacts || live.index.hasComposite();
    this.contacts = new Contacts(this.copy, host, live.journal.hooked, live.asked);
    if (live.usesHooks) this.contacts.game = this.gameHooks = new GameHooks(this.copy, host);
    const held = new Set(bodies);
    for (const body of held.size > 1 ? scene.bodies : held) if (held.has(body)) this.hold(body);
    this.countJoints();
    this.isAlone = held.size === 1 && !live.entryOf(bodies[0]).awake;
    this.holdsAll =
      !host.persistent && scene.movers.every((each) => held.has(each.body) || !each.enabled);
    if (live.engine.modern) this.jointDoubts = new JointDoubts(live, this.copy);
    this.pruner = new Pruner(live, this.copy, this.movers);
    if (staged) this.pruner.startBare();
    else this.pruner.start(scene, host.persistent);
    // A joint that went before the handle was made may have left its two ends in one island.
    if (live.known || !live.engine.modern) return;
    const loose = [...this.movers.values()].filter(({ entry }) => entry.type !== FIXED);
    this.exact = loose.length < 2 || !this.copy.hasLostJoints;
  }

  step(): void {
    const { copy, host, queue, movers, contacts } = this;
    contacts.beginStep();
    for (const mover of movers.values()) this.lookAhead(mover);
    if (host.solving) this.ask();
    if (host.ignores) this.ignore(host.ignores);
    copy.step(queue, contacts.hooks);
    queue.drainCollisionEvents(contacts.hear);
    for (const pair of contacts.started)
      for (const each of pair) host.meet(copy.ownerOf(each).original);
    contacts.report();
    this.countJoints();
    for (const mover of movers.values()) this.lookBack(mover);
    copy.changed = false;
    const tied = findTie(copy, contacts.started);
    if (tied) this.readsFarBodies(tied);
    if (this.gameHooks?.endStep() === false) this.exact = false;
    if (!this.exact) host.inexact();
  }

  private hold(body: Body): void {
    const { copy } = this;
    const entry = copy.find(body) as Entry;
    const mover = {
      entry,
      swept: emptyBox(),
      stirred: true,
      awake: entry.awake,
      hasTargets: false,
      pairs: [],
      joints: 0,
    };
    this.movers.set(body, mover);
    this.live.copies.set(entry.body, entry);
    if (!this.host.subject) this.listPairs(mover);
    const { load } = entry.source;
    if (load) Object.assign(copy.loadOf(entry), load);
    if (hasLeftContact(copy, entry)) {
      this.exact = false;
      // Any edit of its colliders would end that contact, which the live world goes on having.
      if (body !== this.host.subject) return;
    }
    for (const collider of copy.collidersOf(entry))
      collider.setActiveEvents(collider.activeEvents() | COLLISION_EVENTS);
  }

  /** Tells the host what a mover may reach in the coming step. */
  private lookAhead(mover: Mover): void {
    const { scene } = this;
    const { entry, swept } = mover;
    const mayDiffer = entry.outdated || (this.copy.changed && !mover.awake);
    if (entry.outdated) entry.observe();
    widen(swept, entry.box, scene.slack);
    if (mayDiffer) mover.awake = entry.awake;
    mover.stirred ||= mover.awake;
    if (!mover.awake && !(mover.stirred && entry.enabled)) return;
    widen(area, swept, scene.timestep * entry.pace);
    scene.fixturesIn(area, this.meetFixed);
    mover.hasTargets = isBullet(entry, scene.timestep) && this.countIn(area, mover) > 1;
    if (this.copy.engine.cachesTargets && !this.launched && maySweep(entry, scene.timestep)) {
      scene.fixturesIn(area, (fixture) => {
        this.exact &&= !this.live.journal.unswept.has(fixture.entry);
      });
    }
    if (this.holdsAll) return;
    // Whatever is awake has a recording of its own, which the core holds this one against.
    (this.host.subject ? scene.moversIn : scene.sleepersIn)(area, this.meetMover);
  }

  private readonly meetFixed = ({ entry }: { entry: Entry }) => this.host.meet(entry.body);

  private readonly meetMover = (entry: Entry) => {
    if (this.movers.has(entry.body)) return;
    this.host.meet(entry.body);
    this.pruner.clearAway(entry);
  };

  private lookBack(mover: Mover): void {
    const { copy, host, scene } = this;
    const { entry, swept } = mover;
    const { awake } = entry;
    const moved = mover.stirred || awake;
    const fellAsleep = mover.awake && !awake && entry.movable && !this.isAlone;
    mover.stirred = mover.awake = awake;
    if (!moved) return;
    entry.observe();
    widen(area, entry.box, scene.slack);
    extend(swept, area[0], area[1], area[2], area[3]);
    this.exact &&= !this.jointDoubts?.cover(entry, mover.joints, this.launched);
    host.writes(FAR_BODIES, entry.original);
    // Only a sweep that has stopped the body leaves it beside a target.
    if (mover.hasTargets && this.countIn(area, mover)) this.readsFarBodies(entry);
    if (this.hasReadFarBodies) return;
    // A recording needs them for its links too.
    if (this.countsContacts || !host.subject) this.listPairs(mover);
    if (!copy.engine.modern) this.exact &&= !hasRivals(copy, entry, mover);
    else if (fellAsleep || isOrderShared(copy, entry, mover, this.crowding, host.persistent))
      this.readsFarBodies(entry);
  }

  /** How many colliders of other bodies may be in a box. */
  private countIn(box: Box, { entry }: Mover): number {
    let count = 0;
    this.scene.fixturesIn(box, () => count++);
    for (const { entry: other } of this.movers.values()) {
      if (
        other !== entry &&
        other.movable &&
        overlap(grown(other.box, this.scene.timestep * other.pace), box)
      )
        count += other.geometry.parts.length;
    }
    return count;
  }

  private listPairs({ entry, pairs }: Mover): void {
    let count = 0;
    this.copy.pairsOf(entry, (own, other) => {
      pairs[count++] = own;
      pairs[count++] = other;
    });
    // Emptying it first would throw its storage away in every step.
    while (pairs.length > count) pairs.pop();
  }

  private countJoints(): void {
    const joints = this.copy.world.impulseJoints.len();
    if (joints === this.joints) return;
    this.joints = joints;
    for (const mover of this.movers.values()) mover.joints = this.copy.countJoints(mover.entry);
  }

  /** Says that the step has depended on far bodies. */
  private readsFarBodies({ original }: Entry): void {
    this.host.reads(FAR_BODIES, original);
    this.hasReadFarBodies = !!this.host.subject && this.copy.engine.modern;
    // A recording leaves sleepers out, and their going has reshuffled the engine's lists too.
    if (!this.host.subject && this.pruner.hasOmitted) this.host.inexact();
  }

  private ask(): void {
    const { copy, movers, scene } = this;
    const entries = Array.from(movers.values(), ({ entry }) => entry);
    const fixedIn: Query<Collider> = (box, visit) =>
      scene.fixturesIn(box, ({ entry, part }) => {
        const collider = !movers.has(entry.body) && copy.collider(part.collider.handle);
        if (collider) visit(collider);
      });
    this.contacts.ask(entries, fixedIn, this.host.ignores);
  }

  private ignore(ignores: (a: Body, b: Body) => boolean): void {
    const { copy, scene, contacts, movers } = this;
    const { subject } = this.host;
    const mover = subject && movers.get(subject);
    if (!mover) return;
    const passage = openPassage(copy, scene, contacts, movers, mover, (other) =>
      ignores(subject, other),
    );
    contacts.ignored = passage.pairs;
    this.exact &&= passage.exact;
  }
}
