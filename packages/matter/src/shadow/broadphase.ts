import { type Body, boxOf, type Engine, emptyList } from "../engine/internals.js";
import type { MatterView } from "../world/view.js";
import type { HeldBody } from "./held-body.js";

export const edgeOf = (body: Body) => body.bounds.min.x;

/**
 * A shadow's broadphase list. Matter sorts it stably by left edge in each step, and puts it back in the world's
 * order whenever anything is added or removed. So of two bodies with the same edge, the first is the one that
 * was further left when they last differed, or else the one that was first at the last reset.
 */
export class Broadphase {
  view!: MatterView;
  private resetAt = -Infinity;
  readonly list = emptyList<Body>();

  constructor(
    private readonly engine: Engine,
    private readonly heldAs: (copy: Body) => HeldBody,
  ) {}

  /** A body's place in the world's order. */
  rank({ body, added }: HeldBody): number {
    const pending = added && added.at >= this.view.timestamp;
    return pending ? this.view.addedRank + 0.25 - 1 / (2 + added.count) : this.view.bodyRank(body);
  }

  open(view: MatterView, movers: readonly HeldBody[]): void {
    this.view = view;
    this.resetAt = -Infinity;
    this.engine.detector.bodies = this.list;
    this.fill([...movers].sort((a, b) => this.startRank(a) - this.startRank(b)));
  }

  /** What adding or removing anything does. `movers` are in the world's order. */
  reset(movers: readonly HeldBody[]): void {
    this.resetAt = this.engine.timing.timestamp;
    for (const mover of movers) mover.edge = mover.formerEdge = NaN;
    this.fill(movers);
  }

  /** Makes it hold just these, in this order. */
  fill(bodies: readonly HeldBody[]): void {
    this.keep(() => false);
    for (const held of bodies) {
      held.inBroadphase = true;
      this.list.push(held.copy);
    }
  }

  keep(wanted: (held: HeldBody) => boolean): void {
    const { list } = this;
    let count = 0;
    for (const copy of list) {
      const held = this.heldAs(copy);
      held.inBroadphase = wanted(held);
      if (held.inBroadphase) list[count++] = copy;
    }
    while (list.length > count) list.pop();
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
      const other = this.heldAs(list[place]);
      const byRank = this.startRank(other) > this.startRank(fixed);
      const later = Number.isNaN(other.formerEdge) ? byRank : other.formerEdge > edge;
      if (other.inherited && later !== this.rank(other) > this.rank(fixed)) certain = false;
      if (later) break;
    }
    list.push(fixed.copy);
    if (place < list.length - 1) list.copyWithin(place + 1, place)[place] = fixed.copy;
    fixed.inBroadphase = true;
    return certain;
  }

  /** A body's place at the last reset, or in the live list if that is later. */
  private startRank(held: HeldBody): number {
    const pending = this.resetAt >= this.view.timestamp;
    return pending ? this.rank(held) : this.view.broadphaseRank(held.body);
  }
}
