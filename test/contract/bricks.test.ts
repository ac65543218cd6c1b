import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { agreement } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

describe.each(engines)("bricks that a rule breaks on $name", (engine) => {
  /** A world with no gravity, and enough far movers for recordings to be used. */
  function court() {
    const sim = engine.create({ gravity: [0, 0], sleep: false });
    for (let i = 0; i < 24; i++) sim.setVelocity(sim.ball(500 + 5 * i, 300), sim.speed(0, 1));
    const serve = (at, velocity) => {
      const ball = sim.ball(...at, { restitution: 1 });
      sim.setVelocity(ball, sim.speed(...velocity));
      return ball;
    };
    const breaks = (bodies, others) =>
      sim.predictor.addRule({ bodies, others, onHit: ({ other }) => other.remove() });
    return { sim, serve, breaks };
  }

  function expectTrue(sim, path, label) {
    const { exactSteps } = path;
    expect(exactSteps, label).toBeGreaterThan(0);
    expect(Math.min(agreement(sim, path), exactSteps), label).toBe(exactSteps);
  }

  it("leave each call true as they go, and are each listed once", () => {
    for (let seed = 0; seed < 3 * SCALE; seed++) {
      const random = seeded(seed);
      const { sim, serve, breaks } = court();
      for (const side of [-7, 7]) {
        sim.wall(0, side, 16, 2, { restitution: 1 });
        sim.wall(side, 0, 2, 12, { restitution: 1 });
      }
      const bricks = [-2, 2].flatMap((y) =>
        [-4.5, -1.5, 1.5, 4.5].map((x) => sim.wall(x, y, 1.4, 0.6)),
      );
      const balls = [-3, 0, 3].map((x) =>
        serve([x, 0], [random.between(-7, 7), random.between(-7, 7)]),
      );
      breaks(balls, bricks);
      const launch = { velocity: sim.speed(3, 4) };
      for (let frame = 0; frame < 40; frame++) {
        sim.run(random.pick([1, 3]));
        const ball = random.pick(balls);
        const forced = { forceEachStep: sim.forceFor(ball, 1, 0) };
        const more = random.pick([{}, {}, {}, launch, { ...launch, also: "moved" }, forced]);
        const removed = sim.predictor.predict(ball, { steps: 50, ...more }).removed;
        expect(new Set(removed.map(({ body }) => body)).size, `seed ${seed}`).toBe(removed.length);
      }
      expectTrue(sim, sim.predictor.predict(balls[0], { steps: 150 }), `seed ${seed}`);
    }
  });

  it("still stand for others once the game has taken away the ball that was to break them", () => {
    const { sim, serve, breaks } = court();
    const brick = sim.wall(0, 0, 1, 2);
    sim.wall(14, 0, 1, 2);
    const breaker = serve([-5, 0], [6, 0]);
    const [across, down] = [serve([9, 0], [6, 0]), serve([0, 16], [0, -6])];
    breaks([breaker], [brick]);
    for (let frame = 0; frame < 21; frame++) {
      if (frame === 20) sim.move(breaker, sim.point(-4, 50));
      sim.step();
      sim.predictor.predict(across, { steps: 60 });
    }
    sim.step();
    const path = sim.predictor.predict(down, { steps: 200, also: [across] });
    expect(path.hits.map(({ body }) => body)).toEqual([brick]);
    expectTrue(sim, path);
  });
});
