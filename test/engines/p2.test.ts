import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectError, expectExact, gap } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";
import { dynamicScenes, fixedScenes } from "../support/scenes.js";

describe.each(family("p2"))("$name", (engine) => {
  const p2 = engine.module;

  it("follows gravityScale, locked axes, the world's switches and a game's own arrays", () => {
    for (let seed = 0; seed < 120; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ gravity: [2, -10], sleep: random.chance(0.3) });
      const body = sim.ball(0, 0, { damping: 0.1 });
      expect(body.position instanceof Float32Array).toBe(engine.single);
      for (const key of ["fixedX", "fixedY", "fixedRotation"]) body[key] = random.chance(0.3);
      for (const key of ["applyGravity", "applyDamping"]) sim.world[key] = random.chance(0.7);
      for (const key of ["position", "velocity", "force"])
        if (random.chance(0.2)) body[key] = [0.1, 0.2];
      body.updateMassProperties();
      // Without updateMassProperties, a new mass scales gravity.
      body.mass = random.pick([body.mass, 2]);
      body.gravityScale = random.pick([1, -0.3]);
      const launch = { impulse: [3, 5], point: [0.3, 0], steps: 600 };
      const end = sim.predictor.flight(body, launch).at(200);
      const path = expectExact(sim, body, launch, `seed ${seed}`);
      expect(gap(end.position, path.at(200).position), `seed ${seed}`).toBeLessThan(2e-3);
    }
  });

  it("equals applyImpulse, and the sub-steps of step(dt, elapsed)", () => {
    const sim = engine.create();
    const body = sim.ball(1, 1);
    sim.world.step(1 / 120, 0.001);
    expectError("timestep-unknown", /timestep/, () => sim.createPredictor().predict(body));
    sim.world.step(1 / 120, 0.02);
    const point = [body.position[0] + 0.25, body.position[1]];
    const path = sim.createPredictor().predict(body, { impulse: [3, 5], point });
    body.applyImpulse([3, 5], [0.25, 0]);
    const real = [];
    sim.onAfterStep(() => real.push(...body.position));
    for (let frame = 0; real.length < 720; frame++)
      sim.world.step(1 / 120, 0.004 + (frame % 5) * 0.007);
    expect(real.slice(0, 720)).toEqual([...path.xy.slice(2)]);
  });

  it("drives a followed body in every sub-step of step(dt, elapsed)", () => {
    const sim = engine.create();
    const body = sim.add({ size: [1, 1], x: 0, y: 0, type: "kinematic" });
    sim.predictor.follow(body, [[3, 0]], { duration: 1 });
    const real = [];
    sim.onAfterStep(() => real.push(body.position[0]));
    while (real.length < 66) sim.world.step(1 / 60, 0.055);
    for (const [i, x] of real.entries()) expect(x).toBeCloseTo(Math.min(3, (i + 1) / 20), 4);
  });

  it("bounces off planes, lines and particles, and with a capsule", () => {
    const sim = engine.create();
    const add = (shape, options) => {
      const body = new p2.Body(options);
      body.addShape(Object.assign(shape, { material: sim.plain }));
      sim.world.addBody(body);
      return body;
    };
    const fixed = [
      add(new p2.Plane(), {}),
      add(new p2.Plane(), { position: [6, 0], angle: 1.2 }),
      add(new p2.Line({ length: 2 }), { position: [0, 4], angle: -0.3 }),
      add(new p2.Particle(), { position: [3, 3] }),
    ];
    const [ball, capsule] = [
      sim.ball(0, 6),
      add(new p2.Capsule({ length: 1, radius: 0.2 }), { mass: 1, position: [-3, 1] }),
    ];
    const struck = new Set();
    for (const from of [
      [0, 6],
      [2.9, 6],
      [4, 2],
    ]) {
      for (const hit of expectExact(sim, ball, {
        from,
        velocity: [from[1] < 3 ? 9 : 0, 0],
        also: [capsule],
      }).hits)
        struck.add(hit.body);
    }
    expect(fixed.map((body) => struck.has(body))).toEqual([true, true, true, true]);
  });

  it("is exact through every kind of constraint and spring", () => {
    const sim = engine.create();
    const ground = sim.floor();
    const bodies = Array.from({ length: 7 }, (_, i) => sim.crate(i * 1.2, 3));
    const hinge = new p2.RevoluteConstraint(ground, bodies[0], { worldPivot: [0, 3.3] });
    const slider = new p2.PrismaticConstraint(ground, bodies[1], {
      localAnchorA: [1.2, 4],
      localAxisA: [0, 1],
    });
    const rope = new p2.DistanceConstraint(bodies[3], bodies[4], { localAnchorA: [0.2, 0] });
    hinge.motorEnabled = true;
    Object.assign(hinge.motorEquation, { enabled: true, relativeVelocity: 2 });
    slider.setLimits(-0.5, 0.5);
    Object.assign(rope, { upperLimitEnabled: true, upperLimit: 1.5 });
    const others = [
      new p2.LockConstraint(bodies[2], bodies[3]),
      new p2.GearConstraint(bodies[0], bodies[5], { ratio: 2 }),
    ];
    for (const constraint of [hinge, slider, rope, ...others]) sim.world.addConstraint(constraint);
    sim.world.addSpring(new p2.RotationalSpring(bodies[5], bodies[6]));
    sim.world.disableBodyCollision(bodies[6], ground);
    const ball = sim.ball(3, 6);
    for (const steps of [10, 30]) {
      sim.run(steps);
      expectExact(sim, ball, { from: [3, 6], velocity: [-1, -9], also: bodies });
    }
  });

  it("is exact with a vehicle in the way", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const chassis = sim.crate(3, 0);
    const vehicle = new p2.TopDownVehicle(chassis);
    for (const y of [-0.4, 0.4])
      Object.assign(vehicle.addWheel({ localPosition: [0, y] }), {
        engineForce: 0.2,
        steerValue: y,
      });
    vehicle.addToWorld(sim.world);
    sim.run(5);
    expect(
      expectExact(sim, sim.ball(0, 0), { velocity: [6, 0], also: [chassis] }).hits[0].body,
    ).toBe(chassis);
  });

  const settings = {
    "island sleeping": (world) => Object.assign(world, { sleepMode: p2.World.ISLAND_SLEEPING }),
    "no island split": (world) => Object.assign(world, { islandSplit: false }),
    "a naive broadphase": (world) =>
      Object.assign(world, { broadphase: new p2.NaiveBroadphase() }).broadphase.setWorld(world),
    "a sweep along y": (world) => Object.assign(world.broadphase, { axisIndex: 1 }),
    "friction iterations": (world) =>
      Object.assign(world.solver, { frictionIterations: 3, iterations: 5 }),
  };
  it.each(Object.entries(settings))("is exact with %s", (_name, apply) => {
    for (let seed = 0; seed < 6 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      apply(sim.world);
      [
        dynamicScenes["resting piles"],
        dynamicScenes["scattered crates"],
        fixedScenes["tight pegs"],
      ][seed % 3](sim, random);
      const ball = sim.ball(0, 12, { damping: 1 });
      expectExact(sim, ball, { velocity: [random.between(-8, 8), -3], steps: 400 }, `seed ${seed}`);
    }
  });

  it("does not claim steps that hang on island sleep without looking at the world", () => {
    const sim = engine.create({ gravity: [0, 0] });
    sim.world.sleepMode = p2.World.ISLAND_SLEEPING;
    const body = sim.ball(0, 0, { damping: 2 });
    const path = sim.predictor.predict(body, { velocity: [1, 0], collide: false });
    sim.setVelocity(body, { x: 1, y: 0 });
    expect(path.exactSteps).toBeLessThan(180);
    expect(agreement(sim, path)).toBeGreaterThanOrEqual(path.exactSteps);
  });

  it("refuses a body that p2 would turn to NaN, and a held one whose mass p2 has dropped", () => {
    const sim = engine.create();
    const launch = (options) => () =>
      sim.predictor.launch(new p2.Body(options), { velocity: [1, 1] });
    expectError("unstable-body", /damping.*1\.5/, launch({ mass: 1, damping: 1.5 }));
    expectError("unstable-body", /mass/, launch({ mass: 0, type: p2.Body.DYNAMIC }));
    expectError("unstable-body", /set body\.mass/, launch({ mass: 1, type: p2.Body.KINEMATIC }));
    expect(sim.world.bodies).toEqual([]);
  });
});
