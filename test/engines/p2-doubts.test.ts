import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createPredictor } from "@truearc/p2";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { expectExact } from "../support/oracle.js";
import { P2Sim } from "../support/p2-sim.js";

const THROW = { velocity: [6, 3] };

describe.each(family("p2"))("doubts on $name", (engine) => {
  function level() {
    const sim = engine.create();
    return { sim, world: sim.world, ground: sim.floor(), ball: sim.ball(0, 5) };
  }

  it.each(["beginContact", "endContact", "impact", "preSolve"])(
    "begin in the step in which a %s listener first hears of a contact",
    (event) => {
      const { sim, world, ground, ball } = level();
      const predictor = sim.createPredictor({ timestep: sim.timestep, onDrift: false });
      const calls = [];
      expect(predictor.predict(ball, THROW).doubts).toEqual([]);
      world.on(
        event,
        (told) => (told.bodyA || told.contactEquations.length) && calls.push(sim.steps),
      );
      const { doubts } = predictor.predict(ball, THROW);
      predictor.launch(ball, THROW);
      sim.run(180);
      expect(doubts[0]).toMatchObject({ step: calls[0], cause: "listener", body: ground });
      expect(doubts[0].message).toContain(event);
    },
  );

  it("do not take a contact from before the launch to begin, nor one that is ignored to end", () => {
    const { sim, world, ground } = level();
    const crate = sim.crate(9, 0.4);
    sim.run(20);
    const predictor = sim.createPredictor();
    world.on("beginContact", () => {});
    expect(predictor.predict(crate, { steps: 10 }).doubts).toEqual([]);
    world.on("endContact", () => {});
    expect(predictor.predict(crate, { steps: 10, ignore: [ground] }).doubts).toEqual([]);
  });

  it.each(["preSolve", "postBroadphase"])("cover a wind that blows from a %s listener", (event) => {
    const { sim, world, ball } = level();
    const { predictor } = sim;
    let wind = 5;
    world.on(event, () => ball.applyForce([wind, 0]));
    sim.step();
    expect(predictor.predict(ball, THROW).doubts).toMatchObject([{ step: 1, cause: "steered" }]);
    wind = 0;
    sim.step();
    expectExact(sim, ball, THROW);
  });

  it("do not put a static body's move between steps down to a preSolve listener", () => {
    const { sim, world, ball } = level();
    const [crate, { predictor }] = [sim.wall(-9, 5, 1, 1), sim];
    world.on("preSolve", () => {});
    sim.run(2);
    sim.move(crate, { x: -9, y: 6 });
    sim.step();
    expect(predictor.predict(ball, THROW).doubts).toEqual([]);
  });

  it("come back once a trusted preSolve listener has switched a contact off, but not if a rule has", () => {
    for (const byListener of [true, false]) {
      const { sim, ground, ball } = level();
      const [ghost, { predictor }] = [sim.ball(50, 0.4), sim];
      sim.oneWay(ground, () => byListener);
      if (!byListener)
        predictor.addRule({ bodies: [ghost], onContact: (contact) => contact.pass() });
      sim.run(20);
      expect(sim.state(ghost).y).toBeLessThan(0);
      expect(predictor.predict(ball, THROW).doubts.length > 0).toBe(byListener);
    }
  });

  it("cover an internalStep that the game assigned before the predictor was made", () => {
    const { sim, world, ball } = level();
    const { internalStep } = world;
    world.internalStep = (dt) => {
      ball.force[0] += 5;
      internalStep.call(world, dt);
    };
    expect(sim.predictor.predict(ball, THROW).doubts).toMatchObject([
      { step: 1, cause: "game-code" },
    ]);
  });
});

it.runIf(family("p2").length)("flies an edited copy of p2-es by its own steps", () => {
  const source = readFileSync(createRequire(import.meta.url).resolve("p2-es"), "utf8");
  const formula = "Math.pow(1 - this.damping, dt)";
  expect(source.includes(formula)).toBe(true);
  const p2 = {};
  new Function("exports", source.replace(formula, "1 / (1 + dt * this.damping)"))(p2);
  const sim = new P2Sim(p2, createPredictor, {});
  sim.floor();
  const ball = sim.ball(0, 5, { damping: 1 });
  expectExact(sim, ball, { ...THROW, steps: 30, collide: false });
  expectExact(sim, ball, THROW);
});

it.each(family("p2").filter(({ name }) => name.startsWith("p2-es")))(
  "doubts a constraint between static bodies once a mover has index 0 on $name",
  (engine) => {
    const sim = engine.create();
    const coin = sim.peg(-2.2, 1, { sensor: true });
    for (let x = 0; x < 4; x++) sim.ball(x, 0.3);
    sim.floor();
    sim.world.addConstraint(new sim.p2.DistanceConstraint(sim.peg(-20, 5), sim.peg(-22, 5)));
    const ball = sim.ball(-3, 1);
    sim.predictor.addRule({ bodies: [ball], others: [coin], onHit: ({ other }) => other.remove() });
    sim.run(5);
    const path = sim.predictor.predict(ball, { velocity: sim.speed(7, 1), steps: 60 });
    expect(path.doubts).toMatchObject([{ cause: "engine", step: path.removed[0].step + 1 }]);
  },
);
