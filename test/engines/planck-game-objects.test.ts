import { createRequire } from "node:module";
import { createPredictor } from "@truearc/planck";
import { describe, expect, it } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectDoubt, expectError, expectExact, snapshot } from "../support/oracle.js";

const THROW = { velocity: [6, 3] };

describe.each(family("planck"))("a game's own code on $name", (engine) => {
  const planck = engine.module;

  function scene() {
    const sim = engine.create();
    const ground = sim.floor();
    const [wall, ball] = [sim.wall(5, 5, 1, 10), sim.ball(0, 5)];
    sim.step();
    return { sim, predictor: sim.predictor, ground, wall, ball };
  }

  function setFilter(bodies, filter) {
    for (const body of bodies) body.getFixtureList().shouldCollide = filter;
  }

  /** The path may be wrong, but not within its `exactSteps`. */
  function expectHonest(sim, body, options) {
    const path = sim.predictor.predict(body, options);
    sim.predictor.launch(body, options);
    expect(agreement(sim, path)).toBeGreaterThanOrEqual(path.exactSteps);
    return path;
  }

  it("lets a filter read the fields that the game has put on bodies", () => {
    const { sim, ground, wall, ball } = scene();
    [ball.team, wall.team, ground.team] = ["red", "red", "level"];
    setFilter([ball, wall, ground], function (other) {
      return this.getBody().team !== other.getBody().team;
    });
    const { hits } = expectExact(sim, ball, THROW);
    expect(new Set(hits.map((hit) => hit.body))).toEqual(new Set([ground]));
  });

  it("lets a filter compare bodies and read their motion, and leaves them as they were", () => {
    const { sim, wall, ball } = scene();
    setFilter([ball, wall], function (other) {
      const isWall = [this, other].some((each) => each.getBody() === wall);
      return !(isWall && ball.getLinearVelocity().x > 0);
    });
    const before = snapshot(sim.world);
    sim.predictor.predict(ball, THROW);
    expect(snapshot(sim.world) === before).toBe(true);
    expect(expectExact(sim, ball, THROW).at(180).position.x).toBeGreaterThan(6);
  });

  it("takes a filter's 0 for no and its silence for yes, as planck does", () => {
    const { sim, ground, wall, ball } = scene();
    setFilter([ball, wall, ground], function (other) {
      if ([this, other].some((each) => each.getBody() === wall)) return 0;
    });
    const { hits } = expectExact(sim, ball, THROW);
    expect(new Set(hits.map((hit) => hit.body))).toEqual(new Set([ground]));
  });

  it("asks a body's own filter, and asks again when a variable that it reads has changed", () => {
    const { sim, wall, ball } = scene();
    let ghost = false;
    ball.shouldCollide = (other) => !(ghost && other === wall);
    sim.setVelocity(ball, { x: 6, y: 3 });
    expect(sim.predictor.predict(ball).hits[0].body).toBe(wall);
    ghost = true;
    expect(expectExact(sim, ball, {}).hits[0].body).not.toBe(wall);
  });

  it("asks a filter that the game has put on the engine's prototype", () => {
    const { prototype } = planck.Fixture;
    const { shouldCollide } = prototype;
    prototype.shouldCollide = function (other) {
      return this.getBody().sprite.solid && other.getBody().sprite.solid;
    };
    try {
      const sim = engine.create();
      const [ground, wall, ball] = [sim.floor(), sim.wall(5, 5, 1, 10), sim.ball(0, 5)];
      for (const body of [ground, wall, ball]) body.sprite = { solid: body !== wall };
      expect(expectExact(sim, ball, THROW).hits[0].body).toBe(ground);
    } finally {
      prototype.shouldCollide = shouldCollide;
    }
  });

  it.each([true, false])(
    "runs no method that the game has put on a body (collide: %s)",
    (collide) => {
      const { sim, ball } = scene();
      const synchronize = ball.synchronizeTransform.bind(ball);
      let calls = 0;
      ball.synchronizeTransform = () => {
        calls++;
        ball.getLinearVelocity().x *= 0.99;
        synchronize();
      };
      sim.predictor.predict(ball, { ...THROW, collide });
      expectDoubt(sim, ball, /a method of this body/, { collide });
      expect(calls).toBe(0);
      expect(expectHonest(sim, ball, { ...THROW, collide }).exactSteps).toBe(0);
    },
  );

  it("claims no exact step in a world whose subclass steps in its own way", () => {
    class Windy extends planck.World {
      step(dt) {
        for (let body = this.getBodyList(); body; body = body.getNext())
          body.applyForceToCenter({ x: 1, y: 0 });
        super.step(dt);
      }
    }
    const sim = engine.create();
    sim.world = new Windy({ gravity: { x: 0, y: -10 } });
    const ball = sim.ball(0, 5);
    expectDoubt(sim, ball, /a part of planck's step/);
    expect(expectHonest(sim, ball, THROW).exactSteps).toBe(0);
  });

  it("still aims in a world whose step the game has only wrapped", () => {
    const { sim, ball } = scene();
    const step = sim.world.step.bind(sim.world);
    sim.world.step = (...args) => step(...args);
    const shot = sim.predictor.aim(ball, [2, 6], { steps: 30 });
    expect(shot).toMatchObject({ ok: true, exact: false });
    sim.predictor.launch(ball, shot);
    sim.run(30);
    expect(sim.state(ball)).toMatchObject({ x: expect.closeTo(2), y: expect.closeTo(6) });
  });

  it("claims no exact step while the engine's solver is patched", () => {
    const { sim, ball } = scene();
    const prototype = Object.getPrototypeOf(sim.world.m_solver);
    const { solveIsland } = prototype;
    prototype.solveIsland = function (step) {
      for (const body of this.m_bodies) body.getLinearVelocity().x *= 0.99;
      solveIsland.call(this, step);
    };
    try {
      expectDoubt(sim, ball, /a part of planck's step/, { collide: false });
      expect(expectHonest(sim, ball, { ...THROW, collide: false }).exactSteps).toBe(0);
    } finally {
      prototype.solveIsland = solveIsland;
    }
  });

  it("copies a joint of the game's class without its constructor, and runs its methods on the copy", () => {
    const { sim, wall, ball } = scene();
    let made = 0;
    class Winch extends planck.DistanceJoint {
      reel = { turns: 0 };
      constructor({ from, to }) {
        super({}, from, to, from.getPosition(), to.getPosition());
        made++;
      }
      initVelocityConstraints(step) {
        this.setLength(5 - 0.01 * this.reel.turns++);
        super.initVelocityConstraints(step);
      }
    }
    const winch = sim.world.createJoint(new Winch({ from: wall, to: ball }));
    sim.predictor.predict(ball, THROW);
    expect([made, winch.reel.turns]).toEqual([1, 0]);
    expectExact(sim, ball, THROW);
  });

  it("claims no exact step for a joint whose method reads a private field", () => {
    const { sim, wall, ball } = scene();
    class Winch extends planck.DistanceJoint {
      #length = 4;
      initVelocityConstraints(step) {
        this.setLength(this.#length);
        super.initVelocityConstraints(step);
      }
    }
    sim.world.createJoint(new Winch({}, wall, ball, wall.getPosition(), ball.getPosition()));
    expectDoubt(sim, ball, /initVelocityConstraints of a joint/);
    expect(expectHonest(sim, ball, THROW).exactSteps).toBe(0);
  });

  it("claims no exact contact under iteration counts that the game does not use", () => {
    const { sim, ball } = scene();
    sim.ownPredictor = sim.createPredictor({ velocityIterations: 1, positionIterations: 1 });
    const path = expectHonest(sim, ball, THROW);
    expect(path.exactSteps).toBeGreaterThan(0);
    expect(path.exactSteps).toBeLessThan(path.hits[0].step);
  });

  it.each([{ impulse: [1e308, 0] }, { force: [1e308, 0] }])(
    "refuses %j alike in predict and launch",
    (launch) => {
      const { sim, ball } = scene();
      const before = snapshot(sim.world);
      expectError("unstable-body", /finite/, () => sim.predictor.predict(ball, launch));
      expectError("unstable-body", /finite/, () => sim.predictor.launch(ball, launch));
      expect(snapshot(sim.world) === before).toBe(true);
    },
  );
});

it("refuses planck-js 0.3 by name", () => {
  const old = createRequire(import.meta.url)("planck-0.3");
  expectError("unsupported", /planck-js 0\.3.*1\.0\.6/, () => createPredictor(new old.World()));
});
