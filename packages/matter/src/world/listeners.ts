import { gameListens } from "truearc/adapter";
import { type Body, otherIn } from "../engine/internals.js";
import type { ContactEvent, Runtime } from "../engine/runtime.js";

export const CONTACT_EVENTS: readonly ContactEvent[] = [
  "collisionStart",
  "collisionActive",
  "collisionEnd",
];

/** A body's own events, which Matter triggers in the middle of a step. */
export const SLEEP_EVENTS = ["sleepStart", "sleepEnd"] as const;

/** Whether the game listens to an event for every pair. */
export function hearsAll({ engine, framework }: Runtime, event: ContactEvent): boolean {
  return framework ? framework.hearsAll(event) : gameListens(engine.events, event);
}

/** Whether the game listens to an event for these two live parts in particular. */
export function hearsPair({ framework }: Runtime, event: ContactEvent, a: Body, b: Body): boolean {
  return !!framework && (framework.hearsPart(event, a, b) || framework.hearsPart(event, b, a));
}

/** The bodies that one touched in the last step, where the game would hear that contact end. */
export function heardEnds(runtime: Runtime, body: Body): Body[] {
  const all = hearsAll(runtime, "collisionEnd");
  const others: Body[] = [];
  for (const pair of all || runtime.framework ? runtime.engine.pairs.list : []) {
    const other = otherIn(pair, body);
    if (other && (all || hearsPair(runtime, "collisionEnd", pair.bodyA, pair.bodyB)))
      others.push(other);
  }
  return others;
}
