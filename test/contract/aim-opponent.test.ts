// What an opponent needs: a wind-up, an unsteady hand, and the last frame's answer.
import { describe, expect, it, vi } from "vitest";
import { dear, howMany } from "../support/aim-problems.js";
import { engines } from "../support/engines.js";
import { expectError, gap, record } from "../support/oracle.js";
import { seeded } from "../support/random.js";

const turned = ({ x, y }, angle, speed) => ({
  x: (1 + speed) * (x * Math.cos(angle) - y * Math.sin(angle)),
  y: (1 + speed) * (x * Math.sin(angle) + y * Math.cos(angle)),
});

/** Counts a call's flights, by how often `release` is asked at step 0. */
function counter() {
  const count = { flights: 0 };
  count.release = ({ step }) => {
    count.flights += step === 0;
    return false;
  };
  return count;
}

/** A tank behind a wall. `shoot` fires a real shell and says whether the tank is the first thing that it hits. */
function range(engine, wall = 3) {
  const sim = engine.create();
  sim.floor();
  if (wall) sim.wall(6, wall / 2, 1, wall);
  const tank = sim.wall(12, 0.5, 1.6, 1);
  const shell = sim.ball(0, 1, { radius: 0.2, added: false, restitution: 0 });
  const pose = { from: sim.point(0, 1), angle: 0, angularVelocity: 0 };
  const hits = sim.recordHits(shell);
  function shoot(velocity) {
    // A step in the air ends the contacts of the last shot.
    sim.predictor.launch(shell, { ...pose, velocity: [0, 0] });
    sim.run(2);
    sim.predictor.launch(shell, { ...pose, velocity });
    hits.length = 0;
    for (let step = 0; step < 400 && !hits.length; step++) sim.step();
    return hits[0]?.body === tank;
  }
  /** The share of real shots that hit, when they are off by up to a spread. */
  function hitRate({ velocity }, { angle = 0, speed = 0 }, shots) {
    let count = 0;
    for (let i = 0; i < shots; i++) {
      const [a, b] = [(i + 0.5) / shots, (0.3 + i * 0.618) % 1];
      count += shoot(turned(velocity, angle * (2 * a - 1), speed * (2 * b - 1)));
    }
    return count / shots;
  }
  const options = { ...pose, maxSpeed: 18 * sim.speedUnit };
  const search = (more) =>
    sim.predictor.search(shell, {
      dimensions: 2,
      vary: (t, u) => ({ ...pose, velocity: turned(sim.speed(9 + 7 * u, 0), 0.3 + t, 0) }),
      maxHits: 1,
      steps: 240,
      score: (path) => gap(path.at(path.steps).position, sim.point(12, 1.2)),
      accept: (path) => path.hits[0]?.body === tank,
      ...more,
    });
  return { sim, tank, shell, options, hitRate, shoot, search };
}

describe.each(engines)("spread on $name", (engine) => {
  const SHOTS = howMany(30, 60);

  it("gives a chance within 0.15 of real launches, and survives better than the plain shot", () => {
    const random = seeded(3);
    let [plainRate, steadyRate] = [0, 0];
    for (let i = 0; i < howMany(1, 4); i++) {
      const { sim, tank, shell, options, hitRate } = range(engine, random.between(4.2, 5));
      const spread = { angle: random.between(0.02, 0.05), speed: random.between(0.02, 0.06) };
      const aim = (more) => sim.predictor.aim(shell, tank, { ...options, ...more });
      const [plain, shot] = [aim(), aim({ spread })];
      expect(aim({ spread }).velocity).toEqual(shot.velocity);
      expect(plain.chance).toBeUndefined();
      const rate = hitRate(shot, spread, SHOTS);
      expect(Math.abs(shot.chance - rate)).toBeLessThan(0.15);
      plainRate += hitRate(plain, spread, SHOTS);
      steadyRate += rate;
    }
    expect(steadyRate).toBeGreaterThan(plainRate);
  });

  dear(engine)("gives as true a chance for a point in the air", () => {
    const random = seeded(8);
    for (let i = 0; i < howMany(3, 8); i++) {
      const sim = engine.create();
      const [ball, target] = [
        sim.ball(0, 0),
        sim.point(random.between(5, 14), random.between(-2, 4)),
      ];
      const spread = { angle: random.between(0.02, 0.1), speed: random.between(0.02, 0.1) };
      const shot = sim.predictor.aim(ball, target, {
        spread,
        tolerance: 0.3 * sim.unit,
        maxSpeed: 16 * sim.speedUnit,
      });
      let count = 0;
      for (let k = 0; k < 144; k++) {
        const [a, b] = [(k + 0.5) / 72 - 1, 2 * ((k * 0.618) % 1) - 1];
        sim.predictor.launch(ball, {
          from: [0, 0],
          velocity: turned(shot.velocity, a * spread.angle, b * spread.speed),
        });
        const flight = record(sim, ball, 1.5 * shot.steps);
        const passes = Array.from({ length: 6 * shot.steps }, (_, n) =>
          gap(flight.at(n / 4), target),
        );
        count += Math.min(...passes) < 0.3 * sim.unit;
      }
      expect(Math.abs(shot.chance - count / 144)).toBeLessThan(0.15);
    }
  });

  it("does the same for a search", () => {
    const { search, hitRate } = range(engine);
    const spread = { angle: 0.04, speed: 0.04 };
    const [plain, shot] = [search(), search({ spread })];
    const rate = hitRate(shot, spread, SHOTS);
    expect(Math.abs(shot.chance - rate)).toBeLessThan(0.15);
    expect(rate).toBeGreaterThanOrEqual(hitRate(plain, spread, SHOTS));
  });

  dear(engine)("makes an opponent whose three levels of skill hit in that order", () => {
    const { sim, tank, shell, options, hitRate } = range(engine);
    const rates = [0.16, 0.07, 0.02].map((angle) => {
      const spread = { angle, speed: angle };
      return hitRate(sim.predictor.aim(shell, tank, { ...options, spread }), spread, SHOTS);
    });
    expect(rates[1]).toBeGreaterThan(rates[0] + 0.1);
    expect(rates[2]).toBeGreaterThan(rates[1] + 0.1);
  });

  dear(engine)("with only a score, takes a broad valley over a deeper and narrower one", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const ball = sim.ball(0, 0);
    const score = ({ xy }) => {
      const x = xy[120] / sim.unit;
      return Math.min(50 * Math.abs(x - 4), 0.1 + Math.abs(x - 8));
    };
    const search = (more) =>
      sim.predictor.search(ball, {
        vary: (t) => ({ velocity: sim.speed(2 + 8 * t, 0) }),
        steps: 60,
        score,
        tries: 60,
        ...more,
      });
    expect([search().t, search({ spread: { speed: 0.05 } }).t]).toEqual([
      expect.closeTo(0.25, 1),
      expect.closeTo(0.75, 1),
    ]);
  });

  it("names what is wrong with a spread or a hint", () => {
    const { sim, tank, shell, search } = range(engine);
    for (const call of [(more) => sim.predictor.aim(shell, tank, more), search]) {
      expectError("bad-input", /spread.*object/, () => call({ spread: 0.1 }));
      expectError("bad-input", /angle, a speed/, () => call({ spread: {} }));
      expectError("bad-input", /spread\.angle.*5/, () => call({ spread: { angle: 5 } }));
      expectError("bad-input", /spread\.speed.*-1/, () => call({ spread: { speed: -1 } }));
      expectError("unknown-option", /"power"/, () => call({ spread: { power: 1 } }));
      expectError("bad-input", /hint/, () => call({ hint: [1, 2] }));
      expectError("bad-input", /hint/, () => call({ hint: { ok: true } }));
      expectError("over-limit", /delay/, () => call({ delay: 1e5 }));
    }
  });
});

describe.each(engines)("hint on $name", (engine) => {
  it.each([
    ["over a wall", {}],
    ["off a wall", { minBounces: 1 }],
  ])(
    "lets a turret follow a target %s in under two flights a frame, or three in Float32",
    (_, more) => {
      const sim = engine.create();
      sim.wall(5, 0, 1, 10);
      sim.wall(13, 0, 1, 40);
      const ball = sim.ball(0, 0, { added: false, restitution: 0.7 });
      const count = counter();
      const aim = (frame, hint) =>
        sim.predictor.aim(ball, sim.point(9 + frame / 100, 0), {
          from: [0, 0],
          release: count.release,
          hint,
          ...more,
        });
      let shot = aim(0, undefined);
      expect(count.flights).toBeGreaterThan(2);
      count.flights = 0;
      for (let frame = 1; frame <= 30; frame++) shot = aim(frame, shot);
      // A Float32 engine needs more flights to take its rounding out.
      expect(count.flights / 30).toBeLessThan(engine.single ? 3 : 2);
      sim.predictor.launch(ball, shot);
      const end = record(sim, ball, shot.steps).at(shot.steps);
      expect(gap(end, sim.point(9.3, 0)) / sim.unit).toBeLessThan(more.minBounces ? 0.151 : 2e-3);
    },
  );

  it("does not follow a hint that is blocked or breaks the options", () => {
    const { sim, tank, shell, options, shoot, search } = range(engine, 0);
    const hint = sim.predictor.aim(shell, tank, options).toJSON();
    const found = search();
    expect(search({ hint: found })).toMatchObject({ values: found.values, tries: 1 });
    const steep = sim.predictor.aim(shell, tank, { ...options, hint, minElevation: 1.1 });
    expect(Math.atan2(steep.velocity.y, steep.velocity.x)).toBeGreaterThan(1.1 - 1e-6);
    sim.wall(6, 3, 1, 6);
    for (const shot of [
      sim.predictor.aim(shell, tank, { ...options, hint }),
      search({ hint: found }),
    ])
      expect(shoot(shot.velocity)).toBe(true);
  });
});

describe.each(engines)("delay on $name", (engine) => {
  const near = engine.single ? 2e-3 : 1e-7;

  /** A falling ball, and a drone that flies to and fro. */
  function sky() {
    const sim = engine.create();
    const [ball, drone] = [sim.ball(0, 8), sim.ball(9, 0, { type: "kinematic" })];
    sim.predictor.follow(drone, [sim.point(9, 0), sim.point(9, 8)], {
      duration: 1.3,
      loop: "back-and-forth",
    });
    sim.step();
    return { sim, ball, drone, hits: sim.recordHits(ball) };
  }

  it("aims from where the body will be, at where the target will be, and counts down", () => {
    const { sim, ball, drone, hits } = sky();
    const shot = sim.predictor.aim(ball, drone, { delay: 30, by: "impulse" });
    const { impulse, hit } = shot;
    sim.run(10);
    expect([shot.delay, shot.toJSON().delay, shot.exact]).toEqual([20, 20, true]);
    sim.predictor.launch(ball, shot);
    sim.run(20 + hit.step);
    expect([hits[0].step, hits[0].body === drone]).toEqual([30 + hit.step, true]);
    expect(gap(shot.impulse, impulse)).toBeLessThan(near);
  });

  it("asks a function for the steps from now, also when the Shot is checked at its launch", () => {
    for (const live of [true, false]) {
      const { sim, ball } = sky();
      const at = (step) => sim.point(6 + step / 20, 5);
      const first = sim.steps;
      const shot = sim.predictor.aim(ball, (step) => at(step + (live ? sim.steps - first : 0)), {
        delay: 25,
      });
      sim.predictor.launch(ball, shot);
      sim.run(25);
      expect(gap(record(sim, ball, shot.steps).at(shot.steps), at(25 + shot.steps))).toBeLessThan(
        near,
      );
    }
  });

  it("jumps and putts from the moment of the launch", () => {
    const { sim, ball } = sky();
    const jump = sim.predictor.jump(ball, 2 * sim.unit, { delay: 15, by: "impulse" });
    sim.predictor.launch(ball, jump);
    sim.run(15);
    const flight = record(sim, ball, 60);
    expect(
      Math.abs(Math.max(...flight.map(({ y }) => y)) - flight[0].y - 2 * sim.unit),
    ).toBeLessThan(near);

    const table = engine.create({ gravity: [0, 0], sleep: false });
    const puck = table.ball(0, 0, { damping: 2 });
    table.setVelocity(puck, table.speed(0, 5));
    table.predictor.launch(puck, table.predictor.putt(puck, table.point(4, 0), { delay: 20 }));
    table.run(900);
    expect(gap(table.state(puck), table.point(4, 0))).toBeLessThan(near);
  });

  const searchFor = ({ sim, drone }, more) => ({
    vary: (t) => ({ velocity: sim.speed(12, 16 * t - 4) }),
    steps: 70,
    also: [drone],
    score: (path) => gap(path.at(45).position, path.others[0].at(45).position),
    ...more,
  });

  it("makes all tries of a startSearch for one moment, and ends by then with the best that it has", () => {
    const level = sky();
    const { sim, ball } = level;
    const search = sim.predictor.startSearch(ball, searchFor(level, { delay: 20 }));
    for (let frame = 0; frame < 20; frame++) {
      expect(search.advance(2)).toBeUndefined();
      sim.step();
    }
    const shot = search.result;
    expect(shot).toMatchObject({ ok: true, tries: 40, delay: 0, exact: true });
    const twin = sky();
    expect(
      twin.sim.predictor.search(twin.ball, searchFor(twin, { delay: 20, tries: 40 })).values,
    ).toEqual(shot.values);
    const { xy } = shot.path;
    sim.predictor.launch(ball, shot);
    expect(record(sim, ball, 70)[70]).toMatchObject({ x: xy[140], y: xy[141] });
  });

  it("solves a Shot again if the game changes the world during the wait", () => {
    const { sim, tank, shell, options } = range(engine, 0);
    // Arcade takes no steps in a world with nothing that moves.
    sim.crate(-20, 0.4);
    sim.step();
    const hits = sim.recordHits(shell);
    sim.predictor.launch(shell, sim.predictor.aim(shell, tank, { ...options, delay: 10 }));
    sim.run(5);
    sim.wall(6, 3, 1, 6);
    sim.run(200);
    expect(hits[0].body === tank).toBe(true);
  });
});

describe.each(engines)("recipes on $name", (engine) => {
  dear(engine)(
    "the most damaging shot breaks as many blocks as it says, and no sweep breaks more",
    () => {
      const sim = engine.create();
      sim.floor();
      const blocks = [0, 1, 2, 3, 4, 5].map((i) =>
        sim.wall(8 + 0.9 * (i % 3), 1 + 2 * (i >> 1), 0.6, 0.6, { sensor: true }),
      );
      const ball = sim.ball(0, 1);
      let broken = 0;
      sim.predictor.addRule({
        bodies: blocks,
        onHit({ self }, { live }) {
          self.remove();
          broken += live;
        },
      });
      const vary = (t, u) => ({ velocity: sim.speed(4 + 8 * t, 4 + 8 * u) });
      const score = (path) => -path.removed.length;
      const shot = sim.predictor.search(ball, {
        dimensions: 2,
        vary,
        score,
        steps: 150,
        tries: 60,
      });
      for (let i = 0; i < 16; i++) {
        const path = sim.predictor.predict(ball, {
          ...vary((i % 4) / 3, (i >> 2) / 3),
          steps: 150,
        });
        expect(score(path)).toBeGreaterThanOrEqual(shot.score);
      }
      sim.predictor.launch(ball, shot);
      sim.run(150);
      expect([broken, broken > 1]).toEqual([-shot.score, true]);
    },
  );

  it("the angles that score are those for which aim finds a speed", () => {
    const { sim, tank, shell, options, shoot } = range(engine, 5);
    const shots = [0.2, 0.7, 1.15, 1.3].map((elevation) =>
      sim.predictor.aim(shell, tank, { ...options, elevation }),
    );
    expect(shots.map((shot) => shoot((shot.ok ? shot : shot.closest).velocity))).toEqual([
      false,
      false,
      true,
      true,
    ]);
    expect(shots.map(({ ok }) => ok)).toEqual([false, false, true, true]);
  });

  it.skipIf(engine.friction === false)("the platforms that can be reached are landed on", () => {
    const reached = [
      [3, 2],
      [-4, 3],
      [2, 5],
      [14, 1],
    ].map(([x, y]) => {
      const sim = engine.create({ gravity: [0, -25] });
      sim.floor();
      const ledge = sim.wall(x, y - 0.25, 2, 0.5, { restitution: 0, friction: 0.8 });
      const hero = sim.crate(0, 0.4, { friction: 0.8 });
      sim.run(15);
      const jump = sim.predictor.aim(hero, ledge, { land: true, maxVelocity: sim.speed(7, 14) });
      if (!jump.ok) return jump.reason;
      sim.predictor.launch(hero, jump);
      sim.run(jump.hit.step + 120);
      return Math.abs(sim.state(hero).y / sim.unit - y - 0.4) < 0.06;
    });
    expect(reached).toEqual([true, true, "out-of-range", "out-of-range"]);
  });
});

describe.each(engines)("a search whose one try is longer than its budget, on $name", (engine) => {
  it.each(["search", "startSearch"])("goes on with that try in the next call of %s", (call) => {
    const sim = engine.create();
    sim.floor();
    const ball = sim.ball(0, 1);
    const options = () => ({
      vary: (t) => ({ velocity: sim.speed(4 * t, 4) }),
      steps: 80,
      accept: (path) => path.xy[160] > 3 * sim.unit,
    });
    const spread = sim.predictor.startSearch(ball, { ...options(), budget: 1e-6 });
    let [answer, calls] = [undefined, 0];
    for (; !answer?.ok && calls < 2000; calls++)
      answer =
        call === "search"
          ? sim.predictor.search(ball, { ...options(), budget: 1e-6 })
          : spread.advance();
    const whole = sim.predictor.search(ball, options());
    expect([answer.values, answer.exact, answer.path.xy]).toEqual([
      whole.values,
      true,
      whole.path.xy,
    ]);
    expect(calls).toBeGreaterThan(2 * whole.tries);
  });
});

describe.each(engines)("an aim that its budget cuts short, on $name", (engine) => {
  /** A clock that goes on by a millisecond in each flight, so that a budget is a number of flights. */
  function budgeted(aim) {
    const count = counter();
    return (more) => {
      const clock = vi.spyOn(performance, "now").mockImplementation(() => count.flights);
      const answer = aim({ release: count.release, budget: 3.5, ...more });
      clock.mockRestore();
      return answer;
    };
  }

  /** A target behind a slit, which takes many flights to find. */
  function slit() {
    const sim = engine.create();
    for (let y = 0; y < 12; y += 0.5) if (y < 9 || y > 10) sim.peg(5, y, { radius: 0.25 });
    sim.wall(5, 62, 0.5, 100);
    const ball = sim.ball(0, 0, { added: false, radius: 0.2 });
    const target = sim.point(10, 0);
    const aim = (more) =>
      sim.predictor.aim(ball, target, { from: [0, 0], maxSpeed: 25 * sim.speedUnit, ...more });
    return { sim, ball, target, aim, call: budgeted(aim) };
  }

  it("comes to an end with a jump under a roof, in a world that steps meanwhile", () => {
    const sim = engine.create();
    sim.floor();
    sim.wall(0, 2, 40, 0.5);
    const ball = sim.ball(0, 0.3, { restitution: 0 });
    sim.run(60);
    const call = budgeted((more) => sim.predictor.jump(ball, 4 * sim.unit, more));
    let miss = call({ budget: 1.5 });
    expect(miss.endedBy).toBe("budget");
    for (let calls = 0; miss.endedBy && calls < 100; calls++) {
      sim.step();
      miss = call({ budget: 1.5 });
    }
    expect([miss.ok, miss.endedBy, miss.hit?.normal.y]).toEqual([
      false,
      undefined,
      expect.any(Number),
    ]);
  });

  it("goes on in the next call, and comes to a shot that arrives", () => {
    const { sim, ball, target, call } = slit();
    let [shot, calls] = [call(), 1];
    expect(shot.message).toMatch(/budget/);
    expect(shot.endedBy).toBe("budget");
    for (; !shot.ok && calls < 20; calls++) {
      sim.step();
      shot = call();
    }
    expect(shot.ok, shot.message).toBe(true);
    sim.predictor.launch(ball, shot);
    expect(gap(record(sim, ball, shot.steps).at(shot.steps), target) / sim.unit).toBeLessThan(2e-3);
  });

  it("says so when the budget never holds a flight, and not while the search goes on", () => {
    const { aim, call } = slit();
    const answers = Array.from({ length: 10 }, () => call());
    for (let i = 0; i < 10; i++) answers.push(aim({ budget: 1e-6, minSpeed: i / 100 }));
    expect(answers.filter(({ stalled }) => stalled)).toEqual([]);
    const starved = Array.from({ length: 20 }, () => aim({ budget: 1e-6 }));
    expect(starved[0].stalled).toBeUndefined();
    expect(starved.at(-1)).toMatchObject({ endedBy: "budget", stalled: true });
  });

  it("finds a bank shot beside a body that moves", () => {
    const sim = engine.create({ gravity: [0, 0] });
    sim.wall(0, 4, 80, 1);
    const ball = sim.ball(0, 0, { restitution: 1 });
    for (const x of [2, 4, 6]) sim.setVelocity(sim.ball(x, -3), sim.speed(0, -2));
    const options = { minBounces: 1, speed: 15 * sim.speedUnit };
    const call = budgeted((more) =>
      sim.predictor.aim(ball, sim.point(10, 0), { ...options, ...more }),
    );
    let shot = call();
    for (let calls = 0; shot.endedBy && calls < 60; calls++) shot = call();
    expect(shot.ok, shot.message).toBe(true);
  });

  it("starts again in the same call if the shot that it was checking no longer arrives", () => {
    const sim = engine.create();
    sim.wall(0, -1.31, 4, 2);
    const ball = sim.ball(0, 0, { added: false });
    const options = { from: [0, 0], spread: { angle: 0.01 } };
    const call = budgeted((more) =>
      sim.predictor.aim(ball, sim.point(10, 0), { ...options, ...more }),
    );
    expect(call().endedBy).toBe("budget");
    sim.wall(5, 2.5, 1, 1);
    expect(call({ budget: 1e4 }).ok).toBe(true);
  });

  /** A pin that only a roll reaches, and two balls for it, of which the second is too sluggish. */
  function alley() {
    const sim = engine.create();
    sim.floor();
    sim.wall(5, 1.1, 16, 0.4);
    const [ball, sluggish] = [0, 8].map((damping) =>
      sim.ball(0, 0.3, { restitution: 0, friction: 0, damping, added: false }),
    );
    const pin = sim.wall(10, 0.4, 0.4, 0.8);
    const options = {
      from: sim.point(0, 0.3),
      maxVelocity: [15 * sim.speedUnit, 15 * sim.speedUnit],
    };
    const callWith = (body) =>
      budgeted((more) => sim.predictor.aim(body, pin, { ...options, ...more }));
    return { sim, pin, ball, sluggish, callWith };
  }

  it.each(["a wall is built", "another body is aimed", "maxVelocity is lowered"])(
    "gives no shot from an earlier call once %s, wherever that call was cut",
    (change) => {
      const whole = alley();
      let calls = 1;
      for (const call = whole.callWith(whole.ball); !call({ budget: 3.5 }).ok && calls < 400; )
        calls++;
      expect(calls).toBeGreaterThan(1);
      expect(calls).toBeLessThan(400);
      for (let cut = Math.max(1, calls - 4); cut < calls; cut++) {
        const { sim, ball, sluggish, callWith } = alley();
        for (let [i, call] = [0, callWith(ball)]; i < cut; i++) call({ budget: 3.5 });
        if (change === "a wall is built") sim.wall(5, 0.5, 1, 1);
        const call = callWith(change === "another body is aimed" ? sluggish : ball);
        const more = change === "maxVelocity is lowered" && { maxVelocity: [sim.speedUnit / 4, 1] };
        for (let i = 0; i < 8; i++)
          expect(call({ budget: 3.5, ...more }).ok, `cut at ${cut}`).toBe(false);
      }
    },
  );

  it("flies what is left in the world as it is then, and is not sure of what it flew before", () => {
    const { sim, aim, call } = slit();
    let answer = call();
    sim.wall(5, 9.5, 0.5, 3);
    for (let calls = 0; calls < 100 && /budget/.test(answer.message); calls++) answer = call();
    expect([answer.reason, /budget/.test(answer.message)]).toEqual(["not-found", false]);
    expect(aim().ok).toBe(false);
  });
});
