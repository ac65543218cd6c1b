import type { Handle } from "../../handle/handle.js";
import { givenFields, type Launch } from "../../input/launch.js";
import { checkOptions, type Keys, readCount, readFunction } from "../../input/read.js";
import { evenly } from "../../math/sampling.js";
import { readConditions, readStop } from "../../predict/conditions.js";
import { Forecast } from "../../predict/forecast.js";
import { launchIn, PATH_KEYS, type PathOptions, readSteps } from "../../predict/options.js";
import { type Path, PathBuffer } from "../../predict/path.js";
import { readUntil } from "../../predict/until.js";
import { type Miss, missed, type Shot, withGameRules } from "../shot.js";
import { withToJSON } from "../shot-data.js";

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

const KEYS: Keys<SearchOptions<unknown>> = { vary: true, accept: true, tries: true, ...PATH_KEYS };
const DEFAULT_TRIES = 1000;
export const MAX_TRIES = 1_000_000;

export function startSearch<B>(
  handle: Handle<B>,
  value: unknown,
  options: SearchOptions<B, unknown>,
): Search<B> {
  checkOptions("search", options, KEYS);
  const vary = readFunction("vary", options.vary);
  const accept = readFunction("accept", options.accept);
  const tries = readCount("tries", options.tries ?? DEFAULT_TRIES, 1, MAX_TRIES);
  const body = handle.body("body", value, {});
  const steps = readSteps(options, handle.seconds());
  readConditions(handle, options);
  const stop = readStop<B>(options.maxHits);
  const path = new PathBuffer<B>();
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
      const conditions = readConditions(handle, options);
      conditions.until = readUntil(handle, body, options);
      const until = tried + readCount("tries", count, 1, Infinity);
      const forecast = new Forecast(handle, body, conditions);
      while (!result && tried < until) {
        // The middle, the two ends, then ever finer halves.
        const t = [0.5, 0, 1][tried] ?? evenly(tried - 1);
        const launch = launchIn("vary()", vary(t));
        handle.body("body", body, launch);
        forecast.run(path, launch, steps, stop);
        tried++;
        if (accept(path)) {
          const { time } = path.state(path.steps);
          const found = {
            ok: true,
            ...givenFields(launch),
            steps: path.steps,
            time,
            miss: 0,
            exact: path.exactSteps === path.steps,
            t,
            path: path as Path<B>,
          } as Found<B>;
          result = withToJSON(withGameRules(found, options));
        } else if (tried === tries) {
          result = missed("not-found", `None of ${tries} launches was accepted.`);
        }
      }
      return result;
    },
  };
}
