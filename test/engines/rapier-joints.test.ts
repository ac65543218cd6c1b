import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { expectExact, record } from "../support/oracle.js";
import { tower } from "../support/scenes.js";

describe.each(family("rapier"))("$name", (engine) => {
  const RAPIER = engine.module;

  describe("a joint that was added or removed since the last step", () => {
    function pair() {
      const sim = engine.create();
      sim.floor();
      const [ball, weight] = [sim.ball(0, 0.3, { restitution: 0 }), sim.crate(2, 0.4)];
      return { sim, ball, weight };
    }

    it("lets a slingshot go and predicts in one frame", () => {
      const sim = engine.create();
      sim.floor();
      tower(sim, 9, 1, 3);
      const bird = sim.ball(-0.5, 2);
      const drop = sim.join(sim.peg(0, 3, { sensor: true }), bird, true);
      sim.predictor.predict(bird);
      sim.run(50);
      drop();
      expect(expectExact(sim, bird, { velocity: [12, 1] }).hits.length).toBeGreaterThan(0);
    });

    // The weight creeps while it is awake, so its path shows when it falls asleep.
    it.each(["removed", "added"])(
      "has its two bodies sleep as the live ones do, once %s",
      (change) => {
        const { sim, ball, weight } = pair();
        const drop = change === "removed" && sim.join(ball, weight, true);
        sim.predictor.predict(ball);
        sim.run(4);
        if (drop) drop();
        else sim.join(ball, weight, true);
        sim.setVelocity(weight, { x: -0.02, y: 0 });
        weight.collider(0).setFriction(0);
        const path = expectExact(sim, ball, { velocity: [0, 4], also: [weight], steps: 50 });
        expect(sim.isAsleep(weight)).toBe(!!drop && engine.exact);
        if (engine.exact) expect(path.exactSteps).toBe(50);
      },
    );

    it("ends exactSteps before a body sleeps that the copy still keeps in one island with another", () => {
      const { sim, ball, weight } = pair();
      const drop = sim.join(ball, weight, true);
      sim.predictor.predict(ball);
      sim.run(4);
      sim.setVelocity(weight, { x: 1, y: 0 });
      sim.setVelocity(ball, { x: -4, y: 0 });
      drop();
      const path = sim.predictor.predict(weight, { also: [ball] });
      const states = record(sim, weight, path.steps);
      const parted = states.findIndex(({ vx }, step) => vx !== path.at(step).velocity.x);
      if (engine.exact) expect([path.exactSteps, parted > 40]).toEqual([parted - 2, true]);
      expectExact(sim, ball, { velocity: [9, 0], also: [weight] });
    });

    it("claims nothing for several movers if a joint may have gone before the predictor was made", () => {
      const { sim, ball, weight } = pair();
      const drop = sim.join(ball, weight, true);
      sim.run(4);
      drop();
      const { exactSteps } = sim.predictor.predict(ball, { also: [weight] });
      expect(exactSteps).toBe(engine.exact ? 0 : 180);
      sim.step();
      expectExact(sim, ball, { also: [weight] });
    });
  });

  it("swings on a multibody joint, and keeps to CCD sub-steps that a far body causes", () => {
    const sim = engine.create();
    sim.floor();
    const bob = sim.ball(2, 5);
    const joint = RAPIER.JointData.revolute({ x: 0, y: 0 }, { x: -2, y: 0 });
    sim.world.createMultibodyJoint(joint, sim.peg(0, 5), bob, true);
    sim.run(3);
    expect(expectExact(sim, bob, { steps: 40 }).at(40).position.x).toBeLessThan(1);

    const fast = engine.create();
    fast.world.maxCcdSubsteps = 4;
    fast.wall(100, 0, 1, 90);
    fast.setVelocity(fast.ball(80, 0, { bullet: true }), { x: 130, y: 0 });
    expectExact(fast, fast.ball(0, 0), { velocity: [3, 9] });
  });
});
