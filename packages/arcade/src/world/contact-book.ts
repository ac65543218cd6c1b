import type { ContactChange } from "truearc/adapter";
import { type Body, isMover, type Part } from "../engine/internals.js";

/** Two parts can have a contact of each kind. Each side of the bounds is its own. */
export type Kind = "solid" | "sensor" | "left" | "right" | "up" | "down";

/** A contact between live parts. `a` is a mover. */
export interface Contact {
  readonly a: Body;
  readonly b: Part;
  readonly kind: Kind;
  /** The step in which it began, as its book counts. */
  readonly since: number;
  /** The last step in which it was there, and what rules did to it then. */
  step: number;
  change: ContactChange | undefined;
}

/** The contacts of the step under way or just ended, and of the one before it. A contact that lasts makes no garbage. */
export class ContactBook {
  step = 0;

  /** `listOf` gives the list that is kept for a mover of the book's world. It may hold contacts that are over. */
  constructor(private readonly listOf: (mover: Body) => Contact[]) {}

  /** The contacts of a mover in the present step. */
  of(mover: Body): Contact[] {
    return this.listOf(mover).filter(({ step }) => step === this.step);
  }

  /** The contact of a mover with a live part, in this step or the last. */
  find(mover: Body, other: Part, kind: Kind): Contact | undefined {
    const list = this.listOf(mover);
    for (let i = 0; i < list.length; i++) {
      const contact = list[i];
      const same = (contact.b === other || contact.a === other) && contact.kind === kind;
      if (same && contact.step >= this.step - 1) return contact;
    }
    return undefined;
  }

  /** Whether two parts were in contact in the last step, and have begun no other since. */
  lasts(a: Part, b: Part): boolean {
    const [mover, other] = isMover(a) ? [a, b] : [b as Body, a];
    let found = false;
    for (const contact of this.listOf(mover)) {
      if ((contact.a !== other && contact.b !== other) || contact.step < this.step - 1) continue;
      if (contact.since === this.step) return false;
      found = true;
    }
    return found;
  }

  /** Enters a contact for one of its movers. */
  add(mover: Body, contact: Contact): void {
    const list = this.listOf(mover);
    const over = list.findIndex(({ step }) => step < this.step - 1);
    list[over < 0 ? list.length : over] = contact;
  }
}
