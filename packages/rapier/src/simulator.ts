import { type Box, emptyBox, extend, overlap, type ShadowHost } from "truearc/adapter";
import { Contacts } from "./contacts.js";
import { Copy } from "./copy.js";
import { findTie, hasRivalConstraints, hasSlowContact, sleepsApart } from "./doubts.js";
import { type Body, COLLISION_EVENTS, type EventQueue, FIXED, pairKey } from "./engine.js";
import type { Entry } from "./entry.js";
import { widen } from "./geometry.js";
import type { Live } from "./live.js";
import { Pruner } from "./pruner.js";
import type { RapierScene } from "./scene.js";

/** The side channel of the narrow phase's list of pairs. */
const PAIR_ORDER = {};

/** A body that a shadow simulates. */
export interface Mover {
  readonly entry: Entry;
  /** Where it could have met another body in the last step. */
  readonly swept: Box;
  /** False only if it was at rest all through the last step. */
  stirred: boolean;
}

const area = emptyBox();

/** Steps a copy for one opening of a shadow, and keeps its host informed. */
export class Simulator {
  readonly copy: Copy;
  /** By live body, in the live order. */
  readonly movers = new Map<Body, Mover>();
  readonly pruner: Pruner;
  private asked: ReadonlySet<number>;
  private readonly slack: number;
  private readonly usesHooks: boolean;
  private exact = true;

  constructor(
    private readonly live: Live,
    public scene: RapierScene,
    bodies: readonly Body[],
    private readonly host: ShadowHost<Body>,
    private readonly queue: EventQueue,
  ) {
    this.copy = new Copy(live, scene);
    this.slack = scene.slack;
    this.asked = live.asked;
    this.usesHooks = live.usesHooks;
    const held = new Set(bodies);
    for (const body of bodies.length > 1 ? scene.bodies : bodies)
      if (held.has(body)) this.hold(body);
    this.pruner = new Pruner(live, this.copy, this.movers);
    this.pruner.start(scene, host.lasting);
    // A joint that went before the handle was made leaves its two ends in one island, for all that is known.
    const loose = [...this.movers.values()].filter(({ entry }) => entry.type !== FIXED);
    if (live.engine.modern && !live.known && loose.length > 1 && this.copy.hasLostJoints)
      this.exact = false;
  }

  step(): void {
    const { copy, host, live, queue } = this;
    const contacts = new Contacts(copy, host, live.journal.hooked);
    for (const mover of this.movers.values()) this.lookAhead(mover);
    if (host.solving) this.ask(contacts);
    const ignores = host.ignores && this.ignore(contacts);
    const unload = copy.applyLoads();
    let hookedPairs: [number, number][] | undefined;
    const standIn = (a: number, b: number) => {
      hookedPairs ??= [];
      hookedPairs.push([a, b]);
      return true;
    };
    const game = {
      filterContactPair: (a: number, b: number) => Number(standIn(a, b)),
      filterIntersectionPair: standIn,
    };
    copy.world.step(queue, contacts.hooks(this.usesHooks ? game : undefined, ignores));
    copy.steps++;
    unload?.();
    queue.drainCollisionEvents((a, b, started) => {
      if (started && !ignores?.(a, b)) contacts.noteStart(a, b);
    });
    for (const pair of contacts.started)
      for (const each of pair) host.meet(copy.ownerOf(each).original);
    contacts.report();
    this.asked = contacts.asked;
    for (const mover of this.movers.values()) this.lookBack(mover);
    if (hookedPairs?.some((pair) => this.needsGame(...pair))) this.exact = false;
    const tied = findTie(copy, contacts.started);
    if (tied) host.reads(PAIR_ORDER, tied.original);
    if (!this.exact) host.inexact();
  }

  private hold(body: Body): void {
    const entry = this.copy.find(body) as Entry;
    this.movers.set(body, { entry, swept: emptyBox(), stirred: true });
    this.live.copies.set(entry.body, entry);
    const { load } = entry.source;
    if (load) Object.assign(this.copy.loadOf(entry), load);
    for (const collider of this.copy.collidersOf(entry))
      collider.setActiveEvents(collider.activeEvents() | COLLISION_EVENTS);
  }

  /** Tells the host what a mover may reach in the coming step. */
  private lookAhead(mover: Mover): void {
    const { entry, swept } = mover;
    const { vx, vy, angle, spin } = entry.read();
    const travel =
      this.scene.timestep * (Math.abs(vx) + Math.abs(vy) + Math.abs(spin) * entry.geometry.reach);
    widen(swept, entry.measure(angle), this.slack);
    mover.stirred ||= entry.awake;
    if (!entry.enabled || !mover.stirred) return;
    widen(area, swept, travel);
    this.scene.fixturesIn(area, this.meetFixed);
    this.scene.moversIn(area, this.meetMover);
  }

  private readonly meetFixed = ({ entry }: { entry: Entry }) => this.host.meet(entry.body);

  private readonly meetMover = (entry: Entry) => {
    if (this.movers.has(entry.body)) return;
    this.host.meet(entry.body);
    this.pruner.clearAway(entry);
  };

  private lookBack(mover: Mover): void {
    const { copy } = this;
    const { entry, swept } = mover;
    const { awake } = entry;
    if (mover.stirred || awake) {
      this.host.writes(PAIR_ORDER, entry.original);
      extend(swept, ...widen(area, entry.measure(entry.read().angle), this.slack));
      if (this.exact)
        this.exact = !(copy.engine.modern ? sleepsApart : hasRivalConstraints)(copy, entry);
    }
    mover.stirred = awake;
  }

  private ask(contacts: Contacts): void {
    const { copy, movers, host } = this;
    const entries = Array.from(movers.values(), ({ entry }) => entry);
    contacts.ask(
      entries,
      this.asked,
      (box, visit) =>
        this.scene.fixturesIn(box, ({ entry, part }) => {
          const collider = !movers.has(entry.body) && copy.collider(part.collider.handle);
          if (collider) visit(collider);
        }),
      host.ignores,
    );
  }

  /** Switches the hook on where the subject is near a body that it passes through, and gives the test for it. */
  private ignore(contacts: Contacts): ((a: number, b: number) => boolean) | undefined {
    const { copy, host, movers } = this;
    const subject = host.subject && movers.get(host.subject);
    if (!subject) return undefined;
    const { entry, swept } = subject;
    const isIgnored = (other: Entry) =>
      other !== entry && !!host.ignores?.(entry.original, other.original);
    const pairs = new Set<number>();
    let flagsSubject = false;
    const pass = (other: Entry | undefined, colliders = other ? copy.collidersOf(other) : []) => {
      if (!other || !isIgnored(other)) return;
      for (const collider of colliders) {
        for (const own of copy.collidersOf(entry)) pairs.add(pairKey(own.handle, collider.handle));
        if (collider.isSensor()) continue;
        if (other.type === FIXED && movers.size === 1) contacts.flag(collider);
        else flagsSubject = true;
      }
    };
    const { vx, vy, spin } = entry.state;
    // A collision may double its speed within the step.
    const speed = 2 * (Math.abs(vx) + Math.abs(vy) + Math.abs(spin) * entry.geometry.reach);
    widen(area, swept, speed * this.scene.timestep);
    this.scene.fixturesIn(area, ({ entry: fixed, part }) => {
      const collider = copy.collider(part.collider.handle);
      if (collider) pass(copy.find(fixed.body), [collider]);
    });
    for (const other of movers.values()) if (overlap(area, other.swept)) pass(other.entry);
    if (flagsSubject) {
      for (const collider of copy.collidersOf(entry)) contacts.flag(collider);
      if (copy.engine.modern && hasSlowContact(copy, entry, (other) => !isIgnored(other)))
        this.exact = false;
    }
    return pairs.size ? (a, b) => pairs.has(pairKey(a, b)) : undefined;
  }

  /** Whether the game's hook, which a copy does not run, would have had a say with no rule in its place. */
  private needsGame(a: number, b: number): boolean {
    const { copy, host } = this;
    const [first, second] = [copy.collider(a), copy.collider(b)];
    if (!first || !second) return false;
    return !host.solves?.(copy.ownerOf(first).original, copy.ownerOf(second).original);
  }
}
