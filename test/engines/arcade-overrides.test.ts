// Games that replace Phaser's own methods.
import { createPredictor } from "@truearc/arcade";
import { describe, expect, it, onTestFinished } from "vitest";
import { arcadeLevels, centres, expectFlown } from "../support/arcade-games.js";
import { arcadeScene } from "../support/arcade-scene.js";
import { family } from "../support/engines.js";
import { seeded } from "../support/random.js";

const LAUNCH = { velocity: [300, -100], steps: 60 };

/** Replaces a method by what `make` makes of it. Gives the function that puts it back. */
function replace(object, name, make) {
  const own = Object.getOwnPropertyDescriptor(object, name);
  object[name] = make(object[name]);
  return () => (own ? Object.defineProperty(object, name, own) : delete object[name]);
}

const wrapped = (method, note = () => {}) =>
  function (...values) {
    note();
    return method.apply(this, values);
  };

describe.each(family("arcade"))("overrides on $name", (engine) => {
  const classOf = (name) => engine.module.load(`physics/arcade/${name}`);

  function level() {
    const scene = arcadeScene(engine.module, { gravity: { y: 300 } });
    const { add, world } = scene.physics;
    return { scene, add, world, ball: scene.box(100, 100, 16, 16) };
  }

  /** The methods of a class that Phaser calls in frames with every kind of collision. */
  function calledInSteps(className) {
    const games = Object.values(arcadeLevels).map((build) => {
      const game = level();
      game.ball.body.setVelocity(150, 0).setCollideWorldBounds(true);
      build(game, game.ball, seeded(1), engine);
      game.add.collider(game.add.group(), game.add.staticGroup());
      return game;
    });
    const { prototype } = classOf(className);
    const called = new Set<string>();
    const undo = Object.entries(Object.getOwnPropertyDescriptors(prototype))
      .filter(([name, { value }]) => typeof value === "function" && name !== "constructor")
      .map(([name]) => replace(prototype, name, (own) => wrapped(own, () => called.add(name))));
    for (const { world } of games) {
      for (let frame = 0; frame < 99; frame++) {
        world.update(0, 2 * world._frameTimeMS);
        world.postUpdate();
      }
    }
    for (const each of undo) each();
    return [...called];
  }

  it.each(["World", "Body"])(
    "calls no step exact if any that a step calls of %s's is replaced",
    (className) => {
      const names = calledInSteps(className);
      expect(names.length).toBeGreaterThan(13);
      for (const name of names) {
        for (const where of ["object", "prototype"]) {
          for (const when of ["before", "after"]) {
            const { scene, world, ball } = level();
            const object = className === "World" ? world : ball.body;
            const early = when === "after" && createPredictor(scene);
            const undo = replace(
              where === "object" ? object : classOf(className).prototype,
              name,
              wrapped,
            );
            const predictor = early || createPredictor(scene);
            const exactSteps = () =>
              [true, false].map(
                (collide) => predictor.predict(ball, { ...LAUNCH, collide }).exactSteps,
              );
            try {
              expect(exactSteps(), `${name} on the ${where}, ${when} the predictor`).toEqual([
                0, 0,
              ]);
            } finally {
              undo();
            }
            if (early) expect(exactSteps(), `${name} put back`).toEqual([60, 60]);
          }
        }
      }
    },
  );

  it("finds no sure shot, names the method, and does not run one that an object has of its own", () => {
    for (const name of ["computeVelocity", "separate", "checkWorldBounds", "setVelocity"]) {
      const { scene, world, ball } = level();
      (name in world ? world : ball.body.setCollideWorldBounds(true))[name] = expect.unreachable;
      const miss = createPredictor(scene).aim(ball, [300, 100]);
      expect([miss.reason, miss.message]).toEqual(["not-found", expect.stringContaining(name)]);
    }
  });

  it("sees an override in a subclass, and passes a subclass that has none", () => {
    const game = level();
    const predictor = createPredictor(game.scene);
    const Body = classOf("Body");
    Object.setPrototypeOf(game.ball.body, class extends Body {}.prototype);
    expectFlown({ ...game, predictor }, game.ball, LAUNCH);
    class Wrapping extends Body {
      checkWorldBounds() {}
    }
    Object.setPrototypeOf(game.ball.body, Wrapping.prototype);
    expect(predictor.predict(game.ball).exactSteps).toBe(0);
  });

  it("sees a rewrite in Phaser's prototype that is older than any predictor", () => {
    const rewrites = [
      () => {},
      function computeVelocity() {},
      { computeVelocity() {} }.computeVelocity,
    ];
    for (const rewrite of rewrites) {
      const { scene, world, ball } = level();
      // A class that no predictor has seen yet.
      Object.setPrototypeOf(world, Object.create(Object.getPrototypeOf(world)));
      const undo = replace(classOf("World").prototype, "computeVelocity", () => rewrite);
      const { exactSteps } = createPredictor(scene).predict(ball);
      undo();
      expect(exactSteps).toBe(0);
    }
  });

  it.each(["computeVelocity", "updateMotion"])(
    "flies by a later patch of the prototype's %s, as the game does",
    (name) => {
      const { scene, ball } = level();
      const predictor = createPredictor(scene);
      const slowed = (own) =>
        function (body, delta) {
          own.call(this, body, delta);
          body.velocity.scale(0.99);
        };
      onTestFinished(replace(classOf("World").prototype, name, slowed));
      const path = predictor.predict(ball, LAUNCH);
      predictor.launch(ball, LAUNCH);
      expect([...path.xy.slice(2)]).toEqual(centres(scene, ball, 60));
      expect(ball.body.velocity.x).toBeCloseTo(300 * 0.99 ** 60, 9);
    },
  );

  it("follows a Phaser whose own formula is another by its real steps, and promises none", () => {
    const { scene, world, ball } = level();
    const World = classOf("World");
    // Its methods have the form of Phaser's own, as those of a later release would.
    const later = {
      // biome-ignore lint/complexity/useArrowFunction: that is the form.
      computeVelocity: function (body, delta) {
        body.velocity.y += 200 * delta;
      },
    };
    function Later(...values) {
      World.call(this, ...values);
    }
    Later.prototype = Object.create(Object.getPrototypeOf(World.prototype), {
      ...Object.getOwnPropertyDescriptors(World.prototype),
      ...Object.getOwnPropertyDescriptors({ ...later, constructor: Later }),
    });
    Object.setPrototypeOf(world, Later.prototype);
    const predictor = createPredictor(scene, { onDrift: false });
    const path = predictor.predict(ball, LAUNCH);
    predictor.launch(ball, LAUNCH);
    expect(path.doubts).toMatchObject([{ step: 1, cause: "engine" }]);
    expect([...path.xy.slice(2)]).toEqual(centres(scene, ball, 60));
  });

  it("is exact up to a static body with an override, and whatever untied bodies have", () => {
    const { scene, add, ball } = level();
    const wall = scene.box(200, 100, 20, 999, true);
    add.collider(ball, wall);
    replace(wall.body, "deltaAbsX", wrapped);
    replace(scene.box(0, 0, 9, 9).body, "update", wrapped);
    const { hits, exactSteps } = createPredictor(scene).predict(ball, LAUNCH);
    expect(exactSteps).toBe(hits[0].step - 1);
  });

  it.each(["alone", "in a container"])(
    "predicts under a patch that uses a sprite %s, and keeps it from the live objects",
    (place) => {
      const { scene, add, ball } = level();
      add.collider(ball, scene.box(200, 100, 20, 999, true));
      if (place !== "alone") new engine.module.Container(scene, 0, 0).add(ball);
      const label = scene.box(0, 0, 9, 9);
      Object.assign(ball, { label, chores: [] });
      const sorting = (method) =>
        function () {
          method.call(this);
          const { gameObject: sprite } = this;
          sprite.setDepth(sprite.y).label?.setX(sprite.x);
          while (sprite.chores?.pop());
        };
      onTestFinished(replace(classOf("Body").prototype, "postUpdate", sorting));
      const predictor = createPredictor(scene, { onDrift: false });
      const path = predictor.predict(ball, LAUNCH);
      expect(path.doubts).toMatchObject([{ step: 1, cause: "game-code" }]);
      expect([ball.depth, label.x]).toEqual([0, 0]);
      predictor.launch(ball, LAUNCH);
      expect([...path.xy.slice(2)]).toEqual(centres(scene, ball, 60));
    },
  );

  it("runs no patch of postUpdate for a closed-form flight", () => {
    const sim = engine.create();
    const ball = sim.ball(0, 3, { angle: 0.4 });
    let calls = 0;
    const counted = (method) => wrapped(method, () => calls++);
    onTestFinished(replace(Object.getPrototypeOf(ball), "postUpdate", counted));
    sim.predictor;
    sim.step();
    calls = 0;
    sim.predictor.flight(ball, { velocity: [50, 50] });
    expect(calls).toBe(0);
  });
});
