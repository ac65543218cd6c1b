import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createPredictor } from "@truearc/planck";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectExact } from "../support/oracle.js";
import { PlanckSim } from "../support/planck-sim.js";
import { seeded } from "../support/random.js";

const THROW = { velocity: [6, 3] };

function level(sim) {
  const [ground, ball] = [sim.floor(), sim.ball(0, 5)];
  return { sim, ground, ball };
}

/** Predicts, then launches. Gives the path, and the number of its steps that came true. */
function throwBall(sim, predictor, ball) {
  const path = predictor.predict(ball, THROW);
  predictor.launch(ball, THROW);
  return { path, trueSteps: agreement(sim, path) };
}

describe.each(family("planck"))("doubts on $name", (engine) => {
  it("reach a shot through the last bits of a plank that a far ball may not have hit", () => {
    const outcomes = Array.from({ length: 60 }, (_, seed) => {
      const { between } = seeded(seed);
      const sim = engine.create();
      const [x, y] = [between(-1, 1), between(-1, 1)];
      sim.wall(x, y, 30, 0.3, { angle: between(-0.1, 0.1) });
      const [far, ball] = [sim.ball(x + 12, y + 2.2, { restitution: 1 }), sim.ball(x - 12, y + 3)];
      sim.setVelocity(far, { x: 0, y: -between(8, 14) });
      sim.world.on("pre-solve", (contact) => {
        const fixtures = [contact.getFixtureA(), contact.getFixtureB()];
        if (fixtures.some((each) => each.getBody() === far)) contact.setEnabled(false);
      });
      const predictor = sim.createPredictor({ onDrift: false });
      sim.step();
      const launch = { velocity: [between(0, 1), between(0, 2)] };
      const path = predictor.predict(ball, { ...launch, steps: 90, contactRule() {} });
      predictor.launch(ball, launch);
      const trueSteps = agreement(sim, path);
      expect(path.exactSteps, `seed ${seed}`).toBeLessThanOrEqual(trueSteps);
      return trueSteps;
    });
    expect(Math.min(...outcomes)).toBeLessThan(90);
  });

  it.each(["begin-contact", "end-contact", "pre-solve", "post-solve"])(
    "begin in the step in which a %s listener first runs",
    (event) => {
      const { sim, ground, ball } = level(engine.create());
      const predictor = sim.createPredictor({ onDrift: false });
      const calls = [];
      sim.step();
      expect(predictor.predict(ball, THROW).doubts).toEqual([]);
      sim.world.on(event, () => calls.push(sim.steps - 1));
      const { path } = throwBall(sim, predictor, ball);
      expect(path.doubts[0]).toMatchObject({ step: calls[0], cause: "listener", body: ground });
      expect(path.doubts[0].message).toContain(event);
    },
  );

  it("count a World's own beginContact as a listener, and none of a rule's", () => {
    const { sim, ball } = level(engine.create());
    const predictor = sim.createPredictor();
    predictor.addRule({ bodies: [sim.ball(50, 1)], onContact() {} });
    sim.step();
    expect(predictor.predict(ball, THROW).doubts).toEqual([]);
    sim.world.beginContact = () => {};
    expect(predictor.predict(ball, THROW).doubts[0].cause).toBe("listener");
  });

  it("come back once a trusted pre-solve listener has switched a contact off, but not if a rule has", () => {
    for (const byListener of [true, false]) {
      const { sim, ball } = level(engine.create());
      const [ghost, { predictor }] = [sim.ball(50, 0.4), sim];
      sim.world.on("pre-solve", (contact) => byListener && contact.setEnabled(false));
      if (!byListener)
        predictor.addRule({ bodies: [ghost], onContact: (contact) => contact.pass() });
      sim.run(20);
      expect(sim.state(ghost).y).toBeLessThan(0);
      expect(predictor.predict(ball, THROW).doubts.length > 0).toBe(byListener);
    }
  });

  it("cover iteration counts that nothing has shown yet", () => {
    const counts = { velocityIterations: 2, positionIterations: 1 };
    for (const given of [{}, counts]) {
      const sim = engine.create();
      const [, ball] = [sim.floor(), sim.crate(0, 5, { angle: 0.3 })];
      sim.stepEngine = () => sim.world.step(1 / 60, 2, 1);
      const predictor = createPredictor(sim.world, { timestep: 1 / 60, onDrift: false, ...given });
      const { path, trueSteps } = throwBall(sim, predictor, ball);
      if (given === counts) expect([path.exactSteps, trueSteps]).toEqual([180, 180]);
      else {
        expect(path.exactSteps).toBe(path.hits[0].step - 1);
        expect(trueSteps).toBeGreaterThanOrEqual(path.exactSteps);
        expect(trueSteps).toBeLessThan(180);
        expect(path.doubts[0].message).toMatch(/Pass velocityIterations/);
      }
    }
  });
});

describe.runIf(family("planck").length)("an edited copy of planck", () => {
  const source = readFileSync(createRequire(import.meta.url).resolve("planck"), "utf8");

  function edited(from, to) {
    expect(source.includes(from)).toBe(true);
    const exports = {};
    new Function("exports", "module", source.replace(from, to))(exports, { exports });
    return new PlanckSim(exports, createPredictor, {});
  }

  it("is flown by its own steps if it damps in another way", () => {
    const sim = edited("1 / (1 + h * body.m_linearDamping)", "Math.exp(-h * body.m_linearDamping)");
    sim.floor();
    const ball = sim.ball(0, 5, { damping: 1 });
    expectExact(sim, ball, { ...THROW, steps: 30, collide: false });
    expectExact(sim, ball, THROW);
  });

  it.each([
    ["updates its contacts", "c2.update(this);", "$& c2.m_restitution = 0;"],
    ["makes its contacts", "++this.m_contactCount;", "$& contact.m_restitution = 0;"],
    ["looks for impacts", "var collideA = bA_1.isBullet()", "var collideA = true"],
  ])("bounces by its own code if it %s in another way", (_, from, to) => {
    const [unedited, own] = [edited("", ""), edited(from, to)].map((sim) => {
      const { ball } = level(sim);
      sim.ball(3, 5);
      return expectExact(sim, ball, { velocity: [25, 0.3] }).xy;
    });
    expect(own).not.toEqual(unedited);
  });
});
