import type { Forecast } from "../forecast.js";
import type { PredictOptions } from "../options.js";
import type { PathBuffer } from "../path.js";
import type { RecordedPrediction } from "../recordings/recorded-prediction.js";
import type { Answers } from "./answers.js";
import { copyPath } from "./copy-path.js";
import { markApproximate, resume } from "./resume.js";
import { RunTape } from "./run-tape.js";
import { hashOfWorld, ShotRegion } from "./world-state.js";

/** A world is at rest if this many calls in a row find it the same. A frame may make several. */
const SETTLED_CALLS = 5;

/** A prediction, finished or not, with all that it has read, so that a call which asks the same can use it. */
export class KeptRun<B> {
  prediction!: RecordedPrediction<B>;
  /** The path so far. */
  path!: PathBuffer<B>;
  /** True once any of it has been worked out in a world that was not the first call's. */
  mixed = false;
  /** An approximate path from an earlier run, to be shown until this one is done. */
  standIn?: PathBuffer<B>;
  private hash?: number;
  /** The world's hash in the last call, and the calls in a row that have found it so. */
  private seen = { hash: 0, calls: 0 };
  private region?: ShotRegion<B>;
  readonly tape = new RunTape<B>();

  constructor(
    readonly key: readonly unknown[],
    readonly answers: Answers<PredictOptions<B, unknown>>,
  ) {}

  get done(): boolean {
    return this.path.endedBy !== "budget";
  }

  /** Whether the world has come to rest, so that an exact run would last. */
  get isSettled(): boolean {
    return this.seen.calls >= SETTLED_CALLS;
  }

  /** False if rules act on active bodies that it has not simulated, so that it cannot tell whether they would do the same again. */
  get tapesAll(): boolean {
    const { request, movers, playBackFrom } = this.prediction;
    const { rules } = request.game;
    if (!rules.length) return true;
    const isTaped = (body: B) => movers.has(body) || !rules.some((rule) => rule.covers(body, true));
    return playBackFrom === undefined && request.game.active.every(isTaped);
  }

  /** The memory that it takes, in steps of a path. */
  get weight(): number {
    return this.prediction.request.steps * (1 + this.path.others.length) + this.tape.size / 4;
  }

  /** Notes the world that it was made in. */
  seal({ game, radius }: Forecast<B>, approximate: boolean): void {
    const { run, movers } = this.prediction;
    this.answers.noting = false;
    this.hash = hashOfWorld(game, movers);
    // The region is around the path so far, so it is taken anew in each call that makes that longer.
    if (approximate) {
      const stirred = game.connect(new Set(), run?.owner.stirred ?? [this.path.body]);
      this.region = new ShotRegion(game, stirred, this.path, radius);
    }
  }

  /** How a later call's world compares with its own. */
  compare(forecast: Forecast<B>, options: PredictOptions<B, unknown>): "same" | "near" | "changed" {
    const { game, binding, body } = forecast;
    const { request, movers } = this.prediction;
    const { launch } = request;
    const placed = launch?.from && launch.velocity ? body : undefined;
    const hash = hashOfWorld(game, movers);
    const same = hash === this.hash && this.tapesAll;
    this.seen = { hash, calls: hash === this.seen.hash ? this.seen.calls + 1 : 1 };
    if (!same && !this.region?.holdIn(game, placed)) return "changed";
    const holds = () =>
      this.answers.holdFor(options) && this.endHolds(forecast) && this.rulesHold(forecast, same);
    if (!binding.predicting(holds)) return "changed";
    return same && !this.mixed ? "same" : "near";
  }

  /** Goes on in a later call, if the budget had cut it short. */
  goOn(forecast: Forecast<B>, near: boolean): void {
    if (this.done) return;
    const { prediction } = this;
    this.mixed ||= near;
    if (near && prediction.recordings) {
      // Those of steered bodies would have to be made again in every frame. Far bodies are taken to stay far.
      prediction.recordings = undefined;
      if (prediction.run?.owner.footprint) prediction.restart();
    }
    this.answers.noting = true;
    resume(prediction, forecast);
    this.answers.noting = false;
    if (this.region) this.seal(forecast, true);
  }

  /** Fills a caller's path. */
  show(path: PathBuffer<B>): void {
    if (this.done) this.standIn = undefined;
    copyPath(this.standIn ?? this.path, path);
    if (this.standIn) markApproximate(path, 1);
  }

  /** Whether the rules do what they did. Under `approximate`, those on far bodies may do as they like. */
  private rulesHold({ game }: Forecast<B>, exactly: boolean): boolean {
    const { tape, path, region } = this;
    if (!tape.size) return true;
    const data = tape.replay(
      game,
      (body) => exactly || game.isFixed(body) || !!region?.holds(body),
    );
    if (!data) return false;
    tape.handOver(game, data);
    for (const each of [path, ...path.others])
      each.outcome = { removed: each.removed, dataOf: (body) => data.get(body) };
    return true;
  }

  /** Whether `until` and `solidAt` end the path just where they did. */
  private endHolds({ conditions: { until } }: Forecast<B>): boolean {
    const { path } = this;
    const { run } = this.prediction;
    const { step: last, endedBy } =
      run && run.step >= path.steps ? run : { step: path.steps, endedBy: path.endedBy };
    if (!until) return true;
    for (let step = 1; step < last; step++) if (until(path, step)) return false;
    return last < 1 || endedBy === "hit" || until(path, last) === (endedBy === "until");
  }
}
