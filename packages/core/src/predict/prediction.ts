import { limitPaths } from "./limits.js";
import { PathBuffer } from "./path.js";
import { type Ending, PathWriter } from "./path-writer.js";
import type { RecentMovers } from "./recent-movers.js";
import { type Request, runsFullLength } from "./request.js";
import { FreeFlight } from "./run/free-flight.js";
import type { LateJoin, RecordedFuture } from "./run/recorded-future.js";
import { Run } from "./run/run.js";
import type { Seeds } from "./seeds.js";
import type { Simulation } from "./simulation/simulation.js";

/** How a prediction goes about its work. */
export interface Method<B> {
  readonly seeds: Seeds<B>;
  readonly recent: RecentMovers<B>;
  /** How far the body's shapes reach from its centre of mass. Given only if the stepper can fly it. */
  radius?: () => number;
  onOpen?(simulation: Simulation<B>): void;
}

/** The longest path that any run has verified, with its states once that run has failed. */
type Best<B> = Ending<B> & { xy?: Float64Array; rest?: Float64Array };

/** Copying a body in costs about as much as this many steps of it. */
export const OPENING_WORK = 8;

/** Missed bodies are remembered if they are at most this many more than the run that missed them. Beside more, that run was cheap. */
const FEW_MISSED = 24;

/** Holding a sleeper in a run costs about this many body steps, its copying included. */
const SLEEPER_WORK = 24;

/** The chance that a run which starts with the sleepers of earlier paths still lacks one. */
const FIRST_RISK = 0.5;

/**
 * Fills one path, by runs with more and more movers until none is missing. A budget may spread that over calls.
 *
 * - Where nothing is near the body, the stepper works alone.
 * - For the rest, a shadow starts with the body, the active ones and whatever they touch.
 * - A fixed body joins when the engine's broadphase reaches it, as it has no history to catch up on.
 * - When a sleeper is reached, the run starts again with its island in it.
 */
export class Prediction<B> {
  readonly movers: Set<B>;
  /** The run under way, or the last. */
  run?: Run<B>;
  /** Body steps taken by the runs that have been closed, with an allowance for copying. */
  work = 0;
  protected restarts = 0;
  /** What an earlier run has verified. It is still the start of the path if time runs out in a later one. */
  protected best?: Best<B>;
  private begun = false;
  /** The bodies that its runs have missed. */
  private readonly missed: B[] = [];
  private readonly buffers = new Map<unknown, PathBuffer<B>>();

  constructor(
    readonly request: Request<B>,
    private readonly method: Method<B>,
  ) {
    this.movers = method.seeds.movers;
  }

  /** Goes on until the path ends or time runs out. In that case its run stays open. */
  advance(): Ending<B> {
    if (!this.begun) this.begin();
    for (;;) {
      const known = this.run ? undefined : this.withoutRun?.();
      if (known) return known;
      this.run ??= this.nextRun();
      const { run } = this;
      const ending = run.advance();
      if (ending && ending.endedBy !== "budget") {
        this.remember(run.owner.stirred);
        this.close();
        return ending;
      }
      const partial = ending ?? run.ending("budget");
      if (!this.best || partial.steps >= this.best.steps) this.best = partial;
      if (!ending) this.takeInMissing(run);
      if (ending || this.request.conditions.deadline.passed()) return this.restore(this.best);
    }
  }

  /** Gives the run's shadow back. */
  close(): void {
    if (this.run?.simulation?.close()) this.work += this.workOf(this.run);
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

  /** The ending, if it can be had with no further run. */
  protected withoutRun?(): Ending<B> | undefined;

  /** The active bodies that have to be simulated from the start. */
  protected others(): readonly B[] {
    return this.request.game.active;
  }

  /** Makes movers of some bodies, and of all that they depend on. */
  protected takeIn(bodies: Iterable<B>): void {
    this.request.game.connect(this.movers, bodies);
  }

  protected workOf(run: Run<B>): number {
    return this.movers.size * (OPENING_WORK + run.solved);
  }

  protected nextRun(recordings?: RecordedFuture<B>, late?: LateJoin<B>): Run<B> {
    const { request, movers } = this;
    const { radius, onOpen } = this.method;
    const lone = (movers.size === 1 || !!late) && request.game.view.coupling !== "all";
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

  protected takeInMissing({ owner: { missing }, simulation }: Run<B>): void {
    const { game } = this.request;
    this.restart();
    if (simulation?.needsEveryStep) this.method.radius = undefined;
    if (!missing.size) return;
    const likely = this.method.recent.along(missing).filter((each) => game.canMove(each));
    const around = game.widen(missing, this.restarts++, () => true);
    if (missing.size <= FEW_MISSED + this.movers.size) this.missed.push(...missing);
    this.takeIn([...around, ...likely]);
    if ([...missing].some(game.sleeps)) this.takeInSleepers();
  }

  /** Starts the paths that are wanted. Which bodies a shot moves shows only later, so for that every mover has one. */
  protected writer(): PathWriter<B> {
    const { request, buffers } = this;
    const { game, conditions, path, launch, steps } = request;
    const bodies = conditions.moved
      ? [...this.movers].filter((each) => each !== path.body)
      : conditions.also;
    if (!bodies.length) return new PathWriter(request, [path]);
    limitPaths(1 + bodies.length, steps);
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

  private begin(): void {
    const { game, conditions } = this.request;
    const { seeds, recent } = this.method;
    this.begun = true;
    if (seeds.subjects) this.takeIn(seeds.subjects.concat(this.others()));
    // Active bodies are left to their recordings for as long as can be, unless each run is dear to open.
    const isNeeded = (body: B) =>
      game.canMove(body) && (!!game.view.openingLoad || game.sleeps(body));
    const expected = conditions.collide ? recent.expected().filter(isNeeded) : [];
    if (expected.length) this.takeIn(expected);
    if (expected.some(game.sleeps)) this.takeInSleepers();
  }

  /** A shot that wakes one sleeper tends to wake more. All are held once that costs less than lacking one has wasted, or would. */
  private takeInSleepers(): void {
    const { request, movers, method } = this;
    const { game, conditions, steps } = request;
    // Under a budget they take time to copy, and a search counts them as work.
    const isPlain = method.recent.expects && !conditions.deadline.limited;
    // With `also: "moved"` each would need a path.
    if (conditions.moved || (!isPlain && this.restarts < 2)) return;
    const risk = this.restarts ? 1 : FIRST_RISK;
    const coming = isPlain && runsFullLength(request) ? risk * movers.size * steps : 0;
    const sleepers = game.view.bodies.filter((body) => game.sleeps(body) && !movers.has(body));
    if (SLEEPER_WORK * sleepers.length < this.work + coming) this.takeIn(sleepers);
  }

  private remember(stirred: ReadonlySet<B>): void {
    const { missed, request } = this;
    const disturbed = [...stirred].filter((body) => body !== request.path.body);
    this.method.recent.add(missed.concat(disturbed), disturbed.length > 0);
  }

  /** A later run flies the body ahead on the same track, so what an earlier one has verified is written back. */
  private restore(best: Best<B>): Ending<B> {
    const { xy, rest } = this.request.path.track;
    if (best.xy) xy.set(best.xy);
    if (best.rest) rest.set(best.rest);
    return best;
  }
}
