import { expect } from "vitest";

/** What each function in shots.js returns. Positions are x and y of every step in turn. */
export interface Played {
  hits: number;
  predicted: number[];
  real: number[];
  /** The message of the error that a call of `dataOf` threw, if it did. */
  refusal?: string;
}

/** Asserts that a shot bounced, and that each predicted number is the engine's own. */
export function expectExact({ hits, predicted, real }: Played): void {
  expect(hits).toBeGreaterThan(0);
  expect(predicted).toHaveLength(real.length);
  expect(real.findIndex((value, index) => value !== predicted[index])).toBe(-1);
}

/** Asserts the same of a lite entry, and that it names the full `entry` when asked for more. */
export function expectLite(played: Played, entry: string): void {
  expectExact(played);
  expect(played.refusal).toContain(`Import createPredictor from "@truearc/${entry}"`);
}
