// Set-up for the run on the lite entries: a test that comes to a call which only the full entry has is skipped.
import { beforeEach } from "vitest";
import { versions } from "./engines.js";

const LITE_CALLS = ["predict", "flight", "launch", "dispose"];

let context;
beforeEach((current) => {
  context = current;
});

function skipping(predictor) {
  const others = Object.keys(predictor).filter((call) => !LITE_CALLS.includes(call));
  for (const call of others) {
    const refuse = predictor[call];
    if (typeof refuse !== "function") continue;
    predictor[call] = (...values) => {
      try {
        return refuse(...values);
      } catch (error) {
        if (/lite entry has no/.test(error.message)) context.skip();
        throw error;
      }
    };
  }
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
}
