import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { expectExact, gap } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

/**
 * Predicts some bodies in every few frames of a running game, and holds each path against what the
 * engine then did. Gives how far each body got after the first few frames.
 */
function expectForeseen(sim, bodies, { frames, every, steps }) {
  const paths = [];
  const real = [];
  for (let frame = 0; frame <= frames + steps; frame++) {
    if (frame % every === 0 && frame <= frames) {
      for (const body of bodies) paths.push([frame, sim.predictor.predict(body, { steps })]);
    }
    real.push(bodies.map((body) => sim.state(body)));
    sim.step();
  }
  for (const [frame, path] of paths) {
    const states = real
      .slice(frame, frame + steps + 1)
      .map((all) => all[bodies.indexOf(path.body)]);
    const wrong = states.findIndex(
      ({ x, y }, i) => x !== path.xy[2 * i] || y !== path.xy[2 * i + 1],
    );
    if (sim.exact === false)
      expect(wrong < 0 || wrong > path.exactSteps, `frame ${frame}`).toBe(true);
    else expect([wrong, path.exactSteps], `frame ${frame}`).toEqual([-1, steps]);
  }
  return bodies.map((_, i) => gap(real[every][i], real.at(-1)[i]) / sim.unit);
}

describe.each(engines)("bodies that seem settled on $name", (engine) => {
  // How much it takes to upset a pile differs between engines, so each test has some to choose from.
  const toppling = it.skipIf(engine.turning === false);

  toppling("sees a tall stack that stands for a while, and then falls on the ball", () => {
    const moves = [0, 0.085, 0.095].flatMap((lean) => {
      const sim = engine.create({ sleep: false });
      sim.floor();
      for (let i = 0; i < 9; i++) sim.crate(lean * i, 0.4 + 0.8 * i);
      const balls = [-3, 3].map((x) => sim.ball(x, 0.3));
      const frames = lean ? 200 : 949;
      return expectForeseen(sim, balls, { frames, every: 40, steps: 250 });
    });
    expect(Math.max(...moves)).toBeGreaterThan(0.1);
  });

  toppling.each([-1, 1])(
    "sees a crate on the very edge of a ledge tip over, to side %d",
    (side) => {
      const moves = [0, 1e-7, 1e-5, 0.1].flatMap((overhang) => {
        const sim = engine.create({ sleep: false });
        sim.wall(-side, 2, 2, 4);
        sim.add({ size: [1, 1], x: side * overhang, y: 4.5, restitution: 0 });
        sim.wall(1.5 * side, 2, 2, 1);
        const ball = sim.ball(1.3 * side, 3, { radius: 0.5, restitution: 0 });
        return expectForeseen(sim, [ball], { frames: 90, every: 6, steps: 240 });
      });
      expect(Math.max(...moves)).toBeGreaterThan(0.1);
    },
  );

  toppling("sees a column of balls give way", () => {
    const offset = engine.recyclesContacts ? 0.03 : 1e-6;
    const moves = [10, 33].flatMap((gravity) => {
      const sim = engine.create({ sleep: false, gravity: [0, -gravity] });
      const marble = { radius: 0.5, restitution: 0, friction: 0.1, damping: 0.6 };
      sim.floor();
      for (let i = 0; i < 5; i++) sim.ball(i === 4 ? offset : 0, 0.5 + i, marble);
      const crates = [-1.8, 1.8].map((x) => sim.crate(x, 0.4));
      return expectForeseen(sim, crates, { frames: 120, every: 10, steps: 240 });
    });
    expect(Math.max(...moves)).toBeGreaterThan(0.01);
  });

  toppling("sees a damped crate that stands on its corner fall over", () => {
    const moves = [
      [1e-5, 12, 0.8],
      [1e-2, 2, 0.8],
      [-0.05, 0.5, 0.8],
    ].flatMap(([tilt, damping, friction]) => {
      const sim = engine.create({ sleep: false, hz: 30, gravity: [0, -20] });
      sim.floor();
      const pose = { x: 0, y: Math.SQRT1_2, angle: Math.PI / 4 + tilt };
      sim.add({ size: [1, 1], ...pose, restitution: 0, friction, damping });
      const balls = [-1.05, 0.95].map((x) => sim.ball(x, 0.1, { radius: 0.1, restitution: 0 }));
      return expectForeseen(sim, balls, { frames: 150, every: 10, steps: 250 });
    });
    expect(Math.max(...moves)).toBeGreaterThan(engine.family === "planck" ? 1 : 0.03);
  });

  it("sees a large body drift slowly into the path", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const rock = sim.add({ size: [10, 10], x: 0, y: 0 });
    sim.setVelocity(rock, sim.speed(0, 0.2));
    const ball = sim.ball(-22, 5.7);
    sim.step();
    expect(expectExact(sim, ball, { velocity: sim.speed(8, 0) }).hits[0].body).toBe(rock);
  });

  it("is exact on a tiled floor while large bodies drift slowly, far away", () => {
    for (let seed = 0; seed < 60 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      for (let i = -10; i < 10; i++) sim.wall(i, -0.5, 1, 1);
      for (let i = 0; i < 3; i++) {
        const at = { x: random.between(-15, 15), y: random.between(-11, -6) };
        sim.setVelocity(sim.add({ size: [4, 4], ...at, type: "kinematic" }), sim.speed(0.08, 0));
      }
      const crate = sim.add({ size: [2, 1], x: -8, y: 2, restitution: 0 });
      sim.step();
      expectExact(sim, crate, { velocity: sim.speed(random.between(2, 5), 9) }, `seed ${seed}`);
    }
  });

  it("sees a puck that was about to stop slide on, once its damping is gone", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const ball = sim.ball(-10, 1.4);
    const puck = sim.ball(0, 0, { radius: 0.5, damping: 10 });
    sim.setVelocity(puck, sim.speed(0, 0.6));
    sim.step();
    const launch = { velocity: sim.speed(4.5, 0) };
    expect(sim.predictor.predict(ball, launch).hits).toHaveLength(0);
    sim.setDamping(puck, 0);
    expect(expectExact(sim, ball, launch).hits[0].body).toBe(puck);
  });

  describe("a crate that is at rest", () => {
    const upsets = {
      "its shelf is removed": (sim, shelf) => sim.remove(shelf),
      "its shelf is moved": (sim, shelf) => sim.move(shelf, sim.point(20, 6)),
      "its shelf is filtered out": (sim, shelf) => sim.filterOut(shelf),
      "it is moved off its shelf": (sim, _shelf, crate) => sim.move(crate, sim.point(5, 4.9)),
    };
    it.each(Object.entries(upsets))("falls into the path when %s", (_name, upset) => {
      const sim = engine.create({ sleep: false });
      sim.floor();
      const shelf = sim.wall(5, 6, 1, 0.5);
      const crate = sim.crate(5, 6.65, { friction: 1 });
      const ball = sim.ball(-8, 0.3);
      sim.run(300);
      const { velocity } = sim.predictor.aim(ball, sim.point(5, 0.6), { steps: 130 });
      const hitsCrate = (path) => path.hits.some((hit) => hit.body === crate);
      expect(hitsCrate(sim.predictor.predict(ball, { velocity }))).toBe(false);
      upset(sim, shelf, crate);
      expect(hitsCrate(expectExact(sim, ball, { velocity }))).toBe(true);
    });
  });
});
