import { type Tape, TapedAccess } from "../../rules/tape.js";
import type { Forecast } from "../forecast.js";
import type { PredictOptions } from "../options.js";
import type { PathBuffer } from "../path.js";
import type { Prediction } from "../prediction.js";
import { Replayer } from "../recordings/replayer.js";
import type { Simulation } from "../simulation.js";
import type { Answers } from "./answers.js";
import { copyPath } from "./copy-path.js";
import { markApproximate, resume } from "./resume.js";
import { hashOfWorld, ShotRegion } from "./world-state.js";

/** A world is at rest if this many calls in a row find it the same. A frame may make several. */
const SETTLED_CALLS = 5;

/** A prediction, finished or not, with all that it has read, so that a call which asks the same can use it. */
export class KeptRun<B> {
  prediction!: Prediction<B>;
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
  /** What the rules have done in the latest run, and how many rules of truearc's own stand before the game's. */
  private taped?: { simulation: Simulation<B>; tape: Tape; offset: number };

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

  /** The memory that it takes, in steps of a path. */
  get weight(): number {
    return (
      this.prediction.request.steps * (1 + this.path.others.length) +
      (this.taped?.tape.size ?? 0) / 4
    );
  }

  /** Tapes the rules of a run that opens, each call under the step that it was made in. */
  readonly onOpen = (simulation: Simulation<B>): void => {
    const { runner, game } = simulation;
    if (!runner || !game.rules.length) return;
    const access = new TapedAccess(
      simulation,
      runner.access,
      () => runner.caller.steps - simulation.openedAt,
    );
    runner.caller.access = access;
    this.taped = { simulation, tape: access.tape, offset: runner.rules.length - game.rules.length };
  };

  /** Notes the world that it was made in. */
  seal({ game, radius }: Forecast<B>, approximate: boolean): void {
    const { run, method } = this.prediction;
    this.answers.noting = false;
    this.hash = hashOfWorld(game, method.movers);
    // It is judged by the bodies that the shot has met so far, so each call that makes the path longer looks again.
    if (approximate) {
      const stirred = game.connect(new Set(), run?.owner.stirred ?? [this.path.body]);
      this.region = new ShotRegion(game, stirred, this.path, radius);
    }
  }

  /** How a later call's world compares with its own. */
  compare(forecast: Forecast<B>, options: PredictOptions<B, unknown>): "same" | "near" | "changed" {
    const { game, binding, body } = forecast;
    const { request, method } = this.prediction;
    const { launch } = request;
    const placed = launch?.from && launch.velocity ? body : undefined;
    const hash = hashOfWorld(game, method.movers);
    const same = hash === this.hash;
    this.seen = { hash, calls: hash === this.seen.hash ? this.seen.calls + 1 : 1 };
    if (!same && !this.region?.holdIn(game, placed)) return "changed";
    if (!binding.predicting(() => this.answers.holdFor(options) && this.rulesHold(forecast)))
      return "changed";
    return same && !this.mixed ? "same" : "near";
  }

  /** Goes on in a later call, if the budget had cut it short. */
  goOn(forecast: Forecast<B>, near: boolean): void {
    if (this.done) return;
    this.mixed ||= near;
    this.answers.noting = true;
    resume(this.prediction, forecast);
    this.answers.noting = false;
    if (this.region) this.seal(forecast, true);
  }

  /** Fills a caller's path. */
  show(path: PathBuffer<B>): void {
    if (this.done) this.standIn = undefined;
    copyPath(this.standIn ?? this.path, path);
    if (this.standIn) markApproximate(path, 1);
  }

  private rulesHold({ game }: Forecast<B>): boolean {
    const { taped, path } = this;
    if (!taped) return true;
    const { simulation, tape, offset } = taped;
    const replayer = new Replayer(game);
    let same = true;
    replayer.play<number>(tape, {
      ruleFor: (_, slot) =>
        same && slot >= offset ? (game.rules[slot - offset] ?? null) : undefined,
      stepsAt: (step) => game.now + step,
      onChange() {
        same = false;
      },
    });
    if (!same) return false;
    const { data } = replayer;
    simulation.takeRules(
      [...(simulation.runner?.rules.slice(0, offset) ?? []), ...game.rules],
      data,
    );
    for (const each of [path, ...path.others])
      each.outcome = { removed: each.removed, dataOf: (body) => data.get(body) };
    return true;
  }
}
