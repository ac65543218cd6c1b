import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { agreement, expectError, expectExact, gap, record, snapshot } from "../support/oracle.js";
import { seeded } from "../support/random.js";
import { dynamicScenes, fixedScenes } from "../support/scenes.js";

function busyWorld(engine, seed) {
  const random = seeded(seed);
  const sim = engine.create({ sleep: seed % 2 === 0 });
  const platform = sim.wall(0, 10.5, 6, 0.3);
  const ball = sim.ball(0.1, 9);
  sim.oneWay(platform, () => sim.state(ball).vy > 0);
  dynamicScenes["a hanging chain"](sim, random);
  dynamicScenes["falling bodies"](sim, random);
  sim.setVelocity(ball, sim.speed(0.3, 11));
  const shot = () => ({
    from: sim.point(0, 12),
    velocity: sim.speed(random.between(-6, 6), -9),
    steps: 20,
  });
  return { sim, ball, shot };
}

const states = (sim) => sim.bodies().map((body) => sim.state(body));

describe.each(engines)("the live world on $name", (engine) => {
  it("has not one field changed by any question, and hears no event", () => {
    for (let seed = 0; seed < 4; seed++) {
      const { sim, ball, shot } = busyWorld(engine, seed);
      fixedScenes["loose pegs"](sim, seeded(seed));
      const { predictor } = sim;
      sim.run(seed * 20);
      const spare = sim.ball(0, 14, { added: false });
      sim.hold(ball);
      sim.onAnything(expect.unreachable);
      const before = [snapshot({ world: sim.world, spare }), sim.counters()];
      for (const body of [ball, spare]) {
        predictor.predict(body, {
          ...shot(),
          steps: 120,
          contactRule: () => "remove",
          release: () => true,
        });
        predictor.predict(body, { ...shot(), prune: false, angle: 1 });
        predictor.flight(body, shot()).at(100);
        predictor.aim(body, sim.point(3, 13), { maxSpeed: 8 * sim.speedUnit });
        predictor.search(body, { vary: shot, accept: () => false, tries: 2, steps: 20 });
      }
      expect([snapshot({ world: sim.world, spare }), sim.counters()]).toEqual(before);
    }
  });

  it("runs bit-identically when predicted in every frame and inside every callback", () => {
    for (let seed = 0; seed < 2; seed++) {
      const [watched, alone] = [busyWorld(engine, seed), busyWorld(engine, seed)];
      const preview = () => watched.sim.predictor.predict(watched.ball, watched.shot());
      preview();
      let calls = 0;
      watched.sim.onAnything(() => ++calls % 5 || preview());
      if (!engine.lateEvents) watched.sim.onBegin(() => expect(preview().exactSteps).toBe(0));
      for (let step = 0; step < 100; step++) {
        preview();
        watched.sim.step();
        alone.sim.step();
      }
      expect(states(watched.sim)).toEqual(states(alone.sim));
    }
  });

  it("predicts exactly after a user's callback has thrown, and from inside one", () => {
    const { sim, ball, shot } = busyWorld(engine, 1);
    const launch = { ...shot(), steps: 90 };
    const expected = sim.predictor.predict(ball, launch).xy;
    const boom = () => {
      throw new RangeError("mine");
    };
    for (const option of ["contactRule", "forceEachStep", "release", "ignore"]) {
      expect(() => sim.predictor.predict(ball, { ...launch, [option]: boom })).toThrow(RangeError);
      expect(sim.predictor.predict(ball, launch).xy).toEqual(expected);
    }
    const contactRule = () => void sim.predictor.predict(ball, shot());
    expect(sim.predictor.predict(ball, { ...launch, contactRule }).xy).toEqual(expected);
  });

  it("applies a launch from a collision callback when that step ends", () => {
    const sim = engine.create();
    sim.floor();
    const ball = sim.ball(0, 2);
    const velocity = sim.speed(1, 7);
    const launches = [];
    sim.predictor.predict(ball);
    sim.onBegin(() => {
      sim.predictor.launch(ball, { velocity });
      launches.push(sim.steps);
    });
    const real = record(sim, ball, 300);
    expect(launches.length).toBeGreaterThan(2);
    for (const step of launches)
      expect([real[step].vx, real[step].vy]).toEqual([
        expect.closeTo(velocity.x, 9),
        expect.closeTo(velocity.y, 9),
      ]);
  });

  it.each(["velocity", "impulse", "force"])(
    "hops exactly when aimed by %s from a collision callback",
    (by) => {
      const sim = engine.create();
      sim.floor();
      const ball = sim.ball(0, 4);
      const { predictor } = sim;
      const target = sim.point(6, 2);
      const landings = [];
      sim.onBegin(() => {
        const shot =
          landings.push(sim.steps) === 1
            ? predictor.jump(ball, 3 * sim.unit, { by })
            : predictor.aim(ball, target, { by, steps: 50 });
        predictor.launch(ball, { ...shot });
      });
      const real = record(sim, ball, 220);
      const [first, second] = landings;
      const top = Math.max(...real.slice(first, second).map(({ y }) => y));
      expect((top - real[first].y) / sim.unit).toBeCloseTo(3, 4);
      expect(gap(real[second + 50], target) / sim.unit).toBeLessThan(1e-4);
    },
  );

  it("is left as it was by bad input", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 0);
    const foreign = engine.create().ball(0, 0);
    const broken = sim.ball(5, 5);
    sim.setVelocity(broken, { x: NaN, y: 0 });
    const { predictor } = sim;
    const before = snapshot(sim.world);
    for (const call of [predictor.predict, predictor.flight, predictor.launch]) {
      const from = [1, 1];
      expectError("bad-input", /velocity.*NaN/, () =>
        call(ball, { from, velocity: { x: NaN, y: 0 } }),
      );
      expectError("bad-input", /velocity.*"3"/, () => call(ball, { from, velocity: ["3", 4] }));
      expectError("bad-input", /angle.*"1"/, () => call(ball, { from, angle: "1" }));
      expectError("bad-input", /options/, () => call(ball, [3, 4]));
      expectError("conflict", /velocity and force/, () =>
        call(ball, { velocity: from, force: from }),
      );
      expectError("conflict", /point/, () => call(ball, { velocity: from, point: from }));
      expectError("unknown-option", /"velocty".*velocity/, () => call(ball, { velocty: from }));
      expectError("not-a-body", /null/, () => call(null, { from }));
      expectError("not-a-body", /x: 1/, () => call({ x: 1, y: 1 }, { from }));
      expectError("unstable-body", /velocity.*NaN/, () => call(broken, { from }));
      expectError("not-in-world", /world/, () => call(foreign, {}));
      if (engine.family !== "matter")
        expectError("not-in-world", /another world/, () => call(foreign, { from }));
    }
    expectError("bad-input", /steps.*-1/, () => predictor.predict(ball, { steps: -1 }));
    expectError("over-limit", /100000.*100001/, () => predictor.predict(ball, { steps: 100_001 }));
    expectError("over-limit", /100000/, () => predictor.predict(ball, { duration: 1e9 }));
    expectError("conflict", /steps and duration/, () =>
      predictor.predict(ball, { steps: 1, duration: 1 }),
    );
    expectError("bad-input", /into/, () => predictor.predict(ball, { into: {} }));
    expectError("bad-input", /forceEachStep\(\)/, () =>
      predictor.predict(ball, { forceEachStep: () => [NaN, 0] }),
    );
    expectError("bad-input", /timestep.*0/, () => sim.createPredictor({ timestep: 0 }));
    const otherUnit = engine.family === "matter" ? 1 / 60 : 1000 / 60;
    expectError("bad-input", /seconds for this engine/, () =>
      sim.createPredictor({ timestep: otherUnit }),
    );
    expectError("unknown-option", /timeStep/, () => sim.createPredictor({ timeStep: 1 }));
    const untold = () => sim.createPredictor().predict(ball);
    if (engine.ownTimestep) expect(untold().at(60).time).toBe(1);
    else expectError("timestep-unknown", /timestep/, untold);
    expect(snapshot(sim.world)).toBe(before);
  });

  it("takes null for no path, Infinity for no limit and false for no rule", () => {
    const sim = engine.create();
    sim.floor();
    const ball = sim.ball(0, 2);
    const { aim, predict } = sim.predictor;
    expect(aim(ball, sim.point(5, 3), { maxSpeed: Infinity })).toEqual(aim(ball, sim.point(5, 3)));
    expectError("bad-input", /"pass" or "remove"; got true/, () =>
      predict(ball, { contactRule: () => true }),
    );
    expect(expectExact(sim, ball, { into: null, contactRule: () => false }).hits[0].solid).toBe(
      true,
    );
  });

  it("takes vectors in any form, and overwrites a path in its own buffer", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 0);
    const first = sim.predictor.predict(ball, { velocity: { x: 2, y: 4 }, steps: 99.2 });
    const expected = first.xy.slice();
    expect(first.steps).toBe(100);
    for (const velocity of [[2, 4], Float32Array.of(2, 4), Object.freeze({ x: 2, y: 4, z: 9 })]) {
      expect(sim.predictor.predict(ball, { velocity, steps: 100 }).xy).toEqual(expected);
    }
    const { buffer } = first.xy;
    const second = sim.predictor.predict(ball, { velocity: [1, 1], steps: 50, into: first });
    expect([second === first, second.xy.buffer === buffer, second.xy.length]).toEqual([
      true,
      true,
      102,
    ]);
    sim.predictor.launch(ball, { velocity: [1, 1] });
    expect(agreement(sim, second)).toBe(50);
    expectExact(sim, ball, { steps: 0, into: first });
    expectExact(sim, ball, { steps: 500, into: first });
  });
});
