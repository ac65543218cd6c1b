import { describe, expect, it, onTestFinished, vi } from "vitest";
import { family } from "../support/engines.js";
import { agreement, expectExact, gap, record } from "../support/oracle.js";

const causes = (path) => path.doubts.map(({ cause, step }) => [cause, step]);

describe.each(family("rapier"))("the game's own code on $name", (engine) => {
  const { ActiveEvents, ColliderDesc, EventQueue, PhysicsPipeline } = engine.module;

  describe("that drains events", () => {
    /** A ball bounces off the floor and then off a wall. */
    function level(events, queue = new EventQueue(true)) {
      const sim = engine.create();
      const [floor, wall, ball] = [sim.floor(), sim.wall(6, 5, 1, 10), sim.ball(0, 2)];
      wall.collider(0).setActiveEvents(events);
      const predictor = sim.createPredictor({ onDrift: false });
      sim.world.step(queue || undefined);
      const predict = () => predictor.predict(ball, { velocity: [8, -4], steps: 70 });
      return { sim, floor, wall, ball, predictor, predict, queue };
    }

    it.each(["COLLISION_EVENTS", "CONTACT_FORCE_EVENTS"])(
      "is doubted only at a collider with %s",
      (kind) => {
        const { floor, wall, predict } = level(ActiveEvents[kind]);
        const { hits, doubts } = predict();
        expect(hits.slice(0, 2).map(({ body }) => body)).toEqual([floor, wall]);
        expect(doubts[0]).toMatchObject({ cause: "listener", step: hits[1].step });
        expect(doubts[0].body).toBe(wall);
      },
    );

    it("is not doubted in a game that steps with no queue, until it has one", () => {
      const { sim, predict } = level(ActiveEvents.COLLISION_EVENTS, null);
      expect(predict().doubts).toEqual([]);
      sim.world.step(new EventQueue(true));
      expect(predict().doubts[0].cause).toBe("listener");
    });

    it("is not doubted for the events that another body's rule borrows", () => {
      const { sim, predictor, predict, queue } = level(ActiveEvents.NONE);
      predictor.addRule({ bodies: [sim.ball(50, 9)], onHit() {} });
      sim.world.step(queue);
      expect(predict().doubts).toEqual([]);
    });

    it("is trusted until it is seen to change a body", () => {
      for (const meddles of [false, true]) {
        const { sim, ball, queue } = level(ActiveEvents.COLLISION_EVENTS);
        sim.predictor.launch(ball, { velocity: [8, 2] });
        for (let step = 0; step < 60; step++) {
          sim.world.step(queue);
          queue.drainCollisionEvents(() => meddles && ball.applyImpulse({ x: -1, y: 0 }, true));
        }
        const { doubts } = sim.predictor.predict(ball, { from: [0, 2], velocity: [8, 2] });
        expect(doubts[0]?.cause).toBe(meddles ? "listener" : undefined);
      }
    });

    it("is doubted where a contact ends, and not where it goes on", () => {
      const sim = engine.create();
      const [ball, zone] = [sim.ball(0, 9), sim.peg(0, 9, { radius: 2, sensor: true })];
      const queue = new EventQueue(true);
      zone.collider(0).setActiveEvents(ActiveEvents.COLLISION_EVENTS);
      const predictor = sim.createPredictor({ onDrift: false });
      sim.world.step(queue);
      const path = predictor.predict(ball);
      let ended = 0;
      for (let step = 1; !ended; step++) {
        sim.world.step(queue);
        queue.drainCollisionEvents(() => {
          ended = step;
        });
      }
      expect(causes(path)).toEqual([["listener", ended]]);
    });
  });

  describe("that adds a force in each step", () => {
    const pull = { x: 0.3, y: 0 };

    function pulled(resets) {
      const sim = engine.create({ gravity: [0, 0] });
      sim.wall(0, 9, 200, 1);
      const [ship, next] = [sim.ball(0, 0), sim.ball(0, -9, { added: false })];
      const gameStep = () => {
        if (resets) ship.resetForces(true);
        ship.addForce(pull, true);
      };
      sim.predictor.predict(ship, { steps: 1 });
      for (let step = 0; step < 5; step++) {
        gameStep();
        sim.step();
      }
      return { sim, ship, next, gameStep };
    }

    it.each([true, false])("is doubted if it never resets one (collide: %s)", (collide) => {
      const { sim, ship, next } = pulled(false);
      for (const body of [ship, next]) {
        const path = sim.predictor.predict(body, {
          velocity: [0, 1],
          forceEachStep: pull,
          collide,
        });
        expect(path.exactSteps).toBe(0);
        expect(path.doubts.map(({ message }) => message).join()).toMatch(/resetForces/);
      }
    });

    it("is doubted with no forceEachStep too", () => {
      const { sim, ship } = pulled(false);
      expect(causes(sim.predictor.predict(ship))[0]).toEqual(["steered", 1]);
    });

    it.each([true, false])(
      "is doubted between its reset and its next force (collide: %s)",
      (collide) => {
        const { sim, ship } = pulled(true);
        const doubts = (more) => sim.predictor.predict(ship, { collide, ...more }).doubts;
        ship.resetForces(true);
        expect(doubts()[0]).toMatchObject({
          step: 1,
          message: expect.stringMatching(/after addForce/),
        });
        expect(doubts({ forceEachStep: pull })).toEqual([]);
        sim.run(2);
        expect(doubts()).toEqual([]);
      },
    );

    /** A ship that is predicted in each frame until its path comes from a recording. */
    function inFlight() {
      const game = pulled(true);
      const { sim, ship, gameStep } = game;
      sim.setVelocity(ship, { x: 0, y: 4 });
      const predict = () => sim.predictor.predict(ship, { forceEachStep: pull });
      for (let frame = 0; frame < 20; frame++) {
        gameStep();
        sim.step();
        predict();
      }
      return { ...game, predict };
    }

    it("has its flight recorded, and not simulated anew in each frame", () => {
      const { sim, ship, gameStep, predict } = inFlight();
      const restores = vi.spyOn(engine.module.World, "fromRaw");
      onTestFinished(() => restores.mockRestore());
      gameStep();
      sim.step();
      expect(predict().hits).toHaveLength(1);
      expect(restores).not.toHaveBeenCalled();
      expectExact(sim, ship, { forceEachStep: pull }, "", gameStep);
    });

    it("is doubted as soon as it stops resetting in mid-flight", () => {
      const { ship, predict } = inFlight();
      ship.addForce(pull, true);
      expect(causes(predict())[0]).toEqual(["steered", 1]);
    });

    it("is exact if it resets each", () => {
      const { sim, ship, gameStep } = pulled(true);
      expectExact(sim, ship, { velocity: [0, 4], forceEachStep: pull }, "", gameStep);
    });
  });

  describe("that moves a platform by hand", () => {
    const kinematic = (sim) => sim.wall(0, 0, 6, 0.4, { type: "kinematicPositionBased" });
    const ways = {
      setNextKinematicTranslation: [kinematic, "setNextKinematicTranslation"],
      "setTranslation, on a kinematic body": [kinematic, "setTranslation"],
      "setTranslation, on a fixed body": [(sim) => sim.wall(0, 0, 6, 0.4), "setTranslation"],
      "setTranslation, on a collider with no body": [
        (sim) => sim.attach(undefined, ColliderDesc.cuboid(3, 0.2)),
        "setTranslation",
      ],
    };

    it.each(Object.keys(ways))("is carried on, and doubted: %s", (name) => {
      const [make, move] = ways[name];
      for (const movedAlready of [false, true]) {
        const sim = engine.create();
        const [platform, ball] = [make(sim), sim.ball(4, 4, { added: false })];
        let frame = 0;
        const gameStep = () => platform[move]({ x: ++frame / 32, y: frame / 64 }, true);
        sim.predictor.predict(ball, { velocity: [0, 0], steps: 1 });
        record(sim, ball, 10, gameStep);
        if (movedAlready) gameStep();
        const launch = { velocity: [0, 0], steps: 70 };
        const path = sim.predictor.predict(ball, launch);
        sim.predictor.launch(ball, launch);
        const real = record(sim, ball, 70, (step) => (step || !movedAlready) && gameStep());
        expect(path.hits[0].body).toBe(platform);
        expect(path.doubts[0].cause).toBe("steered");
        expect(gap(real[70], path.at(70).position)).toBeLessThan(1e-3);
      }
    });
  });

  const controllers = {
    "a PID controller": (sim, crate) => {
      const pid = sim.world.createPidController(2, 0, 0.5, engine.module.PidAxesMask.All);
      return () => pid.applyLinearCorrection(crate, { x: 9, y: 3 }, { x: 0, y: 0 });
    },
    "a character controller": (sim) => {
      const hero = sim.crate(-0.85, 0.5, { type: "kinematicPositionBased" });
      const controller = sim.world.createCharacterController(0.01);
      controller.setApplyImpulsesToDynamicBodies(true);
      controller.setCharacterMass(0.01);
      return () => controller.computeColliderMovement(hero.collider(0), { x: 0.5, y: 0 });
    },
  };

  it.each(Object.keys(controllers))("is doubted where it pushes a body with %s", (name) => {
    const sim = engine.create();
    sim.floor();
    const crate = sim.crate(0, 0.4);
    sim.predictor.predict(crate, { steps: 1 });
    const gameStep = controllers[name](sim, crate);
    sim.step();
    record(sim, crate, 6, gameStep);
    expect(causes(sim.predictor.predict(crate))[0]).toEqual(["steered", 1]);
  });

  it("is followed where it has given the engine another damping formula", () => {
    const { step } = PhysicsPipeline.prototype;
    const patch = vi.spyOn(PhysicsPipeline.prototype, "step");
    onTestFinished(() => patch.mockRestore());
    // Damping by exp(-rate * time), done with the engine's own 1 / (1 + rate * time).
    patch.mockImplementation(function (...args) {
      const [, { dt }, , , , { raw }] = args;
      const { rbSetLinearDamping } = Object.getPrototypeOf(raw);
      const rates = args[5].getAll().map((body) => [body.handle, body.linearDamping()]);
      for (const [handle, rate] of rates)
        rbSetLinearDamping.call(raw, handle, Math.expm1(rate * dt) / dt);
      step.apply(this, args);
      for (const [handle, rate] of rates) rbSetLinearDamping.call(raw, handle, rate);
    });
    for (const collide of [true, false]) {
      const sim = engine.create();
      const ball = sim.ball(0, 0, { damping: 3 });
      const launch = { velocity: [30, 9], steps: 40 };
      const path = sim.predictor.predict(ball, { ...launch, collide });
      sim.predictor.launch(ball, launch);
      expect([agreement(sim, path), path.exactSteps]).toEqual([40, 40]);
      expect(path.at(40).velocity.x).toBeCloseTo(30 * Math.exp(-2), 3);
    }
  });
});
