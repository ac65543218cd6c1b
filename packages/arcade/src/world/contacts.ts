import type { ContactListener, ContactPoint, Impact, Locate } from "truearc/adapter";
import {
  blankBody,
  copyBody,
  copyBounds,
  copySettings,
  muted,
  privateWorld,
} from "../engine/copy.js";
import { type Body, isMover, isTile, type Part, type World } from "../engine/internals.js";
import type { Bounds, Tile } from "../engine/scenery.js";
import type { Contact, ContactBook, Kind } from "./contact-book.js";
import { convey, Loans, velocityOf } from "./contact-change.js";
import { Meeting } from "./meeting.js";
import { nearest } from "./outlines.js";

/** Runs Phaser's separation on copies of two parts, in a world of their own. */
export type Trial = (probe: World, a: Body, b: Part) => void;

/**
 * Tells when contacts begin, in the live world and in a shadow alike. Phaser keeps no contacts, so here two parts
 * have a solid one in each step in which its separation changes the position or the velocity of either,
 * or leaves one embedded in the other. In all its calls, `a` is a mover.
 */
export class Contacts {
  listener?: ContactListener<Part>;
  /** The live world keeps here the contacts that have begun, until its rules have heard of them as a step ends. */
  unheard?: { contact: Contact; where?: ContactPoint; impact: Impact }[];
  private readonly meeting = new Meeting();
  private readonly loans = new Loans();
  private readonly boundsLoans = new Loans();
  /** That of the contact which was last noted, if it has just begun and the listener wants one. */
  private impact?: Impact;
  private probe?: World;
  /** Blank bodies for trials, by place in the pair and by type. */
  private readonly blanks: Body[][] = [[], []];

  constructor(
    private readonly world: World,
    readonly book: ContactBook,
    private readonly original: <P extends Part>(part: P) => P = (part) => part,
  ) {}

  beginStep(): void {
    this.book.step++;
  }

  endStep(): void {
    this.loans.giveBack();
    this.boundsLoans.giveBack();
  }

  overlap(a: Body, b: Part): void {
    this.note(a, b, "sensor", () => nearest(a, b));
  }

  /** Phaser is about to separate two parts. False if a rule lets them pass. */
  meet(a: Body, b: Part, trial: Trial): boolean {
    const { meeting } = this;
    meeting.start(a, b);
    if (!this.listener?.solving) return true;
    // A rule has to hear of a contact before it is solved, and only solving it shows whether it is one.
    const [first, second] = this.rehearse(a, b, trial);
    const passing = this.book.find(a, this.original(b), "solid")?.change?.pass;
    if (!passing && !meeting.joined(first, second)) return true;
    meeting.where = nearest(first, second);
    const { change } = this.report();
    if (change && !change.pass) this.loans.apply(change, a, b);
    return !change?.pass;
  }

  /** To be called once Phaser has dealt with the two. */
  part(): void {
    const { meeting } = this;
    const { a, b } = meeting;
    if (meeting.contact) this.loans.giveBack();
    else if (meeting.joined(a, b)) this.report();
    const { impact, where, contact } = meeting;
    if (!where) return;
    if (impact) meeting.measure(impact, where.normal);
    const surfaceSpeed = contact?.change?.surfaceSpeed;
    if (surfaceSpeed !== undefined) convey(a, b, where.normal, surfaceSpeed);
  }

  /** The body has its velocity for the step, and is about to move past one side of its bounds. */
  leave(body: Body, side: Exclude<Kind, "solid" | "sensor">, bounds: Bounds): void {
    if (!this.listener) return void this.note(body, bounds, side, this.locate);
    const axis = side === "left" || side === "right" ? "x" : "y";
    const sign = side === "left" || side === "up" ? -1 : 1;
    const edge = side === "right" ? side : side === "down" ? "bottom" : axis;
    const normal = axis === "x" ? { x: sign, y: 0 } : { x: 0, y: sign };
    const locate = () => ({
      point: { x: body.center.x, y: body.center.y, [axis]: bounds[edge] },
      normal,
    });
    const { change } = this.note(body, bounds, side, locate);
    const { boundsLoans, impact } = this;
    if (change?.pass) {
      const open = { ...copyBounds(body.customBoundsRectangle), [edge]: sign * Infinity };
      boundsLoans.lend(body, "customBoundsRectangle", open);
    } else if (change?.restitution !== undefined) {
      const { x, y } = body.worldBounce ?? body.bounce;
      boundsLoans.lend(body, "worldBounce", { x, y, [axis]: change.restitution });
    }
    if (change?.surfaceSpeed !== undefined && !change.pass)
      convey(body, bounds, normal, change.surfaceSpeed);
    if (!impact) return;
    const speed = velocityOf(body)[axis] * sign;
    impact.approachSpeed = Math.max(0, speed);
    if (!change?.pass)
      impact.impulse = Math.abs(body.mass * speed * (1 + (body.worldBounce ?? body.bounce)[axis]));
  }

  /** Enters a new contact in the book, and tells nobody. */
  enter(a: Body, b: Part, kind: Kind): Contact {
    const { book } = this;
    const contact = {
      a: this.original(a),
      b: this.original(b),
      kind,
      since: book.step,
      step: book.step,
      change: undefined,
    };
    book.add(a, contact);
    if (isMover(b)) book.add(b, contact);
    return contact;
  }

  private readonly locate: Locate = () => {
    const { meeting } = this;
    meeting.where ??= nearest(meeting.a, meeting.b);
    return meeting.where;
  };

  private report(): Contact {
    const { meeting } = this;
    meeting.contact = this.note(meeting.a, meeting.b, "solid", this.locate);
    meeting.impact = this.impact;
    return meeting.contact;
  }

  /** Keeps the book, and tells the listener once in a step, however many colliders name the pair. */
  private note(body: Body, other: Part, kind: Kind, locate: Locate): Contact {
    const { listener, book } = this;
    const b = this.original(other);
    const known = book.find(body, b, kind);
    this.impact = undefined;
    if (known?.step === book.step) return known;
    const contact = known ?? this.enter(body, other, kind);
    contact.step = book.step;
    contact.change = undefined;
    if (!listener || (known && !listener.solving)) return contact;
    const a = this.original(body);
    const sensor = kind === "sensor";
    const impact = known ? undefined : listener.began(a, b, sensor, locate);
    if (impact) this.unheard?.push({ contact, where: locate(), impact });
    if (!sensor) contact.change = listener.solving?.(a, b, locate);
    this.impact = impact;
    return contact;
  }

  private rehearse(a: Body, b: Part, trial: Trial): [Body, Part] {
    this.probe ??= privateWorld(this.world);
    const { probe, blanks } = this;
    copySettings(probe, this.world);
    const stand = (body: Body, place: number) => {
      blanks[place][body.physicsType] ??= blankBody(body, probe);
      return copyBody(blanks[place][body.physicsType], body);
    };
    const pair: [Body, Part] = [stand(a, 0), isTile(b) ? muted(b as Tile) : stand(b as Body, 1)];
    trial(probe, ...pair);
    return pair;
  }
}
