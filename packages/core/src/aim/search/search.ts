import type { Binding } from "../../binding/binding.js";
import { checkOptions, type Keys, readCount, readLimit } from "../../input/read.js";
import type { AdvanceOptions, Found, Search, SearchMiss, SearchOptions } from "./options.js";
import { Searcher } from "./searcher.js";

/** The most body steps that one call may take: 1,000 breaks of a rack of 15, at 600 steps each. */
const MAX_WORK = 10_000_000;

/** A step of the stepper costs about this share of a simulated one. */
const STEPPER_WORK = 1 / 256;

/** Calls in a row that may get no further with one try before the budget is called too small. */
const MAX_STALLS = 30;

const ADVANCE_KEYS: Keys<AdvanceOptions> = { tries: true, budget: true };

/** Makes up to `count` tries in the world as it is now. Says what stopped it early, if anything did. */
function run<B>(
  searcher: Searcher<B>,
  count: number,
  budget: number | undefined,
): "budget" | "work" | undefined {
  const forecast = searcher.look(budget);
  let flown = 0;
  for (let made = 0; made < count && !searcher.result; made++) {
    if (made && forecast.conditions.deadline.passed()) return "budget";
    if (forecast.work + STEPPER_WORK * flown > MAX_WORK) return "work";
    if (!searcher.step(forecast)) return "budget";
    flown += searcher.path.steps;
  }
  return undefined;
}

export function search<B>(
  binding: Binding<B>,
  body: unknown,
  options: SearchOptions<B, unknown>,
): Found<B> | SearchMiss<B> {
  const searcher = new Searcher(binding, body, options);
  const stopped = run(searcher, Infinity, options.budget);
  if (stopped) {
    const limit =
      stopped === "budget" ? `budget of ${options.budget} ms` : `limit of ${MAX_WORK} body steps`;
    searcher.giveUp(
      `The search reached its ${limit} after ${searcher.tried} tries. startSearch spreads one over frames.`,
    );
  }
  return searcher.result as Found<B> | SearchMiss<B>;
}

export function startSearch<B>(
  binding: Binding<B>,
  body: unknown,
  options: SearchOptions<B, unknown>,
  onResult: (result: Found<B> | SearchMiss<B>) => void,
): Search<B> {
  const searcher = new Searcher(binding, body, options);
  // A try that time cut short gets further in the next call, as long as recordings carry work over.
  let stall = { tried: 0, steps: 0, calls: 0 };

  return {
    get progress() {
      return searcher.result ? 1 : searcher.tried / searcher.tries;
    },
    get result() {
      return searcher.result;
    },
    advance(amount = {}) {
      const { result: before } = searcher;
      const given = typeof amount === "number" ? { tries: amount } : amount;
      checkOptions("advance", given, ADVANCE_KEYS);
      const budget = readLimit("budget", given.budget ?? options.budget);
      const { tries = budget < Infinity ? searcher.tries : 1 } = given;
      if (run(searcher, readCount("tries", tries, 1, Infinity), budget) === "budget") {
        const { tried, path } = searcher;
        if (tried > stall.tried || path.steps > stall.steps)
          stall = { tried, steps: path.steps, calls: 0 };
        else if (++stall.calls === MAX_STALLS)
          searcher.giveUp(`One try takes longer than the budget of ${budget} ms.`);
      }
      if (searcher.result && !before) onResult(searcher.result);
      return searcher.result;
    },
  };
}
