import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { agreement, expectExact, gap, record } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

function randomFlight(engine, seed) {
  const random = seeded(seed);
  const any = (size) => [random.between(-size, size), random.between(-size, size)];
  const gravity = random.pick([[0, -10], [0, 9.8], [0, 0], [0, 0.02], any(12)]);
  const sim = engine.create({ gravity, hz: random.whole(30, 144), sleep: random.chance(0.5) });
  const added = random.chance(0.85);
  const damping = random.pick([0, 1e-12, 0.1, random.between(0, 4)]);
  const body = sim.ball(...any(20), {
    damping,
    compound: random.chance(0.4),
    angle: random.between(-3, 3),
    added,
  });
  if (added) {
    sim.setVelocity(body, sim.speed(...any(5)));
    sim.run(random.whole(0, 3));
    if (random.chance(0.3))
      sim.applyForce(body, sim.forceFor(body, ...any(50)), sim.point(...any(20)));
    random.pick([sim.sleep, sim.hold, null, null, null, null])?.(body);
  }
  const kick = engine.family === "matter" ? sim.mass(body) * sim.speedUnit : 1;
  const point = random.chance(0.5) ? sim.point(...any(20)) : undefined;
  const launch = random.pick([
    { velocity: sim.speed(...any(20)) },
    { velocity: sim.speed(...any(0.1)) },
    { impulse: any(5 * kick), point },
    { force: sim.forceFor(sim.ball(0, 0, { added: false }), ...any(500)), point },
    added && engine.family !== "p2" ? {} : { angle: 1 },
  ]);
  if (random.chance(0.3)) launch.from = sim.point(...any(20));
  if (random.chance(0.3))
    launch.angularVelocity = random.between(-5, 5) * (sim.speedUnit / sim.unit);
  return { sim, body, launch, random, any };
}

describe.each(engines)("free flight on $name", (engine) => {
  it("equals the engine at each of 600 steps, for every kind of launch", () => {
    for (let seed = 0; seed < 200 * SCALE; seed++) {
      const { sim, body, launch } = randomFlight(engine, seed);
      expectExact(sim, body, { ...launch, steps: 600, collide: seed % 2 === 0 }, `seed ${seed}`);
    }
  });

  it("equals the engine under a force that the game applies in each step", () => {
    for (let seed = 0; seed < 60; seed++) {
      const { sim, body, launch, any } = randomFlight(engine, seed);
      const wind = sim.forceFor(sim.ball(0, 0, { added: false }), ...any(4));
      const gust = (step, y) => ({ x: wind.x * Math.sin(step / 20), y: wind.y * Math.cos(y) });
      const forceEachStep = seed % 2 ? wind : (state) => gust(state.step, state.position.y);
      const blow = (step) => sim.applyForce(body, seed % 2 ? wind : gust(step, sim.state(body).y));
      expectExact(
        sim,
        body,
        { angle: 0, ...launch, forceEachStep, steps: 300 },
        `seed ${seed}`,
        blow,
      );
    }
  });

  it("equals the engine's own set-velocity and apply-force calls", () => {
    const sim = engine.create({ hz: 90 });
    const body = sim.ball(1, 2, { damping: 0.3, compound: true });
    sim.sleep?.(body);
    const velocity = sim.speed(3.3, 7.1);
    const thrown = sim.predictor.predict(body, { velocity });
    sim.setVelocity(body, velocity);
    expect(agreement(sim, thrown)).toBe(270);

    const [force, point] = [sim.forceFor(body, 300, 500), sim.point(9, -20)];
    const pushed = sim.predictor.predict(body, { force, point, duration: 1 });
    sim.applyForce(body, force, point);
    expect(agreement(sim, pushed, (step) => step === 1 && sim.clearForce?.(body))).toBe(90);
  });

  it("has a closed form that stays within rounding of the engine", () => {
    const shortest = (turn) =>
      engine.wrapsAngle ? Math.atan2(Math.sin(turn), Math.cos(turn)) : turn;
    for (let seed = 0; seed < 120; seed++) {
      const { sim, body, launch, random } = randomFlight(engine, seed);
      const flight = sim.predictor.flight(body, launch);
      sim.predictor.launch(body, launch);
      const real = record(sim, body, 400);
      const size = Math.max(...real.map((state) => Math.hypot(state.x, state.y)));
      const slack = size * (engine.single ? 1e-4 : 1e-10);
      for (const step of [0, 0.5, 1, 2, 57, random.between(0, 400), 400]) {
        expect(
          gap(flight.at(step).position, real.at(step)),
          `seed ${seed}, step ${step}`,
        ).toBeLessThan(slack);
        const [from, to] = [real[Math.floor(step)].angle, real[Math.ceil(step)].angle];
        // Between wrapped angles that are half a turn apart, there is no telling which way it went.
        const turn = Math.max(
          Math.abs(shortest(to - from)),
          Math.abs(flight.at(step).angularVelocity) / sim.hz,
        );
        if (engine.wrapsAngle && turn > 1 && step % 1) continue;
        const angle = from + shortest(to - from) * (step % 1);
        expect(shortest(flight.at(step).angle - angle)).toBeCloseTo(0, engine.single ? 2 : 6);
      }
    }
  });

  it("finds the apex, the crossings and the resting point that the engine shows", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { damping: 0.4 });
    const velocity = sim.speed(4, 12);
    const [flight, path] = [
      sim.predictor.flight(body, { velocity }),
      sim.predictor.predict(body, { velocity }),
    ];
    sim.setVelocity(body, velocity);
    const real = record(sim, body, 180);
    const top = real.reduce((best, state, step) => (state.y > real[best].y ? step : best), 0);
    expect([flight.apex.step, path.apex.step, path.apex.position.y]).toEqual([
      top,
      top,
      real[top].y,
    ]);
    const level = flight.crossings({ y: 2 * sim.unit });
    expect(level.map((step) => step > top)).toEqual([false, true]);
    for (const step of level) expect(real.at(step).y / sim.unit).toBeCloseTo(2, 4);
    expect(real.at(flight.crossings({ x: 3 * sim.unit })[0]).x / sim.unit).toBeCloseTo(3, 4);
    expect(flight.crossings({ y: 50 * sim.unit })).toEqual([]);
    expect(flight.rest).toBeNull();

    for (const sleep of [false, true]) {
      const table = engine.create({ gravity: [0, 0], sleep });
      const puck = table.ball(0, 0, { damping: 2 });
      const slide = table.predictor.flight(puck, { velocity });
      table.setVelocity(puck, velocity);
      table.run(1200);
      expect(table.isAsleep(puck)).toBe(sleep && engine.sleep !== false);
      expect(gap(slide.rest, table.state(puck))).toBeLessThan(engine.single ? 1e-4 : 1e-9);
      expect(slide.apex).toBeNull();
    }
  });

  it("sees a change of gravity, damping, mass or timestep in the next prediction", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    sim.step();
    sim.ownPredictor = sim.createPredictor();
    const launch = { force: sim.forceFor(body, 200, 300), steps: 50 };
    const changes = [
      () => sim.setGravity(3, 4),
      () => sim.setDamping(body, 1.5),
      () => sim.setMass(body, 7),
      () => {
        sim.timestep /= 2;
        sim.step();
      },
    ];
    for (const change of changes) {
      change();
      expectExact(sim, body, launch);
    }
  });

  it("claims no exact steps when it sees the world step otherwise than it was told", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const { predictor } = sim;
    sim.timestep /= 2;
    sim.step();
    expect(predictor.predict(body).exactSteps).toBe(0);
  });

  it("gives any step of a body that stands still", () => {
    const sim = engine.create();
    expect(sim.predictor.flight(sim.peg(1, 2)).at(1e9).position).toEqual(sim.point(1, 2));
  });

  it("claims no exact steps once the timestep has varied", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const predictor = sim.createPredictor();
    for (const factor of [1, 0.9, 1.05]) {
      sim.timestep *= factor;
      sim.step();
    }
    expect(predictor.predict(body).exactSteps).toBe(0);
  });
});
