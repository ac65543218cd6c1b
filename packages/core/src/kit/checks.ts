import { reject } from "../error.js";
import { checkOptions, names, optional, readPositive } from "../input.js";

/** The option that every `createPredictor` takes. */
export interface PredictorOptions {
  /**
   * The very number that the game passes to the engine's step: seconds, or milliseconds in Matter.
   * Default: the one that the world last stepped with.
   */
  timestep?: number;
}

/** Checks the options of `createPredictor`, given all their names, and returns the timestep. */
export function readTimestep(options: PredictorOptions, keys = "timestep"): number | undefined {
  checkOptions("createPredictor", options, names(keys));
  return optional(readPositive, "timestep", options.timestep);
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
