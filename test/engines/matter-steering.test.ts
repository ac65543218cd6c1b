import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement, gap, record } from "../support/oracle.js";

describe.each(family("matter"))("what a game does by hand on $name", (engine) => {
  const { Body } = engine.module;

  const ways = {
    "setPosition in beforeUpdate": (sim, move) => sim.onBeforeStep(() => move(false)),
    "setPosition in afterUpdate": (sim, move) => sim.onAfterStep(() => move(false)),
    "setPosition with updateVelocity": (sim, move) => sim.onBeforeStep(() => move(true)),
  };

  it.each(Object.keys(ways))("leads a static plank round its cycle: %s", (way) => {
    const sim = engine.create({ gravity: [0, 0] });
    const plank = sim.wall(8, 0, 0.5, 2);
    const ball = sim.ball(0, 0, { added: false });
    const predictor = sim.createPredictor({ onDrift: false });
    let frame = 0;
    ways[way](sim, (asMotion) => {
      const y = 1.5 * Math.abs((frame++ % 160) - 80) - 60;
      Body.setPosition(plank, { x: 240, y }, asMotion);
    });
    sim.run(500);
    let bounces = 0;
    for (let shot = 0; shot < 12; shot++) {
      const launch = { from: [0, 0], angle: 0, angularVelocity: 0, velocity: [5, 0], steps: 70 };
      const path = predictor.predict(ball, launch);
      predictor.launch(ball, launch);
      const real = record(sim, ball, 70);
      expect(gap(real[70], path.at(70).position), `shot ${shot}`).toBeLessThan(1);
      const { x, y } = real[path.exactSteps];
      expect({ x, y }).toEqual(path.at(path.exactSteps).position);
      if (!path.hits.length) continue;
      bounces++;
      expect(path.doubts[0]).toMatchObject({ cause: "steered" });
    }
    expect(bounces).toBeGreaterThan(2);
    expect(bounces).toBeLessThan(12);
  });

  const frictions = {
    "scales the velocity": (ball) => {
      const { x, y } = Body.getVelocity(ball);
      Body.setVelocity(ball, { x: 0.99 * x, y: 0.99 * y });
    },
    "pushes against the velocity": (ball) => {
      const { x, y } = Body.getVelocity(ball);
      Body.applyForce(ball, ball.position, { x: -1e-5 * x, y: -1e-5 * y });
    },
    "sets frictionAir by the speed": (ball) => {
      ball.frictionAir = 0.1 / (1 + ball.speed);
    },
  };

  it.each(Object.keys(frictions))(
    "doubts a flick, with sub-steps, once it has seen a listener that %s",
    (kind) => {
      const sim = engine.create({ gravity: [0, 0], hz: 180 });
      const ball = sim.ball(0, 0);
      const predictor = sim.createPredictor({ onDrift: false });
      sim.onBeforeStep(() => frictions[kind](ball));
      sim.run(30);
      predictor.launch(ball, { velocity: [9, 2] });
      sim.run(30);
      const rolling = predictor.predict(ball, { steps: 120 });
      expect(rolling.doubts[0]).toMatchObject({ cause: "steered" });
      expect(agreement(sim, rolling)).toBeGreaterThanOrEqual(rolling.exactSteps);

      const flick = { velocity: [-9, 2], steps: 120 };
      const path = predictor.predict(ball, flick);
      predictor.launch(ball, flick);
      expect(agreement(sim, path)).toBeGreaterThanOrEqual(path.exactSteps);
    },
  );
});
