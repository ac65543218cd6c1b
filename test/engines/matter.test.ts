import { createRequire } from "node:module";
import { createPredictor } from "@truearc/matter";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectError, expectExact, gap, record } from "../support/oracle.js";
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

  it("refuses a body that was added twice", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    Composite.add(sim.world.world, body);
    expectError("conflict", /twice/, () => sim.predictor.predict(body));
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
      sim.handle = sim.createPredictor();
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

  it("runs a plugin that hooks into the update", () => {
    const { update } = Matter.Engine;
    Matter.Common.chainPathBefore(Matter, "Engine.update", ({ world }) => {
      for (const body of Matter.Composite.allBodies(world)) body.force.x -= 1e-6 * body.position.x;
    });
    try {
      const sim = engine.create();
      expectExact(sim, sim.ball(3, 0), { velocity: [4, 4], collide: false });
    } finally {
      Matter.Engine.update = update;
    }
  });
});

describe.each(family("matter").filter((engine) => engine.phaser))("the fork in $name", (engine) => {
  it("honours ignoreGravity and gravityScale as that version does", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    body.gravityScale.y = 0.4;
    expectExact(sim, body, {});
    body.ignoreGravity = true;
    expectExact(sim, body, {});
    expect(
      expectExact(sim, body, { velocity: [0, 0], gravityScale: 1 }).at(9).velocity.y,
    ).toBeLessThan(0);
    const half = () => expectExact(sim, body, { gravityScale: 0.5 });
    if (engine.name === "Phaser 4") half();
    else expectError("unsupported", /0 or 1/, half);
  });

  it("feels attractors from far away, aims through them, and wraps", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const planet = sim.peg(0, 30);
    planet.attractors.push((a, b) => ({
      x: (a.position.x - b.position.x) * 1e-8,
      y: (a.position.y - b.position.y) * 1e-8,
    }));
    const body = sim.ball(0, 0);
    expect(
      expectExact(sim, body, { velocity: [2, 0], collide: false }).at(180).position.y,
    ).toBeGreaterThan(50);
    const shot = sim.predictor.aim(body, [-200, 0], { steps: 90 });
    sim.predictor.launch(body, shot);
    expect(gap(record(sim, body, 90)[90], { x: -200, y: 0 })).toBeLessThan(1e-7);

    sim.remove(planet);
    sim.peg(-2, 0.1);
    body.wrapBounds = { min: { x: -100, y: -100 }, max: { x: 100, y: 100 } };
    expect(expectExact(sim, body, { from: [0, 0], velocity: [6, 0] }).hits.length).toBeGreaterThan(
      0,
    );
  });

  it("takes a sprite for its body, and reads the timestep of Phaser's runner", () => {
    const sim = engine.create({ hz: 90 });
    Object.assign(sim.scene.matter.world, { autoUpdate: true }).runner.delta = sim.timestep;
    const [sprite, floor] = [{ body: sim.ball(0, 1) }, { body: sim.floor() }];
    const predictor = sim.createPredictor();
    expect(predictor.predict(sprite, { ignore: [floor] }).hits).toEqual([]);
    expect(agreement(sim, predictor.predict(sprite))).toBe(270);
    expectError("unsupported", /@truearc\/matter\/phaser/, () => createPredictor(sim.world));
  });
});

it("refuses Matter 0.18 by name, and an engine from another copy of Matter", () => {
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
