// Where the game's contact listeners would run. A shadow never runs them.
import { isGameListener, listenerRuns, type Reason } from "truearc/adapter";
import type { Contact } from "../engine/internals.js";
import type { Planck } from "../engine/planck.js";
import type { WorldCopy } from "./copy.js";

/** Each event, by the method of World that publishes it. A subclass may listen by overriding that. */
const LISTENERS = {
  beginContact: "begin-contact",
  endContact: "end-contact",
  preSolve: "pre-solve",
  postSolve: "post-solve",
} as const;

export type ContactEvent = keyof typeof LISTENERS;

export const CONTACT_EVENTS = Object.keys(LISTENERS) as ContactEvent[];

const REASONS = CONTACT_EVENTS.map((event) =>
  listenerRuns(`The game's ${LISTENERS[event]} listener`),
);

/** p5play's own listeners only keep a tally, which matters for the pairs of sprites that a sketch checks. */
const SKETCH_CHECKS = listenerRuns("The sketch's collides or overlaps check");

/** The doubt that an event raises in the live world as it is now, if it raises one. */
export function listenerFor({ live, World }: Planck, event: ContactEvent): Reason | undefined {
  const listens =
    live[event] !== World.prototype[event] ||
    live._listeners?.[LISTENERS[event]]?.some(
      (each) => isGameListener(each) && each !== live._beginContact && each !== live._endContact,
    );
  if (listens) return REASONS[CONTACT_EVENTS.indexOf(event)];
  return live._beginContact ? SKETCH_CHECKS : undefined;
}

/** Tells the host that a shadow's contact has come to an event, for which `listenerFor` gave `reason`. */
export function listened({ host, bodyMap }: WorldCopy, contact: Contact, reason: Reason): void {
  const a = bodyMap.original(contact.m_fixtureA.m_body);
  const b = bodyMap.original(contact.m_fixtureB.m_body);
  if (reason === SKETCH_CHECKS && a.sprite?._hasOverlap?.[b.sprite?._uid ?? 0] === undefined)
    return;
  host.listened(a, b, reason);
}
