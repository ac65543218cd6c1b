import { describe, expect, it, vi } from "vitest";
import { loadRapiers } from "../support/engines.js";
import { agreement, expectExact, gap, record } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

const builds = await loadRapiers(Infinity);

describe.each(builds)("free flight on $name", (engine) => {
  it("equals the engine under any sub-steps, length unit, locks, forces and caps", () => {
    for (let seed = 0; seed < 40 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ hz: random.pick([30, 60, 62.5, 144]) });
      const body = sim.ball(1, 2, { compound: random.chance(0.5), damping: random.pick([0, 2]) });
      sim.world.numSolverIterations = random.whole(1, 9);
      sim.world.lengthUnit = random.pick([0.1, 1, 50]);
      if (engine.exact) body.setAdditionalSolverIterations(random.whole(0, 3));
      body.setEnabledTranslations(random.chance(0.8), random.chance(0.8), true);
      body.lockRotations(random.chance(0.2), true);
      body.addForceAtPoint({ x: random.between(-9, 9), y: 1 }, { x: 1, y: 2.1 }, true);
      const predictor = sim.createPredictor();
      sim.run(random.whole(0, 9));
      const launch = {
        velocity: [random.between(-600, 600), 5],
        angularVelocity: random.between(-90, 90),
      };
      const path = predictor.predict(body, { ...launch, collide: false });
      predictor.launch(body, launch);
      expect([agreement(sim, path), path.exactSteps], `seed ${seed}`).toEqual([
        path.steps,
        path.steps,
      ]);
    }
  });

  it("draws a dotted path among planets whose pull the game computes", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const planets = [sim.peg(0, 0, { radius: 2 }), sim.peg(12, 3, { radius: 1.5 })];
    const ship = sim.ball(-6, 0);
    const pull = (at) => {
      const force = { x: 0, y: 0 };
      for (const centre of planets.map((planet) => planet.translation())) {
        const share = 40 / gap(at, centre) ** 3;
        force.x += (centre.x - at.x) * share;
        force.y += (centre.y - at.y) * share;
      }
      return force;
    };
    const forceEachStep = ({ position }) => pull(position);
    const gameStep = () => sim.applyForce(ship, pull(ship.translation()));
    // The last step's pull is still on the ship whenever the game predicts.
    record(sim, ship, 5, gameStep);
    const orbit = expectExact(
      sim,
      ship,
      { velocity: [0, 4.6], forceEachStep, steps: 300 },
      "",
      gameStep,
    );
    const dots = orbit.points({ spacing: 0.5 });
    expect([orbit.hits.length, dots.length > 30]).toEqual([0, true]);
    expect(Math.max(...dots.map(({ x }) => x))).toBeGreaterThan(3);
    const crash = expectExact(
      sim,
      ship,
      { from: [-6, 0], velocity: [1, 1], forceEachStep },
      "",
      gameStep,
    );
    expect([crash.hits[0].body === planets[0], crash.exactSteps]).toEqual([true, 180]);
  });
});

describe.each(builds.filter(({ exact }) => exact))("flight between bounces on $name", (engine) => {
  const { ColliderDesc, RigidBodyDesc } = engine.module;

  function room(sim, random) {
    for (const side of [-1, 1]) {
      sim.wall(12 * side, 10, 2, 24);
      sim.wall(0, 10 + 11 * side, 40, 2);
    }
    for (let i = 0; i < 3; i++)
      sim.wall(random.between(-9, 9), random.between(1, 9), 3, 0.5, { angle: i - 1 });
  }

  /** Several of their contacts begin together, in an order that depends on every earlier step. */
  function tiles(sim) {
    const level = sim.world.createRigidBody(RigidBodyDesc.fixed());
    for (let x = -50; x <= 50; x++)
      sim.attach(level, ColliderDesc.cuboid(0.25, 0.25).setTranslation(x / 2, 0));
  }

  it.each([
    ["fast, in a room", room, 1, 30],
    ["slow, in a room", room, 0.15, 30],
    ["onto tiles", tiles, 0.5, 20],
  ])("is exact for a body that is thrown %s", (_, build, scale, count) => {
    for (let seed = 0; seed < count * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ gravity: [0, -10 * scale] });
      build(sim, random);
      const shape = random.pick([{ radius: 0.3 }, { size: [2, 0.4] }]);
      const more = { compound: random.chance(0.2), bullet: random.chance(0.3), restitution: 0.7 };
      const body = sim.add({ x: 0, y: 1 + 12 * scale, ...shape, ...more });
      const velocity = [random.between(-14, 14) * scale, random.between(-14, 4) * scale];
      const angularVelocity = random.pick([0, random.between(-9, 9)]);
      expectExact(sim, body, { velocity, angularVelocity }, `seed ${seed}`);
    }
  });

  it("takes few of the engine's steps for a ball that bounces round a room", () => {
    const sim = engine.create({ gravity: [0, 0] });
    room(sim, seeded(1));
    const ball = sim.ball(0, 15, { restitution: 0.9 });
    const shot = { velocity: [19, 4] };
    sim.predictor.predict(ball, { velocity: [0, 0] });
    const steps = vi.spyOn(Object.getPrototypeOf(sim.world.physicsPipeline.raw), "stepWithEvents");
    const { hits } = sim.predictor.predict(ball, shot);
    const taken = steps.mock.calls.length;
    steps.mockRestore();
    expect(hits.length).toBeGreaterThan(2);
    expect(taken).toBeLessThan(90);
    expectExact(sim, ball, shot);
  });
});
