import { describe, expect, it, vi } from "vitest";
import { ballPit, pegField } from "../support/busy-scenes.js";
import { family } from "../support/engines.js";
import { expectExact } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";
import { fixedScenes } from "../support/scenes.js";

describe.each(family("rapier"))("$name", (engine) => {
  const RAPIER = engine.module;
  const { ColliderDesc, RigidBodyDesc } = RAPIER;

  function hinge(sim, a, b) {
    const data = RAPIER.JointData.revolute({ x: 0, y: 0 }, { x: -1, y: 0 });
    sim.world.createImpulseJoint(data, a, b, true);
  }

  /** The order of a shape's pieces seldom changes a bit, so this checks that the path is run again with the far bodies. */
  function expectFarBodiesTakenIn(sim, body, shot) {
    if (!engine.exact) return;
    sim.predictor.predict(body, shot);
    const reads = vi.spyOn(RAPIER.RigidBody.prototype, "angvel");
    // The far bodies are recorded by now, and another spin keeps the last run from being used again.
    sim.predictor.predict(body, { ...shot, angularVelocity: 0.01 });
    const bodySteps = reads.mock.calls.length;
    reads.mockRestore();
    expect(bodySteps).toBeGreaterThan(3 * shot.steps);
  }

  it("is exact on tiles that share one body, or have none, while far bodies move", () => {
    for (let seed = 0; seed < 8 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      const level = seed % 2 ? sim.world.createRigidBody(RigidBodyDesc.fixed()) : undefined;
      ballPit(sim, 100, 12, { gap: 0.9 });
      for (let x = -12; x <= 12; x++)
        sim.attach(level, ColliderDesc.cuboid(0.25, 0.25).setTranslation(x / 2, 0));
      const plank = sim.add({ size: [2, 0.4], x: 0, y: 2, added: false });
      sim.predictor.predict(plank, { velocity: [0, 0] });
      sim.run(random.whole(1, 30));
      expectExact(sim, plank, { velocity: [random.between(-2, 2), 0], steps: 90 }, `seed ${seed}`);
    }
  });

  it("is exact for a bullet whose sweep finds several tiles, while far bodies move", () => {
    for (let seed = 0; seed < 30 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ sleep: false });
      for (let x = -15; x < 15; x++) sim.wall(x, -0.5, 1, 1);
      ballPit(sim, 200, 3);
      const bullet = sim.add({ size: [0.8, 0.3], x: 0, y: 3, added: false, restitution: 0.6 });
      bullet.enableCcd(true);
      sim.predictor.predict(bullet, { velocity: [0, 0], steps: 0 });
      sim.run(3);
      const from = [random.between(-8, 0), random.between(2, 6)];
      const velocity = [random.between(0, 10), random.between(-15, 0)];
      const angularVelocity = random.between(-3, 3);
      expectExact(sim, bullet, { from, velocity, angularVelocity, steps: 90 }, `seed ${seed}`);
    }
  });

  // Rapier solves a large set of like constraints ahead of the small sets, wherever its bodies are.
  it.each(["contacts", "joints"])(
    "is exact while a far crowd of %s changes the solver's order",
    (kind) => {
      for (let seed = 0; seed < 2 * SCALE; seed++) {
        const random = seeded(seed);
        const sim = engine.create({ sleep: false });
        fixedScenes["tiled floor and walls"](sim, random);
        sim.wall(300, -1, 400, 2);
        for (let i = 0; i < 140; i++) {
          if (kind === "contacts") sim.crate(110 + i, 0.4);
          else if (i % 2) hinge(sim, sim.peg(110 + 2 * i, 9), sim.ball(111 + 2 * i, 9));
        }
        const box = sim.add({ size: [2, 0.5], x: 0, y: 9, angle: 0.2 });
        if (kind === "joints") hinge(sim, sim.peg(-1, 9, { sensor: true }), box);
        sim.step();
        expectExact(sim, box, { velocity: [random.between(-3, 3), 0], steps: 70 }, `seed ${seed}`);
      }
    },
  );

  it("is exact on many segments of a polyline at once, while far bodies lie on another", () => {
    for (let seed = 0; seed < 4 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ sleep: false });
      for (const left of [-10, 90]) sim.terrain(left, Array(21).fill(0));
      for (let i = 0; i < 5; i++)
        sim.add({ size: [3, 0.4], x: 92 + 3.5 * i, y: random.between(0.3, 3) });
      const plank = sim.add({ size: [4, 0.4], x: 0, y: 1, angle: 0.1 });
      sim.step();
      const shot = { velocity: [random.between(-3, 3), 0], steps: 90 };
      expectFarBodiesTakenIn(sim, plank, shot);
      expectExact(sim, plank, shot, `seed ${seed}`);
    }
  });

  it("is exact for a body of many pieces on a plain floor, while far ones like it land", () => {
    const points = Float32Array.from({ length: 12 }, (_, i) => (i % 2 ? 0 : 0.4 * i - 2));
    for (let seed = 0; seed < 4 * SCALE; seed++) {
      const random = seeded(seed);
      const sim = engine.create({ sleep: false });
      sim.wall(50, -1, 140, 2);
      const comb = (x, y) => {
        const body = sim.add({ size: [4, 0.2], x, y });
        sim.attach(body, ColliderDesc.polyline(points).setTranslation(0, -0.3));
        return body;
      };
      for (let i = 0; i < 5; i++) comb(70 + 6 * i, random.between(0.4, 3));
      const body = comb(0, 1);
      sim.step();
      const shot = { velocity: [random.between(-3, 3), 0], steps: 90 };
      expectFarBodiesTakenIn(sim, body, shot);
      expectExact(sim, body, shot, `seed ${seed}`);
    }
  });

  it("leaves far ropes out of a shot at one, though they have over 64 joints between them", () => {
    const sim = engine.create({ sleep: false });
    const links = [];
    for (let rope = 0; rope < 10; rope++) {
      for (let i = 1, above = sim.peg(30 * rope, 9); i <= 7; i++) {
        links.push(sim.ball(30 * rope + 0.3 * i, 9 - 0.7 * i));
        sim.join(above, links.at(-1));
        above = links.at(-1);
      }
    }
    const ball = sim.ball(-4, 6, { added: false });
    const shot = { velocity: [12, 1], steps: 60 };
    for (let frame = 0; frame < 3; frame++) {
      sim.predictor.predict(ball, shot);
      sim.step();
    }
    const reads = vi.spyOn(RAPIER.RigidBody.prototype, "angvel");
    sim.predictor.predict(ball, { ...shot, velocity: [12, 1.01] });
    const bodySteps = reads.mock.calls.length;
    reads.mockRestore();
    expect(bodySteps).toBeLessThan((links.length * shot.steps) / 3);
    expect(expectExact(sim, ball, shot).hits[0].body).toBeOneOf(links);
  });

  it.each(["remove", "launch"])("falls past a platform that a rule will %s first", (act) => {
    const sim = engine.create();
    ballPit(sim, 200, 20);
    const [floor, platform] = [sim.wall(0, -9, 40, 1), sim.wall(4.8, 0, 10, 0.4)];
    const ball = sim.ball(0, 9, { added: false });
    // A post beside the fall keeps the engine stepping it.
    sim.wall(-0.9, 0, 1, 9);
    sim.predictor.addRule({
      bodies: [platform],
      beforeStep: (self, { step }) => step === 25 && self[act]({ velocity: [60, 5] }),
    });
    sim.step();
    expect(expectExact(sim, ball, { velocity: [0, 0], steps: 130 }).hits[0].body).toBe(floor);
  });

  it("copies the world once for a ball that the game holds anew in each frame", () => {
    const sim = engine.create();
    sim.floor();
    const ball = sim.ball(0, 3);
    const restores = vi.spyOn(RAPIER.World, "fromRaw");
    for (let frame = 0; frame < 8; frame++) {
      if (frame === 3) restores.mockClear();
      sim.hold(ball);
      sim.predictor.predict(ball, { velocity: [3, 0] });
      sim.step();
    }
    expect(restores).toHaveBeenCalledTimes(5);
    restores.mockRestore();
    sim.hold(ball);
    expectExact(sim, ball, { impulse: [1, 0] });
  });

  it("restores one snapshot for a preview, however many far bodies move", () => {
    const sim = engine.create();
    const shot = pegField(sim);
    ballPit(sim, 200, 20);
    const ball = sim.ball(0, 50, { added: false });
    const restores = vi.spyOn(RAPIER.World, "fromRaw");
    for (let frame = 0; frame < 25; frame++) {
      if (frame === 5) restores.mockClear();
      sim.predictor.predict(ball, { ...shot(frame), steps: 60 });
      sim.step();
    }
    expect(restores).toHaveBeenCalledTimes(20);
    restores.mockRestore();
  });
});
