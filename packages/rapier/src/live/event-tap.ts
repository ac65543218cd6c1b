import type { ContactListener } from "truearc/adapter";
import { type Body, COLLISION_EVENTS, type EventQueue, pairKey } from "../engine/internals.js";
import { Contacts } from "../world/contacts.js";
import type { Live, StepExtras, StepTap } from "../world/live.js";
import { Relay } from "./relay.js";

/**
 * Hears the live world's collision events for rules. A step takes one queue, and reports only colliders
 * that ask for it. So movers are lent the flag, and the game is passed just the events that it asked for.
 */
class EventTap implements StepTap {
  listener?: ContactListener<Body>;
  private contacts?: Contacts;
  private readonly lent = new Set<number>();
  /** Pairs whose start the game was not told of. */
  private readonly hidden = new Set<number>();
  private own?: EventQueue;
  /** That of the queue which the game last stepped with. */
  private relay?: Relay;
  /** The revision of the list of bodies for which all movers have the flag. */
  private listRevision = -1;

  constructor(private readonly live: Live) {
    live.journal.onEvents = (handle) => {
      this.lent.delete(handle);
      this.listRevision = -1;
    };
  }

  before([queue, hooks]: StepExtras, advances: boolean): StepExtras {
    const { live, listener } = this;
    const { rapier } = live.build;
    this.contacts = advances && listener ? this.prepare(listener) : undefined;
    if (!this.contacts) {
      if (advances) live.asked = undefined;
      this.takeBack();
      this.use(undefined);
      return [queue, hooks];
    }
    this.contacts.game = queue && hooks;
    this.lend();
    this.use(queue && Relay.of(rapier, queue, this));
    if (!queue) this.own ??= new rapier.EventQueue(true);
    return [queue ?? this.own, this.contacts.hooks];
  }

  after(): void {
    const { relay, contacts } = this;
    if (!contacts) return;
    const take = (a: number, b: number, start: boolean) => {
      contacts.hear(a, b, start);
      if (relay && this.isWanted(a, b, start)) relay.events.push([a, b, start]);
    };
    if (relay) relay.drain(take);
    else this.own?.drainCollisionEvents(take);
    this.live.reporting = true;
    contacts.report();
    this.live.asked = contacts.asked;
  }

  free(): void {
    if (this.live.world.colliders) this.takeBack();
    this.use(undefined);
    this.own?.free();
  }

  private prepare(listener: ContactListener<Body>): Contacts {
    const { live } = this;
    const index = live.index.update();
    const contacts = new Contacts(live, listener, live.journal.hooked, live.asked);
    contacts.beginStep();
    for (const ref of index.movers) ref.read();
    if (listener.solving) contacts.ask(index.movers, index.fixturesIn());
    return contacts;
  }

  private use(relay: Relay | undefined): void {
    if (relay !== this.relay) this.relay?.release(this);
    this.relay = relay;
  }

  private isWanted(a: number, b: number, start: boolean): boolean {
    const { live } = this;
    const wasHidden = this.hidden.delete(pairKey(a, b));
    if (!live.collider(a) || !live.collider(b)) return !wasHidden;
    if (live.journal.eventsOf(a, b) & COLLISION_EVENTS) return true;
    if (start) this.hidden.add(pairKey(a, b));
    return false;
  }

  private lend(): void {
    const { live } = this;
    if (this.listRevision === live.journal.listRevision) return;
    this.listRevision = live.journal.listRevision;
    for (const { geometry } of live.index.movers) {
      for (const { collider } of geometry.parts) {
        const events = collider.activeEvents();
        if (events & COLLISION_EVENTS) continue;
        live.unnoticed(() => collider.setActiveEvents(events | COLLISION_EVENTS));
        this.lent.add(collider.handle);
      }
    }
  }

  private takeBack(): void {
    const { live } = this;
    if (this.listRevision < 0 && !this.lent.size) return;
    for (const handle of this.lent) {
      const collider = live.collider(handle);
      live.unnoticed(() => collider?.setActiveEvents(collider.activeEvents() & ~COLLISION_EVENTS));
    }
    this.lent.clear();
    this.hidden.clear();
    this.listRevision = -1;
  }
}

/** Reports the live world's contacts to a listener, until the returned function is called. */
export function listenToContacts(live: Live, listener: ContactListener<Body>): () => void {
  const tap = live.tap instanceof EventTap ? live.tap : new EventTap(live);
  live.tap = tap;
  tap.listener = listener;
  return () => {
    tap.listener = undefined;
  };
}
