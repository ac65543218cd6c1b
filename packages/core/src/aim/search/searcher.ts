import type { Binding } from "../../binding/binding.js";
import { fail, reject } from "../../input/error.js";
import { givenFields, type Launched } from "../../input/launch.js";
import { checkOptions, optional, readCount, readFunction } from "../../input/read.js";
import { readConditions, readStop, type Stop } from "../../predict/conditions.js";
import { toDoubt } from "../../predict/doubts.js";
import { Forecast } from "../../predict/forecast.js";
import { launchIn, PATH_KEYS, readSteps } from "../../predict/options.js";
import { type Path, PathBuffer } from "../../predict/path.js";
import { readUntil } from "../../predict/until.js";
import { doubtsBefore, missed, withGameRules } from "../shot.js";
import { withToJSON } from "../shot-data.js";
import type { Tries, Values } from "./descent.js";
import { whyDoubted, whyFragile } from "./fragility.js";
import { type Found, SEARCH_KEYS, type SearchMiss, type SearchOptions } from "./options.js";
import { evenOrder, homingOrder } from "./order.js";

const DEFAULT_TRIES = 1000;
const MAX_TRIES = 1_000_000;
const MAX_DIMENSIONS = 3;

/** After this many accepted launches have proved fragile, the rest would too. */
const MAX_FRAGILE = 8;

/** A launch that has been tried. */
interface Tried<B> {
  values: Values;
  launch: Launched | undefined;
  path: PathBuffer<B>;
  score: number;
  /** The world in which it was tried. */
  forecast: Forecast<B>;
}

/** A callback that runs as part of a prediction, so that it is kept from the live world. */
function inPrediction<B, T>({ world }: Binding<B>, judge: (path: Path<B>) => T) {
  return (path: Path<B>): T => {
    world.running.paths++;
    try {
      return judge(path);
    } finally {
      world.running.paths--;
    }
  };
}

/** The state of one search, which goes forward a try at a time. */
export class Searcher<B> {
  readonly tries: number;
  tried = 0;
  result?: Found<B> | SearchMiss<B>;
  /** The buffer of the next try. */
  path = new PathBuffer<B>();
  private readonly options: SearchOptions<B, unknown>;
  private readonly body: B;
  private readonly stop?: Stop<B>;
  private readonly order: Tries<never>;
  private next: Values;
  private best?: Tried<B>;
  private readonly fragile: SearchMiss<B>[] = [];

  constructor(
    private readonly binding: Binding<B>,
    body: unknown,
    options: SearchOptions<B, unknown>,
  ) {
    checkOptions("search", options, SEARCH_KEYS);
    readFunction("vary", options.vary);
    const accept = optional(readFunction, "accept", options.accept);
    const score = optional(readFunction, "score", options.score);
    this.options = {
      ...options,
      accept: accept && inPrediction(binding, accept),
      score: score && inPrediction(binding, score),
    };
    if (!accept && !score) fail("bad-input", "search needs accept, score or both; got neither.");
    const dimensions = readCount("dimensions", options.dimensions ?? 1, 1, MAX_DIMENSIONS);
    if (options.vary.length > dimensions) {
      fail(
        "conflict",
        `vary takes ${options.vary.length} arguments, but dimensions is ${dimensions}.`,
      );
    }
    this.tries = readCount("tries", options.tries ?? DEFAULT_TRIES, 1, MAX_TRIES);
    this.body = binding.body("body", body, {});
    readSteps(options, binding.seconds());
    this.look(options.budget);
    this.stop = readStop(options.maxHits);
    this.order = (score ? homingOrder : evenOrder)(dimensions);
    this.next = this.order.next().value;
  }

  /** Looks at the world as it is now, for the tries of one call. */
  look(budget: number | undefined): Forecast<B> {
    const { binding, body, options } = this;
    binding.checkOpen();
    const conditions = readConditions(binding, { ...options, budget }, body, true);
    conditions.until = readUntil(binding, body, options);
    return new Forecast(binding, body, conditions);
  }

  /** Makes the next try. False if time ran out in it, so that it has to be made again. */
  step(forecast: Forecast<B>): boolean {
    const { accept } = this.options;
    if (this.tried === this.tries) return this.conclude(forecast);
    const tried = this.fly(forecast, this.next);
    if (!tried) return false;
    if (accept?.(tried.path)) {
      const found = this.found(tried, this.tried + 1);
      const miss = whyFragile(tried, found, this.options, this.stop);
      if (miss && forecast.conditions.deadline.passed()) return false;
      if (!miss) this.result = found;
      else if (this.fragile.push(miss) === MAX_FRAGILE) this.giveUp("");
      this.path = new PathBuffer();
    } else if (tried.score < (this.best?.score ?? Infinity)) {
      this.path = this.best?.path ?? new PathBuffer();
      this.best = tried;
    }
    this.tried++;
    this.next = this.order.next(tried.score).value;
    if (!this.result && this.tried === this.tries) this.conclude(forecast);
    return true;
  }

  /** Ends the search with a Miss. */
  giveUp(message: string): void {
    const closest = this.best && this.found(this.best, this.tried);
    const miss = this.fragile[0] ?? missed("not-found", message, closest);
    this.result = withToJSON(miss);
  }

  /** Answers once the tries are used up. A best launch from an earlier frame is flown again first. */
  private conclude(forecast: Forecast<B>): boolean {
    if (this.best && this.best.forecast !== forecast) {
      const again = this.fly(forecast, this.best.values);
      if (!again) return false;
      this.best = again.score < Infinity ? again : undefined;
    }
    const { best, tries } = this;
    if (this.options.accept) this.giveUp(`None of ${tries} launches was accepted.`);
    else if (best) {
      const found = this.found(best, tries);
      const miss = whyDoubted(best.path, found);
      this.result = miss ? withToJSON(miss) : found;
    } else this.giveUp(`All ${tries} launches scored Infinity.`);
    return true;
  }

  private fly(forecast: Forecast<B>, values: Values): Tried<B> | undefined {
    const { binding, options, path } = this;
    const given = options.vary(...(values as [number, number, number]));
    const launch = launchIn("vary()", given);
    const stray =
      "ok" in given
        ? undefined
        : Object.keys(given).find((key) => key in PATH_KEYS && !(key in options));
    if (stray) fail("conflict", `vary() gives only a launch. Give ${stray} to search itself.`);
    binding.body("body", this.body, launch);
    forecast.run(path, launch, readSteps(options, binding.seconds()), this.stop);
    if (path.endedBy === "budget") return undefined;
    const score = options.score ? options.score(path) : Infinity;
    if (typeof score !== "number" || Number.isNaN(score)) reject("score()", "a number", score);
    return { values, launch, path, score, forecast };
  }

  private found({ values, launch, path, score }: Tried<B>, tries: number): Found<B> {
    const { steps, endedBy, hits } = path;
    const doubts = doubtsBefore(path, steps, endedBy === "hit" ? hits.at(-1) : undefined);
    const found: Omit<Found<B>, "toJSON"> = {
      ok: true,
      ...givenFields(launch),
      steps,
      time: path.state(steps).time,
      miss: 0,
      exact: !doubts.length,
      doubts: doubts.map(toDoubt),
      t: values[0],
      values: [...values],
      ...(this.options.score && { score }),
      tries,
      path,
    };
    return withToJSON(withGameRules(found as Found<B>, this.options));
  }
}
