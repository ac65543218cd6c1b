import type { ContactListener, ContactPoint, Impact } from "truearc/adapter";
import { type Body, type Bounds, isMover, type Part, yields } from "../engine/internals.js";
import { ContactBook } from "./contact-book.js";
import { Before, convey, Loans } from "./contact-change.js";
import { type Contact, type Kind, original, passPush } from "./held.js";
import { isEmbedded, nearest, WALLS, type Wall, wallPoint } from "./outlines.js";

/**
 * Tells when contacts begin, in the live world and in a shadow alike. Phaser keeps no contacts, so here two parts
 * have a solid one in each step in which its separation changes the position or the velocity of either,
 * or leaves one embedded in the other.
 */
export class Contacts {
  readonly book = new ContactBook();
  listener: ContactListener<Part> | undefined = undefined;
  /** The live world keeps here the contacts that have begun, until its rules have heard of them as a step ends. */
  unheard: { contact: Contact; where: ContactPoint; impact: Impact }[] | undefined = undefined;

  /** The meeting under way, or the last: two parts that Phaser has found in each other, of which `a` is a mover. */
  a: Body = undefined as never;
  b: Part = undefined as never;
  private kind: Kind = "solid";
  /** True while Phaser separates them. */
  private separating = false;
  /** These are set once the meeting has been found to be a contact. */
  private contact: Contact | undefined = undefined;
  private where: ContactPoint | undefined = undefined;
  private impact: Impact | undefined = undefined;
  private readonly first = new Before();
  private readonly second = new Before();
  private readonly loans = new Loans();

  /** Whether a contact has begun with the last meeting. Undefined if that is no contact, or none yet. */
  get hasBegun(): boolean | undefined {
    const { book } = this;
    const contact = book.find(this.a, this.b, this.kind);
    return contact && contact.since === book.step;
  }

  beginStep(): void {
    this.book.step++;
  }

  endStep(): void {
    this.separating = false;
    this.loans.giveBack();
  }

  start(a: Body, b: Part, kind: Kind): void {
    this.part();
    this.a = a;
    this.b = b;
    this.kind = kind;
    this.contact = this.where = this.impact = undefined;
  }

  /** Phaser is about to separate the two. False if a rule lets them pass. `rehearsal` separates copies of them. */
  separate(rehearsal: { rehearse(a: Body, b: Part): [Body, Part] }): boolean {
    const { a, b } = this;
    this.first.take(a);
    this.second.take(b);
    // A rule has to hear of a contact before it is solved, and only solving it shows whether it is one.
    if (this.listener?.solving) {
      const copies = rehearsal.rehearse(a, b);
      if (this.book.find(a, b, "solid")?.change?.pass || this.joined(...copies)) {
        this.where = nearest(...copies);
        const { change } = this.note();
        if (change?.pass) return false;
        if (change) this.loans.apply(change, a, b);
      }
    }
    this.separating = true;
    return true;
  }

  /** Ends a separation, if one is under way. */
  part(): void {
    if (!this.separating) return;
    this.separating = false;
    const { a, b, first, second } = this;
    if (this.contact) this.loans.giveBack();
    else if (this.joined(a, b)) this.note();
    const { impact, where, contact } = this;
    if (!where) return;
    const { normal } = where;
    if (impact) {
      impact.approachSpeed = Math.max(0, first.speedOver(second, normal));
      impact.impulse = Math.max(
        yields(a) || !isMover(b) ? first.impulseOn(a, normal) : 0,
        yields(b) ? second.impulseOn(b, normal) : 0,
      );
    }
    const surfaceSpeed = contact?.change?.surfaceSpeed;
    if (surfaceSpeed !== undefined) convey(a, b, normal, surfaceSpeed);
  }

  /** The body has its velocity for the step, and is about to move past one side of its bounds. */
  leave(body: Body, wall: Wall, bounds: Bounds): void {
    this.start(body, bounds, wall);
    const { change } = this.note();
    const { impact, loans } = this;
    if (!change && !impact) return;
    const { axis, edge, normal } = WALLS[wall];
    if (change?.pass) {
      const { x, y, right, bottom } = body.customBoundsRectangle;
      const open = { x, y, right, bottom, [edge]: normal[axis] * Infinity };
      loans.lend(body, "customBoundsRectangle", open);
    } else if (change) {
      const { restitution, surfaceSpeed } = change;
      const { x, y } = body.worldBounce ?? body.bounce;
      if (restitution !== undefined) loans.lend(body, "worldBounce", { x, y, [axis]: restitution });
      if (surfaceSpeed !== undefined) convey(body, bounds, normal, surfaceSpeed);
    }
    if (!impact) return;
    const speed = body.velocity[axis] * normal[axis];
    impact.approachSpeed = Math.max(0, speed);
    if (!change?.pass)
      impact.impulse = Math.abs(body.mass * speed * (1 + (body.worldBounce ?? body.bounce)[axis]));
  }

  /** The meeting is a contact. This keeps the book, and tells the listener once in a step, however many colliders name the pair. */
  note(): Contact {
    const { listener, book, kind } = this;
    const known = book.find(this.a, this.b, kind);
    const contact = known ?? book.enter(this.a, this.b, kind);
    this.contact = contact;
    if (known?.step === book.step) return contact;
    contact.step = book.step;
    contact.change = undefined;
    if (!listener || (known && !listener.solving)) return contact;
    const [a, b] = [original(this.a), original(this.b)];
    const sensor = kind === "sensor";
    if (!known && !sensor) passPush(this.a, this.b);
    const impact = known ? undefined : listener.began(a, b, sensor, this.locate);
    if (impact) this.unheard?.push({ contact, where: this.locate(), impact });
    if (!sensor) contact.change = listener.solving?.(a, b, this.locate);
    this.impact = impact;
    return contact;
  }

  private readonly locate = (): ContactPoint => {
    const { a, b, kind } = this;
    this.where ??=
      kind === "solid" || kind === "sensor" ? nearest(a, b) : wallPoint(a, b as Bounds, kind);
    return this.where;
  };

  /** Whether a separation has left these in contact. They are the parts themselves, or copies. */
  private joined(a: Body, b: Part): boolean {
    return this.first.differs(a) || this.second.differs(b) || isEmbedded(a, b);
  }
}
