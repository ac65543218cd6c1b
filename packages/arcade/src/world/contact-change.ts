import type { Vec } from "truearc";
import type { ContactChange } from "truearc/adapter";
import { type Body, isMover, type Part } from "../engine/internals.js";

/** True for a body that collisions push about. */
export const yields = (part: Part): part is Body => isMover(part) && !part.immovable;

const ZERO: Vec = { x: 0, y: 0 };

export const velocityOf = (part: Part): Vec => (isMover(part) ? part.velocity : ZERO);

/** Settings of bodies that a rule has replaced for the length of one contact. */
export class Loans {
  private readonly returns: (() => void)[] = [];

  lend<K extends keyof Body>(body: Body, key: K, value: Body[K]): void {
    const own = body[key];
    body[key] = value;
    this.returns.push(() => {
      body[key] = own;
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
