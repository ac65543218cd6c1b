import { type ScriptSystems, type Wrappers, wrapMethods } from "truearc/adapter";
import type { Body, World } from "../engine/internals.js";

/** What is needed of a scene. Its event table holds the world's own methods, taken as the scene started. */
export interface Systems extends ScriptSystems {
  events: { _events: Record<string, Listener | Listener[] | undefined> };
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

/**
 * Gives a world methods of its own in place of its present ones, and has `onStatic` told of each body that enters
 * or leaves its static tree. Returns the function that undoes both.
 */
export function wrapWorld(
  world: World,
  { events }: Systems,
  methods: Partial<World>,
  onStatic: (body: Body) => void,
): () => void {
  /** Makes a change, and has the scene call the world's new methods in the place of the former ones. */
  function relinking<T>(change: () => T): T {
    const { update, postUpdate } = world;
    const result = change();
    for (const listener of [events._events.update, events._events.postupdate].flat()) {
      if (listener?.context !== world) continue;
      if (listener.fn === update) listener.fn = world.update;
      if (listener.fn === postUpdate) listener.fn = world.postUpdate;
    }
    return result;
  }

  const { staticTree } = world;
  const noting = (beneath: (body: Body) => unknown) => (body: Body) => {
    onStatic(body);
    return beneath.call(staticTree, body);
  };
  const wrappers = Object.entries(methods).map(([name, method]) => [name, () => method]);
  const unwrap = relinking(() =>
    wrapMethods(world, Object.fromEntries(wrappers) as Wrappers<World>),
  );
  const unwrapTree = wrapMethods(staticTree, { insert: noting, remove: noting });
  return () => {
    unwrapTree();
    relinking(unwrap);
  };
}
