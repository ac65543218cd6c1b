import type { Sprite } from "./internals.js";

/** Stands for any method or object. Whatever is done to it does nothing, and as a number it is 0. */
const INERT: object = new Proxy(() => {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => 0 : INERT),
  set: () => true,
  apply: () => INERT,
});

/**
 * A game's patch of Phaser's classes runs in a shadow too, and may do anything to a sprite. This lets it read the
 * `live` one's plain values through a stand-in, and keeps it from that one's methods and objects.
 */
export function forPatches(standIn: Sprite, live: Sprite): Sprite {
  return new Proxy(standIn, {
    get(target, key) {
      if (key in target) return Reflect.get(target, key);
      const value = Reflect.get(live, key);
      return Object(value) === value ? INERT : value;
    },
  });
}
