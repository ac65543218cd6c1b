import { type Body, boxOf } from "../engine/internals.js";
import type { MatterView } from "../world/view.js";
import type { HeldBody } from "./held-body.js";

export const edgeOf = (body: Body) => body.bounds.min.x;

/**
 * A shadow's broadphase list. Matter sorts it stably by left edge in each step, and puts it back in the world's
 * order whenever anything is added or removed. So of two bodies with the same edge, the first is the one that
 * was further left when they last differed, or else the one that was first at the last reset.
 */
export class Broadphase {
  readonly list: Body[] = [];
  /** The fixed bodies in the list. */
  private readonly fixed: HeldBody[] = [];
  private resetAt = -Infinity;

  constructor(private readonly set: { view: MatterView; heldAs(copy: Body): HeldBody }) {}

  /** A body's place in the world's order. */
  rank({ body, added }: HeldBody): number {
    const { view } = this.set;
    const pending = added && added.at >= view.timestamp;
    return pending ? view.addedRank + 0.25 - 1 / (2 + added.count) : view.bodyRank(body);
  }

  /** A body's place at the last reset, or in the live list if that is later. */
  startRank(held: HeldBody): number {
    const { view } = this.set;
    return this.resetAt >= view.timestamp ? this.rank(held) : view.broadphaseRank(held.body);
  }

  /** Makes it hold just these movers, in the order of a key. */
  fill(movers: readonly HeldBody[], key: (mover: HeldBody) => number): void {
    this.dismiss(Infinity);
    this.list.length = 0;
    for (const { copy } of [...movers].sort((a, b) => key(a) - key(b))) this.list.push(copy);
  }

  /** What adding or removing anything does. */
  reset(movers: readonly HeldBody[], timestamp: number): void {
    this.resetAt = timestamp;
    for (const mover of movers) mover.edge = mover.formerEdge = NaN;
    this.fill(movers, (mover) => this.rank(mover));
  }

  /** Takes note of where a mover is as the list is about to be sorted. */
  track(mover: HeldBody): void {
    const edge = boxOf(mover.copy, mover.box)[0];
    if (edge === mover.edge) return;
    mover.formerEdge = mover.edge;
    mover.edge = edge;
    mover.inherited = false;
  }

  /** Puts a fixed body where it would be had it been there all along. False if that is not certain. */
  insert(fixed: HeldBody): boolean {
    const { list } = this;
    const edge = edgeOf(fixed.copy);
    let certain = true;
    let place = 0;
    for (; place < list.length; place++) {
      if (edgeOf(list[place]) !== edge) continue;
      const other = this.set.heldAs(list[place]);
      const byRank = this.startRank(other) > this.startRank(fixed);
      const later = Number.isNaN(other.formerEdge) ? byRank : other.formerEdge > edge;
      if (other.inherited && later !== this.rank(other) > this.rank(fixed)) certain = false;
      if (later) break;
    }
    if (place < list.length) list.splice(place, 0, fixed.copy);
    else list.push(fixed.copy);
    this.fixed.push(fixed);
    fixed.inBroadphase = true;
    return certain;
  }

  /** Takes out the fixed bodies that no mover has reached since before a step. */
  dismiss(step: number): void {
    const { list, fixed } = this;
    for (let i = fixed.length - 1; i >= 0; i--) {
      const held = fixed[i];
      if (held.reached >= step) continue;
      held.inBroadphase = false;
      takeOut(list, list.indexOf(held.copy));
      takeOut(fixed, i);
    }
  }
}

/** Unlike `splice`, this makes no garbage. */
function takeOut(list: unknown[], place: number): void {
  for (let i = place + 1; i < list.length; i++) list[i - 1] = list[i];
  list.pop();
}
