import type { Body } from "../engine/internals.js";
import type { BodyRef } from "../world/body-ref.js";
import type { Live } from "../world/live.js";
import type { RapierView } from "../world/view.js";
import type { Copy } from "./copy.js";

/** Takes the bodies that a shadow does not hold out of its copy. Fixed ones cost nothing, and mostly stay. */
export class Pruner {
  /** False while the copy still has all of the snapshot. */
  hasOmitted = false;
  private readonly omitted = new Set<Body>();
  /** Fixed bodies that have changed since the snapshot. There is no exact way to put one in. */
  private readonly outdated = new WeakSet<Body>();
  private readonly accepted = new WeakSet<Body>();
  /** False while sleepers that are not held are still in the copy. */
  private complete = false;

  constructor(
    private readonly live: Live,
    private readonly copy: Copy,
    private readonly held: ReadonlyMap<Body, unknown>,
  ) {}

  /** Sleepers cost nothing either, so they stay, unless the shadow is to outlast their sleep. */
  start(view: RapierView, persistent: boolean): void {
    const others = view.movers.filter((ref) => !this.held.has(ref.body) && ref.enabled);
    const active = persistent
      ? others
      : others.filter(({ body }) => view.activity(body) === "active");
    // Looking up a body's neighbours costs about as much as taking one out.
    this.complete = others.length <= 2 * active.length;
    if (this.complete) for (const { body } of others) this.omit(body);
    else for (const ref of active) this.clearAway(ref);
  }

  /** Takes out a live body that is not held, with the sleepers that its going would wake. */
  clearAway(first: BodyRef): void {
    if (this.complete || this.omitted.has(first.body)) return;
    const queue: BodyRef[] = [];
    const add = (ref: BodyRef) => {
      if (!ref.movable || this.held.has(ref.body) || this.omitted.has(ref.body)) return;
      this.omitted.add(ref.body);
      queue.push(ref);
    };
    add(first);
    for (const ref of queue) {
      this.omit(ref.body);
      this.live.links(ref, add);
    }
  }

  outdate(body: Body): void {
    this.outdated.add(body);
    this.omit(body);
  }

  private omit(body: Body): void {
    this.hasOmitted = true;
    this.copy.omit(body);
  }

  /** Takes a fixed live body as part of the simulation. False if the copy does not have it as it is now. */
  accept(body: Body): boolean {
    if (this.outdated.has(body) || !this.copy.find(body)) return false;
    this.accepted.add(body);
    return true;
  }

  /** Takes out a fixed body that the host has been told of and has not accepted, as a rule may move or remove it. */
  clearUnaccepted(body: Body): void {
    if (!this.accepted.has(body) && !this.held.has(body) && !this.outdated.has(body))
      this.outdate(body);
  }
}
