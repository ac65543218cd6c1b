import type { Body, Engine } from "./internals.js";

/**
 * Watches the live broadphase's order, which decides between bodies whose left edges are equal. It is in
 * no body's state, so a body whose recording it has spoilt gets a new revision, which fingerprints include.
 */
export class OrderWatch {
  private readonly revisions = new Map<Body, number>();
  /** The bodies whose recordings rely on an order that a reset would undo, and up to which timestamp. */
  private readonly reliant = new Map<Body, number>();
  private ranks: ReadonlyMap<Body, number> = new Map();
  private list?: Body[];
  private lastRevision = 0;

  constructor(private readonly engine: Engine) {}

  revisionOf(body: Body): number {
    return this.revisions.size ? (this.revisions.get(body) ?? 0) : 0;
  }

  rely(body: Body, timestamp: number): void {
    this.reliant.set(body, timestamp);
  }

  /** To be called with each survey. Says whether the order has been reset since the last, or is about to be. */
  update(ranks: ReadonlyMap<Body, number>, timestamp: number): boolean {
    const { detector, world } = this.engine;
    const reset = world.isModified || detector.bodies !== this.list;
    this.list = detector.bodies;
    for (const [body, until] of this.reliant) {
      if (reset) this.revise(body);
      if (reset || until <= timestamp) this.reliant.delete(body);
    }
    if (ranks !== this.ranks) this.compare(ranks);
    return reset;
  }

  /** A body that was taken out and added again has a new place in the order. */
  private compare(ranks: ReadonlyMap<Body, number>): void {
    let highest = -1;
    for (const body of ranks.keys()) {
      const former = this.ranks.get(body) ?? highest;
      if (former < highest) this.revise(body);
      else highest = former;
    }
    for (const body of this.revisions.keys()) if (!ranks.has(body)) this.revisions.delete(body);
    this.ranks = ranks;
  }

  private revise(body: Body): void {
    this.revisions.set(body, ++this.lastRevision);
  }
}
