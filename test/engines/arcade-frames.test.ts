import { createPredictor, type Path } from "@truearc/arcade";
import { describe, expect, it } from "vitest";
import {
  arcadeGame,
  arcadeLevels,
  centres,
  expectFlown,
  worstError,
} from "../support/arcade-games.js";
import { arcadeScene } from "../support/arcade-scene.js";
import { family } from "../support/engines.js";
import { SCALE, seeded } from "../support/random.js";

const FRAME = 1000 / 60;

describe.each(family("arcade"))("frames on $name", (engine) => {
  function level(name, seed, options) {
    const random = seeded(seed);
    const game = arcadeGame(engine, {}, options);
    const ball = game.scene.box(100, 100, 16, 16);
    ball.body.setBounce(0.7).setCollideWorldBounds(true);
    arcadeLevels[name](game, ball, random, engine);
    const launch = { velocity: [random.between(30, 400), random.between(-100, 400)], steps: 300 };
    return { ...game, ball, random, launch };
  }

  it("is exact from update, where a body is ahead of its sprite, and after the game has moved the sprite", () => {
    const acts = [
      (_ball, launch) => launch,
      (_ball, launch) => ({ ...launch, from: [200.3, 80.7], angle: 1 }),
      (ball) => ball.setPosition(300.1, 70).setScale(1.5) && {},
      () => ({}),
    ];
    for (const name of Object.keys(arcadeLevels)) {
      for (const act of acts) {
        const { scene, predictor, ball, launch } = level(name, 1);
        ball.body.setVelocity(121, 33);
        centres(scene, ball, 7);
        let path: Path | undefined;
        scene.update = () => {
          if (path) return;
          expect(ball.body.center.x).not.toBe(ball.x);
          const options = act(ball, launch);
          path = predictor.predict(ball, options);
          predictor.launch(ball, options);
        };
        scene.frame();
        expect([path.exactSteps, ...path.xy.slice(2)]).toEqual([
          path.steps,
          ...centres(scene, ball, path.steps),
        ]);
      }
    }
  });

  describe("a pair that the game collides by hand", () => {
    function byHand(named) {
      const scene = arcadeScene(engine.module, { gravity: { y: 300 } });
      const [ball, floor, coin] = [
        scene.box(0, 0, 10, 10),
        scene.box(0, 100, 999, 20, true),
        scene.box(5, 40, 30, 9, true),
      ];
      ball.body.setBounce(0.6);
      const options = named ? { collide: [[ball, floor]], overlap: [[ball, [coin]]] } : {};
      const real = [];
      const game = { scene, ball, floor, real, predictor: createPredictor(scene, options) };
      scene.update = () => {
        game.early?.();
        scene.physics.collide(ball, floor);
        scene.physics.overlap(ball, [coin]);
        real.push(ball.body.center.x, ball.body.center.y);
      };
      return game;
    }
    const expectReal = ({ scene, real }, path) => {
      real.length = 0;
      for (let step = 0; step < path.steps; step++) scene.frame();
      expect([...path.xy.slice(2)]).toEqual(real);
    };

    it.each([true, false])("takes part, with rules too (named: %s)", (named) => {
      const game = byHand(named);
      const { predictor, ball, scene } = game;
      if (named)
        expect(predictor.predict(ball).doubts).toMatchObject([{ step: 1, cause: "timestep" }]);
      scene.frame();
      predictor.addRule({
        onHit: ({ self, sensor }) => self.setVelocity([sensor ? 9 : -9, self.velocity.y]),
      });
      const path = predictor.predict(ball);
      expect(path.hits.slice(0, 2).map(({ sensor }) => sensor)).toEqual([true, false]);
      expect(path.exactSteps).toBe(180);
      expectReal(game, path);
    });

    it("holds back a launch until it has been collided, and the path from there is not called exact", () => {
      const game = byHand(true);
      const { predictor, ball, scene } = game;
      for (let frame = 0; frame < 400; frame++) scene.frame();
      let path: Path | undefined;
      game.early = () => {
        path = predictor.predict(ball, { velocity: [20, -200] });
        predictor.launch(ball, { velocity: [20, -200] });
      };
      scene.frame();
      game.early = undefined;
      expect([path.exactSteps, ball.body.velocity.y]).toEqual([0, -200]);
      expectReal(game, path);
    });
  });

  const paces = {
    "at 30 Hz": () => 2 * FRAME,
    "that jitter by 1 ms": (random) => FRAME + random.between(-1, 1),
    "a little too long": () => FRAME + 0.1,
  };

  describe.each(Object.entries(paces))("%s", (pace, lengthOf) => {
    it("without syncEachStep, overstates neither exactSteps nor a shot's exact, and stays near", () => {
      const worst = {};
      for (const name of Object.keys(arcadeLevels)) {
        const errors = Array.from({ length: 3 * SCALE }, (_, seed) => {
          const { scene, predictor, ball, random, launch } = level(name, seed, {
            syncEachStep: false,
          });
          const delta = () => lengthOf(random);
          centres(scene, ball, 60, delta);
          const shot = { ...launch, from: [100, 100] };
          const path = predictor.predict(ball, shot);
          expect(predictor.aim(ball, [300, 50], { steps: 250, collide: false })).toMatchObject({
            ok: true,
            exact: false,
          });
          predictor.launch(ball, shot);
          const real = centres(scene, ball, 300, delta);
          expect(path.exactSteps).toBeGreaterThan(0);
          expect([...path.xy.slice(2, 2 + 2 * path.exactSteps)]).toEqual(
            real.slice(0, 2 * path.exactSteps),
          );
          return worstError(path, real);
        });
        const near = errors.filter((error) => error < 1);
        worst[name] =
          `${Math.max(...near).toPrecision(1)} px, ${errors.length - near.length} of ${errors.length} over 1 px`;
        if (name === "a tilemap") expect(Math.max(...errors)).toBeLessThan(1e-9);
      }
      if (SCALE > 1) console.log(engine.name, pace, worst);
    });

    it("is exact by default, rules included", () => {
      for (const name of Object.keys(arcadeLevels)) {
        const game = level(name, 2);
        const delta = () => lengthOf(game.random);
        game.predictor.addRule({
          bodies: [game.ball],
          beforeStep: (self) => self.applyForce([300 - self.position.x + self.angle, 0]),
        });
        centres(game.scene, game.ball, 30, delta);
        expectFlown(game, game.ball, { ...game.launch, angularVelocity: 77 }, delta);
      }
    });

    it("is no drift for watch, which still sees a real one", () => {
      const { scene, predictor, ball, random, launch } = level("a tilemap", 0, {
        syncEachStep: false,
      });
      const drifts = [];
      predictor.watch(ball, predictor.predict(ball, launch), ({ cause }) => drifts.push(cause));
      predictor.launch(ball, launch);
      centres(scene, ball, 250, () => lengthOf(random));
      expect(drifts).toEqual([]);
      ball.x += 1;
      centres(scene, ball, 2, () => lengthOf(random));
      expect(drifts).toEqual(["moved"]);
    });
  });

  it("gives rules the same positions at 144 Hz, where most frames have no step", () => {
    for (const name of Object.keys(arcadeLevels)) {
      const game = level(name, 3);
      game.predictor.addRule({
        beforeStep: (self) => self.applyForce([(300 - self.position.x) / 3 + self.angle, 0]),
      });
      centres(game.scene, game.ball, 5, () => 1000 / 144);
      game.scene.frame(1);
      expectFlown(game, game.ball, { ...game.launch, angularVelocity: 77 }, () => 1000 / 144);
    }
  });

  it("is exact in slow motion", () => {
    const game = level("circle pegs", 0);
    game.world.timeScale = 2.5;
    expectFlown(game, game.ball, game.launch);
  });

  it("keeps its rules through removeAllListeners, and leaves the scene as it found it", () => {
    const scene = arcadeScene(engine.module);
    const { world } = scene.physics;
    const ball = scene.box(0, 0, 10, 10);
    const keys = Object.keys(world);
    const predictor = createPredictor(scene);
    predictor.addRule({ beforeStep: (self) => self.applyForce([60, 0]) });
    world.removeAllListeners();
    scene.frame();
    world.update(0, FRAME);
    world.postUpdate();
    scene.physics.disableUpdate();
    scene.frame();
    scene.physics.enableUpdate();
    predictor.dispose();
    scene.frame();
    expect([ball.body.velocity.x, Object.keys(world)]).toEqual([2, keys]);
    expect([scene.events.listeners("update"), scene.events.listeners("postupdate")]).toEqual([
      [world.update],
      [world.postUpdate],
    ]);
  });
});
