// Set-up for the run on the lite entries: a test that comes to a call which only the full entry has is skipped.
import { afterAll, beforeEach, expect } from "vitest";
import { versions } from "./engines.js";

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

let context;
beforeEach((current) => {
  context = current;
});

function skipping(predictor) {
  expect(predictor.aim).toThrow(/lite entry has no/);
  for (const call of FULL_CALLS) predictor[call] = () => context.skip();
  return predictor;
}

for (const engine of versions) {
  const { create } = engine;
  engine.create = (options) => {
    const sim = create(options);
    const createPredictor = sim.createPredictor.bind(sim);
    sim.createPredictor = (given) => skipping(createPredictor(given));
    return sim;
  };
  // This file is run anew for each test file, and the engines are not.
  afterAll(() => {
    engine.create = create;
  });
}
