import type { Body } from "../engine/internals.js";
import type { BodyRef } from "../world/body-ref.js";
import type { Live } from "../world/live.js";
import type { RapierView } from "../world/view.js";
import type { Copy } from "./copy.js";

/** Takes the bodies that a shadow does not hold out of its copy. Fixed ones cost nothing, and mostly stay. */
export class Pruner {
  /** The live bodies whose copies are gone. There is no exact way to put one back. */
  readonly omitted = new Set<Body>();
  /** True if it has left some sleepers in the copy that are not held. */
  readonly hasSleepers: boolean;
  /** The fixed bodies that the host has taken as part of the simulation. */
  private readonly accepted = new Set<Body>();

  /** Sleepers cost nothing either, so they stay, unless the shadow is to outlast their sleep. */
  constructor(
    private readonly live: Live,
    private readonly copy: Copy,
    private readonly held: ReadonlyMap<Body, unknown>,
    view: RapierView,
    persistent: boolean,
  ) {
    const others = view.movers.filter((ref) => !held.has(ref.body) && ref.enabled);
    const going = others.filter(({ body }) => persistent || view.activity(body) === "active");
    for (const ref of going) {
      if (going.length < others.length) this.clearAway(ref);
      else this.omit(ref.body);
    }
    this.hasSleepers = others.length > this.omitted.size;
  }

  omit(body: Body): void {
    if (!this.omitted.has(body) && this.copy.omit(body)) this.omitted.add(body);
  }

  /** Takes out a live body that is not held, with the sleepers that its going would wake. */
  clearAway(first: BodyRef): void {
    if (this.omitted.has(first.body)) return;
    const linked = new Set([first]);
    for (const ref of linked) {
      if (!ref.movable || this.held.has(ref.body) || this.omitted.has(ref.body)) continue;
      this.omit(ref.body);
      this.live.links(ref, (other) => linked.add(other));
    }
  }

  /** Takes a fixed live body as part of the simulation. False if the copy does not have it as it is now. */
  accept(body: Body): boolean {
    if (this.omitted.has(body) || this.copy.findOrGone(body).removed) return false;
    this.accepted.add(body);
    return true;
  }

  /** Takes out a fixed body that the host has been told of and has not accepted, as a rule may move or remove it. */
  clearUnaccepted(body: Body): void {
    if (!this.accepted.has(body) && !this.held.has(body)) this.omit(body);
  }
}
