import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { habitGame, named, zigzag } from "../support/habit-games.js";
import { seeded } from "../support/random.js";

function expectSteered({ doubts }, body) {
  expect(named(doubts, { body })).toMatchObject([{ cause: "steered", body: "body" }]);
}

describe.each(engines)("what a game on $name does by hand", (engine) => {
  /** A block in the air, which the game places at `xAt(frame)` metres. */
  function placed(xAt, type = "kinematic", more = {}) {
    const game = habitGame(engine, more);
    const { sim } = game;
    const foe = sim.add({ size: [1, 1], x: xAt(0), y: 3, type });
    game.update = (frame) => sim.move(foe, sim.point(xAt(frame), 3));
    return { ...game, game, foe };
  }

  /** Foresees a body's next 100 steps, and gives the error in metres. */
  function foresee(game, body) {
    const path = game.predictor.predict(body, { steps: 100 });
    expectSteered(path, body);
    expect(path.exactSteps).toBe(0);
    return game.error(path);
  }

  function expectLobToHit(game, foe) {
    const { sim, predictor, ball } = game;
    const shot = predictor.aim(ball, foe, { apex: 7 * sim.unit });
    expect([shot.ok, shot.exact]).toEqual([true, false]);
    expectSteered(shot, foe);
    const hits = sim.recordHits(ball);
    predictor.launch(ball, shot);
    game.run(Math.ceil(shot.steps) + 5);
    expect(hits[0]?.body === foe).toBe(true);
  }

  it.each(["kinematic", "static"])("is led, for a %s target at a steady pace", (type) => {
    const { game, foe } = placed((frame) => 8 + 0.04 * frame, type);
    game.run(20);
    expectLobToHit(game, foe);
  });

  it("is carried on alike whether the call comes before or after the frame's own move", () => {
    for (const late of [false, true]) {
      const { game, foe } = placed((frame) => 0.04 * frame);
      game.run(20);
      if (late) game.begin();
      expect(foresee(game, foe)).toBeLessThan(1e-4);
    }
  });

  it.each([
    ["two steps to a frame", () => 2, 1e-4],
    ["frames of 144 Hz", (i) => Math.floor(((i + 1) * 5) / 12) - Math.floor((i * 5) / 12), 0.05],
    ["a slow frame just before", (i) => (i === 39 ? 2 : 1), 0.05],
    ["frames of 45 Hz", (i) => (i % 3 ? 1 : 2), 0.05],
  ])("keeps its pace with %s", (_, stepsPerFrame, within) => {
    const { game, foe } = placed((frame) => 0.04 * frame, "kinematic", { stepsPerFrame });
    game.run(41);
    expect(foresee(game, foe)).toBeLessThan(within);
  });

  it("is led, for a damped runner whose speed is set along one axis", () => {
    const game = habitGame(engine);
    const foe = game.sim.crate(8, 0.4, { damping: 3 });
    game.update = () => game.setSpeedX(foe, 2);
    game.run(30);
    expectLobToHit(game, foe);
  });

  it("leaves the other axis to the engine", () => {
    const game = habitGame(engine);
    const foe = game.sim.crate(8, 9, { damping: 0.5 });
    game.update = () => game.setSpeedX(foe, 2);
    game.run(10);
    expect(foresee(game, foe)).toBeLessThan(1e-3);
  });

  it.each([
    ["to and fro", (frame) => 5 * zigzag(frame / 200), 260, 1e-4],
    ["a sine of no whole number of steps", (frame) => 3 * Math.sin(frame / 23.7), 330, 0.1],
    [
      "with a rest at each end",
      (i) => Math.min(Math.max(8 * zigzag(i / 240) - 2, 0), 4),
      500,
      1e-4,
    ],
    ["round the edge of the screen", (frame) => (0.05 * frame) % 7, 330, 0.06],
    ["of 20 seconds", (frame) => 9 * zigzag(frame / 1200), 1750, 1e-4],
  ])("goes round a patrol %s", (_, xAt, steps, within) => {
    const { game, foe } = placed(xAt);
    game.run(steps);
    expect(foresee(game, foe)).toBeLessThan(within);
  });

  it("goes round a patrol that is only turned at its ends", () => {
    const game = habitGame(engine, { gravity: [0, 0], sleep: false });
    const { sim } = game;
    const foe = sim.crate(5, 3);
    game.setSpeedX(foe, 3);
    game.update = () => {
      const x = sim.state(foe).x / sim.unit;
      if (x > 7.01 || x < 2.99) game.setSpeedX(foe, x > 5 ? -3 : 3);
    };
    game.run(400);
    expect(foresee(game, foe)).toBeLessThan(0.01);
  });

  it("is learned for each of a crowd that marches now and then", () => {
    const game = habitGame(engine);
    const { sim } = game;
    const invaders = Array.from({ length: 20 }, (_, i) => sim.wall(2 * i, 9, 1, 1));
    game.update = (frame) => {
      for (const [i, each] of invaders.entries())
        sim.move(each, sim.point(2 * i + 0.25 * Math.floor(frame / 30), 9));
    };
    game.run(170);
    expect(foresee(game, invaders[7])).toBeLessThan(1e-4);
  });

  it.skipIf(engine.turning === false)("turns a windmill on, through whole turns", () => {
    const game = habitGame(engine);
    const { sim, predictor } = game;
    const sail = sim.wall(9, 6, 4, 0.3);
    game.update = (frame) => game.turn(sail, 0.07 * frame);
    game.run(46);
    const path = predictor.predict(sail, { steps: 100 });
    game.run(100);
    expectSteered(path, sail);
    expect(Math.cos(path.at(100).angle - sim.state(sail).angle)).toBeCloseTo(1, 6);
  });

  it("lets a ball bounce off a static plank that moves into its way", () => {
    const game = habitGame(engine);
    const { sim } = game;
    const plank = sim.wall(0, 3, 3, 0.5);
    game.update = (frame) => sim.move(plank, sim.point(3 + 8 * zigzag(frame / 160), 3));
    game.run(420);
    const path = game.shoot({ from: sim.point(0, 6), velocity: sim.speed(3, 2), steps: 70 });
    expect(path.hits[0].body === plank).toBe(true);
    expectSteered(path, plank);
    expect(path.exactSteps).toBeGreaterThan(0);
    expect(game.error(path)).toBeLessThan(0.01);
    expect(game.drifts).toEqual([]);
  });

  it.each([1, 2])(
    "is not taken from an earlier call once it changes, at %i steps a frame",
    (steps) => {
      const game = habitGame(engine, { gravity: [0, 0], sleep: false, stepsPerFrame: () => steps });
      const { sim, predictor, ball } = game;
      // The runner gets in the way only at its second speed. Far movers make recordings pay.
      const runner = sim.crate(9, 5, { damping: 2 });
      for (let i = 0; i < 12; i++) sim.setVelocity(sim.ball(60 + 3 * i, 9), sim.speed(0, 1));
      game.update = (frame) => game.setSpeedX(runner, steps * frame < 40 ? -0.5 : -5);
      const launch = { from: sim.point(0, 5), velocity: sim.speed(1, 0), steps: 100 };
      game.run(20);
      const hits = Array.from({ length: 40 }, () => {
        game.run(1);
        const [path, whole] = [true, false].map((prune) =>
          predictor.predict(ball, { ...launch, prune }),
        );
        expect(path.hits.map(({ step }) => step)).toEqual(whole.hits.map(({ step }) => step));
        return path.hits.length > 0;
      });
      expect([hits[0], hits.at(-1)]).toEqual([false, true]);
    },
  );

  it("gives up a long-known patrol soon after the body has left it", () => {
    const { game, foe, predictor } = placed((frame) =>
      frame < 1450 ? 5 * zigzag(frame / 200) : 2.5 - 0.05 * (frame - 1450),
    );
    game.run(1450);
    for (let i = 0; i < 15; i++) {
      predictor.predict(foe, { steps: 1 });
      game.run(1);
    }
    expect(foresee(game, foe)).toBeLessThan(1e-3);
  });

  it("leaves a path exact that comes nowhere near the body", () => {
    const { game, sim } = placed((frame) => 60 + 0.02 * frame);
    game.run(20);
    const path = game.shoot({ velocity: sim.speed(-3, 6) });
    expect([path.doubts, game.error(path)]).toEqual([[], 0]);
  });

  it("goes on after a launch if it is a wind, unless forceEachStep says so", () => {
    const game = habitGame(engine);
    const { sim, ball, predictor } = game;
    const wind = sim.forceFor(ball, -2, 0);
    game.update = () => sim.applyForce(ball, wind);
    game.run(20);
    const launch = { velocity: sim.speed(8, 9), steps: 90 };
    const told = predictor.predict(ball, { ...launch, forceEachStep: wind });
    const later = predictor.predict(ball, { ...launch, forceEachStep: wind, delay: 9 });
    const path = game.shoot(launch);
    expect([told.doubts, later.doubts]).toEqual([[], []]);
    // Rapier keeps a force, so there it is part of the world.
    if (engine.family === "rapier") expect(path.doubts).toEqual([]);
    else expectSteered(path, ball);
    expect(game.error(path)).toBeLessThan(1e-4);
    expect(told.at(90).position.x).toBeCloseTo(path.at(90).position.x, 4);
  });

  it("is a doubt on the next shot if it pushed the last one only in flight", () => {
    const game = habitGame(engine);
    const { sim, ball } = game;
    const causes = [true, false, false].map((blows) => {
      const { doubts } = game.shoot({ from: sim.point(0, 5), velocity: sim.speed(3, 9) });
      game.update = () => blows && sim.applyForce(ball, sim.forceFor(ball, 2, 0));
      game.run(30);
      game.update = () => sim.clearForce?.(ball);
      game.run(30);
      return doubts[0]?.cause;
    });
    expect(causes).toEqual([undefined, "steered", undefined]);
  });

  it("is a doubt from where a body that has turned round before could get to the path", () => {
    const { game, sim, foe } = placed((frame) => 4 + Math.abs(0.05 * frame - 1));
    game.run(40);
    const path = game.shoot({ from: sim.point(0, 3), velocity: sim.speed(0, 6), steps: 90 });
    expectSteered(path, foe);
    expect(path.exactSteps).toBeGreaterThan(50);
  });

  it("is a doubt from where a body that darts about could get to the path", () => {
    const game = habitGame(engine, { gravity: [0, 0], sleep: false });
    const { sim } = game;
    const guard = sim.crate(5, 6);
    const random = seeded(7);
    game.update = () =>
      sim.setVelocity(guard, sim.speed(random.between(-6, 6), random.between(-6, 6)));
    game.run(30);
    const path = game.shoot({ from: sim.point(0, 2), velocity: sim.speed(3, 0), steps: 120 });
    game.update = () => {
      const [from, to] = [sim.state(guard), sim.state(game.ball)];
      const share = 4 / Math.hypot(to.x - from.x, to.y - from.y);
      sim.setVelocity(guard, sim.speed(share * (to.x - from.x), share * (to.y - from.y)));
    };
    expectSteered(path, guard);
    expect([path.exactSteps > 10, game.error(path, path.exactSteps)]).toEqual([true, 0]);
  });

  it("raises no doubt by adding and removing a body in each frame", () => {
    const game = habitGame(engine);
    const { sim } = game;
    const sparks = [];
    game.update = (frame) => {
      sparks.push(sim.ball(40 + (frame % 9), 9));
      sim.setVelocity(sparks.at(-1), sim.speed(0, 2));
      if (frame > 5) sim.remove(sparks.shift());
    };
    game.run(30);
    expect(game.shoot({ velocity: sim.speed(-3, 6), steps: 60 }).doubts).toEqual([]);
  });

  const holds = {
    placing({ sim, ball }, frame) {
      sim.move(ball, sim.point(-0.03 * frame, 3));
      sim.setVelocity(ball, sim.speed(0, 0));
    },
    "its velocity"({ sim, ball }) {
      const { x, y } = sim.state(ball);
      sim.setVelocity(ball, sim.speed(12 * (-2 - x / sim.unit), 12 * (3 - y / sim.unit)));
    },
    "a force that cancels gravity": ({ sim, ball }) =>
      sim.applyForce(ball, sim.forceFor(ball, 0, 10)),
  };
  it.each(Object.keys(holds))("ends with the launch if it holds the ball by %s", (kind) => {
    const game = habitGame(engine);
    const { sim, ball } = game;
    sim.move(ball, sim.point(0, 3));
    game.update = (frame) => holds[kind](game, frame);
    game.run(30);
    game.update = () => {};
    sim.clearForce?.(ball);
    const path = game.shoot({ velocity: sim.speed(8, 5), steps: 100 });
    expect([path.doubts, game.predictor.predict(ball).doubts]).toEqual([[], []]);
    expect([game.error(path), game.drifts]).toEqual([0, []]);
  });

  it("is no habit if the game holds the ball again after each shot", () => {
    const game = habitGame(engine);
    const { sim, ball } = game;
    for (let shot = 0; shot < 6; shot++) {
      const launch = { from: sim.point(0, 3), velocity: sim.speed(shot, 5), steps: 30 };
      expect(game.shoot(launch).doubts).toEqual([]);
      game.run(80);
      sim.hold(ball);
      sim.setDamping(ball, shot);
      game.run(40);
    }
  });

  it("holds the ball through a delay", () => {
    const game = habitGame(engine);
    const { sim } = game;
    game.update = (frame) => frame < 40 && holds.placing(game, 0);
    game.run(20);
    const path = game.shoot({ velocity: sim.speed(8, 5), steps: 60, delay: 20 });
    game.run(20);
    expect([path.doubts, game.error(path), game.drifts]).toEqual([[], 0, []]);
  });

  it("remembers friction by hand while the ball is at rest", () => {
    const game = habitGame(engine, { gravity: [0, 0], stepsPerFrame: () => 2 });
    const { sim, ball } = game;
    game.update = () => {
      const { vx, vy } = sim.state(ball);
      const kept = Math.hypot(vx, vy) < 0.05 * sim.speedUnit ? 0 : 0.92;
      sim.setVelocity(ball, { x: kept * vx, y: kept * vy });
    };
    game.shoot({ velocity: sim.speed(3, 4) });
    game.run(400);
    const path = game.shoot({ velocity: sim.speed(-5, 2) });
    expectSteered(path, ball);
    expect(game.error(path)).toBeLessThan(0.05);
  });

  it("is a doubt for a player who starts and stops, until the player has rested", () => {
    const game = habitGame(engine, { gravity: [0, 0] });
    const player = game.sim.crate(8, 3);
    const random = seeded(1);
    for (const speed of [2, 0, -2, 0, 2, 0]) {
      game.setSpeedX(player, speed);
      game.run(random.whole(15, 40));
    }
    expectSteered(game.predictor.predict(player), player);
    game.run(60);
    expect(game.predictor.predict(player).doubts).toEqual([]);
  });

  it("is no habit if a body is only put back now and then, or the habit has ended", () => {
    const { game, sim, foe, predictor } = placed((frame) => 0.04 * Math.min(frame, 30));
    const crate = sim.crate(9, 2);
    for (const steps of [70, 95, 80, 65, 1]) {
      sim.move(crate, sim.point(9, 2));
      sim.setVelocity(crate, sim.speed(0, 0));
      game.run(steps);
    }
    const path = predictor.predict(crate, { also: [foe], steps: 60 });
    expect([path.doubts, game.error(path)]).toEqual([[], 0]);
  });

  it("does not include truearc's own launches, rules and follows", () => {
    const game = habitGame(engine);
    const { sim, predictor, ball } = game;
    const [crate, lift] = [
      sim.crate(-9, 4),
      sim.add({ size: [1, 1], x: 9, y: 3, type: "kinematic" }),
    ];
    predictor.addRule({ bodies: [crate], beforeStep: (self) => self.setVelocity([0, 0]) });
    game.update = (frame) => {
      predictor.launch(ball, { force: sim.forceFor(ball, 20, 40 + frame) });
      predictor.follow(lift, [sim.point(9, 6 + frame)], { duration: 3 });
    };
    game.run(12);
    game.update = () => {};
    const path = predictor.predict(ball, { also: [crate, lift], steps: 60 });
    expect([path.doubts, game.error(path)]).toEqual([[], 0]);
  });

  it.each([
    ["gravity", ({ sim }, frame) => sim.setGravity(0, -10 + 0.01 * frame)],
    ["the body's damping", ({ sim, ball }, frame) => sim.setDamping(ball, 0.1 + 0.01 * frame)],
  ])("is a doubt while %s keeps changing", (_, change) => {
    const game = habitGame(engine, { sleep: false });
    const { sim, predictor, ball } = game;
    const launch = { velocity: sim.speed(3, 9), collide: false };
    game.update = (frame) => frame < 10 && change(game, frame);
    game.run(10);
    expect(predictor.predict(ball, launch).doubts).toMatchObject([
      { step: 1, cause: "steered", message: expect.stringMatching(/keeps changing/) },
    ]);
    game.run(3);
    expect(predictor.predict(ball, launch).doubts).toEqual([]);
  });
});
