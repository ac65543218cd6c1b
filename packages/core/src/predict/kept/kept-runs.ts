import { oneForEach } from "../../adapter/one-for-each.js";
import type { Binding } from "../../binding/binding.js";
import { readStop } from "../conditions.js";
import { clock } from "../deadline.js";
import { type Forecast, planWith } from "../forecast.js";
import { PathBuffer } from "../path.js";
import { forecastFor, type Preview } from "../predict.js";
import { type Advice, RecordedPrediction } from "../recordings/recorded-prediction.js";
import { Recordings } from "../recordings/recordings.js";
import { Answers } from "./answers.js";
import { copyPath } from "./copy-path.js";
import { Economy } from "./economy.js";
import { KeptRun } from "./kept-run.js";
import { isSameKey, keyOf } from "./key.js";
import { withRecordableForce } from "./recordable-force.js";
import { markApproximate } from "./resume.js";

/** This many runs are kept at once, with this many steps of paths in all, which is about 10 MB. */
const MOST_RUNS = 4;
const MOST_STEPS = 200_000;

/** To keep a run, every body of the world has to be hashed. So a first one has to have taken this many body steps for each. */
const WORTH_KEEPING = 16;

/** Taping a rule that acts on more bodies than this in each step is dear, and waits until a call is repeated. */
const MOST_TAPED = 4;

/** Gives a predictor recordings. Returns what fills its previews, with the runs that it keeps from call to call. */
export function keepWork<B>(binding: Binding<B>): (preview: Preview<B>) => void {
  const recordings = new Recordings(binding);
  const keptRuns = new KeptRuns(binding, recordings);
  planWith(
    binding,
    (request, method, advice) => new RecordedPrediction(request, method, recordings, advice),
  );
  return (preview) => keptRuns.fill(preview);
}

/** Makes a predictor's previews, with as much of earlier ones as still holds. */
class KeptRuns<B> {
  /** The latest first. */
  private kept: KeptRun<B>[] = [];
  private recentKeys: (readonly unknown[])[] = [];
  /** The calls in a row that have each asked something new, as while a pointer is dragged. */
  private novelties = 0;
  private readonly economyOfShots = oneForEach((_body: object) => new Economy(this.recordings));
  /** Bodies that are left alone disturb nothing and read the same recordings, so one choice serves them all. */
  private readonly economyLeftAlone: Economy<B>;

  constructor(
    private readonly binding: Binding<B>,
    private readonly recordings: Recordings<B>,
  ) {
    this.economyLeftAlone = new Economy(recordings);
    binding.untilDisposed(() => this.keep(undefined, this.kept));
  }

  fill(preview: Preview<B>): void {
    const { binding } = this;
    const { path, launch, steps, options } = preview;
    const answers = new Answers(options);
    const forecast = forecastFor(binding, preview, answers.options);
    const nested = binding.midStep() || binding.world.running.paths > 0;
    if (nested || !binding.adapter.islands || !forecast.game.view.fingerprints) {
      answers.noting = false;
      forecast.run(path, launch, steps, readStop(options.maxHits));
      return;
    }
    const key = keyOf(forecast, preview);
    const kept = this.kept.find((each) => isSameKey(each.key, key));
    const fresh = new KeptRun(key, answers);
    try {
      const likeness = kept?.compare(forecast, options) ?? "changed";
      if (kept && likeness === "near" && kept.done && kept.isSettled) fresh.standIn = kept.path;
      else if (kept && likeness !== "changed") {
        this.reuse(kept, forecast, preview, likeness === "near");
        return;
      }
    } catch (error) {
      this.keep(undefined, [kept as KeptRun<B>]);
      throw error;
    }
    if (kept) this.keep(undefined, [kept]);
    try {
      this.start(fresh, forecast, preview);
    } finally {
      if (!this.kept.includes(fresh)) fresh.prediction?.close();
    }
  }

  private reuse(
    kept: KeptRun<B>,
    forecast: Forecast<B>,
    { path, launch, options }: Preview<B>,
    near: boolean,
  ): void {
    this.novelties = 0;
    kept.goOn(forecast, near);
    this.keep(this.canKeep(kept, options) ? kept : undefined, [kept]);
    kept.show(path);
    if (near) markApproximate(path, 1 + this.exactStart(forecast, path, launch));
  }

  /** The steps for which an earlier frame's path is this frame's too: those before the body meets anything that moves. */
  private exactStart(
    forecast: Forecast<B>,
    path: PathBuffer<B>,
    launch: Preview<B>["launch"],
  ): number {
    const { binding, conditions, body } = forecast;
    // The launch may leave the body's angle and spin as they are now.
    if (!conditions.delay) path.track.put(0, binding.stepper(body, launch).start);
    if (conditions.deadline.passed()) return 0;
    const fresh = new PathBuffer<B>();
    const alone = forecast.alongside(body, {
      also: [],
      moved: false,
      persistent: false,
      until: undefined,
    });
    alone.start(fresh, launch, path.steps, undefined, { stopsAtMovers: true })?.close();
    const isSame = (step: number) => {
      const [a, b] = [fresh.track.get(step), path.track.get(step)];
      return a.x === b.x && a.y === b.y && a.angle === b.angle;
    };
    let step = 0;
    while (step < fresh.exactSteps && isSame(step + 1)) step++;
    return step;
  }

  private start(run: KeptRun<B>, asked: Forecast<B>, preview: Preview<B>): void {
    const { recordings } = this;
    const { body, launch, steps, options } = preview;
    const economy = launch ? this.economyOfShots(body as object) : this.economyLeftAlone;
    const path = asked.conditions.deadline.limited ? new PathBuffer<B>() : preview.path;
    const forecast = !launch && economy.playsBack ? withRecordableForce(asked, path) : asked;
    const isRepeat = this.recentKeys.some((key) => isSameKey(key, run.key));
    if (!isRepeat) this.recentKeys = [run.key, ...this.recentKeys.slice(0, MOST_RUNS - 1)];
    this.novelties = isRepeat ? 0 : this.novelties + 1;
    const { rules, deadline } = asked.conditions;
    const isDearToTape = rules.some(
      ({ beforeStep, listed }) => beforeStep && (listed?.size ?? Infinity) > MOST_TAPED,
    );
    const isDragged = this.novelties > 2 * MOST_RUNS;
    const mayKeep =
      forecast === asked && (isRepeat || deadline.limited || (!isDearToTape && !isDragged));
    const advice: Advice<B> = {
      atOnce: (request) => economy.atOnce(request),
      playsBack: economy.playsBack,
      onOpen: mayKeep ? run.tape.onOpen : undefined,
    };
    const [recorded, begun] = [recordings.work, clock()];
    const prediction = forecast.start(path, launch, steps, readStop(options.maxHits), advice);
    run.answers.noting = false;
    path.externalForce = asked.conditions.externalForce;
    run.path = path;
    if (path !== preview.path) run.show(preview.path);
    if (!(prediction instanceof RecordedPrediction)) return;
    run.prediction = prediction;
    economy.learn(prediction, clock() - begun, recordings.work - recorded);

    const { game } = forecast;
    const least = (isRepeat ? 1 : WORTH_KEEPING) * game.view.bodies.length;
    if (!mayKeep || (run.done && prediction.work < least) || !this.canKeep(run, options)) return;
    if (path === preview.path) run.path = copyPath(path, new PathBuffer());
    run.seal(forecast, !!options.approximate);
    this.keep(run, []);
  }

  private canKeep(run: KeptRun<B>, { approximate }: Preview<B>["options"]): boolean {
    return run.answers.whole && run.weight <= MOST_STEPS && (!!approximate || run.tapesAll);
  }

  /** Puts a run first, if one is given, and forgets `others` and the oldest that there is no room for. */
  private keep(run: KeptRun<B> | undefined, others: readonly KeptRun<B>[]): void {
    const before = this.kept;
    let weight = 0;
    this.kept = [...(run ? [run] : []), ...before.filter((each) => !others.includes(each))].filter(
      (each, i) => {
        weight += each.weight;
        return i < MOST_RUNS && weight <= MOST_STEPS;
      },
    );
    for (const each of before) if (!this.kept.includes(each)) each.prediction.close();
  }
}
