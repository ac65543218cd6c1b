import type { Adapter } from "./adapter/adapter.js";
import type { PredictorOptions } from "./adapter/checks.js";
import { aim } from "./aim/aim.js";
import { jump } from "./aim/jump.js";
import type { AimOptions, ShotOptions, Target } from "./aim/options.js";
import { putt } from "./aim/putt.js";
import type { FoundBy, Search, SearchMiss, SearchOptions } from "./aim/search/options.js";
import { search, startSearch } from "./aim/search/search.js";
import type { By, Miss, ShotBy } from "./aim/shot.js";
import { Binding } from "./binding/binding.js";
import type { Drift } from "./flight/drift.js";
import type { Launch } from "./input/launch.js";
import { basicCalls, type LitePredictor } from "./lite-predictor.js";
import { type Follower, follow } from "./live/follow/follow.js";
import type { FollowOptions } from "./live/follow/plan.js";
import type { Route } from "./live/follow/route.js";
import { addRule, allowRules, dataOf } from "./live/rules.js";
import { watch } from "./live/watch.js";
import type { VecLike } from "./math/vector.js";
import { keepWork } from "./predict/kept/kept-runs.js";
import type { PredictOptions } from "./predict/options.js";
import type { Path } from "./predict/path.js";
import { simulateRules } from "./predict/simulation/influences.js";
import { SimulatedRules } from "./predict/simulation/simulated-rules.js";
import type { Rule, RuleData } from "./rules/rule.js";

/** A predictor on one live world, with every call. */
export interface Predictor<B, In = B> extends LitePredictor<B, In> {
  /** Where a body will go, bounces included. It changes nothing in the world. */
  predict(body: In, options?: PredictOptions<B, In>): Path<B>;
  /** The launch that reaches a target in the live world. */
  aim<K extends By = "velocity">(
    body: In,
    target: Target<In>,
    options?: AimOptions<B, In, K>,
  ): ShotBy<B, K> | Miss<B>;
  /** The launch that peaks `height` world units above the start. It keeps the body's sideways speed. */
  jump<K extends By = "velocity">(
    body: In,
    height: number,
    options?: ShotOptions<B, In, K>,
  ): ShotBy<B, K> | Miss<B>;
  /** The launch with which a damped body comes to rest on a spot, seen from above. */
  putt<K extends By = "velocity">(
    body: In,
    spot: VecLike,
    options?: ShotOptions<B, In, K>,
  ): ShotBy<B, K> | Miss<B>;
  /** Searches a family of launches for one whose path is accepted, or scores lowest. It is deterministic. */
  search<L extends Launch>(
    body: In,
    options: SearchOptions<B, In, L>,
  ): FoundBy<B, L> | SearchMiss<B>;
  /** The same search, for a game to advance a few tries in each frame. */
  startSearch(body: In, options: SearchOptions<B, In>): Search<B>;
  /** Drives a body along a route by its velocity, so that it pushes and carries other bodies. */
  follow(body: In, route: Route, options: FollowOptions): Follower;
  /**
   * Compares a body with its path from the next step on, and reports the first departure. Returns
   * the function that stops watching.
   */
  watch(body: In, path: Path<B>, onDrift: (drift: Drift<B>) => void): () => void;
  /**
   * Runs a rule in the live world from the next step on, and in every prediction on that world. Returns
   * the function that removes it.
   */
  addRule<Data extends object = RuleData>(rule: Rule<B, In, Data>): () => void;
  /** A body's live `data`, for the game to read or set outside its rules. */
  dataOf<Data extends object = RuleData>(body: In): Data;
}

/** Binds the core to an adapter. Each adapter's `createPredictor` ends in this call. */
export function bindPredictor<B, In = B>(
  adapter: Adapter<B>,
  options: PredictorOptions<B> = {},
): Predictor<B, In> {
  const binding = new Binding(adapter, options);
  allowRules(binding);
  simulateRules(binding.world, SimulatedRules.for);

  return {
    ...basicCalls(binding, keepWork(binding)),

    // A Shot holds the field that `by` names, which the solver's own types do not track.
    aim: (body, target, options = {}) => aim(binding, body, target, options) as never,
    jump: (body, height, options = {}) => jump(binding, body, height, options) as never,
    putt: (body, spot, options = {}) => putt(binding, body, spot, options) as never,
    search: (body, options) => search(binding, body, options) as never,
    startSearch: (body, options) => startSearch(binding, body, options),
    follow(body, route, options) {
      binding.checkLive("follow");
      return follow(binding, body, route, options);
    },
    watch: (body, path, onDrift) => watch(binding, body, path, onDrift),
    addRule: (rule) => addRule(binding, rule as Rule<B, unknown>),
    dataOf: (body) => dataOf(binding, body) as never,
  };
}
