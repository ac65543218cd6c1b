import { afterAll, describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { SCALE } from "../support/random.js";
import { play } from "./play.js";

const FLIGHTS = 10;

/** The least share of steps that paths must vouch for. Rapier 0.19 vouches for none past simultaneous contacts. */
const LEAST_EXACT = { usually: 0.99, inexactEngine: 0.5 };

/** On Rapier, a simulated body in these shares an island with one that is not, and that island meets another. */
const RARE_GAMES = [84, 315];

const usual = [...Array(Math.ceil(8 * SCALE)).keys()];

describe.each(engines)("random games on $name", (engine) => {
  const seeds = [...new Set([...usual, ...(engine.family === "rapier" ? RARE_GAMES : [])])];
  const total = { flights: 0, steps: 0, exactSteps: 0, excusedSteps: 0, suspectSteps: 0, hits: 0 };

  it.each(seeds)("has no wrong step in game %d.", (seed) => {
    const tally = play(engine, seed, FLIGHTS);
    for (const key in total) total[key] += tally[key];
    if (engine.exact !== false)
      expect(tally.exactSteps + tally.excusedSteps + tally.suspectSteps).toBe(tally.steps);
  });

  afterAll(() => {
    if (SCALE > 1) console.log(engine.name, total);
    const share = engine.exact === false ? LEAST_EXACT.inexactEngine : LEAST_EXACT.usually;
    expect(total.exactSteps + total.suspectSteps).toBeGreaterThanOrEqual(share * total.steps);
    expect(total.hits).toBeGreaterThanOrEqual(total.flights / 4);
  });
});
