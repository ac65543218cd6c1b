// What a separation changes in its two parts, and what rules change in a separation.
import type { Vec } from "truearc";
import { type ContactChange, ZERO } from "truearc/adapter";
import { type Body, isMover, type Part, yields } from "../engine/internals.js";

const velocityOf = (part: Part): Vec => (isMover(part) ? part.velocity : ZERO);

/** A part's position and velocity before a separation. */
export class Before {
  private x = 0;
  private y = 0;
  private vx = 0;
  private vy = 0;

  take(part: Part): void {
    if (isMover(part)) {
      this.x = part.position.x;
      this.y = part.position.y;
      this.vx = part.velocity.x;
      this.vy = part.velocity.y;
    } else this.vx = this.vy = 0;
  }

  differs(part: Part): boolean {
    if (!isMover(part)) return false;
    const { position, velocity } = part;
    const moved = position.x !== this.x || position.y !== this.y;
    return moved || velocity.x !== this.vx || velocity.y !== this.vy;
  }

  /** The speed along a normal that it had over another's. */
  speedOver(other: Before, normal: Vec): number {
    return (this.vx - other.vx) * normal.x + (this.vy - other.vy) * normal.y;
  }

  /** The size of the impulse along a normal that a body has had since. */
  impulseOn({ velocity, mass }: Body, normal: Vec): number {
    return Math.abs(mass * ((velocity.x - this.vx) * normal.x + (velocity.y - this.vy) * normal.y));
  }
}

/** Settings of bodies that a rule has replaced for the length of one contact. */
export class Loans {
  private readonly returns: (() => void)[] = [];

  lend(
    body: Body,
    key: "bounce" | "friction" | "worldBounce" | "customBoundsRectangle",
    value: object,
  ): void {
    const own = body[key];
    body[key] = value as never;
    this.returns.push(() => {
      body[key] = own as never;
    });
  }

  /** Gives both bodies the bounce and the friction that a rule has asked for. */
  apply({ restitution, friction }: ContactChange, a: Body, b: Part): void {
    for (const body of [a, b].filter(isMover)) {
      if (restitution !== undefined) this.lend(body, "bounce", { x: restitution, y: restitution });
      if (friction !== undefined) this.lend(body, "friction", { x: friction, y: friction });
    }
  }

  giveBack(): void {
    while (this.returns.length) this.returns.pop()?.();
  }
}

/** Arcade has no friction to work through, so a conveyor sets the speed of what it carries, as games do by hand. */
export function convey(a: Body, b: Part, normal: Vec, surfaceSpeed: number): void {
  const [first, second] = [velocityOf(a), velocityOf(b)];
  const lack = surfaceSpeed - ((second.x - first.x) * normal.y - (second.y - first.y) * normal.x);
  const [easeA, easeB] = [a, b].map((part) => (yields(part) ? 1 / part.mass : 0));
  const push = (velocity: Vec, ease: number) => {
    if (!ease) return;
    velocity.x += (lack * ease * normal.y) / (easeA + easeB);
    velocity.y -= (lack * ease * normal.x) / (easeA + easeB);
  };
  push(first, -easeA);
  push(second, easeB);
}
