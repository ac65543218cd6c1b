import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { expectExact, gap } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";
import { dynamicScenes, fixedScenes } from "../support/scenes.js";

const SEEDS = 6 * SCALE;

function randomShot(engine, build, seed) {
  const random = seeded(seed);
  const sim = engine.create({ hz: random.pick([30, 60, 60, 120, 144]), sleep: random.chance(0.5) });
  const shape = random.pick([{}, {}, { size: [0.5, 0.4] }, { compound: true }]);
  const addBall = (added) =>
    sim.ball(0, 12, {
      ...shape,
      added,
      damping: 0.1,
      // p2's own continuous collision detection throws on some pairs of other shapes.
      bullet: random.chance(0.2) && (engine.family !== "p2" || !(shape.size || shape.compound)),
      group: random.whole(0, 1),
    });
  const early = random.chance(0.5) && addBall(true);
  build(sim, random);
  const ball = early || addBall(random.chance(0.7));
  const launch = () => ({
    from: sim.point(random.between(-0.5, 0.5), 12),
    velocity: sim.speed(random.between(-8, 8), random.between(-8, 3)),
    steps: 240,
  });
  return { sim, ball, launch };
}

describe.each(engines)("collisions on $name", (engine) => {
  it.each(Object.entries({ ...fixedScenes, ...dynamicScenes }))(
    "gives the engine's 240 steps and hits among %s, with a reused predictor and from mid-bounce",
    (_name, build) => {
      let hits = 0;
      for (let seed = 0; seed < SEEDS; seed++) {
        const { sim, ball, launch } = randomShot(engine, build, seed);
        hits += expectExact(sim, ball, launch(), `seed ${seed}`).hits.length;
        expectExact(
          sim,
          ball,
          { ...launch(), maxHits: Infinity, steps: 40 },
          `seed ${seed}, again`,
        );
        expectExact(sim, ball, { steps: 240, prune: seed % 3 > 0 }, `seed ${seed}, going on`);
      }
      expect(hits).toBeGreaterThan(SEEDS);
    },
  );

  it("is exact from rest on the ground, upward, along it and into it", () => {
    for (const sleep of [false, true]) {
      const sim = engine.create({ sleep });
      sim.floor();
      const ball = sim.ball(0, 0.3, { damping: 1.5 });
      for (const [x, y] of [
        [3, 6],
        [4, 0.1],
        [2, 0],
        [2, -5],
      ]) {
        sim.run(400);
        expectExact(sim, ball, { velocity: sim.speed(x, y) });
      }
    }
  });

  it("tunnels exactly where the engine does", () => {
    const outcomes = new Set();
    for (let seed = 0; seed < 40; seed++) {
      const sim = engine.create({ gravity: [0, 0] });
      sim.add({ size: [0.1, 30], x: 10, y: 0, type: seed % 2 ? "static" : "dynamic" });
      const ball = sim.ball(0, 0, { radius: 0.15, bullet: seed % 4 < 2 });
      const path = expectExact(
        sim,
        ball,
        { velocity: sim.speed(8 + 2.3 * seed, 1), steps: 90 },
        `seed ${seed}`,
      );
      outcomes.add(path.hits.length > 0);
    }
    expect(outcomes.size).toBe(2);
  });

  it("reports where and which way it hits, passes sensors, and stops at maxHits", () => {
    const sim = engine.create();
    const floor = sim.floor();
    const sensor = sim.wall(0, 3, 10, 1, { sensor: true });
    const ball = sim.ball(0, 5);
    const path = expectExact(sim, ball, { velocity: sim.speed(1, 0), maxHits: 1 });
    expect(path.hits.map((hit) => [hit.body === sensor, hit.sensor, hit.solid])).toEqual([
      [true, true, false],
      [false, false, true],
    ]);
    const landing = path.hits[1];
    expect([landing.body === floor, landing.step, path.xy.length]).toEqual([
      true,
      path.steps,
      2 * path.steps + 2,
    ]);
    expect(gap(landing.normal, { x: 0, y: 1 })).toBeLessThan(1e-6);
    expect(gap(landing.point, { x: landing.state.position.x, y: 0 })).toBeLessThan(0.25 * sim.unit);
    expect(landing.state).toEqual(path.at(path.steps));
  });

  it("passes through ignored bodies as a collision filter would, and leaves them their own life", () => {
    const build = (group) => {
      const sim = engine.create();
      sim.floor();
      const shooter = sim.crate(0, 0.4, { group });
      const wall = sim.wall(3, 2, 0.5, 4, { group });
      const ball = sim.ball(-5, 0.3, { group });
      sim.run(30);
      return { sim, shooter, wall, ball };
    };
    for (const asList of [true, false]) {
      const [plain, filtered] = [build(0), build(1)];
      const ignored = [plain.shooter, plain.wall];
      const launch = { velocity: plain.sim.speed(18, 0.5), steps: 90 };
      const ignore = asList ? ignored : (body) => ignored.includes(body);
      const path = plain.sim.predictor.predict(plain.ball, {
        ...launch,
        ignore,
        also: [plain.shooter],
      });
      const expected = expectExact(filtered.sim, filtered.ball, {
        ...launch,
        also: [filtered.shooter],
      });
      expect([path.xy, path.others[0].xy]).toEqual([expected.xy, expected.others[0].xy]);
      expect(path.at(90).position.x).toBeGreaterThan(4 * plain.sim.unit);
    }
  });

  it("gives the struck ball's path too", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const [cue, struck] = [sim.ball(0, 0, { damping: 0.5 }), sim.ball(3, 0.2, { damping: 0.5 })];
    sim.wall(7, 0, 1, 20);
    sim.run(100);
    const [other] = expectExact(sim, cue, { velocity: sim.speed(9, 0), also: [struck] }).others;
    expect(other.hits[0].body).toBe(cue);
    expect(gap(other.at(0).position, other.at(180).position)).toBeGreaterThan(sim.unit);
  });

  it.skipIf(engine.joints === false).each([false, true])(
    "swings on a joint until it is released (springy: %s)",
    (springy) => {
      const sim = engine.create();
      sim.floor();
      const ball = sim.ball(-3, 8);
      const drop = sim.join(sim.peg(0, 9), ball, springy);
      sim.run(5);
      const past = (x) => x > sim.unit;
      const held = sim.predictor.predict(ball, { collide: false });
      let dropped = false;
      const path = expectExact(
        sim,
        ball,
        { release: (state) => past(state.position.x) },
        "",
        () => {
          if (!dropped && past(sim.state(ball).x)) dropped = drop() || true;
        },
      );
      expect(held.at(20)).toEqual(path.at(20));
      expect(gap(held.at(180).position, path.at(180).position)).toBeGreaterThan(2 * sim.unit);
    },
  );

  it("follows a contact rule for a one-way platform", () => {
    const sim = engine.create();
    const platform = sim.wall(0, 3, 20, 0.4);
    const ball = sim.ball(0, 1);
    let passing = false;
    const decide = () => {
      passing = sim.state(ball).y < 3 * sim.unit;
    };
    // Where events come too late, a game decides while the ball is still clear of the platform.
    if (engine.lateEvents)
      sim.onBeforeStep(() => Math.abs(sim.state(ball).y - 3) > 0.6 && decide());
    else sim.onBegin(decide);
    sim.oneWay(platform, () => passing);
    const contactRule = (contact) =>
      (contact.first ? contact.normal.y < 0 : contact.passing) ? "pass" : undefined;
    const path = expectExact(sim, ball, { velocity: sim.speed(1, 10), contactRule });
    expect(path.hits.slice(0, 2).map((hit) => hit.solid)).toEqual([false, true]);
    expect(path.at(180).position.y).toBeGreaterThan(3 * sim.unit);
  });

  it.skipIf(engine.trapsOnRemoval)("follows a contact rule for pegs that vanish when hit", () => {
    for (let seed = 0; seed < SEEDS; seed++) {
      const { sim, ball, launch } = randomShot(engine, fixedScenes["tight pegs"], seed);
      const struck = new Set();
      sim.onBegin((a, b) => struck.add(a === ball ? b : a));
      const path = expectExact(
        sim,
        ball,
        { ...launch(), contactRule: () => "remove" },
        `seed ${seed}`,
        () => {
          for (const peg of struck) sim.remove(peg);
          struck.clear();
        },
      );
      expect(path.hits.length).toBeGreaterThan(0);
    }
  });

  it("sees bodies that were added, moved, reshaped or removed since the last prediction", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const ball = sim.ball(0, 0);
    // Rapier 0.19 traps once a removal leaves it a single collider.
    sim.peg(-9, -9);
    const shoot = () =>
      expectExact(sim, ball, { from: [0, 0], velocity: sim.speed(8, 0), steps: 60 }).hits.length;
    expect(shoot()).toBe(0);
    const peg = sim.peg(4, 0);
    expect(shoot()).toBe(1);
    sim.move(peg, sim.point(4, 1.5));
    expect(shoot()).toBe(0);
    sim.enlarge(peg);
    expect(shoot()).toBe(1);
    sim.remove(peg);
    expect(shoot()).toBe(0);
  });
});
