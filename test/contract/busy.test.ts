import { describe, expect, it, onTestFinished, vi } from "vitest";
import { engines } from "../support/engines.js";
import { agreement, expectError, expectExact } from "../support/oracle.js";
import { seeded } from "../support/random.js";
import { fixedScenes } from "../support/scenes.js";

/** Balls that go on bouncing in a closed box. */
function ballBox(sim, x, count, random) {
  for (const side of [-1, 1]) {
    sim.wall(x + 7 * side, 6, 2, 16);
    sim.wall(x, 6 + 7 * side, 16, 2);
  }
  return Array.from({ length: count }, (_, i) => {
    const ball = sim.ball(x - 5 + (i % 10), 2 + Math.floor(i / 10), { restitution: 1 });
    sim.setVelocity(ball, sim.speed(random.between(-4, 4), random.between(-4, 4)));
    return ball;
  });
}

describe.each(engines)("a busy world on $name", (engine) => {
  function busy(count = 12) {
    const random = seeded(3);
    const sim = engine.create({ sleep: false });
    fixedScenes["loose pegs"](sim, random);
    const movers = ballBox(sim, 300, count, random);
    const ball = sim.ball(0.3, 12, { added: false });
    sim.step();
    const launch = () => ({
      from: sim.point(0.3, 12),
      velocity: sim.speed(random.between(-2, 2), -2),
      steps: 100,
    });
    return { sim, movers, ball, launch };
  }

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
      sim.predictor.predict(ball, { ...launch(), steps: 1000 });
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

  it("ends a path early under a budget, and it is still true and grows from call to call", () => {
    const { sim, ball, launch } = busy(60);
    const options = { ...launch(), steps: 400 };
    const whole = sim.createPredictor({ timestep: sim.timestep }).predict(ball, options);
    let path = sim.predictor.predict(ball, { ...options, budget: 1e-6 });
    expect(path.endedBy).toBe("budget");
    // The budget rises so that the test ends on a machine of any speed.
    for (let budget = 0.2; path.endedBy !== "steps"; budget *= 1.3) {
      path = sim.predictor.predict(ball, { ...options, budget });
      expect(path.xy).toEqual(whole.xy.subarray(0, path.xy.length));
      expect(path.hits.length).toBe(whole.hits.filter(({ step }) => step <= path.steps).length);
    }
    expect(path.steps).toBe(400);
    expectError("bad-input", /budget/, () =>
      sim.predictor.predict(ball, { ...options, budget: 0 }),
    );
  });

  describe.skipIf(engine.recordings === false)("on a clock that only rules move on", () => {
    /** `slow(bodies)` makes each step of those take 10 ms. `late` plays frames, and counts the calls that overran. */
    function timed() {
      const game = busy(10);
      const { sim, ball, launch } = game;
      let now = 0;
      const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
      onTestFinished(() => clock.mockRestore());
      const slow = (bodies) => sim.predictor.addRule({ bodies, beforeStep: () => (now += 10) });
      const preview = (budget) => sim.predictor.predict(ball, { ...launch(), budget });
      const late = (frames) =>
        Array.from({ length: frames }, (_, frame) => {
          sim.step();
          const start = now;
          preview(4 + (frame % 2) / 10);
          return now - start > 6.2;
        }).filter(Boolean).length;
      return { ...game, slow, preview, late };
    }

    it("stops recording under a budget that cannot hold a step of the movers, until it is raised", () => {
      const { movers, slow, preview, late } = timed();
      slow([movers[0]]);
      expect([late(8), late(100) < 40, late(100) < 15]).toEqual([8, true, true]);
      expect([preview(4).steps, preview(1e6).steps]).toEqual([0, 100]);
    });

    it("records again as soon as most of the movers have gone", () => {
      const { sim, movers, slow, preview, late } = timed();
      slow([movers[0]]);
      late(200);
      for (const body of movers.slice(0, -1)) sim.remove(body);
      expect(preview(4).steps).toBe(100);
    });

    it("goes on recording where it is the shot that overruns", () => {
      const { ball, slow, preview, late } = timed();
      const stop = slow([ball]);
      expect(late(200)).toBe(200);
      stop();
      expect(preview(4).steps).toBe(100);
    });
  });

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
