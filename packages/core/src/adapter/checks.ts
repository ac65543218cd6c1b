import { reject } from "../input/error.js";
import { checkOptions, type Keys, optional, readPositive } from "../input/read.js";

/** The option that every `createPredictor` takes. */
export interface PredictorOptions {
  /**
   * The very number that the game passes to the engine's step: seconds or milliseconds, as that takes it.
   * Default: the one that the world last stepped with.
   */
  timestep?: number;
}

/** A timestep outside these, in the engine's unit, was surely meant in the other unit. */
const MOST_SECONDS = 2;
const FEWEST_MILLISECONDS = 0.2;

/** Checks the options of `createPredictor`, given their names, and returns the timestep. */
export function readTimestep<Options extends PredictorOptions>(
  options: Options,
  unit: "seconds" | "milliseconds",
  keys: Keys<Options>,
): number | undefined {
  checkOptions("createPredictor", options, keys);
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
