import { createRequire } from "node:module";
import { createPredictor } from "@truearc/matter";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectError, expectExact, gap } from "../support/oracle.js";
import { seeded } from "../support/random.js";

const require = createRequire(import.meta.url);

describe.each(family("matter"))("$name", (engine) => {
  const { Body, Composite, Constraint } = engine.module;

  /** The stepper is exact, and the closed form agrees with the engine. */
  function expectFlight(sim, body, launch, label) {
    const end = sim.predictor.flight(body, launch).at(600);
    const path = expectExact(sim, body, { ...launch, steps: 600, collide: false }, label);
    expect(gap(end.position, path.at(600).position), label).toBeLessThan(1e-6);
    return path;
  }

  it("follows a body that was added twice, which Matter steps twice", () => {
    const sim = engine.create();
    const floor = sim.floor();
    const body = sim.ball(0, 3);
    Composite.add(sim.world.world, body);
    const launch = { velocity: [2, 3], steps: 90 };
    const path = sim.predictor.predict(body, launch);
    sim.predictor.launch(body, launch);
    expect([path.exactSteps, agreement(sim, path)]).toEqual([90, 90]);
    expect(new Set(path.hits.map((hit) => hit.body))).toEqual(new Set([floor]));
    expectError("conflict", /twice/, () =>
      sim.predictor.follow(body, [sim.point(0, 3), sim.point(1, 3)], { duration: 1 }),
    );
  });

  it("is exact for a body on the ground while time stands still", () => {
    const sim = engine.create({ gravity: [0, -33] });
    sim.floor();
    const body = sim.ball(0, 0.3, { restitution: 0 });
    sim.run(100);
    sim.world.timing.timeScale = 0;
    expectExact(sim, body, { velocity: [5, 5] });
  });

  it("follows gravity scale, both time scales, time correction, torque, and drag of 0 or less", () => {
    for (let seed = 0; seed < 80; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ hz: seed % 4 ? random.whole(30, 144) : 60 });
      const body = sim.ball(0, 0, { compound: random.chance(0.5) });
      sim.world.gravity.scale = random.pick([0.001, 0.0025, 0, undefined]);
      sim.run(random.whole(0, 1));
      if (seed % 4) {
        sim.world.timing.timeScale = random.pick([1, 0, random.between(0.2, 1.5)]);
        body.timeScale = random.pick([1, random.between(0.3, 1.5)]);
      }
      body.frictionAir = seed % 4 ? 0.01 : random.pick([1, 1.5, 1.9]);
      body.torque = random.between(-0.01, 0.01);
      expectFlight(sim, body, { velocity: [random.between(-9, 9), 7] }, `seed ${seed}`);
    }
  });

  it("carries on with leftover position and constraint impulses", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0.1);
    const floor = sim.floor();
    const drop = sim.join(sim.peg(-3, 3), body, false);
    sim.setVelocity(body, { x: 3, y: 3 });
    sim.step();
    drop();
    sim.remove(floor);
    expect([body.positionImpulse.y, body.constraintImpulse.x]).not.toContain(0);
    const target = sim.point(9, 4);
    const shot = sim.predictor.aim(body, target, { speed: 8 });
    const path = expectFlight(sim, body, { velocity: shot.velocity });
    expect(gap(path.at(shot.steps).position, target)).toBeLessThan(1e-7);
  });

  it("recovers the game's delta when the time scale has changed since the last step", () => {
    for (const scale of [0.3, 0.7, 1.1]) {
      const sim = engine.create({ hz: 144 });
      const body = sim.ball(0, 0);
      sim.ownPredictor = sim.createPredictor();
      sim.world.timing.timeScale = scale;
      sim.step();
      sim.world.timing.timeScale = 1;
      expectExact(sim, body, { velocity: [3, 4] });
    }
  });

  it("sees bodies in nested composites, and takes a part for its body", () => {
    const sim = engine.create();
    const inner = Composite.create();
    Composite.add(inner, sim.wall(0, -1, 40, 2, { added: false }));
    Composite.add(sim.world.world, Composite.add(Composite.create(), inner));
    const body = sim.ball(0, 3, { compound: true, added: false });
    expect(sim.predictor.predict(body.parts[1], { velocity: [0, 0] }).body).toBe(body);
    expect(expectExact(sim, body, { velocity: [1, 0] }).hits.length).toBeGreaterThan(0);
  });

  it("lets go of the pointer's constraint when a release rule is given", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const pointer = Constraint.create({
      label: "Mouse Constraint",
      pointA: { x: 9, y: 9 },
      bodyB: body,
      length: 0.01,
    });
    Composite.add(sim.world.world, pointer);
    sim.run(20);
    const path = sim.predictor.predict(body, { release: () => false });
    pointer.bodyB = null;
    expect(agreement(sim, path)).toBe(180);
  });

  it("keeps working after the game takes all listeners off an event", () => {
    const sim = engine.create();
    sim.floor();
    const body = sim.ball(0, 0.3);
    sim.predictor.predict(body);
    for (const name of ["afterUpdate", undefined]) {
      engine.module.Events.off(sim.world, name);
      sim.run(200);
      expectExact(sim, body, { velocity: [1, 3] });
    }
  });

  it("refuses a body that Matter would turn to NaN", () => {
    const sim = engine.create();
    const [frozen, heavy] = [sim.ball(0, 0), sim.ball(5, 0)];
    frozen.timeScale = 0;
    Body.setMass(heavy, Infinity);
    expectError("unstable-body", /timeScale/, () => sim.predictor.predict(frozen));
    expectError("unstable-body", /mass/, () => sim.predictor.launch(heavy, { velocity: [1, 1] }));
  });
});

describe.each(family("matter").filter((engine) => !engine.phaser))("upstream $name", (engine) => {
  const Matter = engine.module;

  it("reads a Runner's delta before its first tick", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const runner = Matter.Runner.create({ delta: 1000 / 120, isFixed: true });
    const path = sim.createPredictor({ runner }).predict(body, { velocity: [5, 5] });
    sim.setVelocity(body, { x: 5, y: 5 });
    const real = [];
    sim.onAfterStep(() => real.push(body.position.x, body.position.y));
    for (let frame = 1; real.length < 720; frame++)
      Matter.Runner.tick(runner, sim.world, (frame * 1000) / 60);
    expect(real.slice(0, 720)).toEqual([...path.xy.slice(2)]);
  });

  it("ignores Phaser's gravity fields as the engine does, and refuses a gravity scale", () => {
    const sim = engine.create();
    const body = Object.assign(sim.ball(0, 0), {
      ignoreGravity: true,
      gravityScale: { x: 0, y: 0 },
    });
    expectExact(sim, body, {});
    expectError("unsupported", /gravityScale 2/, () =>
      sim.predictor.predict(body, { gravityScale: 2 }),
    );
  });

  it("learns a varying Runner's steps, and names isFixed when they would spoil a shot", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { added: false, damping: 3 });
    const runner = Matter.Runner.create();
    const predictor = sim.createPredictor({ runner });
    const random = seeded(1);
    expect(predictor.predict(body, { velocity: [1, 1] }).steps).toBe(180);
    for (let frame = 0, time = 0; frame < 200; frame++) {
      time += frame < 70 ? random.between(18, 30) : 18 + (frame - 70) / 10;
      Matter.Runner.tick(runner, sim.world, time);
    }
    const varies = engine.name === "Matter 0.19";
    expect(predictor.predict(body, { velocity: [1, 1] }).exactSteps).toBe(varies ? 0 : 180);
    const shot = predictor.aim(body, sim.point(60, 0), { steps: 60 });
    if (varies)
      expect(shot).toMatchObject({ reason: "timestep", message: expect.stringMatching(/isFixed/) });
    else expect(shot.ok).toBe(true);
  });
});

it("refuses an older Matter by name, and an engine from another copy of Matter", () => {
  const ancient = require("matter-0.12");
  expectError("unsupported", /matter-js 0\.12\.0 steps/, () =>
    createPredictor(ancient.Engine.create(), { matter: ancient }),
  );
  expectError("unsupported", /before 0\.18/, () => createPredictor(ancient.Engine.create()));
  const [old, other] = [require("matter-0.18"), require("matter-0.19")];
  const engine = old.Engine.create();
  expectError("unsupported", /0\.18/, () => createPredictor(engine, { matter: old }));
  expectError("unsupported", /0\.18/, () => createPredictor(engine));
  old.Composite.add(engine.world, old.Bodies.circle(0, 0, 5));
  expectError("unsupported", /matter-js 0\.18 steps differently/, () =>
    createPredictor(engine, { matter: other }),
  );
  expectError("unsupported", /\{ matter \}/, () => createPredictor(other.Engine.create()));
});
