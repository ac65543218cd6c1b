import { COLLISION_EVENTS, type EventQueue, type Rapier } from "./engine.js";
import { intercept } from "./intercept.js";

export type CollisionEvent = [first: number, second: number, started: boolean];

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

const relays = new WeakMap<EventQueue, Relay>();

/**
 * Holds the events that were taken out of a game's queue, and gives them when the game drains it. A queue
 * has one, however many worlds step with it, and keeps it for as long as it has users or events.
 */
export class Relay {
  readonly events: CollisionEvent[] = [];
  private readonly users = new Set<object>();
  private readonly drainOwn: EventQueue["drainCollisionEvents"];
  private readonly stop: () => void;
  /** True while one of the queue's own methods runs. */
  private inQueue = false;

  static of(rapier: Rapier, queue: EventQueue, user: object): Relay {
    const relay = relays.get(queue) ?? new Relay(rapier, queue);
    relays.set(queue, relay);
    relay.users.add(user);
    return relay;
  }

  private constructor(rapier: Rapier, queue: EventQueue) {
    const { events } = this;
    this.drainOwn = queue.drainCollisionEvents.bind(queue);
    this.drain((...event) => events.push(event));
    const dropsEvents = drainsItself(rapier, queue);
    const unwrap = intercept(queue, (name, call) => {
      if (name === "drainContactForceEvents") return (take) => this.within(() => call(take));
      if (name !== "drainCollisionEvents" && name !== "clear") return undefined;
      return (take) => {
        const held = events.splice(0);
        if (typeof take === "function") for (const event of held) take(...event);
        this.within(() => call(take));
        this.stopIfIdle();
      };
    });

    // Whatever else reads `raw` is a step, be it of a world that has no handle.
    let { raw } = queue;
    Object.defineProperty(queue, "raw", {
      get: () => {
        if (dropsEvents && !this.inQueue) events.length = 0;
        return raw;
      },
      set: (value) => {
        raw = value;
      },
    });
    this.stop = () => {
      unwrap();
      Object.defineProperty(queue, "raw", { value: raw, writable: true });
      relays.delete(queue);
    };
  }

  /** Takes the events that the engine has put in the queue. */
  drain(take: (...event: CollisionEvent) => void): void {
    this.within(() => this.drainOwn(take));
  }

  release(user: object): void {
    this.users.delete(user);
    this.stopIfIdle();
  }

  private stopIfIdle(): void {
    if (!this.users.size && !this.events.length) this.stop();
  }

  private within(call: () => void): void {
    const { inQueue } = this;
    this.inQueue = true;
    try {
      call();
    } finally {
      this.inQueue = inQueue;
    }
  }
}
