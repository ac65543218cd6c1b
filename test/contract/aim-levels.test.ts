// Whether `aim` tells the truth, on seeded levels and on the cases that have misled it.
import { describe, expect, it } from "vitest";
import { surveyLevels } from "../support/aim-levels.js";
import { howMany } from "../support/aim-problems.js";
import { engines } from "../support/engines.js";
import { gap, record } from "../support/oracle.js";
import { SCALE } from "../support/random.js";

function fire(sim, body, shot, more = 0, beforeStep = undefined) {
  expect(shot.ok, shot.message).toBe(true);
  const hits = sim.recordHits(body);
  sim.predictor.launch(body, shot);
  return { hits, flight: record(sim, body, shot.steps + more, beforeStep) };
}

describe.each(engines)("the verdicts of aim on $name", (engine) => {
  it("are never false on seeded levels, where under 3% of the aims overlook a shot", () => {
    const seeds = Array.from({ length: howMany(10, 40) }, (_, i) => 2000 + i);
    const count = surveyLevels(engine, seeds);
    if (SCALE > 1) console.info(engine.name, count);
    expect(count.wrong).toEqual([]);
    expect(count.solvable.length / count.aims).toBeLessThan(0.03);
    expect(count.ok).toBeGreaterThan(count.aims / 3);
  });

  it("are not false for rolls that skim, snag or meet a ramp, nor for a fast graze of a roof", () => {
    const seeds = [201019, 602149, 622749, 511732, 530091, 600622, 922729];
    expect(surveyLevels(engine, seeds).wrong).toEqual([]);
  });

  it("keeps an elevation where a limit on one axis would turn the launch", () => {
    const sim = engine.create();
    sim.floor({ friction: 0.19 });
    const [ball, target] = [sim.ball(0, 0.3, { friction: 0.18 }), sim.point(11.8, 2.875)];
    sim.run(20);
    const { velocity } = sim.predictor.aim(ball, target, { elevation: 1 });
    const shots = [1.01, 0.9995, 0.999, 0.9985, 0.998].map((share) =>
      sim.predictor.aim(ball, target, {
        elevation: 1,
        maxVelocity: [share * velocity.x, Infinity],
      }),
    );
    expect(shots[0].ok).toBe(true);
    for (const { velocity } of shots.filter(({ ok }) => ok))
      expect(Math.atan2(velocity.y, velocity.x)).toBeCloseTo(1, 6);
  });

  it("are not false at the edge of range, where the ground turns a launch", () => {
    expect(surveyLevels(engine, [1010494]).wrong).toEqual([]);
  });

  it.each([
    ["too slow to lob", 6, false],
    ["under a roof", 15, true],
  ])("rolls a ball to a pin: %s", (_, speed, roofed) => {
    const sim = engine.create();
    sim.floor();
    const [ball, pin] = [sim.ball(0, 0.3, { restitution: 0, friction: 0 }), sim.crate(10, 0.4)];
    if (roofed) sim.wall(5, 1.1, 16, 0.4);
    sim.run(20);
    const shot = sim.predictor.aim(ball, pin, { maxSpeed: speed * sim.speedUnit });
    expect(fire(sim, ball, shot, 3).hits.some((hit) => hit.body === pin)).toBe(true);
  });

  it.each(["crate", "wall"])("bowls at a %s at a bowler's speed, with no limit given", (kind) => {
    const sim = engine.create();
    sim.floor();
    const ball = sim.ball(0, 0.3, { restitution: 0 });
    const pin = kind === "crate" ? sim.crate(8, 0.4) : sim.wall(8, 0.4, 0.3, 0.8);
    sim.run(30);
    const shot = sim.predictor.aim(ball, pin, { elevation: 0 });
    expect(shot.velocity.x / sim.speedUnit).toBeLessThan(30);
    expect(sim.predictor.predict(ball, shot).hits.map(({ body }) => body)).toContain(pin);
    expect(fire(sim, ball, shot, 3).hits.some((hit) => hit.body === pin)).toBe(true);
  });

  it("tells how near a slide that is too weak comes, and not what an arc would need", () => {
    const sim = engine.create();
    sim.floor();
    const [ball, pin] = [
      sim.ball(0, 0.3, { restitution: 0, damping: 1 }),
      sim.wall(12, 0.4, 1, 0.8),
    ];
    sim.run(20);
    const miss = sim.predictor.aim(ball, pin, { elevation: 0, maxSpeed: 3 * sim.speedUnit });
    expect(miss.message).toMatch(/^No roll/);
    expect([miss.neededSpeed, miss.neededElevation]).toEqual([undefined, undefined]);
    sim.predictor.launch(ball, miss.closest);
    sim.run(Math.round(miss.closest.steps));
    expect(gap(sim.state(ball), sim.point(12, 0.4)) / miss.distance).toBeCloseTo(1, 2);
  });

  it("is still blocked by a wall across the ground, and out of range above it", () => {
    const sim = engine.create();
    sim.floor();
    sim.wall(5, 3, 1, 6);
    const [ball, pin] = [sim.ball(0, 0.3, { restitution: 0 }), sim.wall(7, 0.4, 0.4, 0.8)];
    sim.run(20);
    const aim = (target) => sim.predictor.aim(ball, target, { maxSpeed: 9 * sim.speedUnit }).reason;
    expect([aim(pin), aim(sim.point(-30, 2))]).toEqual(["blocked", "out-of-range"]);
  });

  it("rolls off a ledge to a pin below, under a wall that the fastest roll flies into", () => {
    const sim = engine.create();
    sim.wall(0, -1, 6, 2);
    sim.wall(7, 2, 1, 5);
    const [ball, pin] = [sim.ball(0, 0.3, { restitution: 0 }), sim.wall(7, -3, 0.4, 0.8)];
    sim.run(20);
    const shot = sim.predictor.aim(ball, pin, { elevation: 0 });
    expect(fire(sim, ball, shot, 3).hits.some((hit) => hit.body === pin)).toBe(true);
  });

  it("takes a point that a passing body covers just now for a point in the air", () => {
    for (const banks of [false, true]) {
      const sim = engine.create(banks ? { gravity: [0, 0] } : {});
      const [ball, target] = [sim.ball(0, 0, { restitution: 1 }), sim.point(10.05, 0)];
      sim.wall(0, banks ? 4 : -4, 80, 1);
      sim.wall(5, 0, 0.4, 3);
      const passer = sim.wall(10, 0, 1.6, 1.6, { type: "kinematic" });
      sim.predictor.follow(passer, [sim.point(10, 0), sim.point(170, 0)], { duration: 20 });
      const shot = sim.predictor.aim(
        ball,
        target,
        banks ? { bounces: 1, speed: 15 * sim.speedUnit } : {},
      );
      const miss = gap(fire(sim, ball, shot).flight.at(shot.steps), target) / sim.unit;
      expect(miss).toBeLessThan(banks ? 0.151 : 2e-3);
    }
  });

  it("meets a target that orbits through a narrow window of the limits", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 0, { radius: 0.2, damping: 1.44 });
    sim.wall(0, -2.5, 200, 1);
    const velocity = sim.speed(4.44 * Math.cos(1.41), 4.44 * Math.sin(1.41));
    const meeting = sim.predictor.flight(ball, { velocity }).at(29).position;
    const on = (step) =>
      sim.point(3.17 * Math.cos(step / 16 + 2.27), -3.17 * Math.sin(step / 16 + 2.27));
    const target = (step) => ({
      x: meeting.x + on(step).x - on(29).x,
      y: meeting.y + on(step).y - on(29).y,
    });
    const limits = { maxSpeed: 4.816 * sim.speedUnit, minElevation: 1.388, maxElevation: 1.47 };
    const shot = sim.predictor.aim(ball, target, limits);
    expect(
      gap(fire(sim, ball, shot).flight.at(shot.steps), target(shot.steps)) / sim.unit,
    ).toBeLessThan(0.01);
  });

  it("does not call the closest shot ok, and still predicts and launches it", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 0);
    const { closest } = sim.predictor.aim(ball, sim.point(60, 0), { maxSpeed: 15 * sim.speedUnit });
    expect([closest.ok, closest.toJSON().ok]).toEqual([false, false]);
    const path = sim.predictor.predict(ball, closest);
    sim.predictor.launch(ball, closest);
    expect(gap(record(sim, ball, path.steps)[path.steps], path.at(path.steps).position)).toBe(0);
  });

  it.each([30, 60])("throws high at points a hair above the ground at %d Hz", (hz) => {
    for (let i = 0; i < howMany(3, 12); i++) {
      for (const kind of ["apex", "speed"]) {
        const sim = engine.create({ hz });
        sim.floor();
        const [ball, target] = [
          sim.ball(0, 1.4, { radius: 0.26 }),
          sim.point(3 + ((1.3 * i) % 11), 0.3),
        ];
        const options =
          kind === "apex" ? { apex: 7 * sim.unit } : { speed: 14 * sim.speedUnit, arc: "high" };
        const shot = sim.predictor.aim(ball, target, options);
        expect(gap(fire(sim, ball, shot).flight.at(shot.steps), target) / sim.unit).toBeLessThan(
          0.131,
        );
      }
    }
  });

  it("is not sure that a wall blocks, if a listener of the game's runs for it", () => {
    const sim = engine.create();
    sim.wall(5, 0, 1, 40);
    const ball = sim.ball(0, 0);
    sim.onBegin(() => {});
    const [wary, trusting] = [false, true].map((trustListeners) =>
      sim
        .createPredictor({ timestep: sim.timestep, trustListeners })
        .aim(ball, sim.point(10, 0), { steps: 50 }),
    );
    expect([wary.reason, trusting.reason]).toEqual(["not-found", "blocked"]);
    expect(wary.message).toMatch(/trustListeners/);
  });

  it("prefers a shot that passes no listener, and keeps its ok where every shot does", () => {
    const sim = engine.create();
    const coin = sim.wall(5, 2.5, 1, 1, { sensor: true });
    const [ball, crate] = [sim.ball(0, 0), sim.wall(10, 0, 1, 1)];
    sim.onBegin(() => {});
    sim.ownPredictor = sim.createPredictor({ timestep: sim.timestep });
    const plain = sim.predictor.aim(ball, crate, { ignore: [coin] });
    const { hits } = sim.predictor.predict(ball, { velocity: plain.velocity });
    expect(hits[0].body === coin).toBe(true);
    sim.wall(-3, 0, 1, 20);
    const banked = sim.predictor.aim(ball, sim.point(-1, -2), { minBounces: 1 });
    expect(banked).toMatchObject({ ok: true, exact: false });
    expect(banked.doubts[0].cause).toBe("listener");
    const shot = sim.predictor.aim(ball, crate);
    expect([shot.exact, shot.doubts]).toEqual([true, []]);
    const found = sim.predictor.search(ball, {
      vary: (t) => ({ velocity: sim.speed(7, 7 + 6 * (t - 0.5)) }),
      steps: 60,
      accept: () => true,
    });
    expect(found.exact).toBe(true);
    expect(fire(sim, ball, shot, 3).hits[0].body === crate).toBe(true);
  });
});
