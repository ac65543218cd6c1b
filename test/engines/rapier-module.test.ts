import { createPredictor } from "@truearc/rapier";
import { describe, expect, it } from "vitest";
import { ballPit, pegField } from "../support/busy-scenes.js";
import { family, loadRapiers } from "../support/engines.js";
import { expectError } from "../support/oracle.js";
import { loadWithMemory } from "../support/rapier-memory.js";
import { RapierSim } from "../support/rapier-sim.js";

const builds = await loadRapiers(Infinity);

describe.each(family("rapier"))("$name", (engine) => {
  const RAPIER = engine.module;

  it("names a module or a world that is not Rapier's own", () => {
    const { world } = engine.create();
    const other = builds.find((each) => each.module !== RAPIER).module;
    expectError("bad-input", /rapier: RAPIER/, () => createPredictor(world));
    expectError("bad-input", /rapier: RAPIER/, () => createPredictor(world, { rapier: {} }));
    expectError("bad-input", /made with the module/, () =>
      createPredictor(world, { rapier: other }),
    );
    expectError("unsupported", /0\.19 to 0\.21; got 0\.14/, () =>
      createPredictor(world, { rapier: { ...RAPIER, version: () => "0.14.0" } }),
    );
  });
});

it("gives back all the WASM memory that predictions and predictors take", async () => {
  const { rapier, bytes } = await loadWithMemory();
  const sim = new RapierSim(rapier, createPredictor, {});
  const shot = pegField(sim);
  ballPit(sim, 200, 4);
  const ball = sim.ball(0, 50, { added: false });
  const beforeStep = (_, { step }) => expect(step).toBeLessThan(2);
  const play = () => {
    for (let frame = 0; frame < 150; frame++) {
      const options = { ...shot(frame), steps: 20 };
      sim.predictor.predict(ball, options);
      sim.step();
      if (frame % 10) continue;
      expect(() => sim.predictor.predict(ball, { ...options, rules: [{ beforeStep }] })).toThrow();
      sim.predictor.dispose();
      sim.ownPredictor = undefined;
    }
    return bytes();
  };
  const [, warm, later] = [play(), play(), play()];
  expect(later).toBe(warm);
});
