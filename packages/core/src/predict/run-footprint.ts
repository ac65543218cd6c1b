import type { Reason } from "../flight/doubt.js";
import type { Box } from "../math/box.js";
import type { Attempt } from "./attempt.js";
import { addDoubt, type Raised } from "./doubts.js";
import type { Footprint } from "./recordings/meetings.js";
import { SweptBounds } from "./recordings/swept-bounds.js";
import { TrackedBody } from "./recordings/tracked-body.js";
import type { SimulationOwner } from "./simulation.js";

/** Takes note of all that one run has to do with: the space that it uses, and the bodies that it lacks. */
export class RunFootprint<B> implements SimulationOwner<B>, Footprint<B> {
  readonly subject: B;
  readonly persistent = false;
  readonly stillOnly: boolean;
  readonly ignores?: (a: B, b: B) => boolean;
  readonly passesThrough?: (body: B) => boolean;
  readonly movers: Set<B>;
  readonly trackedBodies = new Map<B, TrackedBody<B>>();
  readonly sweptBounds: SweptBounds[] = [];
  readonly altered = new Map<B, Box>();
  readonly channels = new Set<object>();
  readonly written = new Set<object>();
  /** The bodies for want of which the run has failed. */
  readonly missing = new Set<B>();
  /** The step that is being taken. */
  step = 0;
  readonly doubts: Raised<B>[] = [];

  constructor(private readonly attempt: Attempt<B>) {
    const { conditions, writer, movers, recordings, game } = attempt;
    const { body } = writer.path;
    const ignores = conditions.collide ? conditions.ignores : () => true;
    this.subject = body;
    this.stillOnly = attempt.stillOnly;
    this.movers = movers;
    this.ignores = ignores && ((a, b) => (a === body ? ignores(b) : b === body && ignores(a)));
    this.passesThrough = movers.size === 1 ? ignores : undefined;
    for (const mover of recordings ? movers : []) {
      const tracked = new TrackedBody(mover);
      this.trackedBodies.set(mover, tracked);
      this.sweptBounds.push(tracked.swept);
      // Recordings take a fixed body to stay put. One box around both places would hold all between them.
      if (game.isFixed(mover)) this.sweptBounds.push(SweptBounds.still(game.view.bounds(mover)));
    }
  }

  isElsewhere(body: B): boolean {
    const { recordings, conditions, game } = this.attempt;
    // A mover that the simulation does not hold is still to join it.
    if (this.movers.has(body) || recordings?.accountsFor(body)) return true;
    return !conditions.rules.length && !!this.passesThrough?.(body) && !game.isFixed(body);
  }

  onMissingBody(body: B): void {
    this.missing.add(body);
  }

  wants(a: B, b: B): boolean {
    const { writer } = this.attempt;
    return writer.follows(a) || writer.follows(b);
  }

  probes(box: Box, mover: B): void {
    const { game } = this.attempt;
    this.trackedBodies.get(mover)?.probe(box);
    // Nothing there says where the bodies that were left out have got to.
    if (game.view.coupling !== "links") return;
    for (const body of game.active) if (!this.movers.has(body)) this.onMissingBody(body);
  }

  onRuleRead(): void {}

  /** Whatever rests on the body, or is joined to it, would notice that it has gone. */
  onRuleWrite(body: B): void {
    const { game } = this.attempt;
    if (this.altered.has(body)) return;
    const box = game.view.bounds(body);
    const visit = (other: B) => {
      if (!this.movers.has(other) && !this.isElsewhere(other) && !game.isFixed(other))
        this.onMissingBody(other);
    };
    this.altered.set(body, box);
    game.view.near(box, visit);
    game.view.links(body, (other) => {
      if (!this.movers.has(other) && !game.isFixed(other)) this.onMissingBody(other);
    });
  }

  doubt(reason: Reason, body?: B, about = body): void {
    const own = !body || this.attempt.writer.follows(body);
    const step = Math.max(1, this.step);
    addDoubt(this.doubts, {
      step,
      reason: own ? reason : { ...reason, barsShots: false },
      body: about,
    });
  }

  reads(channel: object): void {
    this.channels.add(channel);
  }

  writes(channel: object): void {
    this.written.add(channel);
  }
}
