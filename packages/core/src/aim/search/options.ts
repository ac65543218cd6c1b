import type { Launch } from "../../input/launch.js";
import type { Keys } from "../../input/read.js";
import type { Vec } from "../../math/vector.js";
import { PATH_KEYS, type PathOptions } from "../../predict/options.js";
import type { Path, PathData } from "../../predict/path.js";
import type { Spread } from "../options.js";
import type { By, Miss, Shot, ShotData } from "../shot.js";

/** The options of `search`. Give `accept`, `score` or both. */
export interface SearchOptions<B, In = B, L extends Launch = Launch> extends PathOptions<B, In> {
  /** A family of launches. It gets one argument for each dimension, from 0 to 1. */
  vary: (t: number, u: number, v: number) => L;
  /** How many arguments `vary` takes: 1 to 3. Default 1. */
  dimensions?: number;
  /** Whether a launch's path will do. The Path is overwritten by a later try. */
  accept?: (path: Path<B>) => boolean;
  /**
   * How bad a path is; Infinity for one that is of no use. The search homes in on lower scores,
   * soonest if the score is a distance that is 0 at the goal.
   */
  score?: (path: Path<B>) => number;
  /** The most launches to try. Default 1,000, or fewer if they take long; at most 1,000,000. */
  tries?: number;
  /** Steps from the call that begins the search until the launch, at most 3,600. */
  delay?: number;
  /** An earlier answer of the same search, to be tried first. */
  hint?: Found | FoundData | SearchMiss["closest"] | SearchMiss | null;
  /** Choose the launch that best survives this error of the hand, and give its `chance`. */
  spread?: Spread;
}

export const SEARCH_KEYS: Keys<SearchOptions<unknown>> = {
  vary: true,
  dimensions: true,
  accept: true,
  score: true,
  tries: true,
  delay: true,
  hint: true,
  spread: true,
  ...PATH_KEYS,
};

interface Provenance {
  /** The first argument that was given to `vary`. */
  t: number;
  /** All of them. */
  values: number[];
  /** The path's score, if the search had `score`. */
  score?: number;
  /** How many launches the search tried. */
  tries: number;
}

/** The launch that a search found. */
export interface Found<B = unknown> extends Shot<B>, Provenance {
  /** Its path. */
  path: Path<B>;
  toJSON(): FoundData;
}

/** A {@link Found} that is known to hold the vectors that `vary` gives. */
export type FoundBy<B, L> = Found<B> & { [K in keyof L as K & (By | "from")]: Vec };

/** A {@link Found} as plain data. */
export interface FoundData extends ShotData, Provenance {
  path: PathData;
}

/** The answer of a search that found nothing. */
export interface SearchMiss<B = unknown> extends Miss<B> {
  /** The launch with the lowest score, if the search had `score`. */
  closest?: Omit<Found<B>, "ok"> & { ok: false };
}

/** How much of a search to do in one call. */
export interface AdvanceOptions {
  /** Default: as many as the budget allows, or with no budget 1. */
  tries?: number;
  /** The most milliseconds that the call may take. Default: the search's own `budget`. */
  budget?: number;
}

/** A search that a game spreads over frames. */
export interface Search<B = unknown> {
  /** The share of `tries` that has been used, or 1 when there is a result. */
  readonly progress: number;
  /** The answer, once there is one. */
  readonly result: Found<B> | SearchMiss<B> | undefined;
  /** Makes some tries in the world as it is now, and gives `result`. A number is a count of tries. */
  advance(amount?: number | AdvanceOptions): Found<B> | SearchMiss<B> | undefined;
}
