import { describe, expect, it, onTestFinished, vi } from "vitest";
import { pegsAndBallBox } from "../support/busy-scenes.js";
import { engines } from "../support/engines.js";
import { expectError } from "../support/oracle.js";

describe.each(engines)("a budget on $name", (engine) => {
  const busy = (count) => pegsAndBallBox(engine, count);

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
    function timed(count = 10) {
      const game = busy(count);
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
      const tick = (milliseconds) => {
        now += milliseconds;
      };
      return { ...game, clock, slow, tick, preview, late };
    }

    it("does not start a recording that the budget cannot hold, in a program's first calls or later", () => {
      const { sim, ball, launch, movers } = timed(100);
      let steps = 0;
      sim.predictor.addRule({ bodies: [movers[0]], beforeStep: (_, { live }) => live || steps++ });
      const paths = Array.from({ length: 12 }, () => {
        sim.step();
        return sim.predictor.predict(ball, { ...launch(), budget: 0.5 });
      });
      expect([steps, paths.at(-1).steps, paths.at(-1).stalled]).toEqual([0, 0, true]);
    });

    it("grows a path under a budget that holds a step more than the eight steps between calls", () => {
      const { sim, movers, tick, preview } = timed(2);
      let recorded = 0;
      sim.predictor.addRule({
        bodies: [movers[0]],
        beforeStep(_, world) {
          if (world.live) return;
          tick(world.step > recorded ? 1 : 0);
          recorded = Math.max(recorded, world.step);
        },
      });
      const lengths = Array.from({ length: 40 }, () => {
        sim.run(8);
        return preview(9.5).steps;
      });
      expect(lengths.at(-1)).toBeGreaterThan(30);
    });

    it("keeps growing a dragged path where starting a recording takes all of the budget", () => {
      const { sim, ball, launch, movers, tick } = timed(30);
      let [recorded, next] = [0, 0];
      sim.predictor.addRule({
        bodies: [movers[0]],
        beforeStep(_, { live, step }) {
          if (live) next = step + 1;
          else if (step > recorded) tick(step === next ? 4 : 1.5);
          recorded = Math.max(recorded, step);
        },
      });
      const lengths = Array.from({ length: 70 }, (_, frame) => {
        sim.step();
        const from = { ...launch().from, x: launch().from.x + frame * 1e-3 * sim.unit };
        return sim.predictor.predict(ball, { ...launch(), from, budget: 4 }).steps;
      });
      expect(lengths).toEqual([...lengths].sort((a, b) => a - b));
      expect(lengths.at(-1)).toBeGreaterThan(50);
    });

    it("overruns by no more than one step where that takes longer than the budget", () => {
      const { sim, movers, slow, preview } = timed();
      slow([movers[0]]);
      for (let frame = 0; frame < 20; frame++) {
        sim.step();
        const start = performance.now();
        preview(4);
        // Each rule is asked once more about the step that a recording has taken.
        expect(performance.now() - start).toBeLessThanOrEqual(20);
      }
      expect(preview(1e6)).toMatchObject({ steps: 100, stalled: false });
    });

    it("comes to simulate what a path meets again, after that has once been slow to copy", () => {
      const { sim, ball, clock } = timed(0);
      const targets = [0, 1, 2].map((i) => sim.ball(100 + 0.7 * i, 50));
      const shot = { from: sim.point(98, 50), velocity: sim.speed(9, 0), steps: 40 };
      let now = 0;
      clock.mockImplementation(() => (now += 50));
      expect(sim.predictor.predict(ball, { ...shot, budget: 1e9 }).hits[0].body).toBe(targets[0]);
      clock.mockImplementation(() => now);
      const lengths = Array.from(
        { length: 3 },
        () => sim.predictor.predict(ball, { ...shot, budget: 4 }).steps,
      );
      expect(new Set(lengths)).toEqual(new Set([40]));
    });

    it("records again as soon as most of the movers have gone", () => {
      const { sim, movers, slow, preview, late } = timed();
      slow([movers[0]]);
      late(20);
      for (const body of movers.slice(0, -1)) sim.remove(body);
      expect(preview(4).steps).toBe(100);
    });

    it("goes on recording where it is the shot that overruns", () => {
      const { ball, slow, preview, late } = timed();
      const stop = slow([ball]);
      expect(late(20)).toBe(20);
      stop();
      expect(preview(4).steps).toBe(100);
    });
  });
});
