import type { ContactChange } from "truearc/adapter";
import { type Body, isMover, type Part } from "../engine/internals.js";

const NONE: never[] = [];

/** Two parts can have a contact of each kind. Each side of the bounds is its own. */
export type Kind = "solid" | "sensor" | "left" | "right" | "up" | "down";

/** A contact in one step, between live parts. */
export interface Contact {
  a: Body;
  b: Part;
  kind: Kind;
  change?: ContactChange;
}

/** The contacts of one step. It is indexed only when it is asked about, which a game with no rules seldom does. */
export class ContactBook {
  private readonly contacts: Contact[] = [];
  /** By the first body, and by the second if that is a mover. */
  private readonly index = new Map<Part, Contact[]>();
  private indexed = 0;

  add(contact: Contact): Contact {
    this.contacts.push(contact);
    return contact;
  }

  /** The contacts of a mover. */
  of(body: Part): readonly Contact[] {
    const { contacts, index } = this;
    for (; this.indexed < contacts.length; this.indexed++) {
      const contact = contacts[this.indexed];
      if (!index.get(contact.a)?.push(contact)) index.set(contact.a, [contact]);
      if (isMover(contact.b) && !index.get(contact.b)?.push(contact))
        index.set(contact.b, [contact]);
    }
    return index.get(body) ?? NONE;
  }

  /** `a` is a mover. */
  find(a: Body, b: Part, kind: Kind): Contact | undefined {
    for (const contact of this.of(a)) {
      if (contact.kind === kind && (contact.a === b || contact.b === b)) return contact;
    }
    return undefined;
  }

  clear(): void {
    if (!this.contacts.length) return;
    this.contacts.length = this.indexed = 0;
    if (this.index.size) this.index.clear();
  }
}
