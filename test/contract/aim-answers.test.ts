// What a Shot and a Miss claim.
import { describe, expect, it } from "vitest";
import { dear, howMany, isFull, someOf } from "../support/aim-problems.js";
import { engines } from "../support/engines.js";
import { expectError, gap, record } from "../support/oracle.js";
import { seeded } from "../support/random.js";

const length = ({ x, y }) => Math.hypot(x, y);

/** Launches a shot in the real engine. Gives its flight and its begin-contact events after step 1. */
function fire(sim, body, shot, extra = 0, beforeStep = undefined) {
  expect(shot.ok, shot.message).toBe(true);
  const events = sim.recordHits(body);
  sim.predictor.launch(body, shot);
  const flight = record(sim, body, shot.steps + extra, beforeStep);
  return { flight, events, hits: events.filter((hit) => hit.step > 1) };
}

describe.each(engines)("shots that exist on $name", (engine) => {
  const near = engine.single ? 2e-3 : 1e-7;

  it("never denies a shot at what a real throw has hit, and finds 95% of them, narrow ones included", () => {
    const level = (seed) => {
      const random = seeded(seed);
      const sim = engine.create();
      const walls = Array.from({ length: 7 }, () => {
        const [x, y, width, height] = [
          [3, 16],
          [0, 8],
          [0.5, 3],
          [0.5, 4],
        ].map((range) => random.between(...range));
        return sim.wall(x, y, width, height, { angle: seed % 2 ? random.between(-1, 1) : 0 });
      });
      return { sim, random, walls, body: sim.ball(0, 1.5, { damping: 0.1 }) };
    };
    const found = [];
    // In these the only shots, on some engines, land beside the point, round its corner or through a slit.
    const narrow = someOf(
      [
        470, 494, 863, 1227, 1286, 566, 714, 858, 1516, 1780, 2368, 2661, 2935, 4165, 4643, 5967,
        6854, 9975, 15807,
      ],
      4,
    );
    for (let i = 0; found.length < narrow.length + howMany(6, 24); i++) {
      const seed = narrow[i] ?? i - narrow.length;
      const known = level(seed);
      const [elevation, speed] = [
        known.random.between(0.2, 1.4),
        known.random.between(9, 17) * known.sim.speedUnit,
      ];
      const velocity = [speed * Math.cos(elevation), speed * Math.sin(elevation)];
      const [place] = known.sim.predictor.predict(known.body, { velocity, maxHits: 1 }).hits;
      if (!place || place.step < 5) continue;
      const [hit] = fire(known.sim, known.body, { ok: true, velocity, steps: place.step }).hits;

      const { sim, body, walls } = level(seed);
      const wall = walls[known.walls.indexOf(hit.body)];
      const options = [{ speed }, { elevation }, { maxSpeed: 1.02 * speed }][seed % 3];
      const shot = sim.predictor.aim(body, seed % 4 < 2 ? wall : place.point, options);
      found.push(shot.ok);
      if (!shot.ok) expect(shot.reason, `seed ${seed}`).toBe("not-found");
      else if (shot.hit) {
        const { hits, events } = fire(sim, body, shot, 3);
        expect((shot.hit.step > 1 ? hits : events)[0].step, `seed ${seed}`).toBe(shot.hit.step);
      }
    }
    expect(found.filter(Boolean).length / found.length).toBeGreaterThan(0.95);
  });

  it("hands ignore and collide on to predict", () => {
    const sim = engine.create();
    const [wall, body, target] = [sim.wall(3, 0, 1, 40), sim.ball(0, 0), sim.point(8, 0)];
    for (const options of [
      { ignore: [wall] },
      { ignore: (each) => each === wall },
      { collide: false },
    ]) {
      const shot = sim.predictor.aim(body, target, options);
      expect(gap(sim.predictor.predict(body, shot).at(shot.steps).position, target)).toBeLessThan(
        near,
      );
    }
  });

  it.each(["point", "body"])("comes down on a one-way platform given as a %s", (kind) => {
    const sim = engine.create();
    const [platform, body] = [sim.wall(1.5, 3, 5, 0.3), sim.ball(0, 0)];
    const contactRule = ({ first, passing, state }) =>
      (first ? state.velocity.y > 0 : passing) && "pass";
    const shot = sim.predictor.aim(body, kind === "body" ? platform : sim.point(1.5, 3.15), {
      contactRule,
    });
    sim.oneWay(platform, () => sim.state(body).vy > 0 || sim.state(body).y < 3.2 * sim.unit);
    const { flight } = fire(sim, body, shot, 6);
    expect(shot.hit).toMatchObject({ solid: true });
    expect(flight[shot.hit.step - 1].vy).toBeLessThan(0);
    expect(flight[shot.hit.step + 3].y / sim.unit).toBeGreaterThan(3.35);
  });

  it("counts passing into a body that a rule always lets through", () => {
    const sim = engine.create();
    const [ghost, body] = [sim.wall(6, 0, 1, 2), sim.ball(0, 0)];
    expect(sim.predictor.aim(body, ghost, { contactRule: () => "pass" }).hit.solid).toBe(false);
  });

  it("reaches points just above the ground", () => {
    for (let x = 3; x < 7; x += 0.5) {
      for (const kind of ["apex", "elevation"]) {
        const sim = engine.create();
        sim.floor();
        const [body, target] = [sim.ball(0, 1.5, { radius: 0.26 }), sim.point(x, 0.3)];
        const shot = sim.predictor.aim(
          body,
          target,
          kind === "apex" ? { apex: 7 * sim.unit } : { elevation: 1 },
        );
        const miss = gap(fire(sim, body, shot).flight.at(shot.steps), target);
        expect(miss).toBeCloseTo(shot.miss, 6);
        expect(miss / sim.unit).toBeLessThan(0.2);
      }
    }
  });

  it("does not take a hit far behind a surface for a landing on it", () => {
    for (const limit of ["speed", "maxSpeed"]) {
      for (let speed = 7; speed < 10; speed += 0.5) {
        const sim = engine.create();
        sim.wall(10, 6, 6, 0.5);
        sim.wall(10, 2.875, 0.4, 5.75);
        const options = { [limit]: speed * sim.speedUnit };
        // Even straight up, such a shot stays below the platform's top.
        expect(sim.predictor.aim(sim.ball(8, 1), sim.point(10, 6.25), options).ok).toBe(false);
      }
    }
    const sim = engine.create();
    sim.floor();
    sim.wall(10, 4, 1, 8);
    const shot = sim.predictor.aim(sim.ball(0, 1), sim.point(10.5, 0.5), { elevation: 0.3 });
    expect(shot.ok).toBe(false);
  });

  /** Expects each shot that is ok to touch its target in the real engine, and gives how many were. */
  function countTouches(count, problem) {
    let found = 0;
    for (let i = 0; i < count; i++) {
      const sim = engine.create();
      const { target, options, radius = 0.1 } = problem(sim, i);
      const body = sim.ball(0, 1, { radius });
      const { predictor } = sim;
      sim.step();
      const shot = predictor.aim(body, target, options);
      if (!shot.ok) continue;
      const { events } = fire(sim, body, shot, 5);
      expect(
        events.some((hit) => hit.body === target),
        `problem ${i}`,
      ).toBe(true);
      found++;
    }
    return found;
  }

  dear(engine)("does not take skipping a small or a fast body for touching it", () => {
    const coin = (sim, i) => ({
      target: sim.peg(10 + 0.037 * i, 3, { radius: 0.15, sensor: true }),
      options: { speed: 50 * sim.speedUnit },
    });
    const drone = (sim, i) => {
      const target = sim.ball(40 + 0.13 * i, 8, { radius: 0.15 });
      sim.setVelocity(target, sim.speed(-30, 0));
      return { target, options: { speed: 30 * sim.speedUnit } };
    };
    expect([countTouches(20, coin) > 0, countTouches(12, drone) > 0]).toEqual([true, true]);
  });

  it("does not take passing through the middle of a hollow body for touching it", () => {
    const bowl = (sim, i) => ({
      target: sim.terrain(8 + i, [6, 0, 0, 0, 0, 0, 0, 6]),
      options: { apex: 9 * sim.unit },
    });
    expect(countTouches(3, bowl)).toBeGreaterThan(0);
  });

  dear(engine)("does not call a putt blocked by a ball that it could push aside", () => {
    const reasonWith = (type) => {
      const sim = engine.create({ gravity: [0, 0] });
      const body = sim.ball(0, 0, { damping: 1 });
      sim.ball(3, 0, { damping: 1, type });
      return sim.predictor.putt(body, sim.point(6, 0)).reason;
    };
    expect(reasonWith("static")).toBe("blocked");
    expect(reasonWith("dynamic")).not.toBe("blocked");
  });

  dear(engine)("does not take landing on terrain beside a body for touching it", () => {
    const mine = (depth) => (sim) => ({
      target: sim.peg(10, -depth, { radius: 0.15 }),
      radius: 0.3,
      options: { solidAt: ({ y }, radius) => y < radius },
    });
    expect([countTouches(1, mine(-0.15)), countTouches(1, mine(0.4))]).toEqual([1, 0]);
  });

  it("counts a bounce in the first step", () => {
    const sim = engine.create({ gravity: [0, 0] });
    for (const side of [-1, 1]) {
      sim.wall(0, 5 + 5.5 * side, 18, 1, { restitution: 0.9 });
      sim.wall(8.5 * side, 5, 1, 12, { restitution: 0.9 });
    }
    const body = sim.ball(-7.68, 5, { restitution: 0.9 });
    const options = { bounces: 1, minBounces: 1, speed: 15 * sim.speedUnit };
    const shots = [1, 3, 7, 9]
      .map((y) => sim.predictor.aim(body, sim.point(2, y), options))
      .filter(({ ok }) => ok);
    expect(shots.length).toBeGreaterThan(0);
    for (const shot of shots) expect(sim.predictor.predict(body, shot).hits.length).toBe(1);
  });

  it("does not call a target shut in that comes out and goes back", () => {
    const sim = engine.create();
    for (const side of [-1, 1]) {
      sim.wall(3, 2 + 2 * side, 4, 0.4);
      sim.wall(3 + 2 * side, 2, 0.4, 4.4);
    }
    const target = sim.ball(3, 1, { type: "kinematic" });
    const route = [sim.point(3, 1), sim.point(3, 5.5)];
    sim.predictor.follow(target, route, { duration: 1.5, loop: "back-and-forth" });
    const body = sim.ball(-1, 3, { radius: 0.2 });
    expect(sim.predictor.aim(body, target, { duration: 1.5 }).ok).toBe(true);
    expect(sim.predictor.aim(body, target).reason).not.toBe("blocked");
  });

  it("lands fast on a floor of tiles", () => {
    const random = seeded(5);
    const sim = engine.create();
    for (let x = -12; x < 18; x++) sim.wall(x, -0.5, 1, 1);
    const body = sim.ball(-10, 10, { radius: 0.15 });
    for (let i = 0; i < howMany(6, 20); i++) {
      const target = sim.point(random.between(0, 15), 0);
      const pose = { from: sim.point(-10, 10), angle: 0, angularVelocity: 0 };
      const shot = sim.predictor.aim(body, target, {
        ...pose,
        speed: random.between(15, 30) * sim.speedUnit,
      });
      const { flight, hits } = fire(sim, body, shot, 3);
      expect(gap(flight[hits[0].step - 1], target) / sim.unit).toBeLessThan(0.9);
    }
  });

  it.each([{}, { elevation: 0.3 }])(
    "touches the open edge of a body whose centre is hidden: %o",
    (options) => {
      const sim = engine.create();
      const tall = sim.wall(12, 0, 1, 12);
      sim.wall(12, 1.6, 4, 10);
      const body = sim.ball(0, -4);
      const { hits } = fire(sim, body, sim.predictor.aim(body, tall, options), 3);
      expect(hits[0].body === tall).toBe(true);
    },
  );

  it("touches a body whose centre is just out of range", () => {
    const sim = engine.create();
    const [tank, body] = [sim.wall(12, 0, 3, 2), sim.ball(0, 0)];
    const maxSpeed =
      0.94 * length(sim.predictor.aim(body, sim.point(12, 0), { collide: false }).velocity);
    expect(sim.predictor.aim(body, tank, { maxSpeed: 0.8 * maxSpeed }).reason).toBe("out-of-range");
    const shot = sim.predictor.aim(body, tank, { maxSpeed });
    expect(fire(sim, body, shot, 3).hits[0].body === tank).toBe(true);
  });

  dear(engine)("leaves the ground steeply into a head wind, and backward in a tail wind", () => {
    const throws = [
      [1.5, -0.5],
      [1.45, -0.5],
      [1.55, -0.05],
      [1.4, -1],
      [1.3, -2],
      [1.62, 3],
      [1.9, 6],
    ];
    for (const [elevation, wind] of throws) {
      for (const shape of ["ball", "crate"]) {
        const [known, ours] = [0, 1].map(() => {
          const sim = engine.create();
          sim.floor();
          const body = sim[shape](0, shape === "ball" ? 0.3 : 0.4);
          sim.run(40);
          const force = sim.forceFor(body, wind, 0);
          return { sim, body, force, blow: () => sim.applyForce(body, force) };
        });
        const velocity = known.sim.speed(12 * Math.cos(elevation), 12 * Math.sin(elevation));
        const { x, y } = fire(
          known.sim,
          known.body,
          { ok: true, velocity, steps: 110 },
          0,
          known.blow,
        ).flight[110];
        if (x < 0.01) continue;
        const { sim, body, force, blow } = ours;
        const shot = sim.predictor.aim(body, [x, y], { elevation, forceEachStep: force });
        expect(shot.ok, `${shape} at ${elevation}: ${shot.message}`).toBe(true);
        expect(Math.atan2(shot.velocity.y, shot.velocity.x)).toBeCloseTo(elevation, 9);
        expect(gap(fire(sim, body, shot, 0, blow).flight.at(shot.steps), { x, y })).toBeLessThan(
          near,
        );
      }
    }
  });

  it("fires a shell that is not in the world yet from a tank's barrel, over a hill", () => {
    const sim = engine.create();
    sim.floor();
    sim.wall(0, 0.5, 2, 1);
    sim.wall(12, 4, 3, 8);
    const [enemy, shell] = [
      sim.wall(20, 0.3, 0.6, 0.6),
      sim.ball(0, 0, { radius: 0.1, added: false }),
    ];
    const pivot = sim.point(0, 1.2);
    const shot = sim.predictor.aim(shell, enemy, { from: pivot, barrel: 1.5 * sim.unit });
    expect(gap(shot.from, pivot) / sim.unit).toBeCloseTo(1.5, 6);
    expect(fire(sim, shell, shot, 3).hits[0].body === enemy).toBe(true);
  });

  it("takes as long as maxSpeed needs where there is no gravity", () => {
    const sim = engine.create({ gravity: [0, 0], sleep: false });
    const [body, target] = [sim.ball(0, 0), sim.point(12, 0)];
    const shot = sim.predictor.aim(body, target, { maxSpeed: sim.speedUnit });
    expect(shot.time).toBeCloseTo(12, 3);
    expect(gap(fire(sim, body, shot).flight.at(shot.steps), target)).toBeLessThan(near);
  });

  it("goes over a wall that takes a flight of 15 seconds", () => {
    const sim = engine.create();
    sim.wall(10, 0, 1, 560);
    const [body, target] = [sim.ball(0, 0), sim.point(20, 0)];
    const shot = sim.predictor.aim(body, target);
    expect(fire(sim, body, shot).hits).toEqual([]);
  });

  dear(engine)("finds the same shot through a window whatever moves far away", () => {
    const [quiet, busy] = [0, 15].map((movers) => {
      const sim = engine.create();
      sim.wall(0, 106.45, 0.6, 200);
      sim.wall(0, -4.45, 0.6, 20);
      const body = sim.ball(-10, 0, { radius: 0.2 });
      for (let i = 0; i < movers; i++) sim.ball(1000 + 3 * i, 0);
      return sim.predictor.aim(body, sim.point(10, 0));
    });
    expect(quiet.ok).toBe(true);
    expect(busy).toEqual(quiet);
  });
});

describe.each(engines)("a Miss on $name", (engine) => {
  it("has numbers with which the shot is then found, and a rounded message", () => {
    const sim = engine.create();
    const body = sim.ball(0, 0, { damping: 0.2 });
    const aim = (options, y = 4) => sim.predictor.aim(body, sim.point(9, y), options);
    const slow = (10 / 3) * sim.speedUnit;
    const [weak, limited] = [aim({ speed: slow }), aim({ maxSpeed: slow, apex: 6 * sim.unit })];
    expect([weak.maxSpeed, limited.maxSpeed, weak.distance]).toEqual([
      slow,
      slow,
      weak.closest.miss,
    ]);
    expect(aim({ speed: weak.neededSpeed }).ok).toBe(true);
    expect(aim({ maxSpeed: limited.neededSpeed, apex: 6 * sim.unit }).ok).toBe(true);
    const [flat, low] = [aim({ elevation: 1 / 3 }), aim({ steps: 80, maxElevation: Math.PI / 6 })];
    expect(aim({ elevation: flat.neededElevation }).ok).toBe(true);
    expect(aim({ steps: 80, maxElevation: low.neededElevation }).ok).toBe(true);
    const below = aim({ apex: "target" }, -3);
    expect([below.message, below.distance]).toEqual([
      expect.stringMatching(/not above the start\.$/),
      undefined,
    ]);
    expect(aim({ apex: 2 * sim.unit }).message).toMatch(/higher than the apex/);
    expect(aim({ arrival: 0.1 }, -6).message).toMatch(/straight line/);
    expect(aim({ steps: 80, minSpeed: 30 * sim.speedUnit }).message).toMatch(/minSpeed/);
    const jump = sim.predictor.jump(body, 5 * sim.unit, { maxSpeed: slow });
    expect(jump.neededSpeed).toBeCloseTo(
      length(sim.predictor.jump(body, 5 * sim.unit).velocity),
      4,
    );
    for (const miss of [weak, limited, flat, low, below, jump]) {
      expect([miss.reason, /\d{6}|e-\d/.test(miss.message)], miss.message).toEqual([
        "out-of-range",
        false,
      ]);
    }
    expectError("conflict", /minSpeed/, () => aim({ minSpeed: 3, maxSpeed: 2 }));
    expectError("bad-input", /maxVelocity.*at least 0/, () => aim({ maxVelocity: [7, -14] }));
    expectError("bad-input", /barrel/, () => aim({ barrel: -1 }));
    expect(aim({ maxVelocity: [4 * sim.speedUnit, Infinity] }).velocity.x).toBeLessThanOrEqual(
      4 * sim.speedUnit,
    );
  });

  it("is not-found, with the closest shot, when the budget runs out", () => {
    const sim = engine.create();
    sim.floor();
    sim.wall(5, 4, 1, 8);
    const [body, target] = [sim.ball(0, 1), sim.point(10, 1)];
    const miss = sim.predictor.aim(body, target, { budget: 1e-6 });
    expect([miss.reason, miss.message, miss.closest.ok]).toEqual([
      "not-found",
      expect.stringMatching(/budget/),
      false,
    ]);
    expect(sim.predictor.aim(body, target, { budget: 1e6 })).toEqual(
      sim.predictor.aim(body, target),
    );
  });

  it.skipIf(engine.joints === false || (!isFull && engine !== engines[0]))(
    "names the joint that holds a body, after few flights",
    () => {
      const sim = engine.create();
      const body = sim.ball(0, 0);
      sim.join(sim.peg(0, 2), body, false);
      let steps = 0;
      const release = () => ++steps < 0;
      const miss = sim.predictor.aim(body, sim.point(8, 1), { release, speed: 10 * sim.speedUnit });
      expect([miss.reason, miss.message]).toEqual(["not-found", expect.stringMatching(/joint/)]);
      expect(steps).toBeLessThan(40_000);
    },
  );
});

describe.each(engines.filter(({ fixedStep }) => !fixedStep))(
  "aim and the real timestep on $name",
  (engine) => {
    /** A world whose frames take 18 to 30 ms, with a predictor that is told no timestep. */
    function uneven(build) {
      const random = seeded(1);
      const sim = engine.create();
      const { timestep } = sim;
      const scene = build(sim);
      const body = sim.ball(0, 0, { added: false, restitution: 0.8 });
      sim.ownPredictor = sim.createPredictor({});
      const vary = () => {
        sim.timestep = timestep * 60 * random.between(0.018, 0.03);
      };
      for (let i = 0; i < 80; i++) {
        vary();
        sim.step();
      }
      return { sim, body, vary, scene };
    }

    it("refuses a shot that holds only under a timestep that the game does not use", () => {
      const sim = engine.create();
      const body = sim.ball(0, 0);
      expect(sim.predictor.aim(body, sim.point(20, 3)).exact).toBe(true);
      sim.timestep *= 2;
      sim.run(10);
      for (const miss of [
        sim.predictor.aim(body, sim.point(20, 3)),
        sim.predictor.jump(body, sim.unit),
      ]) {
        expect([miss.reason, miss.message]).toEqual([
          "timestep",
          expect.stringMatching(/16\.667 ms.*33\.333 ms/),
        ]);
      }
    });

    it("serves a game whose step varies, and says that the shot is not exact", () => {
      const { sim, body, vary, scene: crate } = uneven((each) => each.wall(9, 1, 1, 1));
      const shot = sim.predictor.aim(body, crate, { from: [0, 0] });
      expect(shot.exact).toBe(false);
      expect(fire(sim, body, shot, 10, vary).hits[0].body === crate).toBe(true);
      const tight = sim.predictor.aim(body, sim.point(5, 5), {
        from: [0, 0],
        tolerance: 1e-3 * sim.unit,
      });
      expect([tight.reason, tight.closest.ok]).toEqual(["timestep", false]);
    });

    dear(engine)("gives no ok for a bank shot off pegs that an uneven step would spoil", () => {
      const reasons = [];
      for (let x = -1; x <= 1; x += 2) {
        const { sim, body, vary } = uneven((each) => {
          for (let i = 0; i < 21; i++)
            each.peg(
              1.3 * ((i % 7) - 3) + 0.65 * (Math.floor(i / 7) % 2),
              -2 - 1.3 * Math.floor(i / 7),
            );
        });
        const target = sim.point(x, -8);
        const shot = sim.predictor.aim(body, target, { from: [0, 0], minBounces: 3, bounces: 8 });
        reasons.push(shot.reason);
        if (!shot.ok) continue;
        const { flight } = fire(sim, body, shot, 20, vary);
        expect(Math.min(...flight.map((state) => gap(state, target))) / sim.unit).toBeLessThan(0.6);
      }
      expect(reasons).toContain("timestep");
    });
  },
);
