import { describe, expect, it } from "vitest";
import { ballPit, busyScenes, leaningTower, rope } from "../support/busy-scenes.js";
import { family } from "../support/engines.js";
import { expectExact } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

describe.each(family("matter"))("recordings on $name", (engine) => {
  const { Axes, Body } = engine.module;

  /** How many times the engine turns a body during a call, which is about once for each step of each. */
  function workOf(call) {
    const { rotate } = Axes;
    let count = 0;
    Axes.rotate = (axes, angle) => {
      count++;
      rotate(axes, angle);
    };
    try {
      call();
    } finally {
      Axes.rotate = rotate;
    }
    return count;
  }

  it.each(Array.from({ length: 3 * SCALE }, (_, seed) => seed))(
    "equal the engine in pile %i of round parts",
    (seed) => {
      const { Bodies, Composite } = engine.module;
      const random = seeded(seed);
      const sim = engine.create();
      sim.floor();
      for (const x of [-4, 4]) sim.wall(x, 6, 1, 12);
      const kinds = [
        (x, y) => Bodies.circle(x, y, random.between(4, 24)),
        (x, y) => Bodies.polygon(x, y, random.whole(5, 13), random.between(8, 20)),
        (x, y) => Bodies.rectangle(x, y, 30, random.between(20, 34), { chamfer: { radius: 9 } }),
      ];
      const pile = Array.from({ length: 30 }, (_, i) => {
        const body = random.pick(kinds)(45 * (i % 4) - 70, 30 + 45 * (i >> 2));
        if (random.chance(0.3)) Body.scale(body, random.between(0.6, 1), 1);
        Body.setAngularVelocity(body, random.between(-0.2, 0.2));
        return body;
      });
      Composite.add(sim.world.world, pile);
      sim.run(40);
      const ball = sim.ball(0, 14, { added: false });
      const shot = { velocity: sim.speed(random.between(-2, 2), -20), steps: 100, also: pile };
      sim.predictor.predict(ball, shot);
      expect(expectExact(sim, ball, shot).hits.length).toBeGreaterThan(0);
    },
  );

  it.each([false, true])("grow by one step a frame, with sleeping %s", (sleep) => {
    const sim = engine.create({ sleep });
    sim.floor();
    const movers = [...ballPit(sim, 60, 12), ...rope(sim, 40, 12, 5), ...leaningTower(sim, 20, 6)];
    const ball = sim.ball(0, 50, { added: false });
    const shot = { from: sim.point(-30, 5), velocity: sim.speed(-3, 9), steps: 60 };
    // By then the static bodies have fallen asleep too.
    sim.run(70);
    sim.predictor.predict(ball, shot);
    for (let frame = 0; frame < 120; frame++) {
      // The order of the broadphase is reset, which these bodies do not depend on.
      if (frame % 40 === 20) sim.peg(-80, frame);
      const step = workOf(() => sim.step());
      const preview = workOf(() => sim.predictor.predict(ball, shot));
      expect(preview, `frame ${frame}`).toBeLessThanOrEqual(step + 5 * movers.length);
    }
  });

  it("let a lob take in a pit from a checkpoint, and end just as in the live world", () => {
    const sim = engine.create();
    const { shot, movers } = busyScenes["a lob onto 100 jostling balls"](sim);
    const ball = sim.ball(0, 50, { added: false });
    const onward = { maxHits: undefined, steps: 200 };
    for (let frame = 0; frame < 150; frame += 3) {
      sim.predictor.predict(ball, shot(frame));
      sim.run(3);
    }
    const [late, whole] = [true, false].map((prune) =>
      workOf(() => sim.predictor.predict(ball, { ...shot(150), prune })),
    );
    expect(late).toBeLessThan(whole / 2);
    const { hits } = expectExact(sim, ball, { ...shot(150), ...onward });
    expect(movers).toContain(hits[0].body);
  });

  const changes = {
    restitution: (wall) => Object.assign(wall, { restitution: 1 }),
    filter: (wall) => Object.assign(wall.collisionFilter, { mask: 0 }),
    sensor: (wall) => Object.assign(wall, { isSensor: true }),
    "belt speed": (wall) => Body.setVelocity(wall, { x: 0, y: 9 }),
    "one vertex": (wall) => Object.assign(wall.vertices[0], { x: wall.vertices[0].x + 25 }),
  };

  it.each(Object.keys(changes))(
    "see a change to the %s of a wall that a mover will reach",
    (name) => {
      const sim = engine.create({ gravity: [0, 0] });
      const [wall, rock] = [sim.wall(8, 0, 2, 3), sim.ball(0, -1, { restitution: 0.3 })];
      sim.setVelocity(rock, sim.speed(12, 0));
      sim.predictor.predict(rock, { steps: 120 });
      sim.step();
      const before = sim.predictor.predict(rock, { steps: 90 }).at(90).position;
      changes[name](wall);
      expect(expectExact(sim, rock, { steps: 90 }).at(90).position).not.toEqual(before);
    },
  );
});
