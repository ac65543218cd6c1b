import { describe, expect, it, vi } from "vitest";
import { engines } from "../support/engines.js";
import { habitGame, named } from "../support/habit-games.js";

describe.each(engines)("onDrift on $name", (engine) => {
  const launchers = {
    launch: ({ predictor, ball }, velocity) => predictor.launch(ball, { velocity }),
    "the engine's own call": ({ sim, ball }, velocity) => sim.setVelocity(ball, velocity),
  };

  describe.each(Object.keys(launchers))("after %s", (how) => {
    /** Previews a lob from a hold, launches it `off` times as fast, and lets `act` be the game in each frame. */
    function drifts(act, { off = 1, preview = {}, options = undefined, shots = 1 } = {}) {
      const game = habitGame(engine, { options });
      const { sim, ball, predictor } = game;
      for (let shot = 0; shot < shots; shot++) {
        game.update = () => {
          sim.move(ball, sim.point(0, 2));
          sim.setVelocity(ball, sim.speed(0, 0));
        };
        for (let frame = 0; frame < 5; frame++) {
          game.run(1);
          predictor.predict(ball, { velocity: sim.speed(4, 6), steps: 150, ...preview });
        }
        launchers[how](game, sim.speed(4 * off, 6 * off));
        const first = game.frames;
        game.update = (frame) => act?.(game, frame - first);
        game.run(160);
      }
      return game.drifts;
    }

    const at = (when, act) => (game, step) => step === when && act(game);
    const wind = ({ sim, ball }, step) => step && sim.applyForce(ball, sim.forceFor(ball, 3, 0));
    const causes = {
      gravity: [at(7, ({ sim }) => sim.setGravity(0, -5)), /Predict again/],
      force: [wind, /forceEachStep: \[/],
      contact: [at(0, ({ sim }) => sim.wall(3, 3, 1, 5)), /before you predict/],
    };

    it.each([1, 1.02])("is silent on a true flight, at %f times the preview's speed", (off) => {
      expect(drifts(undefined, { off })).toEqual([]);
    });

    describe.each([1, 1.02])("at %f times the preview's speed", (off) => {
      it.each(Object.entries(causes))("names %s, once", (cause, [act, advice]) => {
        expect(drifts(act, { off })).toMatchObject([
          { cause, message: expect.stringMatching(advice) },
        ]);
      });
    });

    it("names a launch that is not the preview's", () => {
      expect(drifts(undefined, { off: 1.5 })).toMatchObject([{ cause: "launch", step: 1 }]);
    });

    const harmless = {
      "put back": ({ sim, ball }) => sim.move(ball, sim.point(0, 2)),
      stopped: ({ sim, ball }) => sim.setVelocity(ball, sim.speed(0, 0)),
      held: ({ sim, ball }) => sim.hold(ball),
      removed: ({ sim, ball }) => sim.remove(ball),
      "launched again": ({ sim, ball, predictor }) =>
        predictor.launch(ball, { velocity: sim.speed(-3, 1) }),
    };
    it.each(Object.keys(harmless))("is silent on a body that is %s in mid-air", (kind) => {
      expect(drifts(at(20, harmless[kind]))).toEqual([]);
    });

    it("is silent once the game has predicted the flight again, after a change", () => {
      const change = ({ sim, predictor, ball }) => {
        sim.setGravity(0, -5);
        predictor.predict(ball);
      };
      expect(drifts(at(7, change))).toEqual([]);
    });

    it("is silent when a preview through everything meets the ground", () => {
      expect(drifts(undefined, { preview: { collide: false } })).toEqual([]);
    });

    it("warns once for each cause by default, and never with false", () => {
      const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
      try {
        drifts(undefined, { off: 1.5, shots: 2, options: { onDrift: false } });
        expect(warn.mock.calls).toEqual([]);
        drifts(undefined, { off: 1.5, shots: 2, options: { onDrift: undefined } });
        expect(warn.mock.calls).toEqual([[expect.stringMatching(/^truearc: .*same launch/)]]);
      } finally {
        warn.mockRestore();
      }
    });
  });

  it("is silent when the game tries several launches and takes an earlier one", () => {
    const { sim, ball, predictor, run, drifts } = habitGame(engine);
    for (const x of [2, 4, 6]) predictor.predict(ball, { velocity: sim.speed(x, 6) });
    predictor.launch(ball, { velocity: sim.speed(2, 6) });
    run(100);
    expect(drifts).toEqual([]);
  });

  it("is silent when the game launches a Shot in place of the preview", () => {
    const { sim, ball, predictor, run, drifts } = habitGame(engine);
    predictor.predict(ball, { velocity: sim.speed(2, 6) });
    predictor.launch(ball, predictor.aim(ball, sim.point(-9, 3)));
    run(100);
    expect(drifts).toEqual([]);
  });

  it("is silent when a stack has stirred a little since the preview", () => {
    const { sim, ball, predictor, run, drifts } = habitGame(engine, { sleep: false });
    for (let i = 0; i < 3; i++) sim.crate(6, 0.4 + 0.8 * i);
    run(40);
    const launch = { from: sim.point(0, 1), velocity: sim.speed(9, 4), steps: 60 };
    expect(predictor.predict(ball, launch).hits.length).toBeGreaterThan(0);
    run(20);
    predictor.launch(ball, launch);
    run(60);
    expect(drifts).toEqual([]);
  });

  it("names a steered body that was to be hit, once the shot is far off", () => {
    const game = habitGame(engine);
    const { sim } = game;
    const paddle = sim.wall(0, 4, 4, 0.5);
    game.update = (frame) => sim.move(paddle, sim.point(frame < 25 ? 0.01 * frame : 9, 4));
    game.run(20);
    const path = game.shoot({ from: sim.point(0, 7), velocity: sim.speed(0, 0), steps: 80 });
    game.run(80);
    expect(named(game.drifts, { paddle })).toMatchObject([
      { cause: "contact", body: "paddle", message: path.doubts[0].message },
    ]);
  });

  it("does not take a player's running for the jump that is previewed", () => {
    const game = habitGame(engine);
    const { sim, ball, predictor } = game;
    game.update = (frame) => {
      game.setSpeedX(ball, [0, 4, -4][(frame >> 3) % 3]);
      predictor.predict(ball, { velocity: sim.speed(4, 6), steps: 20 });
    };
    game.run(60);
    expect(game.drifts).toEqual([]);
  });

  it("names a hit at which the game takes the body out", () => {
    const game = habitGame(engine);
    const { sim, ball, floor } = game;
    const path = game.shoot({ from: sim.point(0, 2), velocity: sim.speed(4, 0) });
    game.run(path.hits[0].step);
    sim.remove(ball);
    game.run(2);
    expect(named(game.drifts, { floor })).toMatchObject([
      { cause: "contact", body: "floor", message: expect.stringMatching(/removed or disabled/) },
    ]);
  });
});
