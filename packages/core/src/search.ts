import { evenly } from "./aim/scan.js";
import { type Miss, missed, type Shot, withGameRules } from "./aim/shot.js";
import type { Context } from "./context.js";
import { checkOptions, names, readCount, readFunction } from "./input.js";
import { givenFields, type Launch } from "./launch.js";
import {
  launchIn,
  PATH_KEYS,
  type PathOptions,
  readConditions,
  readSteps,
  readStop,
} from "./options.js";
import { type Path, Recording } from "./path.js";
import { Forecast } from "./world/forecast.js";

/** The options of `search`. */
export interface SearchOptions<B, In = B> extends PathOptions<B, In> {
  /** A family of launches, for t from 0 to 1. */
  vary: (t: number) => Launch;
  /** Whether a launch's path will do. The Path is overwritten by the next try. */
  accept: (path: Path<B>) => boolean;
  /** The most launches to try. Default 1,000; at most 1,000,000. */
  tries?: number;
}

/** The launch that a search found. */
export interface Found<B = unknown> extends Shot<B> {
  /** The value that was given to `vary`. */
  t: number;
  /** The path that was accepted. */
  path: Path<B>;
}

/** A search that a game spreads over frames. */
export interface Search<B = unknown> {
  /** The share of `tries` that has been used, or 1 when there is a result. */
  readonly progress: number;
  /** The answer, once there is one. */
  readonly result: Found<B> | Miss<B> | undefined;
  /** Makes up to this many tries (default 1), in the world as it is now, and gives `result`. */
  advance(tries?: number): Found<B> | Miss<B> | undefined;
}

const KEYS = names("vary accept tries", PATH_KEYS);
const DEFAULT_TRIES = 1000;
export const MAX_TRIES = 1_000_000;

export function startSearch<B>(
  context: Context<B>,
  value: unknown,
  options: SearchOptions<B, unknown>,
): Search<B> {
  checkOptions("search", options, KEYS);
  const vary = readFunction("vary", options.vary);
  const accept = readFunction("accept", options.accept);
  const tries = readCount("tries", options.tries ?? DEFAULT_TRIES, 1, MAX_TRIES);
  const body = context.body("body", value, {});
  const steps = readSteps(options, context.timestep());
  const conditions = readConditions(context, options);
  const stop = readStop<B>(options.maxHits);
  const path = new Recording<B>();
  let tried = 0;
  let result: Found<B> | Miss<B> | undefined;

  return {
    get progress() {
      return result ? 1 : tried / tries;
    },
    get result() {
      return result;
    },
    advance(count = 1) {
      const until = tried + readCount("tries", count, 1, Infinity);
      const forecast = new Forecast(context, body, conditions);
      while (!result && tried < until) {
        // The middle, the two ends, then ever finer halves.
        const t = [0.5, 0, 1][tried] ?? evenly(tried - 1);
        const launch = launchIn("vary()", vary(t));
        context.body("body", body, launch);
        forecast.run(path, launch, steps, stop);
        tried++;
        if (accept(path)) {
          const { time } = path.state(path.steps);
          const found: Found<B> = {
            ok: true,
            ...givenFields(launch),
            steps: path.steps,
            time,
            miss: 0,
            t,
            path,
          };
          result = withGameRules(found, options);
        } else if (tried === tries) {
          result = missed("not-found", `None of ${tries} launches was accepted.`);
        }
      }
      return result;
    },
  };
}
