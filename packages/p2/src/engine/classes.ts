// The engine's own classes, found from the live objects. Copies come from their constructors, so that
// they have the live objects' hidden classes and the engine's code stays as fast as it was.
import { engineClass } from "truearc/adapter";
import type { Body, World } from "./internals.js";

export type Class<T> = new (...args: unknown[]) => T;

/** A new World makes a default material and contact material. Their id counters are put back. */
export function emptyWorld(live: World): World {
  const counters = [live.defaultMaterial, live.defaultContactMaterial].map(
    (each) => ancestor(each, 0).constructor as unknown as { idCounter: number },
  );
  const counts = counters.map((each) => each.idCounter);
  const world = new (engineClass(live, "internalStep"))();
  for (const [i, each] of counters.entries()) each.idCounter = counts[i];
  return world;
}

/** A body of the engine's own class. It is given an id, so that it takes none from the counter. */
export function blankBody(like: Body): Body {
  return new (engineClass(like, "integrate"))({ id: -1 });
}

/** The prototype in an object's chain that lies `depth` below the topmost, or else the nearest one. */
export function ancestor<T extends object>(object: T, depth: number): T {
  const chain: T[] = [];
  for (
    let link = Object.getPrototypeOf(object);
    link && Object.getPrototypeOf(link);
    link = Object.getPrototypeOf(link)
  ) {
    chain.unshift(link);
  }
  return chain[Math.min(depth, chain.length - 1)] ?? object;
}

/** An object with the prototype of `like`, for which only the engine's constructor `Base` has run. */
export function construct<T extends object>(Base: Class<T>, args: unknown[], like: T): T {
  const prototype = Object.getPrototypeOf(like);
  const named = prototype.constructor.prototype === prototype;
  const made = Reflect.construct(Base, args, named ? prototype.constructor : Base);
  return named ? made : Object.setPrototypeOf(made, prototype);
}
