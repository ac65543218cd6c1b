// Work that goes on from call to call. The clock is the tests' own: each reading of it takes 0.1 ms.
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ballPit } from "../support/busy-scenes.js";
import { engines } from "../support/engines.js";
import { castle, poolTable } from "../support/levels.js";
import { agreement, expectExact } from "../support/oracle.js";
import { SCALE } from "../support/random.js";
import { randomLevel, withFlier } from "../support/random-levels.js";

/** A run reads the clock once in each step, so a budget of 2 holds about 20. */
function slowClock() {
  let now = 0;
  vi.stubGlobal("performance", { now: () => (now += 0.1) });
  onTestFinished(() => vi.unstubAllGlobals());
}

const anew = (sim, body, options) => {
  const predictor = sim.createPredictor({ timestep: sim.timestep, trustListeners: true });
  const path = predictor.predict(body, { ...options, budget: undefined, approximate: undefined });
  predictor.dispose();
  return path;
};

/** Plays frames until a budgeted preview is whole, and gives each frame's path. */
function untilWhole(sim, body, options, most = 60) {
  const paths = [];
  while (paths.length < most && (paths.at(-1)?.endedBy ?? "budget") === "budget") {
    sim.step();
    paths.push(sim.predictor.predict(body, options));
  }
  return paths;
}

function expectGrowth(paths, most) {
  const lengths = paths.map(({ steps }) => steps);
  expect(lengths).toEqual(lengths.toSorted((a, b) => a - b));
  expect(paths.length).toBeGreaterThan(2);
  expect(paths.length).toBeLessThanOrEqual(most);
}

describe.each(engines)("a kept run on $name", (engine) => {
  function table() {
    const sim = engine.create({ gravity: [0, 0] });
    const { movers, shot } = poolTable(sim, 3);
    const cue = sim.ball(-5, 0.1);
    // Rapier 0.19 takes over two seconds to put a body to sleep.
    sim.run(150);
    return { sim, cue, movers, shot: { ...shot(0), steps: 100 }, predictor: sim.predictor };
  }

  /** Each run describes its body anew. */
  const isSameRun = (a, b) => a.stepper === b.stepper;

  it("answers the same call again, and two calls in each frame, and is still the engine's", () => {
    const { sim, cue, shot, predictor } = table();
    const other = { ...shot, velocity: sim.speed(12, 0.1) };
    const first = [shot, other].map((each) => predictor.predict(cue, each));
    sim.run(3);
    const later = [shot, other].map((each) => predictor.predict(cue, { ...each }));
    expect(later.map((path, i) => isSameRun(path, first[i]))).toEqual([true, true]);
    later[0].xy.fill(0);
    later[0].hits[0].point.x = Number.NaN;
    expect(predictor.predict(cue, shot).hits[0].point).toEqual(first[0].hits[0].point);
    expect(isSameRun(expectExact(sim, cue, shot), first[0])).toBe(true);
  });

  const changes = {
    "a moved body": ({ sim, movers }) => sim.move(movers[0], sim.point(3, 0.2)),
    "a removed body": ({ sim, movers }) => sim.remove(movers[0]),
    "a new wall": ({ sim }) => sim.wall(0, 0, 0.5, 2),
    "a body's mass": ({ sim, movers }) => sim.setMass(movers[0], 9 * sim.mass(movers[0])),
    gravity: ({ sim }) => sim.setGravity(0, -1),
    "a new rule": ({ sim, predictor, cue }) =>
      predictor.addRule({
        bodies: [cue],
        beforeStep: (self) => self.applyForce(sim.forceFor(cue, 0, 1)),
      }),
  };

  it.each(Object.keys(changes))("is dropped for %s", (name) => {
    const game = table();
    const { sim, cue, shot, predictor } = game;
    const before = predictor.predict(cue, shot);
    changes[name](game);
    sim.step();
    expect(expectExact(sim, cue, shot).xy).not.toEqual(before.xy);
  });

  const readers = {
    until: (_, flag) => ({ until: ({ step }) => flag.on && step > 70 }),
    solidAt: ({ sim }, flag) => ({ solidAt: ({ x }) => flag.on && x > sim.unit }),
    ignore: ({ movers }, flag) => ({ ignore: (body) => flag.on && body === movers[0] }),
    contactRule: (_, flag) => ({ contactRule: () => flag.on && "pass" }),
    forceEachStep: ({ sim, cue }, flag) => ({
      forceEachStep: () => sim.forceFor(cue, 0, flag.on ? 1 : 0.01),
    }),
    rules: ({ movers }, flag) => ({
      rules: [{ bodies: movers, onHit: ({ other }) => flag.on && other.setVelocity([0, 0]) }],
    }),
  };

  it.each(Object.keys(readers))("asks %s again, since it may read the game's variables", (name) => {
    const game = table();
    const { sim, cue, shot, predictor } = game;
    const flag = { on: false };
    const options = () => ({ ...shot, ...readers[name](game, flag) });
    const before = predictor.predict(cue, options());
    sim.step();
    expect(isSameRun(predictor.predict(cue, options()), before)).toBe(true);
    flag.on = true;
    const after = predictor.predict(cue, options());
    expect(after.xy).not.toEqual(before.xy);
    expect(after.xy).toEqual(anew(sim, cue, options()).xy);
  });

  it("grows under a budget while the world steps, and ends as the engine's", () => {
    const { sim, cue, shot } = table();
    slowClock();
    const options = { ...shot, budget: 2 };
    const paths = untilWhole(sim, cue, options);
    expectGrowth(paths, 16);
    const whole = paths.at(-1);
    for (const path of paths) expect(path.xy).toEqual(whole.xy.subarray(0, path.xy.length));
    expect(isSameRun(expectExact(sim, cue, options), whole)).toBe(true);
  });

  it("can be disposed in mid-run, and leaves the world as it was", () => {
    const { sim, cue, shot, predictor } = table();
    slowClock();
    const whole = anew(sim, cue, shot);
    expect(predictor.predict(cue, { ...shot, budget: 2 }).endedBy).toBe("budget");
    predictor.dispose();
    sim.createPredictor({ timestep: sim.timestep }).launch(cue, shot);
    expect(agreement(sim, whole)).toBeGreaterThanOrEqual(whole.exactSteps);
  });

  it("becomes exact, without shrinking, once a world that trembled has come to rest", () => {
    const { sim, cue, shot, movers } = table();
    slowClock();
    const options = { ...shot, budget: 2, approximate: true };
    sim.predictor.predict(cue, options);
    sim.move(movers[0], sim.point(3.001, 0));
    expect(untilWhole(sim, cue, options).at(-1).doubts[0].cause).toBe("approximate");
    sim.run(150);
    for (let frame = 0; frame < 20; frame++) expect(untilWhole(sim, cue, options).length).toBe(1);
    expectExact(sim, cue, options);
  });

  describe("in a stack that stays awake, beside far movers", () => {
    function level() {
      const sim = engine.create({ sleep: false });
      const { movers, shot } = castle(sim, { columns: 2, rows: 3 });
      ballPit(sim, 200, 3);
      const ball = sim.ball(0, 50, { added: false });
      slowClock();
      return { sim, ball, movers, options: { ...shot(0), steps: 130, budget: 2 } };
    }

    it("says that the budget is too small, without approximate", () => {
      const { sim, ball, options } = level();
      const paths = untilWhole(sim, ball, options, 40);
      expect([paths[0].stalled, paths.at(-1).stalled]).toEqual([false, true]);
    });

    it("grows with approximate, and vouches only for true steps", () => {
      const { sim, ball, movers, options } = level();
      options.approximate = true;
      const paths = untilWhole(sim, ball, options);
      expectGrowth(paths, 30);
      const later = Array.from({ length: 30 }, () => untilWhole(sim, ball, options)).flat();
      const path = later.at(-1);
      expect([later.length, isSameRun(path, paths.at(-1))]).toEqual([30, true]);
      expect(movers).toContain(path.hits[0].body);
      expect(path.doubts[0]).toMatchObject({ cause: "approximate", step: path.exactSteps + 1 });
      sim.predictor.launch(ball, options);
      expect(agreement(sim, path)).toBeGreaterThanOrEqual(path.exactSteps);
      if (engine.family !== "arcade" && engine.exact !== false)
        expect(path.exactSteps).toBeGreaterThan(0.7 * path.hits[0].step);
    });

    it("grows with approximate while the game walks a far body, and a rule covers another", () => {
      const { sim, ball, options } = level();
      sim.wall(-150, -1, 60, 2);
      const [walker, ruled] = [sim.crate(-150, 0.4), sim.crate(-170, 0.4)];
      sim.predictor.addRule({ bodies: [ruled], beforeStep: (self) => self.applyForce([0, 0]) });
      const step = sim.step.bind(sim);
      sim.step = () => {
        sim.setVelocity(walker, sim.speed(2, 0));
        step();
      };
      sim.run(10);
      expectGrowth(untilWhole(sim, ball, { ...options, approximate: true }), 30);
    });

    it("is true wherever the budget cuts it, also as the stack joins late", () => {
      const { sim, ball, options } = level();
      for (let frame = 0; frame < 25; frame++) {
        sim.step();
        const launch = {
          ...options,
          from: sim.point(10, 1),
          velocity: sim.speed(9 + frame / 500, -2),
        };
        const path = sim.predictor.predict(ball, {
          ...launch,
          budget: frame < 3 ? 1e6 : 3 + frame,
        });
        const { xy } = anew(sim, ball, { ...launch, steps: path.exactSteps });
        expect(path.xy.subarray(0, xy.length)).toEqual(xy);
      }
    });

    it("starts again with approximate when the game takes a crate away", () => {
      const { sim, ball, options } = level();
      options.approximate = true;
      const { body } = untilWhole(sim, ball, options).at(-1).hits[0];
      sim.remove(body);
      expect(sim.predictor.predict(ball, options).hits.map((hit) => hit.body)).not.toContain(body);
    });
  });

  it.each([0, 1])(
    "goes on with a search's try that is longer than its budget, under %i what-ifs",
    (count) => {
      const { sim, cue, shot } = table();
      slowClock();
      const { steps, ...launch } = shot;
      const rules = [
        { bodies: [cue], beforeStep: (self, { step }) => step === 60 && self.setVelocity([0, 0]) },
      ].slice(0, count);
      const search = sim.predictor.startSearch(cue, {
        vary: () => launch,
        accept: () => true,
        steps,
        rules,
      });
      let frames = 0;
      for (; !search.advance({ budget: 2 }) && frames < 80; frames++) sim.step();
      expect([frames > 2, search.result.exact]).toEqual([true, engine.exact !== false]);
      expect(search.result.path.xy).toEqual(anew(sim, cue, { ...shot, rules }).xy);
    },
  );

  it("gives a body that flies through a random level its true path in every frame", () => {
    let exact = 0;
    const seeds = Array.from({ length: 6 * SCALE }, (_, seed) => seed);
    for (const seed of seeds) {
      const build = withFlier(randomLevel(seed));
      const sim = engine.create(build.world);
      const { flier, play } = build(sim);
      const flown = [];
      const paths = Array.from({ length: 130 }, (_, frame) => {
        play?.(frame);
        sim.step();
        flown.push(sim.state(flier).x, sim.state(flier).y);
        return frame < 50 ? [sim.predictor.predict(flier, { steps: 80 })] : [];
      }).flat();
      // Nothing can foresee a walker's first steps.
      for (const [frame, { xy, exactSteps }] of [...paths.entries()].slice(4)) {
        const length = 2 * (exactSteps + 1);
        const real = flown.slice(2 * frame, 2 * frame + length);
        expect([...xy.subarray(0, length)], `seed ${seed}, frame ${frame}`).toEqual(real);
      }
      exact += paths.at(-1).exactSteps === 80;
    }
    if (engine.exact !== false) expect(exact).toBeGreaterThan(seeds.length / 2);
  });

  it.skipIf(engine.sleep === false)("is not burdened by far sleepers", () => {
    const sim = engine.create({ sleep: true });
    const { shot } = castle(sim, { columns: 2, rows: 2 });
    sim.wall(-1000, -1, 500, 2);
    for (let i = 0; i < 300; i++) sim.crate(-780 - 1.5 * i, 0.4);
    const ball = sim.ball(0, 50, { added: false });
    const { predictor } = sim;
    sim.run(200);
    const long = { ...shot(0), velocity: sim.speed(14.5, 7), steps: 3600, also: "moved" };
    const moved = [0, 1].map(() => predictor.predict(ball, long).others.length);
    slowClock();
    const paths = untilWhole(sim, ball, { ...shot(0), steps: 400, budget: 2 });
    expect([moved.every(Boolean), paths.at(-1).steps]).toEqual([true, 400]);
  });

  it("gives a body in flight its true path in every frame, under forceEachStep too", () => {
    for (const wind of [0, 2]) {
      const sim = engine.create();
      sim.floor();
      const ball = sim.ball(0, 3, { restitution: 0.8 });
      sim.ball(40, 3);
      const force = wind ? sim.forceFor(ball, wind, 0) : undefined;
      const blow = () => force && sim.applyForce(ball, force);
      const path = Array.from({ length: 12 }, () => {
        blow();
        sim.step();
        return sim.predictor.predict(ball, { steps: 80, forceEachStep: force });
      }).at(-1);
      expect([path.hits.length > 0, agreement(sim, path, blow), path.exactSteps]).toEqual([
        true,
        80,
        80,
      ]);
    }
  });
});
