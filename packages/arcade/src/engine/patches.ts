import type { Body } from "./internals.js";

/** What Phaser itself asks of a sprite, beside plain values. */
const PHASERS = new Set<unknown>(["parentContainer", "getWorldTransformMatrix", "getBounds"]);

/**
 * A game's patch of Phaser's classes runs in a shadow too. This gives it a sprite whose setters do nothing, and which
 * leads to none of the live one's objects.
 */
export function shieldFromPatches(copy: Body): void {
  const sprite = copy.gameObject;
  if (!sprite) return;
  copy.gameObject = new Proxy({} as typeof sprite, {
    get(_, key, shielded) {
      if (key === "body") return copy;
      if (String(key).startsWith("set")) return () => shielded;
      const value = Reflect.get(sprite, key);
      if (!PHASERS.has(key)) return Object(value) === value ? undefined : value;
      return typeof value === "function" ? value.bind(sprite) : value;
    },
    set: (_, key, value) => Reflect.set(sprite, key, value),
  });
}
