import { aim } from "./aim/aim.js";
import { jump } from "./aim/jump.js";
import type { AimOptions, ShotOptions, Target } from "./aim/options.js";
import { putt } from "./aim/putt.js";
import type { By, Miss, ShotBy } from "./aim/shot.js";
import { applyLaunch, solved } from "./apply.js";
import { Context } from "./context.js";
import type { Adapter } from "./engine.js";
import { type Flight, flightOf } from "./flight/flight.js";
import { type ForceEachStep, readWind } from "./flight/stepper.js";
import { type Follower, follow } from "./follow/follow.js";
import type { FollowOptions } from "./follow/plan.js";
import type { Route } from "./follow/route.js";
import type { Launch } from "./launch.js";
import { launchIn, type PredictOptions } from "./options.js";
import type { Path } from "./path.js";
import { predict } from "./predict.js";
import { type Found, MAX_TRIES, type Search, type SearchOptions, startSearch } from "./search.js";
import type { VecLike } from "./vector.js";
import { type Drift, watch } from "./watch.js";

/** The options of `flight`. */
export interface FlightOptions extends Launch {
  /** The force that the game itself applies before every step. */
  forceEachStep?: ForceEachStep;
}

/**
 * A handle on one live world. It reads the world afresh on every call. `B` is the engine's body
 * type, and `In` whatever may be passed for a body.
 */
export interface Predictor<B, In = B> {
  /** Where a body will go, bounces included. It changes nothing in the world. */
  predict(body: In, options?: PredictOptions<B, In>): Path<B>;
  /** The closed form of a body's flight: no obstacles, no joints and no end. */
  flight(body: In, options?: FlightOptions): Flight;
  /** Applies a launch or a Shot. From inside a collision callback, it does so when that step ends. */
  launch(body: In, launch: Launch): void;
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
  /** The first of a family of launches whose path is accepted. The order is always the same. */
  search(body: In, options: SearchOptions<B, In>): Found<B> | Miss<B>;
  /** The same search, for a game to advance a few tries in each frame. */
  startSearch(body: In, options: SearchOptions<B, In>): Search<B>;
  /** Drives a body along a route by its velocity, so that it pushes and carries other bodies. */
  follow(body: In, route: Route, options: FollowOptions): Follower;
  /**
   * Compares a body with its path from the next step on, and reports the first departure. Returns
   * the function that stops watching.
   */
  watch(body: In, path: Path<B>, onDrift: (drift: Drift<B>) => void): () => void;
  /** Ends this handle's follows and watches, and takes its hooks out of the engine. */
  dispose(): void;
}

/** Binds the core to an adapter. Each adapter's `createPredictor` ends in this call. */
export function bindPredictor<B, In = B>(adapter: Adapter<B>): Predictor<B, In> {
  const context = new Context(adapter);

  return {
    predict: (body, options = {}) => predict(context, body, options),

    flight(value, options = {}) {
      const launch = launchIn("flight", options);
      const body = context.body("body", value, launch);
      context.timestep();
      return flightOf(adapter.stepper(body, launch), readWind(options.forceEachStep));
    },

    launch: (body, launch) => applyLaunch(context, body, launch),

    // A Shot holds the field that `by` names, which the solver's own types do not track.
    aim: (body, target, options = {}) =>
      solved(context, () => aim(context, body, target, options)) as never,
    jump: (body, height, options = {}) =>
      solved(context, () => jump(context, body, height, options)) as never,
    putt: (body, spot, options = {}) =>
      solved(context, () => putt(context, body, spot, options)) as never,
    search: (body, options) =>
      startSearch(context, body, options).advance(MAX_TRIES) as Found<B> | Miss<B>,
    startSearch: (body, options) => startSearch(context, body, options),
    follow: (body, route, options) => follow(context, body, route, options),
    watch: (body, path, onDrift) => watch(context, body, path, onDrift),
    dispose: () => context.dispose(),
  };
}
