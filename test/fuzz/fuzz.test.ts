import { afterAll, describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { SCALE } from "../support/random.js";
import { play } from "./play.js";

const FLIGHTS = 10;
const seeds = Array.from({ length: Math.ceil(8 * SCALE) }, (_, i) => i);

describe.each(engines)("random games on $name", (engine) => {
  const total = { flights: 0, steps: 0, exactSteps: 0, hits: 0 };

  it.each(seeds)("has no wrong step in game %d.", (seed) => {
    const tally = play(engine, seed, FLIGHTS);
    for (const key in total) total[key] += tally[key];
    if (engine.exact !== false) expect(tally.exactSteps).toBe(tally.steps);
  });

  afterAll(() => {
    if (SCALE > 1) console.log(engine.name, total);
    expect(total.hits).toBeGreaterThanOrEqual(total.flights / 4);
  });
});
