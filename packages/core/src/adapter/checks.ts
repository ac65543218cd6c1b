import type { Drift } from "../flight/drift.js";
import { reject } from "../input/error.js";
import {
  checkOptions,
  type Keys,
  optional,
  readFlag,
  readFunction,
  readPositive,
} from "../input/read.js";

/** The options that every `createPredictor` takes. */
export interface PredictorOptions<B = unknown> {
  /**
   * The very number that the game passes to the engine's step: seconds or milliseconds, as that takes it.
   * Default: the one that the world last stepped with.
   */
  timestep?: number;
  /**
   * True says that the game's contact listeners only play sounds and keep score, so that they raise no doubt.
   * One that is then seen to change a body is doubted again. Default false.
   */
  trustListeners?: boolean;
  /** Called when a launched body leaves its last preview. The default warns on the console, once for each cause. False is off. */
  onDrift?: { call(drift: Drift<B>): void }["call"] | false;
}

const COMMON_KEYS: Keys<PredictorOptions> = { timestep: true, trustListeners: true, onDrift: true };

/** A timestep outside these, in the engine's unit, was surely meant in the other unit. */
const MOST_SECONDS = 2;
const FEWEST_MILLISECONDS = 0.2;

/** Checks the options of `createPredictor`, given the names of the adapter's own, and returns the timestep. */
export function readTimestep<Options extends PredictorOptions>(
  options: Options,
  unit: "seconds" | "milliseconds",
  keys: Keys<Omit<Options, keyof PredictorOptions>> & Partial<Keys<PredictorOptions>>,
): number | undefined {
  checkOptions("createPredictor", options, { ...COMMON_KEYS, ...keys });
  optional(readFlag, "trustListeners", options.trustListeners);
  if (options.onDrift !== false) optional(readFunction, "onDrift", options.onDrift);
  const timestep = optional(readPositive, "timestep", options.timestep);
  if (timestep && (unit === "seconds" ? timestep > MOST_SECONDS : timestep < FEWEST_MILLISECONDS)) {
    reject("timestep", `in ${unit} for this engine`, timestep);
  }
  return timestep;
}

/** Refuses a body with a number that the engine would turn into a NaN position. */
export function checkBody(sound: boolean, name: string, expected: string, value: unknown): void {
  if (!sound) reject(`The body's ${name}`, expected, value, "unstable-body");
}

/** Refuses a body unless each of these numbers, by name, is finite. */
export function checkNumbers(numbers: Record<string, number>): void {
  for (const name in numbers)
    checkBody(Number.isFinite(numbers[name]), name, "finite", numbers[name]);
}
