import type { BodyIndex } from "./body-index.js";
import { COLLISION_EVENTS, type EventQueue, pairKey, type Rapier } from "./engine.js";
import { intercept } from "./intercept.js";
import type { Journal } from "./journal.js";
import type { Space } from "./space.js";

type CollisionEvent = [first: number, second: number, started: boolean];

/** Whether a queue drops its events as each step starts. That cannot be read, so it is tried out. */
function drainsItself(rapier: Rapier, queue: EventQueue): boolean {
  const world = new rapier.World({ x: 0, y: 0 });
  const sensor = rapier.ColliderDesc.ball(1).setSensor(true).setActiveEvents(COLLISION_EVENTS);
  world.createCollider(sensor);
  world.createCollider(sensor, world.createRigidBody(rapier.RigidBodyDesc.dynamic()));
  world.step(queue);
  world.step(queue);
  world.free();
  let kept = false;
  queue.drainCollisionEvents(() => {
    kept = true;
  });
  return !kept;
}

/** Holds the events that were taken out of a game's queue, and gives them when the game drains it. */
class Relay {
  readonly events: CollisionEvent[] = [];
  readonly drainsItself: boolean;
  readonly stop: () => void;
  /** The queue's own way to drain. */
  readonly drain: (take: (...event: CollisionEvent) => void) => void;

  constructor(rapier: Rapier, queue: EventQueue) {
    const { events } = this;
    this.drain = queue.drainCollisionEvents.bind(queue);
    this.drain((...event) => events.push(event));
    this.drainsItself = drainsItself(rapier, queue);
    this.stop = intercept(queue, (name, call) => {
      if (name !== "drainCollisionEvents" && name !== "clear") return undefined;
      return (take) => {
        const held = events.splice(0);
        if (typeof take === "function") for (const event of held) take(...event);
        call(take);
      };
    });
  }
}

/**
 * Hears the live world's collision events for rules. A step takes one queue, and reports only colliders
 * that ask for it. So movers are lent the flag, and the game is passed just the events that it asked for.
 */
export class EventTap {
  private readonly lent = new Set<number>();
  /** Pairs whose start the game was not told of. */
  private readonly hidden = new Set<number>();
  private readonly relays = new Map<EventQueue, Relay>();
  private own?: EventQueue;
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
    this.relay = undefined;
    if (!queue) {
      this.own ??= new rapier.EventQueue(true);
      return this.own;
    }
    for (const [other] of this.relays) if (!other.raw) this.relays.delete(other);
    this.relay = this.relays.get(queue) ?? new Relay(rapier, queue);
    this.relays.set(queue, this.relay);
    if (this.relay.drainsItself) this.relay.events.length = 0;
    return queue;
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
  close(queue?: EventQueue): void {
    this.takeBack();
    const relay = queue && this.relays.get(queue);
    if (!relay || (relay.events.length && !relay.drainsItself)) return;
    relay.stop();
    this.relays.delete(queue);
  }

  /** A relay that holds events stays in place, so that the game still gets them. */
  free(): void {
    if (this.live.world.colliders) this.takeBack();
    for (const relay of this.relays.values()) if (!relay.events.length) relay.stop();
    this.own?.free();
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
