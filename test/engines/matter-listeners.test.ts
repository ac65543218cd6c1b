import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement } from "../support/oracle.js";

describe.each(family("matter"))("the game's listeners on $name", (engine) => {
  const { Body, Events } = engine.module;

  /** A ball that is about to bounce off the floor, and a predictor with default trust. */
  function drop(options, simOptions) {
    const sim = engine.create(simOptions);
    const [floor, ball] = [sim.floor(), sim.ball(0, 5)];
    const predictor = sim.createPredictor({ timestep: sim.timestep, onDrift: false, ...options });
    return { sim, floor, ball, predictor };
  }

  it.each(["collisionStart", "collisionActive", "collisionEnd"])(
    "end exactSteps just before the first %s, and are not run",
    (event) => {
      const { sim, ball, predictor } = drop();
      expect(predictor.predict(ball).doubts).toEqual([]);
      const heard = [];
      Events.on(sim.world, event, () => {
        heard.push(sim.steps);
        Body.setVelocity(ball, { x: 5, y: 5 });
      });
      const path = predictor.predict(ball);
      expect(heard).toEqual([]);
      expect(agreement(sim, path)).toBeGreaterThanOrEqual(path.exactSteps);
      expect(path.doubts[0]).toMatchObject({ step: heard[0], cause: "listener" });
      expect(path.doubts[0].message).toContain(event);
    },
  );

  it("hear the end of a contact that a launch moves the body away from", () => {
    const { sim, ball, predictor } = drop();
    sim.run(300);
    Events.on(sim.world, "collisionEnd", () => Body.setVelocity(ball, { x: 5, y: 5 }));
    const launch = { from: sim.point(0, 50), velocity: [1, 1], steps: 20 };
    const path = predictor.predict(ball, launch);
    predictor.launch(ball, launch);
    expect(agreement(sim, path)).toBeLessThan(20);
    expect(path.doubts[0]).toMatchObject({ step: 1, cause: "listener" });
  });

  it("may predict or read the engine while a rule measures a hit, and change nothing", () => {
    const play = (act) => {
      const game = drop({}, { sleep: true });
      const { sim, ball, predictor } = game;
      const sleeper = sim.ball(0, 0.3);
      sim.sleep(sleeper);
      predictor.addRule({ onHit() {} });
      Events.on(sim.world, "collisionStart", () => act.onStart?.(game));
      Events.on(sleeper, "sleepEnd", () => act.onWaking?.(game));
      sim.run(120);
      return sim.state(ball);
    };
    const predict = ({ predictor, ball }) => predictor.predict(ball);
    const acts = [
      { onStart: predict },
      { onWaking: predict },
      { onStart: ({ sim }) => ({ ...sim.world }) },
    ];
    for (const act of acts) expect(play(act)).toEqual(play({}));
  });

  it("hear a body fall asleep", () => {
    const { sim, ball, predictor } = drop({}, { sleep: true });
    const heard = [];
    Events.on(ball, "sleepStart", () => heard.push(sim.steps));
    const path = predictor.predict(ball, { steps: 400 });
    expect(heard).toEqual([]);
    sim.run(400);
    expect(path.doubts[0]).toMatchObject({ step: heard[0], cause: "listener" });
  });

  it("are doubted from the first step in beforeSolve, unless they are trusted", () => {
    for (const trustListeners of [false, true]) {
      const { sim, ball, predictor } = drop({ trustListeners });
      Events.on(sim.world, "beforeSolve", () => {});
      expect(predictor.predict(ball).exactSteps).toBe(trustListeners ? 180 : 0);
    }
  });

  it("leave no wrong step inside exactSteps when pigs die in collisionStart", () => {
    let wrong = 0;
    for (let shot = 0; shot < 6; shot++) {
      const sim = engine.create();
      sim.floor();
      const pigs = [0, 1, 2].map((i) => {
        sim.crate(8 + i, 0.4);
        return sim.ball(8 + i, 1.1, { restitution: 0 });
      });
      const bird = sim.ball(0, 1, { added: false });
      sim.onBegin((a, b) => {
        for (const [pig, other] of [
          [a, b],
          [b, a],
        ])
          if (other === bird && pigs.includes(pig)) sim.remove(pig);
      });
      const predictor = sim.createPredictor({ onDrift: false });
      sim.run(60);
      const launch = { velocity: sim.speed(11 + 0.3 * shot, 4) };
      const path = predictor.predict(bird, launch);
      predictor.launch(bird, launch);
      const agreed = agreement(sim, path);
      expect(agreed).toBeGreaterThanOrEqual(path.exactSteps);
      expect(path.exactSteps).toBeGreaterThan(20);
      if (agreed < path.steps) wrong++;
    }
    expect(wrong).toBeGreaterThan(2);
  });
});
