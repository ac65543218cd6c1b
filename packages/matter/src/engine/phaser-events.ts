// Phaser listens to all of Matter's contact events, and passes them on to its World, its game objects and callbacks on bodies.
import { isGameListener, oneForEach } from "truearc/adapter";
import type { Body, Engine } from "./internals.js";
import type { ContactEvent } from "./runtime.js";

/** For each of Matter's events, the names of a game object's event, a part's event and a part's callback. */
const PASSED_ON = {
  collisionStart: ["collide", "onCollide", "onCollideCallback"],
  collisionActive: ["collideActive", "onCollideActive", "onCollideActiveCallback"],
  collisionEnd: ["collideEnd", "onCollideEnd", "onCollideEndCallback"],
} as const;

/** Phaser keeps no list of its own listeners, so they are known by the event that they emit. A miss costs a needless doubt. */
const isPhasers = oneForEach((listener: object) =>
  /\.emit\(([\w$]+\.COLLISION_|["'`]collide)/.test(String(listener)),
);

const isGames = (listener: object) => isGameListener(listener) && !isPhasers(listener);

export function worldHears(
  world: { engine: Engine; listenerCount(event: string): number },
  event: ContactEvent,
): boolean {
  return (
    world.listenerCount(event.toLowerCase()) > 0 || !!world.engine.events?.[event]?.some(isGames)
  );
}

export function partHears(event: ContactEvent, part: Body, other?: Body): boolean {
  const [objectEvent, partEvent, callback] = PASSED_ON[event];
  if (part[callback] || part.events?.[partEvent]?.length) return true;
  if (part.gameObject?.listenerCount?.(objectEvent)) return true;
  if (event !== "collisionStart") return false;
  const { onCollideWith = {} } = part;
  return other ? !!onCollideWith[other.id] : Object.keys(onCollideWith).length > 0;
}
