import type { Reason } from "../../flight/doubt.js";
import { type Box, overlap } from "../../math/box.js";
import type { PathWriter } from "../path-writer.js";
import type { Request } from "../request.js";
import { CopyBounds } from "../simulation/copy-bounds.js";
import type { SimulationOwner } from "../simulation/owner.js";
import type { Simulation } from "../simulation/simulation.js";
import { RunDoubts } from "./doubts.js";
import type { Footprint, RecordedFuture } from "./recorded-future.js";

/** Hears what one run's simulation meets: the bodies that it lacks, those that its shot disturbs, and its doubts. */
export class RunOwner<B> implements SimulationOwner<B> {
  readonly subject: B;
  readonly persistent: boolean;
  readonly stillOnly: boolean;
  readonly subjectOnly: boolean;
  readonly ignores?: (a: B, b: B) => boolean;
  readonly doubts: RunDoubts<B>;
  /** Given if recordings hold bodies that this run does not. */
  readonly footprint?: Footprint<B>;
  /** The bodies for want of which the run has failed. */
  readonly missing = new Set<B>();
  /** The predicted body, and those that it has disturbed, directly or not. */
  readonly stirred = new Set<B>();
  /** The step in which it first disturbed one. */
  firstStir = Infinity;
  /** True once a disturbed body has read a side channel. */
  readsChannels = false;
  /** Those stirred in the step under way, where the path has to tell just which bodies they push in turn. */
  private readonly fresh: B[] = [];
  private readonly altered = new Set<B>();
  private readonly passesThrough?: (body: B) => boolean;
  private bounds?: CopyBounds<B>;

  constructor(
    private readonly request: Request<B>,
    private readonly writer: PathWriter<B>,
    private readonly movers: ReadonlySet<B>,
    private readonly recordings: RecordedFuture<B> | undefined,
  ) {
    const { conditions, path } = request;
    const { body } = path;
    // A body that is to fly through everything still stands on the ground until its launch.
    const ignores = conditions.collide
      ? conditions.ignores
      : () => !conditions.delay || this.doubts.step > 0;
    this.subject = body;
    this.persistent = conditions.persistent;
    this.stillOnly = !!recordings;
    const { also, moved, delay, rules, contactRule } = conditions;
    this.subjectOnly = !(also.length || moved || delay || rules.length || contactRule);
    this.ignores = ignores && ((a, b) => (a === body ? ignores(b) : b === body && ignores(a)));
    this.passesThrough = movers.size === 1 ? ignores : undefined;
    const isWanted = (each: B) =>
      writer.follows(each) && (!conditions.moved || each === body || this.stirred.has(each));
    this.doubts = new RunDoubts(body, isWanted, this.ignores);
    this.footprint = recordings?.footprintOf(request, movers, this.passesThrough);
  }

  get traced(): boolean {
    return !!this.footprint;
  }

  follows(body: B): boolean {
    return this.writer.follows(body);
  }

  afterLaunch(simulation: Simulation<B>): void {
    if (this.fresh.length) this.stirNeighbours(simulation);
  }

  afterStep(simulation: Simulation<B>): void {
    this.afterLaunch(simulation);
    this.bounds ??= new CopyBounds(simulation);
    this.doubts.spread(simulation, this.bounds);
  }

  /** Whether a body's path is wanted, or the shot has disturbed it. */
  concerns(body: B): boolean {
    return this.stirred.has(body) || this.request.conditions.also.includes(body);
  }

  stir(body: B): void {
    const { stirred, doubts } = this;
    const { moved, rules, contactRule } = this.request.conditions;
    if (stirred.has(body)) return;
    if (stirred.size) this.firstStir = Math.min(this.firstStir, doubts.step);
    stirred.add(body);
    if (moved || rules.length || contactRule) this.fresh.push(body);
    // Its path is wanted from now on, so any doubt about it is one about the paths.
    if (moved) doubts.pass(body, body);
  }

  /** A push goes through bodies that were touching already, of which no contact begins. */
  private stirNeighbours(simulation: Simulation<B>): void {
    this.bounds ??= new CopyBounds(simulation);
    const { bounds, fresh } = this;
    const { view } = this.request.game;
    const calm = [...simulation.movers].filter((body) => !this.stirred.has(body));
    const boxes = calm.map((body) => bounds.of(body));
    for (let body = fresh.pop(); body; body = fresh.pop()) {
      if (!calm.length) continue;
      const box = bounds.of(body);
      for (const [i, other] of calm.entries()) if (overlap(box, boxes[i])) this.stir(other);
      if (view.coupling !== "links")
        view.links(body, (other) => this.movers.has(other) && this.stir(other));
    }
  }

  isElsewhere(body: B): boolean {
    const { conditions, game } = this.request;
    // A mover that the simulation does not hold is still to join it.
    if (this.movers.has(body) || this.recordings?.accountsFor(body)) return true;
    return !conditions.rules.length && !!this.passesThrough?.(body) && !game.isFixed(body);
  }

  onMissingBody(body: B): void {
    this.missing.add(body);
  }

  wants(a: B, b: B, sensor: boolean): boolean {
    const { movers, writer } = this;
    if ((!sensor || this.request.conditions.rules.length) && movers.has(a) && movers.has(b))
      this.join(a, b);
    return writer.follows(a) || writer.follows(b);
  }

  probes(box: Box, mover: B): void {
    const { game } = this.request;
    this.footprint?.probe(box, mover);
    // Such a view has no recordings, so nothing says where the bodies that were left out have got to.
    if (game.view.coupling !== "links") return;
    for (const body of game.active) if (!this.movers.has(body)) this.missing.add(body);
  }

  onRuleRead(body: B, mover: B): void {
    this.doubts.pass(body, mover);
    if (!this.movers.has(body)) return;
    this.doubts.pass(mover, body);
    this.join(mover, body);
  }

  /** Whatever rests on the body, or is joined to it, would notice that it has gone. */
  onRuleWrite(body: B, mover: B): void {
    const { game } = this.request;
    this.doubts.pass(mover, body);
    if (this.stirred.has(mover)) this.stir(body);
    if (this.altered.has(body)) return;
    this.altered.add(body);
    const box = game.view.bounds(body);
    const need = (other: B) => {
      if (!this.movers.has(other) && !game.isFixed(other)) this.missing.add(other);
    };
    this.footprint?.altered.set(body, box);
    game.view.near(box, (other) => this.isElsewhere(other) || need(other));
    game.view.links(body, need);
  }

  doubt(reason: Reason, body?: B, about = body): void {
    this.doubts.raise(reason, body, about);
  }

  reads(channel: object, mover: B): void {
    this.readsChannels ||= this.stirred.has(mover);
    this.footprint?.channels.add(channel);
    this.doubts.reads(channel, mover);
  }

  writes(channel: object, mover: B): void {
    this.footprint?.written.add(channel);
    this.doubts.writes(channel, mover);
  }

  private join(a: B, b: B): void {
    if (this.stirred.has(a)) this.stir(b);
    else if (this.stirred.has(b)) this.stir(a);
  }
}
