// A game's patch of Phaser's classes runs in a shadow too, and may do anything to what a body refers to.
import { oneForEach } from "truearc/adapter";
import type { Body } from "./internals.js";

/** A field as a patch gets it. Of the methods only the getters work, and the setters still chain. */
function shielded(owner: object, key: string | symbol, view: object): unknown {
  const value = Reflect.get(owner, key);
  if (typeof value !== "function") return Object(value) === value ? viewOf(value) : value;
  if (String(key).startsWith("get")) return value.bind(owner);
  return () => (String(key).startsWith("set") ? view : undefined);
}

/** A live object that can be read, and not changed. */
const viewOf: (live: object) => object = oneForEach(
  (live: object) =>
    new Proxy({}, { get: (_, key, view) => shielded(live, key, view), set: () => true }),
);

/** Lets a patch find on a copy, and on its sprite, all that the `live` body has, and keeps it from changing that. */
export function shieldFromPatches(copy: Body, live: Body): void {
  for (const key of Object.keys(live))
    if (!(key in copy)) Reflect.set(copy, key, shielded(live, key, copy));
  const [own, sprite] = [copy.gameObject, live.gameObject];
  if (!own || !sprite) return;
  copy.gameObject = new Proxy({} as typeof own, {
    get: (_, key, view) => (key === "body" ? copy : shielded(key in own ? own : sprite, key, view)),
    set: (_, key, value) => Reflect.set(own, key, value),
  });
}
