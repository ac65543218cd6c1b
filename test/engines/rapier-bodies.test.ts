import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { expectError, expectExact, gap } from "../support/oracle.js";

describe.each(family("rapier"))("$name", (engine) => {
  it("makes no call on a removed body, even once another has its slot", () => {
    const sim = engine.create();
    const floor = sim.floor();
    const [gone, ball] = [sim.ball(3, 3), sim.ball(0, 3)];
    const [collider, { predictor }] = [gone.collider(0), sim];
    const seen = [];
    predictor.watch(gone, predictor.predict(gone), expect.unreachable);
    const follower = predictor.follow(gone, [[5, 5]], { duration: 9 });
    predictor.addRule({
      bodies: [gone, ball],
      beforeStep(_, world) {
        const actor = world.actor(gone);
        actor.applyForce([1, 0]);
        actor.setVelocity([1, 0]);
        actor.remove();
        seen.push(actor.position);
      },
    });
    sim.remove(gone);
    sim.ball(8, 8);
    for (const value of [gone, collider]) {
      for (const call of [predictor.predict, predictor.flight, predictor.launch])
        expectError("not-in-world", /destroyed/, () => call(value, { velocity: [1, 1] }));
    }
    expectError("not-in-world", /destroyed/, () => predictor.aim(ball, gone));
    expect(expectExact(sim, ball, { velocity: [1, 0], ignore: [gone] }).hits[0].body).toBe(floor);
    expect([follower.done, seen[0], seen.at(-1)]).toEqual([true, ...Array(2).fill({ x: 3, y: 3 })]);
  });

  it("launches one of a pool of disabled bodies by an impulse, and by a force for one step", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const pool = [0, 1, 2].map(() => sim.ball(0, 0, { compound: true, added: false, group: 1 }));
    const mass = sim.mass(pool[0]);
    sim.predictor.predict(pool[0], { velocity: [0, 0] });
    sim.step();
    expectExact(sim, pool[1], { impulse: [3 * mass, 0], collide: false });
    expect(sim.state(pool[1]).vx).toBeCloseTo(3, 5);
    pool[2].addForce({ x: 0, y: mass }, false);
    expectExact(sim, pool[2], { force: [120 * mass, 0], collide: false, steps: 60 });
    expect(sim.state(pool[2])).toMatchObject({
      vx: expect.closeTo(2, 4),
      vy: expect.closeTo(1, 4),
    });
  });

  it("follows a route with a position-based kinematic body, and foresees a bounce off it", () => {
    const sim = engine.create();
    const paddle = sim.add({ size: [3, 0.5], x: -3, y: 0, type: "kinematicPositionBased" });
    sim.predictor.follow(paddle, [[3, 0]], { duration: 2 });
    sim.run(3);
    const path = expectExact(sim, sim.ball(0, 5), { velocity: [0, 0], also: [paddle] });
    expect(path.hits[0].body).toBe(paddle);
    expect(gap(sim.state(paddle), { x: 3, y: 0 })).toBeLessThan(1e-4);
  });
});
