// What a shadow takes over from the live world's last step.
import type { ShadowHost } from "truearc/adapter";
import { type Body, isMover, type Part } from "../engine/internals.js";
import type { Contacts } from "../world/contacts.js";
import type { Copies } from "./copies.js";

/** Gives the movers' copies their contacts, so that those do not begin again. */
export function takeContacts(
  live: Contacts,
  own: Contacts,
  copies: Copies,
  movers: readonly Body[],
): void {
  for (const body of movers) {
    const copy = copies.copyOf(body) as Body;
    for (const { a, b, kind, change } of live.book.of(body)) {
      const other = a === body ? b : a;
      const partner = isMover(other) ? copies.copyOf(other) : other;
      if (partner && !own.book.find(copy, other, kind))
        own.enter(copy, partner, kind).change = change;
    }
  }
}

/** Rules have yet to hear of what the game has collided by hand since the last step. */
export function tellUnheard(live: Contacts, copies: Copies, host: ShadowHost<Part>): void {
  for (const { contact, where, impact } of live.unheard ?? []) {
    const { a, b, kind } = contact;
    const held = copies.copyOf(a) ?? copies.copyOf(b as Body);
    const own = held && host.began(a, b, kind === "sensor", () => where);
    const { impulse, approachSpeed, solid } = impact;
    if (own) Object.assign(own, { impulse, approachSpeed, solid });
  }
}
