import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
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

    // A program's first calls are let run over, while its code is cold.
    beforeEach(() => {
      const { movers, slow, late } = timed();
      slow([movers[0]]);
      late(120);
    });

    it("does not start a recording that the budget cannot hold, and then does so once", () => {
      const { sim, movers, tick, preview, late } = timed(100);
      // It is asked about each body that is copied into a recording.
      const bodies = (body) => tick(movers.includes(body) ? 0.02 : 0);
      sim.predictor.addRule({ bodies, beforeStep() {} });
      expect([late(7), preview(4).steps]).toEqual([0, 0]);
      expect(late(40)).toBeLessThan(3);
      // Where copies of a pile are not exact, its recording has to be started again and again.
      if (engine.exact !== false) expect(preview(4).steps).toBeGreaterThan(0);
    });

    it("grows a path under a budget that only just holds the eight steps between calls", () => {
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
        return preview(8.2).steps;
      });
      expect(lengths.at(-1)).toBeGreaterThan(30);
    });

    it("stops recording under a budget that cannot hold a step of the movers, until it is raised", () => {
      const { movers, slow, preview, late } = timed();
      slow([movers[0]]);
      expect([late(8), late(100) < 40, late(100) < 15]).toEqual([8, true, true]);
      expect([preview(4).steps, preview(1e6).steps]).toEqual([0, 100]);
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
        { length: 60 },
        () => sim.predictor.predict(ball, { ...shot, budget: 4 }).steps,
      );
      expect([lengths[0] < 40, lengths.at(-1)]).toEqual([true, 40]);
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
});
