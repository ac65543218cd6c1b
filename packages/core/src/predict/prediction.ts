import { FreeFlight } from "./free-flight.js";
import { limitPaths } from "./limits.js";
import { PathBuffer } from "./path.js";
import { type Ending, PathWriter } from "./path-writer.js";
import type { RecentMovers } from "./recent-movers.js";
import type { RecordedFuture } from "./recorded-future.js";
import type { Request } from "./request.js";
import { Run } from "./run.js";
import type { Simulation } from "./simulation.js";

/** How a prediction goes about its work. */
export interface Method<B> {
  /** The bodies that its first run simulates. With recordings, all that those depend on are added. */
  movers: Set<B>;
  /** The future of the other active bodies, if there are any that matter. */
  recordings?: RecordedFuture<B>;
  /** How far the body's shapes reach from its centre of mass. Given only if the stepper can fly it. */
  radius?: () => number;
  /** Paths that need this many movers are read from recordings. Given only if their bodies are left alone. */
  playBackFrom?: number;
  /** True if it may take in every active body once it needs most. Its work then depends on what was recorded. */
  mayTakeAll?: boolean;
  /** True ends the path, as a budget does, where the body would need another mover. */
  stopsAtMovers?: boolean;
  recent: RecentMovers<B>;
  onOpen?(simulation: Simulation<B>): void;
}

/** The longest path that any run has verified, with its states once that run has failed. */
type Best<B> = Ending<B> & { xy?: Float64Array; rest?: Float64Array };

/** Copying a body in costs about as much as this many steps of it. */
const OPENING_WORK = 8;

/** Restarts may waste this share of the work of simulating all that moves. */
const MOST_WASTE = 0.25;

/** A run that needs this share of the active bodies takes them all. */
const MOST_NEEDED = 0.7;

/** Fills one path, by runs with more and more movers until none is missing. A budget may spread that over calls. */
export class Prediction<B> {
  /** The run under way, or the last. */
  run?: Run<B>;
  /** Body steps taken by the runs that have been closed, with an allowance for contacts and for copying. */
  work = 0;
  private begun = false;
  /** True if it has started with sleepers that the last path woke. */
  private seeded = false;
  /** The movers as they were before all others were taken in. */
  private needed?: ReadonlySet<B>;
  private restarts = 0;
  /** The last step up to which the body is known to meet no other mover. */
  private aloneUntil?: number;
  /** What an earlier run has verified. It is still the start of the path if time runs out in a later one. */
  private best?: Best<B>;
  private readonly buffers = new Map<unknown, PathBuffer<B>>();

  constructor(
    readonly request: Request<B>,
    readonly method: Method<B>,
  ) {}

  /** Goes on until the path ends or time runs out. In that case its run stays open. */
  advance(): Ending<B> {
    const { request, method } = this;
    const { movers } = method;
    if (!this.begun) this.begin();
    if (this.run?.owner.footprint?.canResume() === false) this.restart();
    for (;;) {
      if (method.stopsAtMovers && movers.size > 1)
        return { writer: this.writer(), steps: 0, endedBy: "budget", doubts: [] };
      const played = this.run ? undefined : this.playBack();
      if (played) return played;
      this.run ??= this.nextRun();
      const { run } = this;
      const ending = run.advance();
      if (ending && ending.endedBy !== "budget") {
        if (this.restarts || this.seeded)
          method.recent.keep(this.needed ?? movers, run.owner.stirred.size > 1);
        this.close();
        return ending;
      }
      if (ending) run.owner.footprint?.pause();
      const partial = ending ?? run.ending("budget");
      if (!this.best || partial.steps >= this.best.steps) this.best = partial;
      if (ending || method.stopsAtMovers) return this.restore(this.best);
      this.takeInMissing(run);
      if (request.conditions.deadline.passed()) return this.restore(this.best);
    }
  }

  /** A later run flies the body ahead on the same track, so what an earlier one has verified is written back. */
  private restore(best: Best<B>): Ending<B> {
    const { xy, rest } = this.request.path.track;
    if (best.xy) xy.set(best.xy);
    if (best.rest) rest.set(best.rest);
    return best;
  }

  /** Gives the run's shadow back. */
  close(): void {
    const { run, request, method } = this;
    if (!run?.simulation?.close()) return;
    const { movers, late } = run.attempt;
    if (method.mayTakeAll) {
      this.work +=
        movers.size * (OPENING_WORK + (late ? Math.max(0, run.step - late.step) : run.solved));
      return;
    }
    // Steps that a checkpoint spares count too, so that a search's answer does not depend on having one.
    const steps = late ? request.conditions.delay + run.step : run.solved;
    this.work += request.game.loadOf(movers) * (OPENING_WORK + steps);
  }

  /** Drops the run under way, so that the next starts from the world as it is then. */
  restart(): void {
    const { best, request } = this;
    if (best && request.conditions.deadline.limited) {
      best.xy ??= request.path.track.xy.slice(0, 2 * (best.steps + 1));
      best.rest ??= request.path.track.rest.slice(0, 4 * (best.steps + 1));
    }
    this.close();
    this.run = undefined;
  }

  private begin(): void {
    const { game } = this.request;
    const { movers, recordings, recent, stopsAtMovers } = this.method;
    this.begun = true;
    // Active bodies are left to their recordings for as long as can be, but a sleeper has to be there from the start.
    const expected =
      stopsAtMovers || !this.request.conditions.collide ? [] : [...recent.expected()];
    const sleepers = expected.filter(
      (body) => game.canMove(body) && game.activity(body) === "asleep",
    );
    this.seeded = sleepers.length > 0;
    const subjects = recordings ? [...movers] : [];
    if (recordings) movers.clear();
    game.connect(movers, [...subjects, ...sleepers], recordings?.islandOf);
  }

  private playBack(): Ending<B> | undefined {
    const { request } = this;
    const { recordings, movers, playBackFrom = Infinity } = this.method;
    if (movers.size < playBackFrom) return undefined;
    const insist = 2 * movers.size > request.game.active.length;
    return recordings?.playBack(request, this.writer(), insist);
  }

  private nextRun(): Run<B> {
    const { request, aloneUntil } = this;
    const { movers, recordings, radius, mayTakeAll, onOpen } = this.method;
    const { game, conditions, path } = request;
    const { view } = game;
    const active = mayTakeAll ? game.active : [];
    const others = aloneUntil === undefined ? [] : [...movers].filter((each) => each !== path.body);
    const wasted = !!mayTakeAll && this.work > MOST_WASTE * active.length * request.steps;
    const late =
      aloneUntil === undefined || conditions.moved || wasted
        ? undefined
        : recordings?.lateJoin(request, others, aloneUntil);
    // Keeping a few bodies out of a run costs more in checks and restarts than it saves.
    const needsMost = !late && movers.size > MOST_NEEDED * active.length;
    if (mayTakeAll && recordings && this.restarts && (wasted || needsMost)) {
      this.needed ??= new Set(movers);
      game.connect(movers, active, recordings.islandOf);
    }

    const lone = (movers.size === 1 || !!late) && view.coupling !== "all";
    const freeFlight = lone && radius ? new FreeFlight(request, radius(), recordings) : undefined;
    return new Run(request, {
      writer: this.writer(),
      movers,
      recordings,
      freeFlight,
      late,
      onOpen,
    });
  }

  private takeInMissing({ owner: { missing }, verified, refused, simulation }: Run<B>): void {
    const { game } = this.request;
    const { movers, recordings, recent } = this.method;
    this.restart();
    if (movers.size === 1) this.aloneUntil = verified;
    if (refused) this.aloneUntil = undefined;
    if (simulation?.needsEveryStep) this.method.radius = undefined;
    if (!missing.size) return;
    const likely = [...recent.along(missing)].filter((each) => game.canMove(each));
    const around = game.widen(missing, this.restarts++, () => true);
    game.connect(movers, [...around, ...likely], recordings?.islandOf);
  }

  /** Starts the paths that are wanted. Which bodies a shot moves shows only later, so for that every mover has one. */
  private writer(): PathWriter<B> {
    const { request, buffers } = this;
    const { game, conditions, path, launch, steps } = request;
    const bodies = conditions.moved
      ? [...this.method.movers].filter((each) => each !== path.body)
      : conditions.also;
    if (bodies.length) limitPaths(1 + bodies.length, steps);
    const spare = buffers.size ? [] : [...path.others];
    const others = bodies.map((body, i) => {
      const key = conditions.moved ? body : i;
      let other = buffers.get(key);
      if (!other) {
        other = spare.shift() ?? new PathBuffer<B>();
        const own = body === path.body ? launch : undefined;
        other.begin(body, game.binding.stepper(body, own, game.view.timestep), steps);
        other.takeSettings(path);
        buffers.set(key, other);
      }
      return other;
    });
    return new PathWriter(request, [path, ...others]);
  }
}
