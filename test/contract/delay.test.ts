import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.js";
import { castle, poolTable } from "../support/levels.js";
import { agreement, expectError, gap } from "../support/oracle.js";

/** Predicts, launches, waits and flies. Every step that the path vouches for has to be the engine's. */
function expectDelayed(sim, body, options, beforeStep) {
  const path = sim.predictor.predict(body, options);
  sim.predictor.launch(body, options);
  for (let step = 0; step < options.delay; step++) {
    beforeStep?.();
    sim.step();
  }
  expect(agreement(sim, path, beforeStep)).toBeGreaterThanOrEqual(path.exactSteps);
  if (sim.exact !== false) expect(path.doubts).toEqual([]);
  return path;
}

describe.each(engines)("a delayed launch on $name", (engine) => {
  it.each(["velocity", "impulse"])(
    "starts from where the wait leaves a falling body, by %s",
    (by) => {
      const sim = engine.create();
      sim.floor();
      const ball = sim.ball(0, 3, { restitution: 0.6 });
      sim.step();
      const { x, y } = sim.speed(5, 6);
      const scale = by === "impulse" ? sim.mass(ball) : 1;
      const path = expectDelayed(sim, ball, {
        [by]: [x * scale, y * scale],
        delay: 60,
        steps: 120,
      });
      expect(path.at(0).position.y).toBeLessThan(2 * sim.unit);
      expect(path.hits[0].step).toBeGreaterThan(30);
    },
  );

  it("brings in a body that waits outside an empty world", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 10, { added: false });
    sim.step();
    expectDelayed(sim, ball, {
      from: sim.point(0, 7),
      velocity: sim.speed(1, 3),
      delay: 5,
      steps: 30,
    });
  });

  it("does not happen if a rule removes its body meanwhile", () => {
    const sim = engine.create({ gravity: [0, 0], sleep: false });
    const ball = sim.ball(0, 0);
    sim.predictor.addRule({
      bodies: [ball],
      beforeStep: (self, { step }) => step === 3 && self.remove(),
    });
    const path = sim.predictor.predict(ball, { velocity: sim.speed(5, 0), delay: 10, steps: 30 });
    expect([path.at(30).position, path.removed.length]).toEqual([path.at(0).position, 1]);
  });

  it("meets a follower, a faller and a rule where they will be by then", () => {
    const sim = engine.create();
    sim.floor();
    const bat = sim.add({ size: [0.5, 4], x: 6, y: 14, type: "kinematic" });
    const crate = sim.crate(-2, 9);
    const ball = sim.ball(0, 50, { added: false });
    sim.predictor.follow(bat, [sim.point(6, 14), sim.point(6, 3)], { duration: 1 });
    sim.predictor.addRule({
      bodies: [crate],
      beforeStep: (self, { step }) => step < 30 && self.applyForce(sim.forceFor(crate, 2, 0)),
    });
    sim.step();
    const launch = { from: sim.point(0, 3), velocity: sim.speed(12, 2), steps: 90, also: [crate] };
    expect(sim.predictor.predict(ball, launch).hits[0].body).not.toBe(bat);
    expect(expectDelayed(sim, ball, { ...launch, delay: 40 }).hits[0].body).toBe(bat);
  });

  it("knocks down a stack that stays awake, as the wait counts down from frame to frame", () => {
    const sim = engine.create({ sleep: false });
    const { shot } = castle(sim, { columns: 2, rows: 4 });
    const ball = sim.ball(0, 50, { added: false });
    const paths = [30, 29, 28].map((delay) => {
      const path = sim.predictor.predict(ball, { ...shot(0), delay });
      sim.step();
      return path;
    });
    const last = expectDelayed(sim, ball, { ...shot(0), delay: 27 });
    if (sim.exact !== false) for (const path of paths) expect(path.xy).toEqual(last.xy);
  });

  it("keeps a body on the ground until it flies through everything, under its force", () => {
    const sim = engine.create({ sleep: false });
    const floor = sim.floor();
    const ball = sim.ball(0, 0.3, { restitution: 0 });
    sim.run(30);
    const force = sim.forceFor(ball, 1, 0);
    const options = {
      velocity: sim.speed(2, 9),
      forceEachStep: force,
      collide: false,
      delay: 30,
      steps: 40,
    };
    const path = expectDelayed(sim, ball, options, () => {
      sim.applyForce(ball, force);
      if (sim.steps === 60) sim.remove(floor);
    });
    expect(path.at(0).position.y).toBeGreaterThan(0);
  });

  it("starts a what-if rule at the launch", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const ball = sim.ball(0, 0);
    const rules = [
      { bodies: [ball], beforeStep: (self, { step }) => step === 5 && self.setVelocity([0, 0]) },
    ];
    const launch = { velocity: sim.speed(6, 0), steps: 20, rules };
    const [now, later] = [0, 10].map((delay) => sim.predictor.predict(ball, { ...launch, delay }));
    expect(gap(later.at(20).position, now.at(20).position)).toBeLessThan(1e-4 * sim.unit);
    expect(later.at(20).position.x).toBeGreaterThan(0.4 * sim.unit);
  });

  it("is foreseen by the paths of other bodies while it waits", () => {
    const sim = engine.create({ gravity: [0, 0] });
    const [cue, struck] = [sim.ball(-3, 0), sim.ball(0, 0.1)];
    sim.step();
    sim.predictor.launch(cue, { velocity: sim.speed(9, 0), delay: 10 });
    const path = sim.predictor.predict(struck, { steps: 60 });
    expect([path.hits[0].body, agreement(sim, path)]).toEqual([cue, 60]);
  });

  it("refuses a delay that is no whole number of steps, or too long", () => {
    const sim = engine.create();
    const predict = (delay) => () =>
      sim.predictor.predict(sim.ball(0, 0), { velocity: [1, 1], delay });
    for (const delay of [-1, 0.5, "3"]) expectError("bad-input", /delay/, predict(delay));
    expectError("over-limit", /delay/, predict(3601));
  });
});

describe.each(engines)("the outcome of a shot on $name", (engine) => {
  function table() {
    const sim = engine.create({ gravity: [0, 0] });
    const { movers, shot } = poolTable(sim, 3);
    const [cue, idle, roller] = [sim.ball(-5, 0.1), sim.ball(-9, 4), sim.ball(-9, -4)];
    sim.setVelocity(roller, sim.speed(0.5, 0));
    sim.step();
    return { sim, cue, idle, roller, movers, shot: { ...shot(0), steps: 70 } };
  }

  it('has the paths of all that it moves with also: "moved", and of no others', () => {
    const { sim, cue, movers, shot } = table();
    const starts = movers.map((body) => sim.state(body));
    const path = sim.predictor.predict(cue, { ...shot, also: "moved" });
    sim.predictor.launch(cue, shot);
    expect(agreement(sim, path)).toBeGreaterThanOrEqual(sim.exact === false ? path.exactSteps : 70);
    const moved = movers.filter((body, i) => gap(sim.state(body), starts[i]) > 0.02 * sim.unit);
    const bodies = path.others.map(({ body }) => body);
    expect(moved.length).toBeGreaterThan(1);
    expect(moved.every((body) => bodies.includes(body))).toBe(true);
    expect(bodies.every((body) => movers.includes(body))).toBe(true);
    expect(path.hits.length).toBeLessThan(path.others.flatMap(({ hits }) => hits).length);
  });

  it("tells which bodies rules remove and what data they leave, as the live game then has it", () => {
    const { sim, cue, idle, roller, movers, shot } = table();
    const { predictor } = sim;
    const real = [];
    predictor.addRule({
      bodies: movers,
      onHit({ self, other }, world) {
        self.data.hits = (self.data.hits ?? 0) + 1;
        if (other.body === cue) return;
        self.remove();
        if (world.live) real.push({ step: world.step, body: self.body });
      },
    });
    predictor.addRule({
      bodies: [roller],
      beforeStep: ({ data }) => Object.assign(data, { age: (data.age ?? 0) + 1 }),
    });
    const aside = sim.ball(-9, 2);
    sim.setVelocity(aside, sim.speed(0.1, 0));
    predictor.addRule({
      bodies: [aside],
      beforeStep: (self, { step }) => step === 9 && self.remove(),
    });
    predictor.dataOf(idle).name = "idle";
    const bodies = [...movers, idle, roller];
    // The first call simulates all that moves, and later ones leave the roller to its recording.
    const outcomes = [0, 1, 2].map((i) => {
      const path = predictor.predict(cue, { ...shot, maxHits: 100 + i });
      return {
        removed: path.removed,
        data: bodies.map((body) => path.dataOf(body)),
        json: path.toJSON(),
      };
    });
    predictor.launch(cue, shot);
    sim.run(70);
    expect(real.length).toBeGreaterThan(0);
    for (const { removed, data, json } of outcomes) {
      expect(removed.map(({ step, body }) => [step, movers.indexOf(body)])).toEqual(
        real.map(({ step, body }) => [step, movers.indexOf(body)]),
      );
      expect(data).toEqual(bodies.map((body) => predictor.dataOf(body)));
      expect(json.removed).toEqual(real.map(({ step }) => step));
    }
  });

  it("takes a Set for ignore and also, and refuses other words for also", () => {
    const { sim, cue, movers, shot } = table();
    const path = sim.predictor.predict(cue, {
      ...shot,
      steps: 50,
      ignore: new Set(movers),
      also: new Set(movers),
    });
    expect([path.hits, path.others.length]).toEqual([[], movers.length]);
    expectError("bad-input", /also/, () => sim.predictor.predict(cue, { also: "all" }));
  });
});
