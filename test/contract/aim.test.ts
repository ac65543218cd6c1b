import { describe, expect, it } from "vitest";
import {
  constraints,
  heights,
  howMany,
  length,
  makeProblem,
  velocityOf,
} from "../support/aim-problems.js";
import { engines } from "../support/engines.js";
import { expectError, gap, record } from "../support/oracle.js";

/** Problems for each constraint on each engine version. */
const CASES = howMany(4, 15);

describe.each(engines)("aim on $name", (engine) => {
  const near = engine.single ? 2e-3 : 1e-7;

  function expectArrival(sim, body, target, options) {
    const shot = sim.predictor.aim(body, target, options);
    expect(shot.ok, shot.message).toBe(true);
    sim.predictor.launch(body, shot);
    const end = record(sim, body, shot.steps).at(shot.steps);
    expect(gap(end, typeof target === "function" ? target(shot.steps) : target)).toBeLessThan(near);
    return shot;
  }

  const kinds = Object.keys(constraints).flatMap((name) => [
    [name, 0],
    [name, 1.5],
  ]);
  it.each(kinds)("solves problems made from real flights: %s, barrel %d", (name, barrel) => {
    const needsUp = !["least speed", "steps", "duration", "speed"].includes(name);
    for (let seed = 0; seed < CASES; seed++) {
      const problem = makeProblem(engine, seed, needsUp, barrel);
      const [options, check] = constraints[name](problem);
      const { sim, body, forceEachStep, flight, steps, by, hz } = problem;
      const target = [flight[steps].x, flight[steps].y];
      const shot = sim.predictor.aim(body, target, {
        ...options,
        ...(barrel && { barrel: barrel * sim.unit }),
        by,
        forceEachStep,
        collide: seed % 4 === 0,
      });
      expect(shot.ok, `seed ${seed}: ${shot.message}`).toBe(true);
      // Rounding adds up in a flight of many minutes.
      const slack = near * Math.max(1, shot.steps / 20_000);
      expect(Object.keys(shot).join()).toContain(
        `ok,${barrel ? "from," : ""}${by},steps,time,miss,exact`,
      );
      const pivot = sim.state(body);
      expect(
        gap(sim.predictor.predict(body, shot).at(shot.steps).position, flight[steps]),
      ).toBeLessThan(slack);
      sim.predictor.launch(body, shot);
      const real = problem.fly(Math.max(shot.steps, 4 * hz));
      const miss = gap(real.at(shot.steps), flight[steps]);
      expect(miss, `seed ${seed}`).toBeLessThan(slack);
      expect(shot.miss).toBeCloseTo(miss, 10);
      if (by !== "force") {
        const share = (barrel * sim.unit) / length(velocityOf(real[0]));
        const muzzle = { x: pivot.x + share * real[0].vx, y: pivot.y + share * real[0].vy };
        expect(gap(real[0], muzzle), `seed ${seed}`).toBeLessThan(near);
      }
      // A force shows in the velocity only after a step, mixed with gravity.
      if (by !== "force" || /steps|duration|apex|arrival/.test(name))
        check(Object.assign(real, { launch: velocityOf(real[0]) }), shot, near);
    }
  });

  it("reaches targets above, level, below, behind, straight above and at the start", () => {
    const speed = 16 * engine.create().speedUnit;
    for (const [x, y] of [
      [5, 4],
      [5, 0],
      [5, -9],
      [-6, 1],
      [0, 5],
      [0, -5],
      [0, 0],
    ]) {
      const upright = x
        ? [{ elevation: 1.2 }, { arrival: 1.4 }]
        : [{ elevation: Math.PI / 2 }, { arrival: Math.PI / 2 }];
      for (const options of [
        {},
        { speed },
        { speed, arc: "high" },
        { steps: 33.5 },
        ...(y < 0 && !x ? [] : upright),
      ]) {
        const sim = engine.create();
        expectArrival(sim, sim.ball(0, 0, { damping: 0.1 }), sim.point(x, y), options);
      }
    }
  });

  it("keeps maxSpeed and the limits on elevation under every constraint", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { damping: 0.1 });
    const aim = (options) => sim.predictor.aim(body, sim.point(8, 2), options);
    for (const options of [
      { steps: 50 },
      { arrival: 0.6 },
      { apex: 4 * sim.unit },
      { apex: "target" },
      { elevation: 1 },
    ]) {
      const { velocity } = aim(options);
      const maxSpeed = 0.95 * length(velocity);
      const slow = aim({ ...options, maxSpeed });
      expect(slow.reason).toBe("out-of-range");
      expect(length(slow.closest.velocity)).toBeLessThan(maxSpeed + near);
      const minElevation = Math.atan2(velocity.y, velocity.x) + 0.3;
      if (!options.elevation) expect(aim({ ...options, minElevation }).reason).toBe("out-of-range");
    }
    const { velocity } = aim({ speed: 14 * sim.speedUnit, minElevation: 0.9 });
    expect(Math.atan2(velocity.y, velocity.x)).toBeGreaterThan(0.9);
  });

  it("finds the one arc at the very edge of range, and none just beyond it", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { damping: 0.3 });
    const target = sim.point(9, 2);
    let [low, high] = [0, 30 * sim.speedUnit];
    for (let i = 0; i < 60; i++) {
      const speed = (low + high) / 2;
      if (sim.predictor.aim(body, target, { speed, collide: false }).ok) high = speed;
      else low = speed;
    }
    expect(high).toBeLessThanOrEqual(length(sim.predictor.aim(body, target).velocity));
    const arcs = ["low", "high"].map((arc) =>
      expectArrival(sim, body, target, { speed: high, arc, from: [0, 0] }),
    );
    expect(arcs[0].steps).toBeCloseTo(arcs[1].steps, 0);
  });

  it("answers a target beyond the reach of drag with the speed needed and the closest shot", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { damping: 1 });
    const [target, speed] = [sim.point(30, 0), 10 * sim.speedUnit];
    for (const options of [{ speed }, { maxSpeed: speed }]) {
      const { reason, message, closest } = sim.predictor.aim(body, target, {
        ...options,
        from: [0, 0],
      });
      const needed = length(sim.predictor.aim(body, target, { from: [0, 0] }).velocity);
      expect([reason, message]).toEqual([
        "out-of-range",
        expect.stringContaining(String(Number(needed.toPrecision(5)))),
      ]);
      const nearest = (launch) => {
        sim.predictor.launch(body, { from: [0, 0], ...launch });
        return Math.min(...record(sim, body, 300).map((state) => gap(state, target)));
      };
      expect(nearest(closest) / closest.miss).toBeCloseTo(1, 3);
      for (let angle = -1; angle < 1.5; angle += 0.1) {
        expect(
          nearest({ velocity: [speed * Math.cos(angle), speed * Math.sin(angle)] }),
        ).toBeGreaterThan(closest.miss - near);
      }
    }
  });

  it("leads a function of the step, and a body along its own bouncing path", () => {
    for (const options of [
      {},
      { steps: 50 },
      { speed: 18 * engine.create().speedUnit },
      { elevation: 1 },
    ]) {
      const sim = engine.create();
      const body = sim.ball(0, 0, { damping: 0.2 });
      expectArrival(sim, body, (step) => sim.point(6 + step / 30, 3 - step / 100), options);

      sim.remove(body);
      sim.wall(12, 1, 8, 1);
      const duck = sim.ball(10, 2.5, { group: 1, damping: 0.1 });
      const dart = sim.ball(0, 0, { group: 1, sensor: true });
      sim.setVelocity(duck, sim.speed(1, -3));
      const shot = sim.predictor.aim(dart, duck, { ...options, collide: false });
      sim.predictor.launch(dart, shot);
      const ducks = [];
      const darts = record(sim, dart, shot.steps + 1, () => ducks.push(sim.state(duck)));
      const [a, b] = [ducks[Math.floor(shot.steps)], ducks[Math.ceil(shot.steps)]];
      const t = shot.steps % 1;
      expect(
        gap(darts.at(shot.steps), { x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t }),
      ).toBeLessThan(near);
      sim.predictor.dispose();
    }
  });

  it("aims from a muzzle with a body that is not in the world yet", () => {
    const sim = engine.create();
    const shot = expectArrival(sim, sim.ball(50, 50, { added: false }), sim.point(8, 3), {
      from: sim.point(1, 1),
    });
    expect(shot.from).toEqual(sim.point(1, 1));
  });

  it("jumps to a height from the ground and again from mid-air, keeping its run", () => {
    for (const by of ["velocity", "impulse", "force"]) {
      const sim = engine.create();
      sim.floor();
      const body = sim.crate(0, 0.4, { damping: 0.2 });
      sim.run(60);
      sim.setVelocity(body, sim.speed(2, 0));
      for (const hang of [0, 12]) {
        sim.run(hang);
        const shot = sim.predictor.jump(body, 3 * sim.unit, { by });
        sim.predictor.launch(body, shot);
        const real = record(sim, body, shot.steps + 5);
        expect(Math.abs(Math.max(...heights({ x: 0, y: 1 }, real)) - 3 * sim.unit)).toBeLessThan(
          near,
        );
        expect(real.at(shot.steps).vx).toBeGreaterThan(sim.speedUnit);
      }
      const ceiling = sim.wall(0, sim.state(body).y / sim.unit + 2, 40, 1);
      expect(sim.predictor.jump(body, 3 * sim.unit).hit.body).toBe(ceiling);
    }
  });

  it("does not take the ground that a weak jump comes down on for something in its way", () => {
    const sim = engine.create();
    sim.floor();
    const body = sim.crate(0, 0.4);
    sim.run(10);
    const miss = sim.predictor.jump(body, 4.5 * sim.unit, { maxSpeed: 6 * sim.speedUnit });
    expect(miss.reason).toBe("out-of-range");
    expect(sim.predictor.jump(body, 4.5 * sim.unit, { maxSpeed: miss.neededSpeed }).ok).toBe(true);
  });

  it.each([false, true])("putts a damped body to rest on a spot (sleeping: %s)", (sleep) => {
    const sim = engine.create({ gravity: [0, 0], sleep });
    const body = sim.ball(1, 1, { damping: 1.2 });
    const spot = sim.point(7, -3);
    const shot = sim.predictor.putt(body, spot);
    sim.predictor.launch(body, shot);
    const real = record(sim, body, 2000);
    // Sleep stops a body on a whole step, which leaves up to a step's creep.
    expect(gap(real[2000], spot)).toBeLessThan(sleep ? 0.004 * sim.unit : near);
    expect(gap(real[shot.steps], spot)).toBeCloseTo(shot.miss, 10);
  });

  it("refuses conflicting and senseless constraints", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0);
    const aim = (options) => () => sim.predictor.aim(body, [5, 5], options);
    expectError("conflict", /speed and apex/, aim({ speed: 3, apex: 4 }));
    expectError("conflict", /arc/, aim({ arc: "high" }));
    expectError("conflict", /maxSpeed/, aim({ speed: 3, maxSpeed: 2 }));
    expectError("conflict", /elevation/, aim({ minElevation: 1, maxElevation: 0.5 }));
    expectError("conflict", /bounces/, aim({ bounces: 1, collide: false }));
    expectError("bad-input", /radians.*45/, aim({ elevation: 45 }));
    expectError("bad-input", /steps.*above 0/, aim({ steps: 0 }));
    expectError("bad-input", /speed.*-1/, aim({ speed: -1 }));
    expectError("bad-input", /apex.*"top"/, aim({ apex: "top" }));
    expectError("bad-input", /by.*"push"/, aim({ by: "push" }));
    expectError("conflict", /target/, () => sim.predictor.aim(body, body));
    expectError("conflict", /damping/, () => sim.predictor.putt(body, [1, 1]));
    expect(aim({ apex: 1 })().reason).toBe("out-of-range");
    expectError("bad-input", /Miss/, () => sim.predictor.launch(body, aim({ apex: 1 })()));
    sim.setGravity(0, 0);
    expectError("conflict", /gravity/, aim({ apex: 3 }));
  });
});
