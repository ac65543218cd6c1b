import { oneForEach } from "../../adapter/one-for-each.js";
import type { Binding } from "../../binding/binding.js";
import { CheckedRule } from "../../rules/checked-rule.js";
import { boundaryOf, readStop } from "../conditions.js";
import { clock } from "../deadline.js";
import { Forecast } from "../forecast.js";
import { type Advice, giveRecordings } from "../method.js";
import { PathBuffer } from "../path.js";
import { fillPathsWith, forecastFor, type Preview } from "../predict.js";
import { Recordings } from "../recordings/recordings.js";
import { stateOf } from "../short-forms.js";
import { Answers } from "./answers.js";
import { copyPath } from "./copy-path.js";
import { Economy } from "./economy.js";
import { KeptRun } from "./kept-run.js";
import { isSameKey, keyOf } from "./key.js";
import { markApproximate } from "./resume.js";

/** This many runs are kept at once, with this many steps of paths in all, which is about 10 MB. */
const MOST_RUNS = 4;
const MOST_STEPS = 200_000;

/** Keeping a run takes a look at every body. That is worth it after this many steps for each, or this many if the call is a repeat. */
const WORTH_KEEPING = 16;
const WORTH_KEEPING_REPEAT = 1;

/** Gives a predictor recordings, and has it keep its runs from call to call. */
export function keepWork<B>(binding: Binding<B>): void {
  const recordings = new Recordings(binding);
  const keptRuns = new KeptRuns(binding, recordings);
  giveRecordings(binding, recordings);
  fillPathsWith(binding, (preview) => keptRuns.fill(preview));
}

/** Makes a predictor's previews, with as much of earlier ones as still holds. */
class KeptRuns<B> {
  /** The latest first. */
  private kept: KeptRun<B>[] = [];
  private recentKeys: (readonly unknown[])[] = [];
  private readonly economiesOf = oneForEach((_body: object) => ({
    launched: new Economy(this.recordings),
    alone: new Economy(this.recordings),
  }));

  constructor(
    private readonly binding: Binding<B>,
    private readonly recordings: Recordings<B>,
  ) {
    binding.untilDisposed(() => this.keep(undefined, this.kept));
  }

  fill(preview: Preview<B>): void {
    const { binding } = this;
    const { path, launch, steps, options } = preview;
    const answers = new Answers(options);
    const forecast = forecastFor(binding, { ...preview, options: answers.options });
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
      const world = kept?.compare(forecast, options) ?? "changed";
      if (kept && world === "near" && kept.done && kept.isSettled) fresh.standIn = kept.path;
      else if (kept && world !== "changed") {
        this.reuse(kept, forecast, preview, world === "near");
        return;
      }
    } catch (error) {
      this.keep(undefined, [kept as KeptRun<B>]);
      throw error;
    }
    if (kept) this.keep(undefined, [kept]);
    this.start(fresh, forecast, preview);
  }

  private reuse(
    kept: KeptRun<B>,
    forecast: Forecast<B>,
    { path, launch }: Preview<B>,
    near: boolean,
  ): void {
    kept.goOn(forecast, near);
    this.keep(this.canKeep(kept) ? kept : undefined, [kept]);
    kept.show(path);
    if (near) markApproximate(path, 1 + this.exactStart(forecast, path, launch));
  }

  /** The steps for which an earlier frame's path is this frame's too: those before the body meets anything that moves. */
  private exactStart(
    forecast: Forecast<B>,
    path: PathBuffer<B>,
    launch: Preview<B>["launch"],
  ): number {
    const { conditions, body } = forecast;
    if (conditions.deadline.passed()) return 0;
    const fresh = new PathBuffer<B>();
    const alone = forecast.alongside(body, {
      also: [],
      moved: false,
      persistent: false,
      until: undefined,
    });
    alone
      .start(fresh, launch, path.steps, undefined, {
        atOnce: () => false,
        playsBack: false,
        alone: true,
      })
      ?.close();
    const differs = fresh.xy.findIndex((value, i) => value !== path.xy[i]);
    return Math.max(0, Math.min(fresh.exactSteps, differs < 0 ? Infinity : (differs >> 1) - 1));
  }

  private start(run: KeptRun<B>, asked: Forecast<B>, preview: Preview<B>): void {
    const { recordings } = this;
    const { body, launch, steps, options } = preview;
    const economy = this.economiesOf(body as object)[launch ? "launched" : "alone"];
    const path = asked.conditions.deadline.limited ? new PathBuffer<B>() : preview.path;
    const forecast = !launch && economy.playsBack ? withForceAsRule(asked, path) : asked;
    const advice: Advice<B> = {
      atOnce: (request) => economy.atOnce(request),
      playsBack: economy.playsBack,
      onOpen: run.onOpen,
    };
    const [recorded, begun] = [recordings.work, clock()];
    const prediction = forecast.start(path, launch, steps, readStop(options.maxHits), advice);
    run.answers.noting = false;
    path.externalForce = asked.conditions.externalForce;
    run.path = path;
    if (path !== preview.path) run.show(preview.path);
    if (!prediction) return;
    economy.learn(prediction, clock() - begun, recordings.work - recorded);

    const { game } = forecast;
    const isRepeat = this.recentKeys.some((key) => isSameKey(key, run.key));
    if (!isRepeat) this.recentKeys = [run.key, ...this.recentKeys.slice(0, MOST_RUNS - 1)];
    const least = (isRepeat ? WORTH_KEEPING_REPEAT : WORTH_KEEPING) * game.view.bodies.length;
    run.prediction = prediction;
    if (forecast !== asked || (run.done && prediction.work < least) || !this.canKeep(run)) {
      prediction.close();
      return;
    }
    if (path === preview.path) run.path = copyPath(path, new PathBuffer());
    run.seal(forecast, !!options.approximate);
    this.keep(run, []);
  }

  /** A run has no tape of the rules on bodies that it does not simulate, nor of too many answers. */
  private canKeep({ prediction, answers, weight }: KeptRun<B>): boolean {
    const { game } = prediction.request;
    const { movers } = prediction.method;
    if (!answers.whole || weight > MOST_STEPS) return false;
    return (
      !game.rules.length ||
      (!!prediction.run &&
        game.active.every(
          (body) => movers.has(body) || !game.rules.some((rule) => rule.covers(body, true)),
        ))
    );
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

/** A forecast in which `forceEachStep` is a rule like any other, so that recordings can hold a body under it. */
function withForceAsRule<B>(forecast: Forecast<B>, path: PathBuffer<B>): Forecast<B> {
  const { binding, body, conditions } = forecast;
  const { externalForce: force, rules, delay } = conditions;
  if (!force || delay || binding.adapter.live?.controls.clearForce) return forecast;
  const rule = new CheckedRule<B>(
    {
      bodies: [body],
      beforeStep: (self, { step }) =>
        self.applyForce(typeof force === "function" ? force(stateOf(self, step, path)) : force),
    },
    boundaryOf(binding),
    binding.world.steps,
    true,
  );
  return new Forecast(binding, body, {
    ...conditions,
    externalForce: undefined,
    rules: [rule, ...rules],
  });
}
