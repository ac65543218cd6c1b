// Tells the core where the game's listeners would run. None of them is ever called.
import { listenerRuns, type ShadowHost } from "truearc/adapter";
import type { Body, Pairs } from "../engine/internals.js";
import type { Runtime } from "../engine/runtime.js";
import { CONTACT_EVENTS, hearsAll, hearsPair, SLEEP_EVENTS } from "../world/listeners.js";

const REASONS = CONTACT_EVENTS.map((event) => listenerRuns(`The game's ${event} listener`));
const SLEEP_REASON = listenerRuns("The game's sleepStart or sleepEnd listener");

/** Gives the function to call after each step of a shadow, or nothing if the game cannot be listening. */
export function contactReporter(
  runtime: Runtime,
  pairs: Pairs,
  original: (copy: Body) => Body,
  host: ShadowHost<Body>,
): (() => void) | undefined {
  const all = CONTACT_EVENTS.map((event) => hearsAll(runtime, event));
  if (!runtime.framework && !all.includes(true)) return undefined;
  return () => {
    for (let i = 0; i < all.length; i++) {
      if (!all[i] && !runtime.framework) continue;
      const event = CONTACT_EVENTS[i];
      for (const pair of pairs[event]) {
        const a = original(pair.bodyA);
        const b = original(pair.bodyB);
        const heard = all[i] || hearsPair(runtime, event, a, b);
        if (heard && !host.ignores?.(a.parent, b.parent))
          host.listened(a.parent, b.parent, REASONS[i]);
      }
    }
  };
}

/** Where the game listens to a body's sleep, gives its copy listeners that only report. */
export function reportSleep(copy: Body, body: Body, host: ShadowHost<Body>): void {
  for (const event of SLEEP_EVENTS) {
    if (!body.events?.[event]?.length) continue;
    copy.events = { ...copy.events, [event]: [() => host.listened(body, body, SLEEP_REASON)] };
  }
}
