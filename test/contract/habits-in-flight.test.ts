import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { habitGame } from "../support/habit-games.js";

describe.each(engines)("what a game on $name does to a body after its launch", (engine) => {
  const causes = ({ doubts }) => doubts.map(({ cause }) => cause);

  /** Rests, shoots and flies some times. Gives each path's first doubt, and its error in metres. */
  function shots(game, launches, steps = 100) {
    return launches.map(([x, y]) => {
      game.run(30);
      const { sim } = game;
      const path = game.shoot({ from: sim.point(0, 4), velocity: sim.speed(x, y), steps });
      return { doubt: path.doubts[0], exactSteps: path.exactSteps, error: game.error(path) };
    });
  }

  /** The first shot is a surprise, and the others are doubted and close. */
  function expectLearned([first, ...later], within = 1e-3) {
    expect(first.error).toBeGreaterThan(0.1);
    for (const { doubt, error } of later) {
      expect([doubt?.cause, doubt?.step]).toEqual(["steered", 1]);
      expect(error).toBeLessThan(within);
    }
  }

  const VARIED = [
    [8, 6],
    [7, 8],
    [9, 3],
  ];

  it.each([0, 1.5])("goes on if it is a speed of %f that is set through every jump", (speed) => {
    const game = habitGame(engine);
    game.update = () => game.setSpeedX(game.ball, speed);
    expectLearned(shots(game, VARIED, 60));
    expect(game.drifts[0].message).not.toMatch(/forceEachStep/);
  });

  it("takes that speed from the key that is down at the launch", () => {
    const game = habitGame(engine);
    const results = [1, 1, -2].flatMap((speed) => {
      game.update = () => game.setSpeedX(game.ball, speed);
      return shots(game, [[8, 6]], 60);
    });
    expectLearned(results);
  });

  it("lets aim call no such jump ok", () => {
    const game = habitGame(engine);
    const { sim, predictor, ball } = game;
    game.update = () => game.setSpeedX(ball, 0);
    shots(game, [[8, 6]]);
    expect(predictor.aim(ball, sim.point(6, 3)).ok).toBe(false);
  });

  it.each([9, 10.5])("goes on if it is a speed limit of %f", (limit) => {
    const game = habitGame(engine);
    const { sim, ball } = game;
    game.update = () => {
      const { vx, vy } = sim.state(ball);
      const cut = (limit * sim.speedUnit) / Math.hypot(vx, vy);
      if (cut < 1) sim.setVelocity(ball, { x: cut * vx, y: cut * vy });
    };
    expectLearned(shots(game, VARIED, 125), 0.01);
  });

  it.skipIf(engine.turning === false)("goes on if it turns an arrow to face its way", () => {
    const game = habitGame(engine);
    const { sim, predictor } = game;
    const arrow = sim.add({ size: [1.5, 0.15], x: 5, y: 0.1 });
    game.ball = arrow;
    game.update = () => {
      const { vx, vy } = sim.state(arrow);
      game.turn(arrow, Math.atan2(vy, vx));
    };
    expectLearned(shots(game, VARIED, 125), 0.01);
    expect(game.drifts[0].message).toMatch(/turned the body/);
    expect(causes(predictor.predict(arrow, { velocity: [1, 1] }))).toEqual(["steered"]);
  });

  it("goes on if it wraps the body round the screen", () => {
    const game = habitGame(engine, { gravity: [0, 0] });
    const { sim, ball } = game;
    game.update = () => {
      const { x, y } = sim.state(ball);
      if (x > 4 * sim.unit) sim.move(ball, { x: x - 8 * sim.unit, y });
    };
    shots(game, [[12, 0]], 130);
    const path = game.shoot({ velocity: sim.speed(9, 0), steps: 120 });
    game.run(120);
    expect(causes(path)).toEqual(["steered"]);
    expect(Math.abs(sim.state(ball).x - path.at(120).position.x) / sim.unit).toBeLessThan(1e-3);
  });

  it("is a doubt where it has twice taken a new body out, and not before", () => {
    const game = habitGame(engine);
    const { sim } = game;
    const paths = [6, 7, 8, 1].map((speed) => {
      const bullet = sim.ball(0, 9);
      game.ball = bullet;
      let gone = false;
      game.update = () => {
        if (gone || sim.state(bullet).x < 5 * sim.unit) return;
        sim.remove(bullet);
        gone = true;
      };
      const path = game.shoot({ velocity: sim.speed(speed, speed), steps: 70 });
      game.run(70);
      return path;
    });
    expect(paths.map(causes)).toEqual([[], [], ["steered"], []]);
    // It gets 5 m in 37.5 steps.
    expect(paths[2].exactSteps).toBeOneOf([35, 36, 37, 38]);
    expect(game.drifts).toEqual([]);
  });

  it("is a doubt from the step at which it began, if it cannot be carried on", () => {
    const game = habitGame(engine);
    const { sim, ball } = game;
    const steps = [true, true, false, false].map((homes) => {
      const path = game.shoot({ from: sim.point(0, 4), velocity: sim.speed(3, 9), steps: 80 });
      const first = game.frames;
      game.update = (frame) =>
        homes && frame >= first + 20 && game.setSpeedX(ball, 5 + Math.sin(frame));
      game.run(80);
      return path.exactSteps;
    });
    expect(steps).toEqual([80, 20, 20, 80]);
  });

  it("is forgotten after a flight without it", () => {
    const game = habitGame(engine);
    game.update = () => game.setSpeedX(game.ball, 0);
    shots(game, [[8, 6]]);
    game.update = () => {};
    const [, { doubt, error }] = shots(game, VARIED.slice(1));
    expect([doubt, error]).toEqual([undefined, 0]);
  });

  it("does not include taking it back", () => {
    const game = habitGame(engine);
    const { sim, ball } = game;
    for (let shot = 0; shot < 4; shot++) {
      expect(game.shoot({ velocity: sim.speed(6, 7) }).doubts).toEqual([]);
      game.update = () => {};
      game.run(25);
      game.update = () => {
        sim.move(ball, sim.point(0, 3));
        sim.setVelocity(ball, sim.speed(0, 0));
      };
      game.run(10);
    }
  });

  it("goes on, shot after shot, if it is a wind by small impulses", () => {
    const game = habitGame(engine);
    game.update = () =>
      game.setSpeedX(game.ball, game.sim.state(game.ball).vx / game.sim.speedUnit - 0.03);
    for (const { error } of shots(
      game,
      [
        [8, 6],
        [3, 6],
        [2, 7],
        [8, 5],
      ],
      80,
    ))
      expect(error).toBeLessThan(1e-3);
  });
});
