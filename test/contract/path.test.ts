import { describe, expect, it } from "vitest";
import { ballPit } from "../support/busy-scenes.js";
import { engines } from "../support/engines.js";
import { agreement, expectError, gap, record } from "../support/oracle.js";

/** A ball that bounces along a floor, off a wall and back. With `busy`, other things move far away. */
function court(engine, busy = false) {
  const sim = engine.create();
  sim.floor();
  const wall = sim.wall(10, 5, 1, 10);
  if (busy) ballPit(sim, 200, 4);
  const ball = sim.ball(0, 3, { restitution: 0.9, friction: 0 });
  const launch = { velocity: sim.speed(9, 3), steps: 200 };
  const fly = () => {
    sim.predictor.launch(ball, launch);
    return record(sim, ball, 200);
  };
  return { sim, ball, wall, launch, fly, predictor: sim.predictor };
}

const viaJSON = (value) => JSON.parse(JSON.stringify(value));

describe.each(engines)("a path on $name", (engine) => {
  it.each([false, true])("ends where until first holds, after bounces (busy: %s)", (busy) => {
    const { sim, ball, launch, predictor, fly } = court(engine, busy);
    const isBack = (x, vx) => vx < 0 && x < 6 * sim.unit;
    const until = ({ position, velocity }) => isBack(position.x, velocity.x);
    const path = predictor.predict(ball, { ...launch, until });
    const real = fly();
    const step = real.findIndex(({ x, vx }) => isBack(x, vx));
    expect(path.hits.length).toBeGreaterThan(1);
    expect(path).toMatchObject({ steps: step, exactSteps: step, endedBy: "until" });
    expect([...path.xy]).toEqual(real.slice(0, step + 1).flatMap(({ x, y }) => [x, y]));
  });

  it.each([true, false])("ends in open air, but not at the launch (collide: %s)", (collide) => {
    const { sim, ball, launch, predictor, fly } = court(engine);
    const until = ({ position }) => position.y <= 3 * sim.unit;
    const path = predictor.predict(ball, { ...launch, collide, until });
    const never = predictor.predict(ball, { ...launch, collide, until: () => false });
    expect(path.steps).toBe(fly().findIndex(({ y }, step) => step && y <= 3 * sim.unit));
    expect([path.endedBy, never.endedBy, never.steps]).toEqual(["until", "steps", 200]);
  });

  it("ends in terrain that is thinner than a step's travel, and is told the radius", () => {
    const { sim, ball, launch, predictor, fly } = court(engine);
    const radii = new Set();
    const solidAt = ({ x, y }, radius) => {
      radii.add(radius);
      return Math.abs(x / sim.unit - 2) < 0.025 && y > 0;
    };
    const path = predictor.predict(ball, { ...launch, solidAt });
    const found = predictor.search(ball, {
      vary: () => ({ velocity: launch.velocity }),
      accept: () => true,
      solidAt,
    });
    const step = fly().findIndex(({ x }) => x > 1.975 * sim.unit);
    expect([path.steps, path.endedBy, found.steps]).toEqual([step, "until", step]);
    expect([...radii].map((radius) => radius / sim.unit)).toEqual([expect.closeTo(0.3, 2)]);
  });

  it.each([true, false])("keeps to a budget while it asks until (collide: %s)", (collide) => {
    const sim = engine.create({ gravity: [0, 0] });
    const options = { velocity: sim.speed(1, 0), collide, until: () => false, budget: 1e-6 };
    const path = sim.predictor.predict(sim.ball(0, 0), options);
    expect([path.endedBy, path.steps < 180]).toEqual(["budget", true]);
  });

  it("leaves the terrain that it starts in", () => {
    const { sim, ball, launch, predictor, fly } = court(engine);
    const level = 3.05 * sim.unit;
    const path = predictor.predict(ball, { ...launch, solidAt: ({ y }) => y < level });
    expect(path.steps).toBe(fly().findIndex(({ y, vy }) => vy < 0 && y < level));
  });

  it("crosses lines and nears points where the real body does", () => {
    const { sim, ball, launch, predictor, fly } = court(engine);
    const path = predictor.predict(ball, launch);
    const real = fly();
    const level = 6 * sim.unit;
    const passes = real.flatMap(({ x }, i) => (i && x < level !== real[i - 1].x < level ? i : []));
    const crossings = path.crossings({ x: level });
    expect([crossings.map(Math.ceil), passes.length]).toEqual([passes, 2]);
    for (const step of crossings) expect(real.at(step).x).toBeCloseTo(level, 9);
    expect(path.crossings({ point: [level, 9], normal: [-3, 0] })).toEqual(
      crossings.map((step) => expect.closeTo(step, 9)),
    );
    expect(path.crossings({ y: -sim.unit })).toEqual([]);

    for (const point of [sim.point(5, 1), sim.point(-3, 9), sim.point(9, 2), real.at(90.25)]) {
      const { position, step } = path.closestTo([point.x, point.y]);
      const sampled = Array.from({ length: 4001 }, (_, i) => gap(real.at(i / 20), point));
      expect(gap(position, real.at(step))).toBeLessThan(1e-9);
      expect(gap(position, point)).toBeLessThan(Math.min(...sampled) + 1e-9);
    }
  });

  it("becomes plain data that holds the real states", () => {
    const { sim, ball, launch, predictor, fly } = court(engine);
    const path = predictor.predict(ball, { ...launch, also: [sim.crate(-5, 1)] });
    const [data, posted] = [viaJSON(path), structuredClone(path.toJSON())];
    const real = fly();
    expect(data).toEqual(viaJSON(posted));
    expect(data).toMatchObject({
      steps: 200,
      exactSteps: engine.exact === false ? path.exactSteps : 200,
      others: [{ steps: 200 }],
    });
    expect(posted.xy).toEqual(real.flatMap(({ x, y }) => [x, y]));
    expect(posted.angles).toEqual(real.map(({ angle }) => angle));
    expect(posted.velocities.slice(-2)).toEqual(
      [real[200].vx, real[200].vy].map((each) => expect.closeTo(each, 9)),
    );
    expect(posted.hits.map((hit, i) => ({ ...hit, body: path.hits[i].body }))).toEqual(path.hits);
    expect(posted.hits.some((hit) => "body" in hit)).toBe(false);
  });

  it.each([viaJSON, (shot) => structuredClone(shot.toJSON())])("sends a Shot (%#)", (send) => {
    const { sim, ball, wall, predictor } = court(engine);
    const crate = sim.crate(5, 0.4);
    const wind = sim.forceFor(ball, -1, 0);
    const forceEachStep = new Float64Array([wind.x, wind.y]);
    const game = { forceEachStep, ignore: [wall], contactRule() {}, rules: [{ onHit() {} }] };
    const shot = send(predictor.aim(ball, crate, game));
    const path = predictor.predict(ball, shot);
    const hits = sim.recordHits(ball);
    predictor.launch(ball, shot);
    expect(agreement(sim, path, () => sim.applyForce(ball, wind))).toBe(path.steps);
    expect([hits[0].step, hits[0].body === crate]).toEqual([shot.hit.step, true]);
  });

  it("sends a Miss and what a search found, and clones a Shot that has no bodies", () => {
    const { sim, ball, launch, predictor } = court(engine);
    const blocked = viaJSON(predictor.aim(ball, sim.point(12, 3), { steps: 30 }));
    expect(blocked).toMatchObject({ reason: "blocked", hit: {}, closest: { ok: false } });
    const found = predictor.search(ball, { vary: () => launch, accept: () => true, steps: 99 });
    expect(viaJSON(predictor.predict(ball, viaJSON(found)))).toEqual(viaJSON(found).path);
    const plain = predictor.aim(ball, sim.point(3, 4));
    expect(structuredClone(plain)).toEqual(plain);
  });

  it("takes a force function that returns nothing as no force", () => {
    const { sim, ball, launch, predictor } = court(engine);
    const wind = sim.forceFor(ball, 0, 4);
    const blows = (step) => step >= 10 && step < 70;
    const forceEachStep = ({ step }) => (blows(step) ? wind : step % 2 ? null : undefined);
    const path = predictor.predict(ball, { ...launch, forceEachStep });
    const open = predictor.flight(ball, { ...launch, forceEachStep });
    expect(gap(open.at(30).position, path.at(30).position)).toBeLessThan(1e-4 * sim.unit);
    predictor.launch(ball, launch);
    expect(
      agreement(sim, path, (step) =>
        blows(step) ? sim.applyForce(ball, wind) : sim.clearForce?.(ball),
      ),
    ).toBe(200);
  });

  it("names what is wrong with a question", () => {
    const { ball, predictor } = court(engine);
    expectError("bad-input", /until must be a function/, () =>
      predictor.predict(ball, { until: 3 }),
    );
    expectError("bad-input", /solidAt/, () => predictor.predict(ball, { solidAt: [] }));
    expectError("bad-input", /line must be/, () => predictor.predict(ball).crossings([1, 2]));
    // In some engines a body has an x and a y, and so is a point.
    const noPoint = "x" in ball ? { body: ball } : ball;
    expectError("bad-input", /point must be/, () => predictor.predict(ball).closestTo(noPoint));
  });
});
