import type { Box } from "../math/box.js";
import type { Attempt } from "./attempt.js";
import type { Doubt } from "./path.js";
import type { Footprint } from "./recordings/meetings.js";
import { Tracer } from "./recordings/tracer.js";
import { Trail } from "./recordings/trail.js";
import type { Observer } from "./simulation.js";

/** Takes note of all that one run has to do with: the space that it uses, and the bodies that it lacks. */
export class RunObserver<B> implements Observer<B>, Footprint<B> {
  readonly subject: B;
  readonly lasting = false;
  readonly stillOnly: boolean;
  readonly ignores?: (a: B, b: B) => boolean;
  readonly passesThrough?: (body: B) => boolean;
  readonly movers: Set<B>;
  readonly tracers = new Map<B, Tracer<B>>();
  readonly trails: Trail[] = [];
  readonly altered = new Map<B, Box>();
  readonly channels = new Set<object>();
  readonly written = new Set<object>();
  /** The bodies for want of which the run has failed. */
  readonly lacking = new Set<B>();
  /** The step that is being taken. */
  step = 0;
  exactSteps = Infinity;
  doubt?: Doubt;

  constructor(private readonly attempt: Attempt<B>) {
    const { conditions, writer, movers, background, survey } = attempt;
    const { body } = writer.path;
    const ignores = conditions.collide ? conditions.ignores : () => true;
    this.subject = body;
    this.stillOnly = attempt.stillOnly;
    this.movers = movers;
    this.ignores = ignores && ((a, b) => (a === body ? ignores(b) : b === body && ignores(a)));
    this.passesThrough = movers.size === 1 ? ignores : undefined;
    for (const mover of background ? movers : []) {
      const tracer = new Tracer(mover);
      this.tracers.set(mover, tracer);
      this.trails.push(tracer.trail);
      // Recordings take a fixed body to stay put. One box around both places would hold all between them.
      if (survey.isFixed(mover)) this.trails.push(Trail.still(survey.scene.bounds(mover)));
    }
  }

  isElsewhere(body: B): boolean {
    const { background, conditions, survey } = this.attempt;
    // A mover that the simulation does not hold is still to join it.
    if (this.movers.has(body) || background?.accountsFor(body)) return true;
    return !conditions.rules.length && !!this.passesThrough?.(body) && !survey.isFixed(body);
  }

  lacks(body: B): void {
    this.lacking.add(body);
  }

  wants(a: B, b: B): boolean {
    const { writer } = this.attempt;
    return writer.follows(a) || writer.follows(b);
  }

  probes(box: Box, mover: B): void {
    const { survey } = this.attempt;
    this.tracers.get(mover)?.probe(box);
    // Nothing there says where the bodies that were left out have got to.
    if (survey.scene.coupling !== "links") return;
    for (const body of survey.active) if (!this.movers.has(body)) this.lacks(body);
  }

  ties(): void {}

  /** Whatever rests on the body, or is joined to it, would notice that it has gone. */
  alters(body: B): void {
    const { survey } = this.attempt;
    if (this.altered.has(body)) return;
    const box = survey.scene.bounds(body);
    const visit = (other: B) => {
      if (!this.movers.has(other) && !this.isElsewhere(other) && !survey.isFixed(other))
        this.lacks(other);
    };
    this.altered.set(body, box);
    survey.scene.near(box, visit);
    survey.scene.links(body, (other) => {
      if (!this.movers.has(other) && !survey.isFixed(other)) this.lacks(other);
    });
  }

  inexact(cause?: string): void {
    this.exactSteps = Math.min(this.exactSteps, Math.max(0, this.step - 1));
    if (cause) this.doubt ??= { step: this.step, cause };
  }

  reads(channel: object): void {
    this.channels.add(channel);
  }

  writes(channel: object): void {
    this.written.add(channel);
  }
}
