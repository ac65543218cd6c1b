import { afterEach, describe, expect, it } from "vitest";
import { ballPit } from "../support/busy-scenes.js";
import { family } from "../support/engines.js";
import { agreement, expectExact } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

const seeds = (count: number) => Array.from({ length: Math.ceil(count * SCALE) }, (_, i) => i);

/** Counts a body's steps, live or not: shadows share its shape, and each step boxes that twice. */
function countSteps(body) {
  const shape = body.getFixtureList().getShape();
  const { computeAABB } = shape;
  let boxed = 0;
  shape.computeAABB = (...args) => ++boxed && computeAABB.apply(shape, args);
  return () => boxed / 2;
}

describe.each(family("planck"))("a busy world on $name", (engine) => {
  const planck = engine.module;
  const defaults = { ...planck.Settings };
  afterEach(() => Object.assign(planck.Settings, defaults));

  /** Previews a shot in a few frames, so that the rest of the world is recorded, and then takes it. */
  function shoot(sim, ball, launch, label) {
    for (let frame = 0; frame < 3; frame++) {
      sim.step();
      sim.predictor.predict(ball, launch);
    }
    expectExact(sim, ball, launch, label);
  }

  it("is exact while far balls change the last bits of the ground's pose", () => {
    for (const seed of seeds(6)) {
      const random = seeded(seed);
      const sim = engine.create();
      sim.wall(random.between(1, 9), -1.83, 200, 3.66);
      ballPit(sim, 40, 8, { floor: false });
      const velocity = [random.between(1, 3), -9];
      const crate = sim.crate(0, 9, { added: false, restitution: 0.7 });
      shoot(sim, crate, { from: [0, 2], velocity, angularVelocity: 2 }, `seed ${seed}`);
    }
  });

  it("is exact on tiles while other balls reshape the tree", () => {
    for (const seed of seeds(12)) {
      const random = seeded(seed);
      const sim = engine.create();
      for (let i = -8; i < 8; i++) sim.wall(i, -0.5, 1, 1);
      for (let i = 0; i < 12; i++) {
        const ball = sim.ball(random.between(-9, 9), random.between(-6, -3));
        ball.setGravityScale(0);
        sim.setVelocity(ball, { x: random.between(-4, 4), y: -0.2 });
      }
      const plank = sim.add({ size: [2, 1], x: 0, y: 9, restitution: 0, added: false });
      const velocity = [random.between(1, 3), 7];
      shoot(sim, plank, { from: [-5, 2], velocity }, `seed ${seed}`);
    }
  });

  it("gives a recorded plank's own path after bodies have come and gone between two calls", () => {
    for (const seed of seeds(4)) {
      const random = seeded(seed);
      const sim = engine.create();
      for (let i = -8; i < 8; i++) sim.wall(i, -0.5, 1, 1);
      const planks = [0, 1].map((i) => sim.add({ size: [4, 0.4], x: 0.3 + i, y: 2 + 0.5 * i }));
      sim.step();
      sim.predictor.predict(planks[0], { steps: 90 });
      const visitors = Array.from({ length: 20 }, () => sim.peg(random.between(-1, 2), -0.5));
      for (const visitor of visitors) sim.remove(visitor);
      sim.step();
      const path = sim.predictor.predict(planks[0], { steps: 90 });
      expect(agreement(sim, path), `seed ${seed}`).toBe(90);
    }
  });

  it("goes on with one recording while a player steers another body", () => {
    const sim = engine.create();
    sim.floor();
    const [counted] = ballPit(sim, 200, 20);
    const [player, ball] = [sim.crate(-20, 0.4), sim.ball(0, 9, { added: false })];
    const steps = countSteps(counted);
    for (let frame = 0; frame < 40; frame++) {
      sim.setVelocity(player, { x: 4 * Math.cos(frame / 7), y: 0 });
      sim.step();
      sim.predictor.predict(ball, { from: [0, 2], velocity: [frame / 10, 5] });
    }
    expect(steps()).toBeGreaterThan(180);
    expect(steps()).toBeLessThan(2 * 180);
  });

  it.each([
    ["lengthUnitsPerMeter", 1.5],
    ["aabbExtension", 0.3],
    ["aabbMultiplier", 9],
    ["linearSlop", 0.02],
    ["angularSlop", 0.1],
    ["maxSubSteps", -1],
    ["velocityThreshold", 3],
    ["maxLinearCorrection", 0.001],
    ["maxAngularCorrection", 0.001],
    ["maxTranslation", 0.1],
    ["maxRotation", 0.02],
    ["baumgarte", 0.5],
    ["toiBaugarte", 0.3],
    ["timeToSleep", 0.2],
    ["linearSleepTolerance", 0.2],
    ["angularSleepTolerance", 0.5],
  ])("does not answer from a recording once Settings.%s is %d", (name, value) => {
    const sim = engine.create();
    const ground = sim.floor();
    const crates = [0, 1, 2].map((i) => sim.crate(0.3 * i, 1 + 1.2 * i, { angle: 0.2 * i }));
    const arm = sim.add({ size: [2, 0.2], x: 9, y: 5 });
    const limits = { enableLimit: true, lowerAngle: -0.6, upperAngle: 0.6 };
    sim.world.createJoint(new planck.RevoluteJoint(limits, ground, arm, { x: 8, y: 5 }));
    const slowing = [0, 1].map((spins) => {
      const body = sim.ball(-9 - 3 * spins, 5, { damping: 4 });
      body.setGravityScale(0);
      if (spins) body.setAngularVelocity(3);
      else body.setLinearVelocity({ x: 1, y: 0 });
      return body;
    });
    const options = { also: [...crates, ...slowing] };
    sim.step();
    sim.predictor.predict(arm, options);
    const steps = countSteps(arm);
    sim.predictor.predict(arm, options);
    expect(steps()).toBe(0);
    planck.Settings[name] = value;
    const path = sim.predictor.predict(arm, options);
    expect(steps()).toBeGreaterThan(20);
    expect([agreement(sim, path), path.exactSteps]).toEqual([180, 180]);
  });

  it("is exact with a linear slop that is wider than the broadphase's padding", () => {
    Object.assign(planck.Settings, { linearSlop: 0.06, aabbExtension: 0.01 });
    const sim = engine.create();
    sim.terrain(-5, Array(20).fill(0));
    expectExact(sim, sim.ball(0, 2), { velocity: [2, 0] });
  });

  it("sees that the shapeless anchor of a far rope has been moved", () => {
    const sim = engine.create();
    const anchor = sim.world.createBody({ position: { x: 30, y: 9 } });
    const bob = sim.ball(33, 9);
    sim.join(anchor, bob);
    sim.join(bob, sim.ball(35, 9));
    sim.step();
    sim.predictor.predict(bob);
    anchor.setPosition({ x: 31, y: 9 });
    expect(agreement(sim, sim.predictor.predict(bob))).toBe(180);
  });
});
