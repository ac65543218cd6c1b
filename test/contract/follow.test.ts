import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { agreement, expectError, expectExact, gap, record } from "../support/oracle.js";

const cases = engines.flatMap((engine) =>
  [30, 60, 120].map((hz) => ({ name: engine.name, engine, hz })),
);

describe.each(cases)("follow on $name at $hz Hz", ({ engine, hz }) => {
  const near = engine.single ? 1e-4 : 1e-9;
  const setUp = (type = "kinematic", more = {}) => {
    const sim = engine.create({ hz, ...more });
    const body = sim.add({ size: [1, 1], x: 0, y: 0, type, damping: 0.5 });
    const corner = [sim.point(0, 0), [0, 0], sim.point(3, 0), sim.point(3, 0), sim.point(3, 1)];
    const alongCorner = (s) => sim.point(Math.min(s, 3), Math.max(s - 3, 0));
    return { sim, body, corner, alongCorner };
  };
  const expectTrack = (sim, body, steps, where) => {
    record(sim, body, steps).forEach((state, step) => {
      expect(gap(state, where(step / hz)), `step ${step}`).toBeLessThan(near);
    });
  };
  const expectRest = (sim, body) => {
    const { x, y, vx, vy } = sim.state(body);
    sim.setGravity(0, 0);
    sim.run(5);
    expect([Math.hypot(vx, vy), gap(sim.state(body), { x, y })]).toEqual([0, 0]);
  };

  it.each(["kinematic", "dynamic"])(
    "tracks a %s body along points, arrives on the step asked for, and rests",
    (type) => {
      for (const timing of ["duration", "speed"]) {
        const { sim, body, corner, alongCorner } = setUp(type);
        const ends = [];
        const options = {
          [timing]: timing === "speed" ? 2 * sim.speedUnit : 2,
          onEnd: () => ends.push(sim.steps),
        };
        const follower = sim.predictor.follow(body, corner, options);
        expectTrack(sim, body, 2 * hz, (time) => alongCorner(2 * time));
        expect([follower.done, follower.progress]).toEqual([true, 1]);
        expectRest(sim, body);
        expect(ends).toEqual([2 * hz]);
      }
    },
  );

  it("takes a function or a measurable route at constant speed, and turns along it", () => {
    const { unit } = setUp().sim;
    const circle = (angle) => ({
      x: 2 * unit * Math.sin(angle),
      y: 2 * unit * (1 - Math.cos(angle)),
    });
    const measurable = {
      getTotalLength: () => 6 * unit,
      getPointAtLength: (s) => circle(s / 2 / unit),
    };
    for (const route of [(t) => circle(3 * t), measurable]) {
      const { sim, body } = setUp();
      sim.predictor.follow(body, route, { duration: 2, orient: true });
      expectTrack(sim, body, hz, (time) => circle(1.5 * time));
      expect(sim.state(body).angle).toBeCloseTo(1.5, 4);
    }
    const { sim, body } = setUp();
    sim.predictor.follow(body, (t) => sim.point(4 * t ** 2, 0), { duration: 1 });
    expect(record(sim, body, hz / 2).at(hz / 2).x / unit).toBeCloseTo(2, 5);
  });

  it("smooths through the points at constant speed", () => {
    const { sim, body } = setUp();
    const points = [
      [0, 0],
      [2, 2],
      [4, 0],
      [7, 1],
    ].map(([x, y]) => sim.point(x, y));
    sim.predictor.follow(body, points, { speed: 2 * sim.speedUnit, smooth: true });
    const real = record(sim, body, 4 * hz);
    const stride = (2 * sim.unit) / hz;
    const moves = real
      .slice(1)
      .map((state, i) => ({ x: state.x - real[i].x, y: state.y - real[i].y }));
    for (const move of moves) expect(Math.hypot(move.x, move.y) / stride).toBeCloseTo(1, 2);
    for (let i = 1; i < moves.length; i++)
      expect(gap(moves[i], moves[i - 1])).toBeLessThan(0.25 * stride);
    for (const point of points.slice(0, 3))
      expect(Math.min(...real.map((state) => gap(state, point)))).toBeLessThan(stride);
  });

  it("eases, loops and goes back and forth", () => {
    const timings = [
      [{ ease: "in" }, 1, (time) => 4 * time ** 2],
      [{ ease: (t) => t ** 3 }, 1, (time) => 4 * time ** 3],
      [{ loop: "back-and-forth" }, 3, (time) => 4 * (1 - Math.abs((time % 2) - 1))],
    ];
    for (const [options, seconds, distanceAt] of timings) {
      const { sim, body, corner, alongCorner } = setUp();
      sim.predictor.follow(body, corner, { duration: 1, ...options });
      expectTrack(sim, body, seconds * hz, (time) => alongCorner(distanceAt(time)));
    }
    const { sim, body } = setUp();
    const follower = sim.predictor.follow(body, [[0, 0], sim.point(4, 0), sim.point(4, 3)], {
      duration: 1,
      loop: true,
    });
    const real = record(sim, body, 2.5 * hz);
    expect(gap(real[2 * hz], real[0]) + gap(real[2.5 * hz], sim.point(4, 2))).toBeLessThan(near);
    expect(follower.done).toBe(false);
    follower.stop();
    expectRest(sim, body);
  });

  it("travels to a distant start at the route's own pace", () => {
    for (const loop of [false, "back-and-forth"]) {
      const { sim, body } = setUp();
      sim.predictor.follow(body, [sim.point(5, 0), sim.point(6, 0)], {
        speed: 3 * sim.speedUnit,
        loop,
      });
      expectTrack(sim, body, 2 * hz, (time) => sim.point(3 * time, 0));
    }
  });

  it("carries a rider", () => {
    const sim = engine.create({ hz, sleep: true });
    const platform = sim.add({
      size: [4, 0.6],
      x: 0,
      y: 0,
      type: "kinematic",
      friction: 1,
      restitution: 0,
    });
    const rider = sim.crate(0, 0.7, { friction: 1 });
    sim.run(4 * hz);
    sim.predictor.follow(platform, [[0, 0], sim.point(5, 0)], { duration: 5, ease: "in-out" });
    sim.run(6 * hz);
    expect(Math.abs(sim.state(rider).x / sim.unit - 5)).toBeLessThan(0.3);
  });

  it("wakes a sleeping crate and pushes it at its own speed", () => {
    const { sim, body } = setUp("kinematic", { gravity: [0, 0], sleep: true });
    const crate = sim.crate(2, 0, { damping: 6 });
    sim.run(3 * hz);
    expect(sim.isAsleep(crate)).toBe(engine.sleep !== false);
    sim.predictor.follow(body, [[0, 0], sim.point(8, 0)], { speed: 2 * sim.speedUnit });
    const real = record(sim, crate, 2 * hz);
    expect((real[2 * hz].x - real[1.5 * hz].x) / sim.unit / 0.5).toBeCloseTo(2, 1);
    expect(real[2 * hz].vx / sim.speedUnit).toBeCloseTo(2, 0);
  });

  it("stalls against a wall when its force is limited, and keeps up when it is not in the way", () => {
    const { sim, body } = setUp("dynamic");
    sim.wall(4, 0, 1, 10);
    sim.predictor.follow(body, [[0, 0], sim.point(8, 0)], {
      duration: 4,
      maxForce: sim.forceFor(body, 40, 0).x,
    });
    const real = record(sim, body, 3.9 * hz);
    expect(gap(real[hz], sim.point(2, 0))).toBeLessThan(near);
    expect(real.at(3.9 * hz).x / sim.unit).toBeCloseTo(3, 0.7);
  });

  it("predicts a followed body, and an exact bounce off it", () => {
    const sim = engine.create({ hz });
    const paddle = sim.add({ size: [3, 0.8], x: -4, y: 0, type: "kinematic" });
    const ball = sim.ball(0, 5, { added: false });
    sim.predictor.follow(
      paddle,
      [
        [-4, 0],
        [0, 0.5],
        [4, 0],
      ].map(([x, y]) => sim.point(x, y)),
      { duration: 2.2, smooth: true, orient: true },
    );
    sim.run(3);
    expect(expectExact(sim, ball, { velocity: [0, 0], also: [paddle] }).hits[0].body).toBe(paddle);
    sim.predictor.follow(ball, [sim.point(9, 9)], { duration: 3 });
    expectExact(sim, ball, { duration: 4 });
  });

  it("starts in the same step when called just before it, and is not foreseen once removed", () => {
    const { sim, body } = setUp();
    const { predictor } = sim;
    let [path, follower] = [];
    sim.onBeforeStep(() => {
      follower ??= predictor.follow(body, [sim.point(1, 0)], { duration: 9 });
      path ??= predictor.predict(body);
    });
    sim.run(hz);
    expect(sim.state(body)).toMatchObject(path.at(hz).position);
    sim.remove(body);
    expect(follower.done).toBe(true);
    expect(expectExact(sim, sim.ball(0, 3), {}).hits).toEqual([]);
  });

  it("ends cleanly on a second follow, a launch, a removal and dispose", () => {
    const { sim, body, corner } = setUp("dynamic");
    sim.onAfterStep(() => {});
    const listeners = sim.listenerCount();
    const start = () => {
      const follower = sim.predictor.follow(body, corner, {
        duration: 1,
        onEnd: expect.unreachable,
      });
      sim.run(2);
      return follower;
    };
    const [first, second] = [start(), start()];
    expect([first.done, second.done]).toEqual([true, false]);
    const launch = { velocity: sim.speed(1, 5), steps: 10 };
    const path = sim.predictor.predict(body, launch);
    sim.predictor.launch(body, launch);
    expect(agreement(sim, path)).toBe(10);
    expect(second.done).toBe(true);
    const third = start();
    sim.predictor.watch(body, sim.predictor.predict(body), expect.unreachable);
    sim.predictor.dispose();
    expect([third.done, sim.listenerCount()]).toEqual([true, listeners]);
    expectRest(sim, body);
    expectError("disposed", /disposed/, start);

    sim.ownPredictor = undefined;
    const fourth = start();
    sim.remove(body);
    sim.run(2 * hz);
    expect(fourth.done).toBe(true);
  });

  it("refuses a bad route and leaves an earlier follow running", () => {
    const { sim, body, corner } = setUp();
    const follower = sim.predictor.follow(body, corner, { duration: 1 });
    const follow =
      (route, options = { duration: 1 }) =>
      () =>
        sim.predictor.follow(body, route, options);
    expectError("bad-input", /point count.*0/, follow([]));
    expectError(
      "bad-input",
      /route\[1\].*NaN/,
      follow([
        [0, 0],
        [NaN, 1],
      ]),
    );
    expectError(
      "bad-input",
      /route\(\)/,
      follow((t) => [Math.sqrt(0.5 - t), 0]),
    );
    expectError("bad-input", /getTotalLength/, follow("M0 0L1 1"));
    expectError("bad-input", /duration or a speed/, follow(corner, {}));
    expectError("conflict", /duration and speed/, follow(corner, { duration: 1, speed: 1 }));
    if (engine.family === "planck")
      expectError("over-limit", /caps speed/, follow(corner, { speed: 2.01 * hz }));
    expect(follower.done).toBe(false);
  });
});

it.each(engines)("follows 100,000 points on $name", (engine) => {
  const sim = engine.create();
  const body = sim.add({ size: [1, 1], x: 0, y: 0, type: "kinematic" });
  sim.predictor.follow(
    body,
    Array.from({ length: 100_000 }, (_, i) => sim.point(i / 10_000, 0)),
    { speed: sim.speedUnit },
  );
  expect(record(sim, body, 300).at(300).x / sim.unit).toBeCloseTo(5, 4);
});
