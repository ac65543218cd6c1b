import { type Body, isMover, type Part } from "../engine/internals.js";
import { type Contact, heldAs, isCopy, type Kind, original } from "./held.js";

/**
 * The contacts of the step under way or just ended, and of the one before it. A contact that lasts makes no garbage.
 * Each `mover` is one of the book's own world.
 */
export class ContactBook {
  step = 0;
  private readonly liveLists = new WeakMap<Body, Contact[]>();

  /** The contacts of a mover in the present step. */
  of(mover: Body): Contact[] {
    return this.listOf(mover).filter(({ step }) => step === this.step);
  }

  /** The contact of a mover with another part, in this step or the last. */
  find(mover: Body, part: Part, kind: Kind): Contact | undefined {
    const list = this.listOf(mover);
    const other = original(part);
    for (let i = 0; i < list.length; i++) {
      const contact = list[i];
      const same = (contact.b === other || contact.a === other) && contact.kind === kind;
      if (same && contact.step >= this.step - 1) return contact;
    }
    return undefined;
  }

  /** Enters a new contact, and tells nobody. */
  enter(mover: Body, part: Part, kind: Kind): Contact {
    const { step } = this;
    const [a, b] = [original(mover), original(part)];
    const contact = { a, b, kind, since: step, step, change: undefined };
    this.add(mover, contact);
    if (isMover(part)) this.add(part, contact);
    return contact;
  }

  /** A new contact takes the place of one that is over. */
  private add(mover: Body, contact: Contact): void {
    const list = this.listOf(mover);
    let place = 0;
    while (place < list.length && list[place].step >= this.step - 1) place++;
    list[place] = contact;
  }

  private listOf(mover: Body): Contact[] {
    if (isCopy(mover)) return heldAs(mover).contacts;
    let list = this.liveLists.get(mover);
    if (!list) {
      list = [];
      this.liveLists.set(mover, list);
    }
    return list;
  }
}
