import type { Body, Engine, Pair, Pairs } from "../engine/internals.js";
import { edgeOf } from "../shadow/broadphase.js";
import type { IslandSet } from "../shadow/island-set.js";

/**
 * Watches the live broadphase's order, which decides between bodies whose left edges are equal. It is in
 * no body's state, so a body whose recording it has spoilt gets a new revision, which fingerprints include.
 */
export class OrderWatch {
  /** Whether the order has been reset between the last two world views, or is about to be. */
  wasReset = false;
  private readonly revisions = new WeakMap<Body, number>();
  /** The bodies whose recordings or paths rely on an order that a reset would undo, and up to which timestamp. */
  private readonly reliant = new Map<Body, number>();
  private ranks: ReadonlyMap<Body, number> = new Map();
  private list?: Body[];
  private lastRevision = 0;

  constructor(private readonly engine: Engine) {}

  revisionOf(body: Body): number {
    return this.lastRevision ? (this.revisions.get(body) ?? 0) : 0;
  }

  rely(body: Body, timestamp: number): void {
    this.reliant.set(body, Math.max(timestamp, this.reliant.get(body) ?? 0));
  }

  /** To be called with each world view. */
  update(ranks: ReadonlyMap<Body, number>, timestamp: number): void {
    const { detector, world } = this.engine;
    const reset = world.isModified || detector.bodies !== this.list;
    this.list = detector.bodies;
    for (const [body, until] of this.reliant) {
      if (reset) this.revise(body);
      if (reset || until <= timestamp) this.reliant.delete(body);
    }
    if (ranks !== this.ranks) this.compare(ranks);
    this.wasReset = reset;
  }

  /** A body that was taken out and added again has a new place in the order. */
  private compare(ranks: ReadonlyMap<Body, number>): void {
    let highest = -1;
    for (const body of ranks.keys()) {
      const former = this.ranks.get(body) ?? highest;
      if (former < highest) this.revise(body);
      else highest = former;
    }
    this.ranks = ranks;
  }

  private revise(body: Body): void {
    this.revisions.set(body, ++this.lastRevision);
  }
}

/**
 * Finds the ties in a shadow's freshly sorted broadphase that are not in the world's order. A reset would turn
 * those round, so the movers whose pairs they decide read the side channel. Says whether there was any such tie.
 */
export function reportTies(set: IslandSet, order: OrderWatch): boolean {
  const { broadphase, heldAs, host, engine } = set;
  const { list } = broadphase;
  let inverted = NaN;
  for (let i = 1; i < list.length; i++) {
    const edge = edgeOf(list[i]);
    if (edge !== edgeOf(list[i - 1]) || edge === inverted) continue;
    if (broadphase.rank(heldAs(list[i - 1])) <= broadphase.rank(heldAs(list[i]))) continue;
    inverted = edge;
    for (const { collision } of pairsDecidedAt(edge, engine.pairs)) {
      for (const { body, fixed } of [collision.parentA, collision.parentB].map(heldAs)) {
        if (fixed) continue;
        host.reads(set.runtime.engine.detector, body);
        // A path may be kept for as long as the world stands still.
        order.rely(body, host.subject ? Infinity : engine.timing.timestamp);
      }
    }
  }
  return !Number.isNaN(inverted);
}

/** The order of tied bodies says whose axis a collision uses if both are as good, and in which order new pairs are listed. */
function pairsDecidedAt(edge: number, { list, collisionStart }: Pairs): Pair[] {
  const tiedEnds = ({ collision }: Pair) =>
    Number(edgeOf(collision.parentA) === edge) + Number(edgeOf(collision.parentB) === edge);
  const between = list.filter((pair) => pair.isActive && tiedEnds(pair) === 2);
  const begun = collisionStart.filter(tiedEnds);
  return begun.length > 1 ? [...between, ...begun] : between;
}
