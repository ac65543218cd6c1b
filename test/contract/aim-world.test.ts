import { describe, expect, it } from "vitest";
import { dear, howMany, isFull } from "../support/aim-problems.js";
import { engines } from "../support/engines.js";
import { gap, record } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

const WORLDS = howMany(6, 12);

/** Launches a shot in the real engine. Gives its flight and its begin-contact events after step 1. */
function fire(sim, body, shot, extra = 0, beforeStep = undefined) {
  const events = sim.recordHits(body);
  sim.predictor.launch(body, shot);
  const flight = record(sim, body, shot.steps + extra, beforeStep);
  return { flight, hits: events.filter((hit) => hit.step > 1) };
}

function obstacleCourse(engine, seed) {
  const random = seeded(seed);
  const sim = engine.create();
  if (seed % 2)
    sim.terrain(
      -4,
      Array.from({ length: 28 }, (_, i) => (i < 7 || i > 19 ? 0 : random.between(0, 7))),
    );
  else sim.floor();
  for (let i = random.whole(1, 4); i > 0; i--) {
    sim.wall(
      random.between(3, 15),
      random.between(2, 14),
      random.between(0.5, 3),
      random.between(1, 9),
      { angle: random.between(-1, 1) },
    );
  }
  return {
    sim,
    body: sim.ball(0, 1.5, { damping: 0.1 }),
    target: sim.point(random.between(17, 20), random.between(1.5, 6)),
  };
}

describe.each(engines)("aim through the world on $name", (engine) => {
  const near = engine.single ? 2e-3 : 1e-7;

  dear(engine)(
    "finds a clear arc wherever a brute-force sweep does, and every ok shot arrives",
    () => {
      let [possible, found, detours] = [0, 0, 0];
      for (let seed = 0; seed < WORLDS; seed++) {
        const { sim, body, target } = obstacleCourse(engine, seed);
        const pose = {
          from: sim.point(0, 1.5),
          angle: 0,
          angularVelocity: 0,
          maxSpeed: 22 * sim.speedUnit,
        };
        const shot = sim.predictor.aim(body, target, pose);
        if (shot.ok) {
          const { flight, hits } = fire(sim, body, shot);
          expect(gap(flight.at(shot.steps), target), `seed ${seed}`).toBeLessThan(near);
          expect(hits.filter((hit) => hit.step < shot.steps).length, `seed ${seed}`).toBe(0);
          detours +=
            shot.steps !== sim.predictor.aim(body, target, { ...pose, collide: false }).steps;
          possible++;
          found++;
          continue;
        }
        expect(shot.reason).toBe("blocked");
        for (let steps = 20; steps < 280; steps += isFull ? 1 : 10) {
          const fresh = obstacleCourse(engine, seed);
          const arc = fresh.sim.predictor.aim(fresh.body, target, {
            ...pose,
            steps,
            collide: false,
          });
          const real = arc.ok && fire(fresh.sim, fresh.body, arc);
          if (real && !real.hits.length && gap(real.flight[steps], target) < near) {
            possible++;
            break;
          }
        }
      }
      if (SCALE > 1) console.info(engine.name, `clear arcs: ${found} of ${possible}`);
      expect(found / possible).toBeGreaterThanOrEqual(0.99);
      expect(detours).toBeGreaterThan(WORLDS / 4);
    },
  );

  it("answers blocked, with the hit, for a boxed-in target and one under the ground", () => {
    const sim = engine.create();
    const floor = sim.floor();
    const box = [sim.wall(8, 2, 1, 4), sim.wall(12, 2, 1, 4), sim.wall(10, 4.5, 5, 1)];
    const body = sim.ball(0, 0.3);
    sim.run(60);
    const boxed = sim.predictor.aim(body, sim.point(10, 2));
    expect([boxed.reason, box.includes(boxed.hit.body), boxed.closest.ok]).toEqual([
      "blocked",
      true,
      false,
    ]);
    const buried = sim.predictor.aim(body, sim.point(1, -6), { steps: 20 });
    expect([buried.reason, buried.hit.body === floor]).toEqual(["blocked", true]);
    expect(sim.predictor.aim(body, sim.point(10, 2), { ignore: box }).ok).toBe(true);
  });

  it("answers blocked for a shut room with a pillar in it, whatever the bounces", () => {
    const sim = engine.create();
    sim.floor();
    for (const x of [5, 13]) sim.wall(x, 2, 0.5, 4);
    sim.wall(9, 4.25, 9, 0.5);
    sim.wall(9, 1, 0.3, 2);
    expect(sim.predictor.aim(sim.ball(0, 1), sim.point(11, 1), { bounces: 2 }).reason).toBe(
      "blocked",
    );
  });

  it("does not tunnel into a thin-walled box", () => {
    const sim = engine.create();
    for (const [x, y] of [
      [9, 0],
      [11, 0],
      [10, 1],
      [10, -1],
    ])
      sim.wall(x, y, y ? 2.1 : 0.1, y ? 0.1 : 2.1);
    expect(sim.predictor.aim(sim.ball(0, 0, { radius: 0.1 }), sim.point(10, 0)).reason).toBe(
      "blocked",
    );
  });

  it.each([true, false])(
    "does not tunnel through a plank across a corridor (added: %s)",
    (added) => {
      for (let i = 0; i < howMany(2, 8); i++) {
        const sim = engine.create();
        // planck's swept test would stop every shot.
        sim.world.setContinuousPhysics?.(false);
        for (const y of [-1, 1]) sim.wall(5, y, 20, 1);
        sim.wall(5 + 0.11 * (i % 8), 0, 0.06, 0.94);
        const body = sim.ball(0, 0, { radius: 0.1, added });
        sim.step();
        expect(sim.predictor.aim(body, sim.point(10, 0)).ok, `plank ${i}`).toBe(false);
      }
    },
  );

  it("does not tunnel through a stack of crates", () => {
    const sim = engine.create();
    sim.wall(0, -1, 120, 2);
    for (let i = 0; i < 3; i++) sim.crate(-2.5, 0.4 + 0.8 * i);
    sim.run(120);
    const body = sim.ball(0, 1, { added: false });
    for (let i = 0; i < 30; i++) {
      const target = sim.point(-3.6, 0.8 + Math.sin(i) / 4);
      expect(sim.predictor.aim(body, target, { maxElevation: 0.8 }).ok, `${i}`).toBe(false);
    }
  });

  it("does not tunnel a large ball through a thin wall, in its last step or any other", () => {
    for (const [radius, thickness] of [
      [0.5, 0.2],
      [0.33, 0.67],
    ]) {
      const sim = engine.create();
      for (const x of [5, 15]) sim.wall(x, 2.5, thickness, 5);
      for (const y of [0, 5]) sim.wall(10, y, 11, thickness);
      const body = sim.ball(0, 1, { radius });
      for (const [x, y] of [
        [10, 4.2],
        [10, 2.5],
        [5.8, 2],
        [6, 2.5],
      ]) {
        expect(sim.predictor.aim(body, sim.point(x, y)).reason, `${x}, ${y}`).toBe("blocked");
      }
    }
  });

  it.each([
    [0.5, 1.1],
    [0.2, 0.65],
  ])("does not take a low roof for the floor under it (radius %d)", (radius, height) => {
    const sim = engine.create();
    sim.floor();
    const roof = sim.wall(30, height - 0.2, 8, 0.4);
    for (const x of [26, 34]) sim.wall(x, height / 2, 1, height);
    const body = sim.ball(0, 2, { radius });
    const miss = sim.predictor.aim(body, sim.point(30, 0), {
      speed: 25 * sim.speedUnit,
      arc: "high",
    });
    expect([miss.reason, miss.hit?.body === roof]).toEqual(["blocked", true]);
  });

  it.each([3.3, 0.33])(
    "takes a point off the corner of a block %d high for a point in the air",
    (height) => {
      const sim = engine.create({ gravity: [0, -33] });
      sim.wall(5.33, 5 + height / 2, 2.67, height);
      const body = sim.ball(0, 0, { radius: 0.67, damping: 0.6 });
      const target = sim.point(7.83, 4.5);
      const shot = sim.predictor.aim(body, target);
      expect(gap(fire(sim, body, shot).flight.at(shot.steps), target)).toBeLessThan(near);
    },
  );

  dear(engine)(
    "finds the speed of a real throw from the ground again, near the edge of its range too",
    () => {
      const resting = () => {
        const sim = engine.create();
        sim.floor();
        const body = sim.ball(0, 0.3, { damping: 0.1 });
        sim.run(100);
        return { sim, body };
      };
      for (const [x, y] of [
        [6, 8],
        [5, 12],
        [9, 12],
      ]) {
        const example = resting();
        const { flight } = fire(example.sim, example.body, {
          velocity: example.sim.speed(x, y),
          steps: 10 * y,
        });
        for (let step = 5 * y; step < 10 * y; step += 5) {
          const { sim, body } = resting();
          const shot = sim.predictor.aim(body, flight[step], {
            speed: Math.hypot(x, y) * sim.speedUnit,
          });
          expect(shot.ok, `${x}, ${y} at ${step}: ${shot.message}`).toBe(true);
          expect(gap(fire(sim, body, shot).flight.at(shot.steps), flight[step])).toBeLessThan(near);
        }
      }
    },
  );

  it("does not bank through a wall that it touches on the way", () => {
    for (let seed = 0; seed < 2; seed++) {
      const random = seeded(seed);
      const sim = engine.create();
      const thickness = random.between(0.1, 0.4);
      sim.floor();
      for (const x of [3, 7]) sim.wall(x, 2, thickness, 4.4);
      sim.wall(5, 4, 4.4, thickness);
      const body = sim.ball(-8, 1, { radius: random.between(0.15, 0.3), restitution: 0.6 });
      expect(sim.predictor.aim(body, sim.point(5, 2), { bounces: 2 }).ok).toBe(false);
    }
  });

  it("lands small, fast and flat bodies that sink in as they hit, on tiles and behind a wall too", () => {
    const { unit, speedUnit } = engine.create();
    const plain = (sim) => sim.floor();
    const walledTiles = (sim) => {
      for (let i = -10; i < 10; i++) sim.wall(i, -0.5, 1, 1);
      sim.wall(0, 5, 1, 10);
    };
    const throws = [
      [plain, { size: [1, 0.12] }, { apex: 6 * unit }],
      [plain, { radius: 0.15 }, { speed: 20 * speedUnit, arc: "high" }],
      [walledTiles, { radius: 0.08 }, {}],
    ];
    for (const [build, shape, options] of throws) {
      for (let x = 3; x < 6; x += isFull ? 0.25 : 1) {
        const sim = engine.create();
        build(sim);
        const body = sim.add({ ...shape, x: -8, y: 1 });
        const shot = sim.predictor.aim(body, sim.point(x, 0), options);
        expect(shot.ok, `${Object.keys(options)} at ${x}: ${shot.message}`).toBe(true);
        const { flight, hits } = fire(sim, body, shot, 3);
        expect(gap(flight[hits[0].step - 1], sim.point(x, 0)) / unit).toBeLessThan(0.7);
      }
    }
  });

  it("goes up through a one-way platform on its way over a pillar", () => {
    const sim = engine.create();
    const platform = sim.wall(0, 3, 30, 0.2);
    sim.wall(0, 4.6, 0.5, 3);
    const body = sim.ball(-4, 1);
    const contactRule = ({ first, passing, state }) =>
      (first ? state.velocity.y > 0 : passing) && "pass";
    const shot = sim.predictor.aim(body, sim.point(3, 3.1), {
      contactRule: (contact) => contact.body === platform && contactRule(contact),
    });
    sim.oneWay(platform, () => sim.state(body).vy > 0);
    const { flight } = fire(sim, body, shot, 3);
    expect(gap(flight[shot.hit.step], sim.point(3, 3.4)) / sim.unit).toBeLessThan(0.3);
  });

  it("calls a shot at a sensor ok only if the engine will see it touch", () => {
    const outcomes = new Set();
    for (let speed = 12; speed < 100; speed += 7) {
      const sim = engine.create();
      const [coin, body] = [sim.peg(9, 1, { sensor: true }), sim.ball(0, 0, { radius: 0.15 })];
      const shot = sim.predictor.aim(body, coin, { speed: speed * sim.speedUnit, arc: "low" });
      expect(fire(sim, body, shot.ok ? shot : shot.closest, 3).hits.length > 0).toBe(shot.ok);
      outcomes.add(shot.ok);
    }
    expect(outcomes).toEqual(new Set(engine.sweepsSensors ? [true] : [true, false]));
  });

  it.skipIf(engine.joints === false)("aims a jointed body that is released", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const drop = sim.join(sim.peg(0, 2), body, false);
    const target = sim.point(8, 1);
    const shot = sim.predictor.aim(body, target, { release: () => true, steps: 60 });
    drop();
    expect(gap(fire(sim, body, shot).flight[60], target)).toBeLessThan(near);
  });

  it("takes the high arc when the low one is blocked, unless the low one was named", () => {
    const sim = engine.create();
    const wall = sim.wall(5, 1, 1, 6);
    sim.wall(5, 8, 1, 30, { sensor: true });
    const body = sim.ball(0, 0);
    const [target, speed] = [sim.point(10, 0), 14 * sim.speedUnit];
    expect(sim.predictor.aim(body, target, { speed, arc: "low" }).hit.body).toBe(wall);
    const shot = sim.predictor.aim(body, target, { speed });
    expect(gap(fire(sim, body, shot).flight.at(shot.steps), target)).toBeLessThan(near);
  });

  it("leaves the ground that it rests on, under every constraint", () => {
    const { speedUnit, unit } = engine.create();
    for (const options of [
      {},
      { steps: 14 },
      { speed: 15 * speedUnit },
      { elevation: 0.7 },
      { apex: 3 * unit },
      { arrival: 0.8 },
    ]) {
      for (const [settle, shape] of [
        [0, "ball"],
        [90, "ball"],
        [90, "crate"],
      ]) {
        const sim = engine.create();
        sim.floor();
        const body = sim[shape](0, shape === "ball" ? 0.3 : 0.4);
        sim.run(settle);
        const target = sim.point(8, 1.5);
        const shot = sim.predictor.aim(body, target, options);
        expect(shot.ok, `${Object.keys(options)} ${shape}: ${shot.message}`).toBe(true);
        const { flight } = fire(sim, body, shot);
        expect(gap(flight.at(shot.steps), target)).toBeLessThan(near);
        if (options.apex)
          expect(Math.max(...flight.map(({ y }) => y)) - flight[0].y).toBeCloseTo(options.apex, 2);
      }
    }
  });

  it("waits for a moving obstacle to be out of the way", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const target = sim.point(12, 0);
    const open = sim.predictor.aim(body, target);
    const gate = sim.add({ size: [1, 3], x: 6, y: 12, type: "kinematic" });
    sim.predictor.follow(gate, [sim.point(6, 12), sim.point(6, -6)], { duration: open.time });
    const shot = sim.predictor.aim(body, target);
    const { flight, hits } = fire(sim, body, shot);
    expect([shot.steps === open.steps, hits.length]).toEqual([false, 0]);
    expect(gap(flight.at(shot.steps), target)).toBeLessThan(near);
  });

  it.each(["static", "dynamic"])("reaches a %s target body by touching it, over a wall", (type) => {
    const sim = engine.create();
    sim.floor();
    sim.wall(8, 3, 1, 6);
    const [tank, body] = [sim.crate(11, 0.4, { type }), sim.ball(0, 0.3)];
    sim.run(60);
    const shot = sim.predictor.aim(body, tank);
    const [first] = fire(sim, body, shot).hits;
    expect([first.body === tank, shot.hit.body === tank, first.step]).toEqual([
      true,
      true,
      shot.hit.step,
    ]);
  });

  it("lands on a point on or just inside a surface, past a hill and onto a ledge", () => {
    const hill = Array.from({ length: 30 }, (_, i) => Math.max(0, 6 - 1.5 * Math.abs(i - 13)));
    const places = [
      [(sim) => sim.terrain(-4, hill), 14.5, 0],
      [(sim) => sim.wall(10, 4, 3, 8), 8.9, 8],
      [(sim) => Array.from({ length: 9 }, (_, i) => sim.wall(5 + i, -0.5, 1, 1)), 9.45, 0],
    ];
    for (const [build, x, y] of places) {
      for (const depth of [0, 0.2, -0.1]) {
        const sim = engine.create();
        build(sim);
        const body = sim.ball(0, 1);
        const shot = sim.predictor.aim(body, sim.point(x, y - depth));
        expect(shot.ok, `${x}, ${depth}: ${shot.message}`).toBe(true);
        const { flight } = fire(sim, body, shot, 3);
        // The first step that is not free fall. p2 fires no event for a circle on a heightfield.
        const fall = flight[1].vy - flight[0].vy;
        const touch = flight.find(
          ({ vy }, step) => Math.abs(flight[step + 1].vy - vy - fall) > 0.01 * sim.speedUnit,
        );
        expect(gap(touch, sim.point(x, y + 0.3)) / sim.unit, `${x}, ${depth}`).toBeLessThan(0.45);
        expect(touch.y).toBeGreaterThan((y - 0.05) * sim.unit);
      }
    }
  });

  it("is blocked by terrain that a callback describes", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const solidAt = ({ x, y }) =>
      y < -0.5 * sim.unit || (Math.abs(x - 5 * sim.unit) < 0.05 * sim.unit && y < 6 * sim.unit);
    const target = sim.point(10, -0.6);
    expect(sim.predictor.aim(body, target, { solidAt, steps: 60 })).toMatchObject({
      reason: "blocked",
      hit: { body: null },
    });
    expect(sim.predictor.aim(body, sim.point(5.3, 3), { solidAt, steps: 30 }).reason).toBe(
      "blocked",
    );
    const shot = sim.predictor.aim(body, target, { solidAt });
    const { flight } = fire(sim, body, shot);
    expect(flight.findLast(({ x }) => x < 5 * sim.unit).y).toBeGreaterThan(5.9 * sim.unit);
    expect(gap(flight.at(shot.steps), target)).toBeLessThan(near);
  });

  it("finds at least 95% of the one-cushion shots that are known to exist", () => {
    let [known, found] = [0, 0];
    for (let seed = 0; known < WORLDS; seed++) {
      const build = () => {
        const random = seeded(seed);
        const sim = engine.create({ gravity: [0, seed % 2 ? -10 : 0] });
        sim.wall(7, 0, 2, 40, { angle: random.between(-0.4, 0.4) });
        sim.wall(0, 9, 40, 2, { angle: random.between(-0.2, 0.2) });
        const body = sim.ball(0, 0, {
          restitution: random.between(0.5, 0.95),
          damping: random.between(0, 0.5),
        });
        return { sim, body, random };
      };
      const example = build();
      const [angle, speed] = [example.random.between(-0.6, 2), example.random.between(9, 18)];
      const velocity = example.sim.speed(speed * Math.cos(angle), speed * Math.sin(angle));
      const { flight, hits } = fire(example.sim, example.body, { velocity, steps: 150 });
      const step = hits[0]?.step + example.random.whole(15, 50);
      if (!(step <= 150) || hits[1]?.step <= step) continue;
      known++;

      const { sim, body } = build();
      const target = { x: flight[step].x, y: flight[step].y };
      const tolerance = 0.1 * sim.unit;
      const shot = sim.predictor.aim(body, target, {
        bounces: 1,
        minBounces: 1,
        tolerance,
        maxSpeed: 20 * sim.speedUnit,
      });
      if (!shot.ok) continue;
      const real = fire(sim, body, shot);
      expect(gap(real.flight.at(shot.steps), target), `seed ${seed}`).toBeLessThanOrEqual(
        tolerance,
      );
      // A target that lies against a wall is reached by touching that wall.
      expect(real.hits.length, `seed ${seed}`).toBe(shot.hit ? 2 : 1);
      found++;
    }
    if (SCALE > 1) console.info(engine.name, `bank shots: ${found} of ${known}`);
    expect(found / known).toBeGreaterThanOrEqual(0.95);
  });

  it("banks onto a target body in a given time", () => {
    const sim = engine.create({ gravity: [0, 0] });
    sim.wall(5, 4, 30, 1);
    const [body, pin] = [sim.ball(0, 0, { restitution: 0.9 }), sim.peg(8, 0)];
    const { hits } = fire(sim, body, sim.predictor.aim(body, pin, { minBounces: 1, steps: 36 }));
    expect([hits[1].body === pin, hits[1].step > 30]).toEqual([true, true]);
  });

  it("keeps the apex of a bank shot, and does not give it up to stay within maxSpeed", () => {
    const sim = engine.create();
    sim.wall(11, 0, 2, 40);
    const options = { apex: 9 * sim.unit, maxSpeed: 13 * sim.speedUnit, minBounces: 1 };
    const body = sim.ball(0, 0, { restitution: 0.8 });
    expect(sim.predictor.aim(body, sim.point(8, 0), options).ok).toBe(false);
    const shot = sim.predictor.aim(body, sim.point(9, 1), { apex: 2 * sim.unit, minBounces: 1 });
    expect(Math.max(...fire(sim, body, shot).flight.map(({ y }) => y)) / sim.unit).toBeCloseTo(
      2,
      3,
    );
  });

  it("banks around a wall on a table when the direct line is blocked", () => {
    const sim = engine.create({ gravity: [0, 0] });
    sim.wall(5, 4, 30, 1);
    sim.wall(5, -1, 1, 5);
    const body = sim.ball(0, 0, { restitution: 0.9, damping: 0.3 });
    const target = sim.point(10, 0);
    expect(sim.predictor.aim(body, target).reason).toBe("blocked");
    for (const options of [{ bounces: 2 }, { bounces: 1, speed: 22 * sim.speedUnit }]) {
      const shot = sim.predictor.aim(body, target, {
        ...options,
        from: [0, 0],
        angularVelocity: 0,
      });
      expect(gap(fire(sim, body, shot).flight.at(shot.steps), target)).toBeLessThan(
        0.15 * sim.unit,
      );
    }
  });
});
