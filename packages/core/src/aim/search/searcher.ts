import type { Binding } from "../../binding/binding.js";
import { fail, reject } from "../../input/error.js";
import type { Launched } from "../../input/launch.js";
import { checkOptions, optional, readCount, readFunction, readNumber } from "../../input/read.js";
import { readConditions, readStop } from "../../predict/conditions.js";
import { Forecast } from "../../predict/forecast.js";
import { Resumable } from "../../predict/kept/resumable.js";
import { launchIn, PATH_KEYS, readSteps } from "../../predict/options.js";
import { PathBuffer } from "../../predict/path.js";
import { readUntil } from "../../predict/until.js";
import { workOf } from "../effort.js";
import { dueOf, readHint, stepsUntil } from "../hand-over.js";
import { launchOffBy, readSpread } from "../neighbours.js";
import { refuse, UNSURE } from "../refuse.js";
import { approve, doubtsOf, draft } from "../vouch.js";
import { type Ask, type Asks, Choice, type Flier, type Tried } from "./choice.js";
import { type Found, SEARCH_KEYS, type SearchMiss, type SearchOptions } from "./options.js";
import { evenOrder, homingOrder } from "./order.js";

/** The most work in one call that names its tries: 1,000 breaks of a rack of 15, at 600 steps each. */
export const MAX_ASKED_WORK = 10_000_000;

const DEFAULT_TRIES = 1000;
const MAX_TRIES = 1_000_000;
const MAX_DIMENSIONS = 3;

/** Makes the flights of one search, in the world as it is at each call. */
export class Searcher<B> implements Flier<B> {
  readonly tries: number;
  readonly choice: Choice<B>;
  readonly body: B;
  /** The world's step count at the launch, if it has a delay. */
  readonly due: number;
  moment = 0;
  /** The flight that is to be made next. Undefined when the search has ended. */
  ask: Ask | undefined;
  private asks: Asks<B, void>;
  private path = new PathBuffer<B>();
  private forecast: Forecast<B>;
  /** The launch of a flight that a budget has cut short. */
  private cut?: { launch: Launched | undefined; release: () => void };
  private resumable = new Resumable<B>();

  constructor(
    readonly binding: Binding<B>,
    body: unknown,
    public options: SearchOptions<B, unknown>,
  ) {
    checkOptions("search", options, SEARCH_KEYS);
    const vary = readFunction("vary", options.vary);
    const accept = optional(readFunction, "accept", options.accept);
    const score = optional(readFunction, "score", options.score);
    if (!accept && !score) fail("bad-input", "search needs accept, score or both; got neither.");
    const dimensions = readCount("dimensions", options.dimensions ?? 1, 1, MAX_DIMENSIONS);
    if (vary.length > dimensions)
      fail("conflict", `vary takes ${vary.length} arguments, but dimensions is ${dimensions}.`);
    this.tries = readCount("tries", options.tries ?? DEFAULT_TRIES, 1, MAX_TRIES);
    this.body = binding.body("body", body, {});
    this.due = dueOf(binding, options);
    readSteps(options, binding.seconds());
    readStop(options.maxHits);
    this.forecast = this.look(options.budget);

    const earlier = readHint(options.hint) as Partial<Found> | undefined;
    if (earlier && earlier.values?.length !== dimensions)
      reject("hint", `an answer of a search in ${dimensions} dimensions`, earlier);
    const hint = earlier?.values?.map((value) => readNumber("hint.values[]", value, 0, 1));
    const order = (score ? homingOrder : evenOrder)(dimensions, hint);
    const spread = optional(readSpread, "spread", options.spread);
    this.choice = new Choice(this, order, this.tries, !!accept, spread);
    this.asks = this.choice.run();
    this.ask = this.asks.next().value ?? undefined;
  }

  /** Looks at the world as it is now, for the flights of one call. */
  look(budget: number | undefined): Forecast<B> {
    const { binding, body, options, due } = this;
    binding.checkOpen();
    const delay = stepsUntil(binding, due);
    const conditions = readConditions(binding, { ...options, budget, delay }, body, true);
    conditions.until = readUntil(binding, body, options);
    // All calls before a delayed launch look at one and the same moment.
    if (!options.delay || binding.world.steps > due) this.moment++;
    this.forecast = new Forecast(binding, body, conditions);
    return this.forecast;
  }

  /** Makes up to `count` more tries, with the checks that go with them. Says what stopped it early, if anything did. */
  advance(count: number, maxWork: number): "budget" | "work" | undefined {
    const { choice, forecast } = this;
    const last = choice.tried + count;
    for (
      let flights = 0, work = 0;
      this.ask && !(this.ask.isNew && choice.tried >= last);
      flights++
    ) {
      if (flights && forecast.conditions.deadline.passed()) return "budget";
      const isSpent = work > maxWork || forecast.work > MAX_ASKED_WORK;
      if (this.ask.isNew && flights && isSpent) return "work";
      const { timestep } = this.ask.neighbour ?? {};
      const world = timestep ? forecast.alongside(this.body, { timestep }) : forecast;
      const before = world.work;
      const tried = this.fly(world, this.ask);
      if (!tried) return "budget";
      work += workOf(world.work - before, tried.path.steps);
      this.ask = this.asks.next(tried).value ?? undefined;
    }
    return undefined;
  }

  /** Makes no more tries, and settles on the best that it has. */
  conclude(weighs: boolean): void {
    this.drop();
    this.asks = this.choice.conclude(weighs);
    this.ask = this.asks.next().value ?? undefined;
    this.advance(0, Infinity);
  }

  /** Gives up a flight that was cut short. */
  drop(): void {
    this.resumable.close();
    this.cut?.release();
    this.cut = undefined;
  }

  /** The answer so far. `message` says why the search has stopped, if it has not made all its tries. */
  answer(message?: string): Found<B> | SearchMiss<B> {
    const { winner, refusals, barred, lowest, tried: tries } = this.choice;
    const [best] = lowest;
    const accepts = !!this.options.accept;
    // The checks of a search that has ended may themselves have taken some calls.
    if (winner && (winner.tried.moment === this.moment || !this.ask))
      return Object.assign(winner.shot as Found<B>, { tries });
    if (best && !accepts && !this.ask) return approve(this.draft(best)) as Found<B>;
    const closest = barred && (accepts || !best) ? barred : (winner?.tried ?? best);
    const usual = accepts
      ? `None of ${tries} launches was accepted.`
      : `All ${tries} launches scored Infinity.`;
    const why = message ?? (barred ? UNSURE : usual);
    const refusal = refusals[0] ?? {
      reason: "not-found",
      message: why,
      closest: closest && this.draft(closest),
    };
    return refuse(refusal, barred?.bar?.reason.message) as SearchMiss<B>;
  }

  keep(tried: Tried<B>): Tried<B> {
    if (tried.path === this.path) this.path = new PathBuffer();
    return tried;
  }

  /** The launch that `vary` gives for a flight. */
  launchOf({ values, neighbour }: Ask): Launched | undefined {
    const { options } = this;
    const given = options.vary(...(values as [number, number, number]));
    const launch = launchIn("vary()", given);
    const isStray = (key: string) => (key in PATH_KEYS || key === "delay") && !(key in options);
    const stray = "ok" in given ? undefined : Object.keys(given).find(isStray);
    if (stray) fail("conflict", `vary() gives only a launch. Give ${stray} to search itself.`);
    this.binding.body("body", this.body, launch);
    return neighbour ? launchOffBy(launch, neighbour) : launch;
  }

  /** Whether other options ask the same, as far as the next launch and the best score show. It takes them on. */
  goesOnWith(options: SearchOptions<B, unknown>): boolean {
    const signs = () => JSON.stringify([this.ask && this.launchOf(this.ask)]);
    const before = this.cut ? JSON.stringify([this.cut.launch]) : signs();
    const [best] = this.choice.lowest;
    this.options = options;
    return signs() === before && (!best || this.judge(best.path).score === best.score);
  }

  /** Undefined if time runs out in the flight, which then goes on in the next call. */
  private fly(world: Forecast<B>, ask: Ask): Tried<B> | undefined {
    const { binding, options, path, moment, resumable } = this;
    const launch = this.cut ? this.cut.launch : this.launchOf(ask);
    // A count of `steps` stays a count under another timestep, and a duration stays a duration.
    const steps = readSteps(options, binding.seconds(world.conditions.timestep));
    resumable.run(world, path, launch, steps, readStop(options.maxHits));
    if (path.endedBy === "budget") {
      this.cut ??= { launch, release: binding.untilDisposed(() => resumable.close()) };
      return undefined;
    }
    this.drop();
    const hit = path.endedBy === "hit" ? path.hits.at(-1) : undefined;
    const bar = path.bar?.step === hit?.step ? undefined : path.bar;
    return {
      values: ask.values,
      launch,
      path,
      moment,
      bar,
      doubts: doubtsOf(path, path.steps, hit),
      ...this.judge(path),
    };
  }

  private judge(path: PathBuffer<B>): { score: number; accepted: boolean } {
    const { score: scoreOf, accept } = this.options;
    return this.binding.predicting(() => {
      const score = scoreOf ? scoreOf(path) : Infinity;
      if (typeof score !== "number" || Number.isNaN(score)) reject("score()", "a number", score);
      return { score, accepted: !!accept?.(path) };
    });
  }

  draft({ values, launch, path, score, doubts }: Tried<B>) {
    const { options, choice } = this;
    const shot = draft(
      launch,
      { n: path.steps, miss: 0, doubts },
      path.stepper.scheme.timestep,
      options,
    );
    return Object.assign(shot, { t: values[0], values: [...values] }, options.score && { score }, {
      tries: choice.tried,
      path,
    });
  }
}
