import { describe, expect, it } from "vitest";
import { pegsAndBallBox } from "../support/busy-scenes.js";
import { engines } from "../support/engines.js";
import { agreement, expectError, expectExact } from "../support/oracle.js";

describe.each(engines)("a busy world on $name", (engine) => {
  const busy = (count) => pegsAndBallBox(engine, count);

  it.skipIf(engine.recordings === false)(
    "asks a rule again at the recorded states, once for each in a call",
    () => {
      const { sim, movers, ball, launch } = busy(4);
      let calls = 0;
      sim.predictor.addRule({ bodies: [movers[0]], beforeStep: () => calls++ });
      const options = { vary: launch, accept: () => false, tries: 5, steps: 100 };
      for (let frame = 0; frame < 3; frame++) {
        calls = 0;
        sim.predictor.search(ball, options);
        expect(calls).toBeLessThan(3 * 100);
        sim.step();
      }
    },
  );

  it.skipIf(engine.recordings === false)(
    "does not simulate the movers between a held body's place and its path",
    () => {
      const { sim, movers, launch } = busy(4);
      const held = sim.ball(600, 0);
      sim.hold(held);
      let calls = 0;
      sim.predictor.addRule({ bodies: [movers[0]], beforeStep: () => calls++ });
      sim.predictor.search(held, { vary: launch, accept: () => false, tries: 5, steps: 100 });
      expect(calls).toBeLessThan(3 * 100);
    },
  );

  it.skipIf(engine.recordings === false)(
    "stops asking a rule about a long path that is no longer wanted",
    () => {
      const { sim, movers, ball, launch } = busy(2);
      let calls = 0;
      sim.predictor.addRule({ bodies: [movers[0]], beforeStep: () => calls++ });
      sim.predictor.search(ball, { vary: launch, accept: () => true, steps: 1000 });
      for (let frame = 0; frame < 12; frame++) {
        sim.step();
        calls = 0;
        sim.predictor.predict(ball, launch());
      }
      expect(calls).toBeLessThan(200);
    },
  );

  it("stays exact through frames of previews, as a far mover is sent across the path", () => {
    const { sim, movers, ball, launch } = busy();
    for (let frame = 0; frame < 5; frame++) {
      sim.predictor.predict(ball, launch());
      sim.step();
    }
    sim.move(movers[0], sim.point(-8, 14));
    sim.setVelocity(movers[0], sim.speed(16, 0));
    const { hits } = expectExact(sim, ball, {
      from: sim.point(0, 14),
      velocity: [0, 0],
      steps: 100,
    });
    expect(hits[0].body).toBe(movers[0]);
  });

  it.each([0, 2])(
    "gives each of many bodies the path that it then takes, after %i previews",
    (previews) => {
      const { sim, ball, launch, movers } = busy();
      for (let i = 0; i < previews; i++) sim.predictor.predict(ball, launch());
      for (let frame = 0; frame < 3; frame++) {
        for (const body of movers) sim.predictor.predict(body, { steps: 60 });
        sim.step();
      }
      const [first, ...others] = movers.map((body) => sim.predictor.predict(body, { steps: 60 }));
      const exactSteps = Math.min(...[first, ...others].map((path) => path.exactSteps));
      const real = sim.recordHits(first.body);
      expect(agreement(sim, Object.assign(first, { others }))).toBeGreaterThanOrEqual(exactSteps);
      if (engine.exact === false) return;
      expect(exactSteps).toBe(60);
      expect(real.length).toBeGreaterThan(0);
      expect(first.hits.map(({ step }) => step)).toEqual(real.map(({ step }) => step));
    },
  );

  it("notices a far body whose velocity changes from one pair of round numbers to another", () => {
    const sim = engine.create({ gravity: [0, 0], sleep: false });
    const [ball, saw] = [
      sim.ball(-8, -8),
      sim.add({ size: [2, 2], x: 0, y: 0, type: "kinematic" }),
    ];
    sim.setVelocity(saw, sim.speed(4, 3));
    const launch = { velocity: sim.speed(0, 2) };
    for (let frame = 0; frame < 10; frame++) {
      sim.predictor.predict(ball, launch);
      sim.step();
    }
    sim.setVelocity(saw, sim.speed(-5, -3));
    const path = expectExact(sim, ball, launch);
    // Matter's kinematic bodies do not move by their velocity.
    if (engine.family !== "matter") expect(path.hits[0].body).toBe(saw);
  });

  it("refuses too much work, and too many long paths, before it has done much", () => {
    const { sim, movers } = busy(60);
    let steps = 0;
    const rules = [{ bodies: [movers[0]], beforeStep: () => steps++ }];
    expectError("over-limit", /100000 steps of 60 moving bodies/, () =>
      sim.predictor.predict(movers[0], { steps: 100_000, rules }),
    );
    expect(steps).toBeLessThan(200);
    expectError("over-limit", /61 paths/, () =>
      sim.predictor.predict(movers[0], { steps: 20_000, also: movers }),
    );
  });
});
