import type { Adapter } from "./adapter/adapter.js";
import type { PredictorOptions } from "./adapter/checks.js";
import { Binding } from "./binding/binding.js";
import { type Flight, flightOf } from "./flight/flight.js";
import { type ForceEachStep, readExternalForce } from "./flight/stepper.js";
import { fail } from "./input/error.js";
import { type Launch, readLaunch } from "./input/launch.js";
import { applyLaunch } from "./live/launch.js";
import { Previews } from "./live/previews.js";
import { launchIn, type PredictOptions } from "./predict/options.js";
import { type Path, readPath } from "./predict/path.js";
import { type Preview, predict } from "./predict/predict.js";

/** The options of `flight`. */
export interface FlightOptions extends Launch {
  /** The force that the game itself applies before every step. */
  forceEachStep?: ForceEachStep;
}

/**
 * The calls that every predictor has, and all that a `lite` entry's has. It reads its live world afresh
 * on every call. `B` is the engine's body type, and `In` whatever may be passed for a body.
 */
export interface LitePredictor<B, In = B> {
  /** Where a body will go, bounces included. It changes nothing in the world. */
  predict(body: In, options?: Omit<PredictOptions<B, In>, "rules">): Path<B>;
  /** The closed form of a body's flight: no obstacles, no joints and no end. */
  flight(body: In, options?: FlightOptions): Flight;
  /**
   * Applies a launch or a Shot, after its `delay` if it has one. From inside a collision callback, it does so when
   * that step ends. Returns the function that calls off a launch that is still waiting.
   */
  launch(body: In, launch: Launch): () => void;
  /** Ends all that this predictor has started, and takes its hooks out of the engine. */
  dispose(): void;
}

/** The calls that only the full predictor has. */
const FULL_CALLS = [
  "aim",
  "jump",
  "putt",
  "search",
  "startSearch",
  "follow",
  "watch",
  "addRule",
  "dataOf",
];

export function basicCalls<B, In>(
  binding: Binding<B>,
  fill?: (preview: Preview<B>) => void,
): LitePredictor<B, In> {
  const { habits } = binding.world;
  if (binding.options.trustListeners) binding.untilDisposed(habits.trustListeners());
  const previews = new Previews(binding);
  return {
    predict(body, options = {}) {
      const path = predict(binding, body, options, fill);
      previews.add(readPath("path", path), !!readLaunch(options));
      return path;
    },

    flight(value, options = {}) {
      const launch = launchIn("flight", options);
      const body = binding.body("body", value, launch);
      return flightOf(binding.stepper(body, launch), readExternalForce(options.forceEachStep));
    },

    launch(body, launch) {
      binding.checkLive("launch");
      if ((launch as { ok?: boolean } | undefined)?.ok)
        previews.expectShot(binding.anyBody("body", body));
      return applyLaunch(binding, body, launch);
    },

    dispose() {
      binding.checkLive("dispose");
      binding.dispose();
    },
  };
}

/** Binds the core, less its recordings, aiming and live calls, to an adapter. `full` is the entry that has those. */
export function bindLitePredictor<B, In = B>(
  adapter: Adapter<B>,
  options: PredictorOptions<B>,
  full: string,
): LitePredictor<B, In> {
  const refuse = (call: string) => () =>
    fail("unsupported", `The lite entry has no ${call}. Import createPredictor from "${full}".`);
  return {
    ...Object.fromEntries(FULL_CALLS.map((call) => [call, refuse(call)])),
    ...basicCalls(new Binding(adapter, options)),
  };
}
