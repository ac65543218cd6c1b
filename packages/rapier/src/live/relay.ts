import { wrapMethods } from "truearc/adapter";
import {
  COLLISION_EVENTS,
  type EventQueue,
  type Method,
  type Rapier,
} from "../engine/internals.js";
import { stepPrivately } from "../engine/step.js";

export type CollisionEvent = [first: number, second: number, started: boolean];

/** Whether a queue drops its events as each step starts. That cannot be read, so it is tried out. */
function drainsItself(rapier: Rapier, queue: EventQueue): boolean {
  const world = new rapier.World({ x: 0, y: 0 });
  const sensor = rapier.ColliderDesc.ball(1).setSensor(true).setActiveEvents(COLLISION_EVENTS);
  world.createCollider(sensor);
  world.createCollider(sensor, world.createRigidBody(rapier.RigidBodyDesc.dynamic()));
  stepPrivately(world, queue);
  stepPrivately(world, queue);
  world.free();
  let kept = false;
  queue.raw.drainCollisionEvents(() => {
    kept = true;
  });
  return !kept;
}

const relays = new WeakMap<EventQueue, Relay>();

/**
 * Holds the events that were taken out of a game's queue, and gives them when the game drains it. A queue
 * has one, however many worlds step with it, and keeps it for as long as it has users or events.
 */
export class Relay {
  readonly events: CollisionEvent[] = [];
  /** Takes the events that the engine has put in the queue. */
  readonly drain: (take: (...event: CollisionEvent) => void) => void;
  private readonly users = new Set<object>();
  private readonly stop: () => void;

  static of(rapier: Rapier, queue: EventQueue, user: object): Relay {
    const relay = relays.get(queue) ?? new Relay(rapier, queue);
    relays.set(queue, relay);
    relay.users.add(user);
    return relay;
  }

  private constructor(rapier: Rapier, queue: EventQueue) {
    const { events } = this;
    const { raw } = queue;
    this.drain = raw.drainCollisionEvents.bind(raw);
    this.drain((...event) => events.push(event));
    const dropsEvents = drainsItself(rapier, queue);

    const withHeld =
      (beneath: Method): Method =>
      (take) => {
        const held = events.splice(0);
        if (typeof take === "function") for (const event of held) take(...event);
        beneath.call(raw, take);
        this.stopIfIdle();
      };
    const unwrap = wrapMethods(raw as object, { drainCollisionEvents: withHeld, clear: withHeld });

    // Apart from the queue's own methods, only a step reads `raw`, be it of a world that has no predictor.
    let depth = 0;
    const counted =
      (beneath: Method): Method =>
      (take) => {
        depth++;
        try {
          beneath.call(queue, take);
        } finally {
          depth--;
        }
      };
    const drains = Object.getOwnPropertyNames(rapier.EventQueue.prototype).filter((name) =>
      name.startsWith("drain"),
    );
    const uncount = wrapMethods(queue, Object.fromEntries(drains.map((name) => [name, counted])));
    let current = raw;
    Object.defineProperty(queue, "raw", {
      get: () => {
        if (dropsEvents && !depth) events.length = 0;
        return current;
      },
      set: (value) => {
        current = value;
      },
    });
    this.stop = () => {
      unwrap();
      uncount();
      Object.defineProperty(queue, "raw", { value: current, writable: true });
      relays.delete(queue);
    };
  }

  release(user: object): void {
    this.users.delete(user);
    this.stopIfIdle();
  }

  private stopIfIdle(): void {
    if (!this.users.size && !this.events.length) this.stop();
  }
}
