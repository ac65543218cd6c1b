import { afterAll, describe, expect, it } from "vitest";
import { engines, family } from "../support/engines.js";
import { SCALE } from "../support/random.js";
import { playFrames } from "./frames.js";
import { play } from "./play.js";
import { newTally } from "./tally.js";
import { KINDS, playTweens } from "./tweens.js";
import { playUntold } from "./untold.js";

/** The least share of steps that paths must vouch for. Rapier 0.19 vouches for none past simultaneous contacts. */
const LEAST_EXACT = { usually: 0.99, inexactEngine: 0.5 };

/** On Rapier, a simulated body in these shares an island with one that is not, and that island meets another. */
const RARE_GAMES = [84, 315];

const seeds = (count) => [...Array(Math.ceil(count * SCALE)).keys()];

function report(name, total) {
  if (SCALE > 1) console.log(name, JSON.stringify(total));
}

describe.each(engines)("random games on $name", (engine) => {
  const rare = engine.family === "rapier" && SCALE > 1 ? RARE_GAMES : [];
  const total = { flights: 0, steps: 0, exactSteps: 0, excusedSteps: 0, suspectSteps: 0, hits: 0 };

  it.each([...new Set([...seeds(SCALE > 1 ? 2 : 1), ...rare])])(
    "has no wrong step in game %d.",
    (seed) => {
      const tally = play(engine, seed, SCALE > 1 ? 10 : 5);
      for (const key in total) total[key] += tally[key];
      if (engine.exact !== false)
        expect(tally.exactSteps + tally.excusedSteps + tally.suspectSteps).toBe(tally.steps);
    },
  );

  afterAll(() => {
    report(engine.name, total);
    const share = engine.exact === false ? LEAST_EXACT.inexactEngine : LEAST_EXACT.usually;
    expect(total.exactSteps + total.suspectSteps).toBeGreaterThanOrEqual(share * total.steps);
    expect(total.hits).toBeGreaterThanOrEqual(total.flights / 4);
  });
});

/** A doubt on everything would be honest, and no use. */
function expectUseful(name, tally) {
  report(name, tally);
  expect(tally.rightButDoubted).toBeLessThanOrEqual(0.6 * tally.right);
  expect(tally.falseAlarms).toBe(0);
}

describe.each(engines)("random games with habits and listeners on $name", (engine) => {
  const tally = newTally();
  it.each(seeds(SCALE > 1 ? 4 : 2))("has no wrong step inside exactSteps in game %d.", (seed) =>
    playUntold(engine, seed, 4, tally),
  );
  afterAll(() => expectUseful(engine.name, tally));
});

describe.each(KINDS.filter((kind) => family(kind).length))(
  "random tweens on Phaser's %s",
  (kind) => {
    const tally = newTally();
    it.each(seeds(1))("has no wrong step inside exactSteps in game %d.", (seed) =>
      playTweens(kind, seed, 5, tally),
    );
    afterAll(() => expectUseful(kind, tally));
  },
);

describe.each(engines)("random calls over frames on $name", (engine) => {
  const tally = { calls: 0, cutShort: 0, comparedSteps: 0 };
  it.each(seeds(1))("gives no stale step in game %d.", (seed) =>
    playFrames(engine, seed, 24, tally),
  );
  afterAll(() => {
    report(engine.name, tally);
    expect(tally.comparedSteps).toBeGreaterThanOrEqual(tally.calls);
  });
});
