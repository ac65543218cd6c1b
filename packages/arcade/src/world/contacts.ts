import type { Vec } from "truearc";
import type { ContactListener, ContactPoint, Impact, Locate } from "truearc/adapter";
import {
  blankBody,
  copyBody,
  copyBounds,
  copySettings,
  muted,
  privateWorld,
} from "../engine/copy.js";
import { type Body, isBody, isMover, isTile, type Part, type World } from "../engine/internals.js";
import type { Tile } from "../engine/scenery.js";
import { type Contact, ContactBook, type Kind } from "./contact-book.js";
import { convey, Loans, velocityOf, yields } from "./contact-change.js";
import { isEmbedded, nearest } from "./outlines.js";

/** A body's position and velocity before a separation. */
class Before {
  readonly x: number = 0;
  readonly y: number = 0;
  readonly vx: number = 0;
  readonly vy: number = 0;

  constructor(part: Part) {
    if (!isBody(part)) return;
    this.x = part.position.x;
    this.y = part.position.y;
    this.vx = part.velocity.x;
    this.vy = part.velocity.y;
  }

  differs(part: Part): boolean {
    if (!isMover(part)) return false;
    const { position, velocity } = part;
    return (
      position.x !== this.x ||
      position.y !== this.y ||
      velocity.x !== this.vx ||
      velocity.y !== this.vy
    );
  }

  /** How much the speed along a normal has changed. */
  gain(body: Body, normal: Vec): number {
    return (body.velocity.x - this.vx) * normal.x + (body.velocity.y - this.vy) * normal.y;
  }
}

/** Two parts that intersect, and that Phaser is about to separate if it sees fit. */
export class Meeting {
  readonly first: Before;
  readonly second: Before;
  /** Set if the contact was reported ahead of the separation. */
  contact?: Contact;
  where?: ContactPoint;
  impact?: Impact;

  constructor(
    readonly a: Body,
    readonly b: Part,
  ) {
    this.first = new Before(a);
    this.second = new Before(b);
  }

  /** Whether a separation has left these in contact. They are the parts themselves, or copies. */
  joined(a: Body, b: Part): boolean {
    return this.first.differs(a) || this.second.differs(b) || isEmbedded(a, b);
  }
}

/** Runs Phaser's separation on copies of two parts, in a world of their own. */
export type Trial = (probe: World, a: Body, b: Part) => void;

/**
 * Tells when contacts begin, in the live world and in a shadow alike. Phaser keeps no contacts, so here two parts
 * have a solid one in each step in which its separation changes the position or the velocity of either,
 * or leaves one embedded in the other.
 */
export class Contacts {
  listener?: ContactListener<Part>;
  /** The contacts of the step under way or just ended, and of the one before it. */
  now = new ContactBook();
  private last = new ContactBook();
  /** The live world keeps here the contacts that have begun, until its rules have heard of them as a step ends. */
  unheard?: { a: Body; b: Part; sensor: boolean; locate: Locate; impact: Impact }[];
  private readonly loans = new Loans();
  private readonly boundsLoans = new Loans();
  private probe?: World;
  /** Blank bodies for trials, by place in the pair and by type. */
  private readonly blanks: Body[][] = [[], []];

  constructor(
    private readonly world: World,
    private readonly original: <P extends Part>(part: P) => P = (part) => part,
  ) {}

  beginStep(): void {
    const { now, last } = this;
    last.clear();
    this.now = last;
    this.last = now;
  }

  endStep(): void {
    this.loans.giveBack();
    this.boundsLoans.giveBack();
  }

  /** `a` is a mover, here and below. */
  overlap(a: Body, b: Part): void {
    if (this.listener) this.note(a, b, "sensor", () => nearest(a, b));
    else this.enter(a, b, "sensor");
  }

  /** Gives nothing if a rule lets the two pass. */
  meet(a: Body, b: Part, trial: Trial): Meeting | undefined {
    const meeting = new Meeting(a, b);
    if (!this.listener?.solving) return meeting;
    // A rule has to hear of a contact before it is solved, and only solving it shows whether it is one.
    const [first, second] = this.rehearse(a, b, trial);
    const passing = this.last.find(this.original(a), this.original(b), "solid")?.change?.pass;
    if (!passing && !meeting.joined(first, second)) return meeting;
    const where = nearest(first, second);
    const { change } = this.report(meeting, where);
    if (change?.pass) return undefined;
    if (change) this.loans.apply(change, a, b);
    return meeting;
  }

  /** To be called once Phaser has dealt with a meeting. */
  part(meeting: Meeting): void {
    const { a, b, first, second } = meeting;
    this.loans.giveBack();
    if (!meeting.contact) {
      if (!meeting.joined(a, b)) return;
      if (!this.listener) return void this.enter(a, b, "solid");
      this.report(meeting);
    }
    const { impact, where, contact } = meeting;
    if (!where) return;
    if (impact) {
      const { normal } = where;
      impact.approachSpeed = Math.max(
        0,
        (first.vx - second.vx) * normal.x + (first.vy - second.vy) * normal.y,
      );
      impact.impulse = Math.max(
        yields(a) || !isMover(b) ? Math.abs(a.mass * first.gain(a, normal)) : 0,
        yields(b) ? Math.abs(b.mass * second.gain(b, normal)) : 0,
      );
    }
    const surfaceSpeed = contact?.change?.surfaceSpeed;
    if (surfaceSpeed !== undefined) convey(a, b, where.normal, surfaceSpeed);
  }

  /** The body has its velocity for the step, and is about to move past one side of its bounds. */
  leave(
    body: Body,
    side: Exclude<Kind, "solid" | "sensor">,
    bounds: Body["customBoundsRectangle"],
  ): void {
    if (!this.listener) return void this.enter(body, bounds, side);
    const axis = side === "left" || side === "right" ? "x" : "y";
    const sign = side === "left" || side === "up" ? -1 : 1;
    const edge = ({ left: "x", up: "y", right: "right", down: "bottom" } as const)[side];
    const normal = { x: 0, y: 0, [axis]: sign };
    const locate = () => ({
      point: { x: body.center.x, y: body.center.y, [axis]: bounds[edge] },
      normal,
    });
    const [{ change }, impact] = this.note(body, bounds, side, locate);
    const { boundsLoans } = this;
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

  private report(meeting: Meeting, where?: ContactPoint): Contact {
    meeting.where = where;
    const locate = () => (meeting.where ??= nearest(meeting.a, meeting.b));
    [meeting.contact, meeting.impact] = this.note(meeting.a, meeting.b, "solid", locate);
    return meeting.contact;
  }

  /** Enters a contact in the book. With no listener there is no more to do. */
  enter(a: Body, b: Part, kind: Kind): Contact {
    return this.now.add({ a: this.original(a), b: this.original(b), kind, change: undefined });
  }

  /** The same, and tells the listener once in a step, however many colliders name the pair. */
  private note(body: Body, other: Part, kind: Kind, locate: Locate): [Contact, Impact?] {
    const { listener, now, last } = this;
    const a = this.original(body);
    const b = this.original(other);
    const known = listener && now.find(a, b, kind);
    if (known) return [known];
    const contact = this.enter(body, other, kind);
    if (!listener) return [contact];
    const sensor = kind === "sensor";
    const impact = last.find(a, b, kind) ? undefined : listener.began(a, b, sensor, locate);
    if (impact) this.unheard?.push({ a, b, sensor, locate, impact });
    if (!sensor) contact.change = listener.solving?.(a, b, locate);
    return [contact, impact];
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
