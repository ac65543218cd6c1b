import type { Vec } from "truearc";
import type { ContactPoint, Impact } from "truearc/adapter";
import { type Body, isBody, isMover, type Part } from "../engine/internals.js";
import type { Contact } from "./contact-book.js";
import { yields } from "./contact-change.js";
import { isEmbedded } from "./outlines.js";

/** A body's position and velocity before a separation. */
class Before {
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;

  take(part: Part): void {
    if (!isBody(part)) {
      this.vx = this.vy = 0;
      return;
    }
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

  /** The size of the impulse along a normal that a body has had since. */
  impulseOn({ velocity, mass }: Body, normal: Vec): number {
    return Math.abs(mass * ((velocity.x - this.vx) * normal.x + (velocity.y - this.vy) * normal.y));
  }
}

/** Two parts that intersect, and that Phaser is about to separate if it sees fit. One is used for all meetings of a world. */
export class Meeting {
  a!: Body;
  b!: Part;
  /** Set once the contact has been reported. */
  contact?: Contact;
  where?: ContactPoint;
  impact?: Impact;
  private readonly first = new Before();
  private readonly second = new Before();

  start(a: Body, b: Part): void {
    this.a = a;
    this.b = b;
    this.contact = this.where = this.impact = undefined;
    this.first.take(a);
    this.second.take(b);
  }

  /** Whether a separation has left these in contact. They are the parts themselves, or copies. */
  joined(a: Body, b: Part): boolean {
    return this.first.differs(a) || this.second.differs(b) || isEmbedded(a, b);
  }

  /** Says how hard the separation was. */
  measure(impact: Impact, normal: Vec): void {
    const { a, b, first, second } = this;
    const closing = (first.vx - second.vx) * normal.x + (first.vy - second.vy) * normal.y;
    impact.approachSpeed = Math.max(0, closing);
    impact.impulse = Math.max(
      yields(a) || !isMover(b) ? first.impulseOn(a, normal) : 0,
      yields(b) ? second.impulseOn(b, normal) : 0,
    );
  }
}
