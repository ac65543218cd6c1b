import type { BodyIndex } from "./body-index.js";
import { COLLISION_EVENTS, type EventQueue, pairKey } from "./engine.js";
import type { Journal } from "./journal.js";
import { type CollisionEvent, Relay } from "./relay.js";
import type { Space } from "./space.js";

/**
 * Hears the live world's collision events for rules. A step takes one queue, and reports only colliders
 * that ask for it. So movers are lent the flag, and the game is passed just the events that it asked for.
 */
export class EventTap {
  private readonly lent = new Set<number>();
  /** Pairs whose start the game was not told of. */
  private readonly hidden = new Set<number>();
  private own?: EventQueue;
  /** That of the queue which the game last stepped with. */
  private relay?: Relay;
  /** The roster for which all movers have the flag. */
  private roster = -1;

  constructor(private readonly live: Space & { journal: Journal; index: BodyIndex }) {
    live.journal.onEvents = (handle) => {
      this.lent.delete(handle);
      this.roster = -1;
    };
  }

  /** Gives the queue to step with. */
  open(queue?: EventQueue): EventQueue {
    const { rapier } = this.live.engine;
    this.lend();
    this.use(queue && Relay.of(rapier, queue, this));
    if (queue) return queue;
    this.own ??= new rapier.EventQueue(true);
    return this.own;
  }

  /** Visits all of the step's events. */
  drain(hear: (...event: CollisionEvent) => void): void {
    const { relay } = this;
    const take = (a: number, b: number, start: boolean) => {
      hear(a, b, start);
      if (relay && this.isWanted(a, b, start)) relay.events.push([a, b, start]);
    };
    if (relay) relay.drain(take);
    else this.own?.drainCollisionEvents(take);
  }

  /** For a step in which no rule listens. */
  close(): void {
    this.takeBack();
    this.use(undefined);
  }

  free(): void {
    if (this.live.world.colliders) this.takeBack();
    this.use(undefined);
    this.own?.free();
  }

  private use(relay: Relay | undefined): void {
    if (relay !== this.relay) this.relay?.release(this);
    this.relay = relay;
  }

  private isWanted(a: number, b: number, start: boolean): boolean {
    const [first, second] = [this.live.collider(a), this.live.collider(b)];
    const wasHidden = this.hidden.delete(pairKey(a, b));
    if (!first || !second) return !wasHidden;
    const asks = (handle: number, events: number) =>
      !this.lent.has(handle) && (events & COLLISION_EVENTS) > 0;
    if (asks(a, first.activeEvents()) || asks(b, second.activeEvents())) return true;
    if (start) this.hidden.add(pairKey(a, b));
    return false;
  }

  private lend(): void {
    const { live } = this;
    if (this.roster === live.journal.roster) return;
    this.roster = live.journal.roster;
    for (const handle of this.lent) if (!live.collider(handle)) this.lent.delete(handle);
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
    for (const handle of this.lent) {
      const collider = live.collider(handle);
      live.unnoticed(() => collider?.setActiveEvents(collider.activeEvents() & ~COLLISION_EVENTS));
    }
    this.lent.clear();
    this.hidden.clear();
    this.roster = -1;
  }
}
