import { describe, expect, it } from "vitest";
import { dear, howMany, isFull, someOf } from "../support/aim-problems.js";
import { ballPit } from "../support/busy-scenes.js";
import { engines } from "../support/engines.js";
import { expectError, gap } from "../support/oracle.js";
import {
  grenade,
  grenadeAmongBlocks,
  grenadeAmongRocks,
  grenadeOnSlabs,
  hillPutt,
  pot,
} from "../support/outcome-problems.js";
import { SCALE } from "../support/random.js";

/** Expects the outcome to come about in the real engine in a share of seeded problems, and after every `ok`. */
function expectSolved(engine, problem, share, { count = howMany(3, 40), tries = 200 } = {}) {
  let solved = 0;
  for (let seed = 0; seed < count; seed++) {
    const { sim, ball, options, play } = problem(engine, seed);
    const shot = sim.predictor.search(ball, { ...options, tries });
    if (!shot.ok) continue;
    expect(play(shot), `seed ${seed}`).toBe(true);
    if (engine.exact !== false) expect(shot.exact, `seed ${seed}`).toBe(true);
    solved++;
  }
  if (SCALE > 1) console.info(engine.name, `${problem.name}: ${solved} of ${count}`);
  expect(solved / count).toBeGreaterThanOrEqual(share);
}

/** A throw over a floor, whose arguments are its two speeds and the height that it starts from. */
function range(engine, steps = 40) {
  const sim = engine.create();
  sim.floor();
  const ball = sim.ball(0, 1, { added: false });
  const vary = (t, u = 0.5, v = 0.5) => ({
    from: sim.point(0, 3 + 4 * v),
    velocity: sim.speed(10 * t, 10 * u),
  });
  const endOf = (path) => path.at(path.steps).position;
  const toward = (x, y) => (path) => gap(endOf(path), sim.point(x, y)) / sim.unit;
  const search = (options) => sim.predictor.search(ball, { vary, steps, ...options });
  const start = (options) => sim.predictor.startSearch(ball, { vary, steps, ...options });
  const land = (shot) => {
    sim.predictor.launch(ball, shot);
    sim.run(shot.steps);
    return sim.state(ball);
  };
  return { sim, ball, vary, endOf, toward, search, start, land };
}

describe.each(engines)("search with a score on $name", (engine) => {
  const hilly = it.skipIf(engine.slopes === false);

  dear(engine)(
    "leaves a grenade within 0.1 m of the enemy within 200 tries, in 90% of problems on hills",
    () => {
      expectSolved(engine, grenade, 0.9);
    },
  );

  it.runIf(engine.family === "p2")("does so in 90% of problems on hills made of boxes", () => {
    expectSolved(engine, grenadeOnSlabs, 0.9);
  });

  it.runIf(engine.slopes !== false && (isFull || engine === engines[0]))(
    "does so in 90% of problems among slanted blocks, and among rocks",
    () => {
      for (const problem of [grenadeAmongBlocks, grenadeAmongRocks])
        expectSolved(engine, problem, 0.9, { count: howMany(2, 20) });
    },
  );

  hilly("holes a putt on a hill in 95% of problems", () => {
    expectSolved(engine, hillPutt, 0.95, { count: howMany(1, 6) });
  });

  dear(engine)("pots a given ball in 95% of problems", () => {
    expectSolved(engine, pot, 0.95, { count: howMany(2, 20), tries: 1000 });
  });

  it.each(someOf([2, 1, 3], 1))(
    "with no accept, gives the best of its tries in %i dimensions",
    (dimensions) => {
      const { sim, vary, search, land } = range(engine);
      const wanted = [0.31, 0.87, 0.12].slice(0, dimensions);
      const twin = range(engine);
      const real = twin.land({ ...vary(...wanted), steps: 40 });
      // The least is not 0, and the score is no distance.
      const score = (path) => {
        const { position, velocity } = path.at(40);
        const climb = (velocity.y - real.vy) / sim.speedUnit;
        return (gap(position, real) / sim.unit) ** 2 + climb ** 2 - 7;
      };
      const counts = new Set();
      const counted = (...values) => vary(...values, ...(counts.add(values.length) && []));
      const shot = search({ dimensions, vary: counted, score });
      expect(shot).toMatchObject({
        ok: true,
        tries: 1000,
        t: shot.values[0],
        score: score(shot.path),
      });
      expect([...counts]).toEqual([dimensions]);
      expect(shot.values).toEqual(wanted.map((value) => expect.closeTo(value, 2)));
      expect(gap(land(shot), real) / sim.unit).toBeLessThan(0.01);
    },
  );

  it("gives the best as closest, at the edge of the range, when nothing is accepted", () => {
    const { sim, toward, search, land } = range(engine);
    const scores = [];
    const score = (path) => scores[scores.push(toward(50, 6)(path)) - 1];
    const miss = search({ dimensions: 2, score, accept: () => false, tries: 60 });
    expect(miss).toMatchObject({ reason: "not-found", closest: { t: 1, tries: 60 } });
    expect([scores.length, miss.closest.score]).toEqual([60, Math.min(...scores)]);
    expect(gap(land(miss.closest), sim.point(50, 6)) / sim.unit).toBe(miss.closest.score);
  });

  it("samples several dimensions evenly when it has no score", () => {
    const { vary, search } = range(engine, 1);
    const cells = new Set();
    const noting = (...values) => {
      cells.add(values.map((value) => Math.floor(3 * value)).join());
      return vary(...values);
    };
    search({ dimensions: 3, vary: noting, accept: () => false, tries: 100 });
    expect(cells.size).toBe(27);
  });

  it("gets past scores of Infinity, and says so if there are no others", () => {
    const { toward, endOf, search, sim } = range(engine);
    const score = (path) => (endOf(path).x < 6 * sim.unit ? Infinity : toward(6.3, 7)(path));
    expect(search({ dimensions: 2, score, accept: (path) => score(path) < 1e-3 }).ok).toBe(true);
    expect(search({ score: () => Infinity, tries: 9 }).message).toMatch(/All 9 .* Infinity/);
  });

  dear(engine)(
    "gives one answer at once, over frames, within budgets and beside far movers",
    () => {
      const answer = (advance, surround) => {
        const { sim, ball, options } = pot(engine, 3);
        surround?.(sim);
        const search = sim.predictor.startSearch(ball, options);
        while (!search.advance(advance));
        return [search.result.values, search.result.tries];
      };
      const { sim, ball, options } = pot(engine, 3);
      const { values, tries } = sim.predictor.search(ball, options);
      expect(answer(3)).toEqual([values, tries]);
      expect(answer({ budget: 50 })).toEqual([values, tries]);
      expect(answer(7, (each) => ballPit(each, 200, 6))).toEqual([values, tries]);
    },
  );

  it("flies its best launch again if the world has stepped since", () => {
    const { sim, toward, start, land, endOf } = range(engine);
    const search = start({ dimensions: 2, score: toward(4, 6), tries: 60 });
    search.advance(59);
    sim.wall(2, 5, 1, 20);
    sim.step();
    const shot = search.advance();
    expect(shot.path.hits.length).toBeGreaterThan(0);
    expect(land(shot)).toMatchObject(endOf(shot.path));
  });

  it.each(["search", "advance"])(
    "searches again at the launch, if %s was called in a collision callback",
    (call) => {
      const { sim, ball, toward, search: atOnce, start } = range(engine);
      const search = call === "search" ? atOnce : (options) => start(options).advance(1000);
      const score = toward(3, 2);
      const vary = (t, u) => ({ velocity: sim.speed(10 * t, 10 * u) });
      let shot = null;
      sim.onBegin(() => {
        if (shot) return;
        shot = search({ dimensions: 2, vary, score, accept: (path) => score(path) < 1e-3 });
        sim.predictor.launch(ball, shot);
      });
      sim.predictor.launch(ball, { velocity: sim.speed(4, -5) });
      while (!shot) sim.step();
      sim.run(40);
      expect(gap(sim.state(ball), sim.point(3, 2)) / sim.unit).toBeLessThan(1e-3);
    },
  );

  it("honours the world's rules, and hands what-ifs on", () => {
    const { sim, ball, toward, search, land } = range(engine);
    sim.predictor.addRule({ beforeStep: (self) => self.applyForce(sim.forceFor(ball, -6, 0)) });
    const rules = [{ beforeStep: (self) => self.applyForce(sim.forceFor(ball, 0, 5)) }];
    const score = toward(3, 8);
    const shot = search({ dimensions: 2, score, accept: (path) => score(path) < 0.01, rules });
    expect(sim.predictor.predict(ball, shot).xy).toEqual(shot.path.xy);
    sim.predictor.addRule(rules[0]);
    expect(gap(land(shot), sim.point(3, 8)) / sim.unit).toBeLessThan(0.01);
  });

  it("ends with not-found when its budget is spent, and never judges a path that was cut short", () => {
    const { toward, search, start } = range(engine, 200);
    const lengths = new Set();
    const score = (path) => lengths.add(path.steps) && toward(99, 0)(path);
    const miss = search({ score, tries: 1_000_000, budget: 60 });
    expect(miss).toMatchObject({ reason: "not-found", closest: { ok: false } });
    expect(miss.message).toMatch(/budget of 60 ms/);
    const starved = start({ score, tries: 2, budget: 1e-6 });
    while (!starved.advance());
    expect(starved.result).toMatchObject({ ok: true, tries: 2 });
    expect([...lengths]).toEqual([200]);
  });

  dear(engine)("gives up at its limit of work", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const miss = sim.predictor.search(sim.ball(0, 0), {
      vary: () => ({ velocity: sim.speed(1, 0) }),
      accept: () => false,
      steps: 100_000,
    });
    expect([miss.reason, miss.message]).toEqual(["not-found", expect.stringMatching(/body steps/)]);
  });

  it("names what is wrong with its options", () => {
    const { search, start } = range(engine);
    const score = () => 1;
    expectError("bad-input", /accept, score or both/, () => search({}));
    expectError("over-limit", /dimensions must be at most 3/, () =>
      search({ score, dimensions: 4 }),
    );
    expectError("bad-input", /score\(\) must be a number; got NaN/, () =>
      search({ score: () => NaN }),
    );
    expectError("bad-input", /got true/, () => search({ score: () => true }));
    expectError("unknown-option", /"ms"/, () => start({ score }).advance({ ms: 3 }));
    expectError("bad-input", /budget/, () => start({ score, budget: -1 }));
  });
});
