import type { Ending } from "../path-writer.js";
import { type Method, OPENING_WORK, Prediction } from "../prediction.js";
import type { Request } from "../request.js";
import type { LateJoin } from "../run/recorded-future.js";
import type { Run } from "../run/run.js";
import { launchesAhead } from "../run/stages.js";
import { lateJoin } from "./late-join.js";
import type { Recordings } from "./recordings.js";

/** What the caller knows of the cheapest way to make a path. It changes no result. */
export interface Advice<B> {
  /** Whether simulating all that moves is cheaper than using recordings. */
  atOnce?(request: Request<B>): boolean;
  /** True if even a body that meets no other mover is best read from its recording. */
  readonly playsBack?: boolean;
  /** True ends the path, as a budget does, where the body would need another mover. */
  readonly stopsAtMovers?: boolean;
  /** Called as each run's simulation opens. */
  onOpen?: Method<B>["onOpen"];
}

/** A run that may yet fail is begun only if it and those before it take at most this share of the work of simulating all that moves. */
const MOST_RISKED = 0.55;

/** Each body that another is up against adds about this share to the cost of its step. */
const NEIGHBOUR_LOAD = 2 / 3;

/** A prediction that leaves the active bodies to their recordings, and simulates only those that it meets. */
export class RecordedPrediction<B> extends Prediction<B> {
  /** Undefined where all that matters is simulated. */
  recordings?: Recordings<B>;
  /** Paths that need this many movers are read from recordings. Given only if their bodies are left alone. */
  playBackFrom?: number;
  /** True if it may take in every active body once it needs most. Its work then depends on what was recorded. */
  mayTakeAll = false;
  /** The last step up to which the body is known to meet no other mover. */
  private aloneUntil?: number;

  constructor(
    request: Request<B>,
    method: Method<B>,
    private readonly available: Recordings<B>,
    private readonly advice: Advice<B> = {},
  ) {
    super(request, method);
    const { game } = request;
    method.onOpen = advice.onOpen;
    if (
      !method.seeds.subjects ||
      !game.view.fingerprints ||
      available.busy ||
      game.binding.midStep()
    )
      return;
    this.mayTakeAll = !!advice.atOnce;
    if (advice.atOnce?.(request)) return;
    this.recordings = available;
    if (leavesAlone(request)) this.playBackFrom = advice.playsBack ? 1 : 2;
  }

  override advance(): Ending<B> {
    const { recordings, request } = this;
    if (!recordings) return super.advance();
    const ending = recordings.use(request.game.root, request.conditions.deadline, () => {
      if (this.run?.owner.footprint?.canResume() === false) this.restart();
      return super.advance();
    });
    if (ending.endedBy === "budget") this.run?.owner.footprint?.pause();
    return ending;
  }

  protected override others(): readonly B[] {
    const { game } = this.request;
    if (this.recordings) return [];
    // No path from mid-step is exact, so there it does no harm to trust that a pile is still at rest.
    if (game.binding.midStep())
      return game.active.filter((each) => !this.available.wasResting(each));
    return game.active;
  }

  protected override takeIn(bodies: Iterable<B>): void {
    this.request.game.connect(this.movers, bodies, this.recordings?.islandOf);
  }

  protected override withoutRun(): Ending<B> | undefined {
    const { request, movers, playBackFrom = Infinity } = this;
    if (this.advice.stopsAtMovers && movers.size > 1)
      return this.best ?? { writer: this.writer(), steps: 0, endedBy: "budget", doubts: [] };
    if (movers.size < playBackFrom) return undefined;
    const insist = 2 * movers.size > request.game.active.length;
    return this.recordings?.playBack(request, this.writer(), insist);
  }

  protected override nextRun(): Run<B> {
    const { request, movers, recordings, mayTakeAll } = this;
    if (!recordings || !this.restarts) return super.nextRun(recordings);
    const { game, steps } = request;
    let late = this.lateJoin(recordings);
    const risked = this.work + movers.size * (steps - (late?.step ?? 0));
    if (mayTakeAll && risked > MOST_RISKED * game.active.length * steps) {
      this.takeIn(game.active);
      late = this.lateJoin(recordings);
    }
    return super.nextRun(recordings, late);
  }

  private lateJoin({ cache }: Recordings<B>): LateJoin<B> | undefined {
    const { request, movers, aloneUntil } = this;
    if (aloneUntil === undefined || request.conditions.moved) return undefined;
    const others = [...movers].filter((each) => each !== request.path.body);
    return lateJoin(cache, request, others, aloneUntil);
  }

  protected override takeInMissing(run: Run<B>): void {
    if (this.movers.size === 1) this.aloneUntil = run.verified;
    if (run.refused) this.aloneUntil = undefined;
    super.takeInMissing(run);
  }

  protected override workOf({ attempt: { late }, step, solved }: Run<B>): number {
    if (this.mayTakeAll)
      return this.movers.size * (OPENING_WORK + (late ? Math.max(0, step - late.step) : solved));
    // Steps that a checkpoint spares count too, so that a search's answer does not depend on having one.
    return this.load() * (OPENING_WORK + (late ? this.request.conditions.delay + step : solved));
  }

  /** What a step of the movers costs, in steps of a lone one. It goes by the contacts that they have now. */
  private load(): number {
    const { movers } = this;
    const { game } = this.request;
    let load = movers.size + (game.binding.adapter.stepLoad ?? 0);
    for (const body of movers.size > 1 ? movers : []) {
      if (!game.canMove(body)) continue;
      game.view.near(game.view.bounds(body), (other) => {
        if (other !== body) load += NEIGHBOUR_LOAD;
      });
    }
    return load;
  }
}

/** Whether the path is just what its bodies will do anyway, at the timestep of the recordings. */
function leavesAlone<B>(request: Request<B>): boolean {
  const { game, conditions, path, launch } = request;
  const { collide, ignores, externalForce, release, contactRule, also, moved, delay } = conditions;
  if (launch || !collide || ignores || externalForce || release || contactRule || moved || delay)
    return false;
  if (game !== game.root || launchesAhead(request).length) return false;
  return [path.body, ...also].every((each) => !game.isFixed(each));
}
