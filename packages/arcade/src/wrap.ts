import type { World } from "./internals.js";

/** What is needed of a scene. Its event table holds the world's own methods, taken as the scene started. */
export interface Systems {
  events: { _events: Record<string, Listener | Listener[] | undefined> };
  game?: { loop?: { targetFps: number } };
  tweens?: { tweens: unknown[] };
}

interface Listener {
  fn: unknown;
  context: unknown;
}

/** The methods that a world would have without the wrappers that it is about to get, later patches of its class included. */
export function methodsBeneath(world: World): World {
  const own = Object.entries(world).filter(([, value]) => typeof value === "function");
  return Object.assign(Object.create(Object.getPrototypeOf(world)), Object.fromEntries(own));
}

/** Gives a world methods of its own in place of its present ones, and returns the function that takes them away. */
export function wrapWorld(world: World, { events }: Systems, wrappers: Partial<World>): () => void {
  const names = Object.keys(wrappers) as (keyof World)[];
  const own = names.map((name) => Object.getOwnPropertyDescriptor(world, name));

  /** Has the scene call the world's present methods in place of `former` ones, in the same place in its order. */
  function relink(former: Partial<World>): void {
    for (const listener of [events._events.update, events._events.postupdate].flat()) {
      if (listener?.context !== world) continue;
      if (listener.fn === former.update) listener.fn = world.update;
      if (listener.fn === former.postUpdate) listener.fn = world.postUpdate;
    }
  }

  const { update, postUpdate } = world;
  Object.defineProperties(world, Object.getOwnPropertyDescriptors(wrappers));
  relink({ update, postUpdate });

  return () => {
    // Taking off the newest property first keeps the world an object that the JIT knows.
    for (let i = names.length - 1; i >= 0; i--) {
      const [name, descriptor] = [names[i], own[i]];
      // A wrapper that the game has put around this one keeps it, and it then only passes calls on.
      if (world[name] !== wrappers[name]) continue;
      if (descriptor) Object.defineProperty(world, name, descriptor);
      else Reflect.deleteProperty(world, name);
    }
    relink(wrappers);
  };
}
