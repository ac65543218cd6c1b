// Whole Phaser games whose own code moves things, and that tell the predictor nothing.
import { createPredictor } from "@truearc/arcade";
import { describe, expect, it } from "vitest";
import { centres, expectFlown, wholeGame, worstError } from "../support/arcade-games.js";
import { family } from "../support/engines.js";
import { FRAME } from "../support/headless-phaser.js";

/** Launches and plays. No step that is called exact may be wrong. Gives the path, and its largest error in px. */
function play({ scene, predictor }, ball, options, delta = undefined) {
  const path = predictor.predict(ball, options);
  if (options.velocity) predictor.launch(ball, options);
  const real = centres(scene, ball, path.steps, delta);
  const exact = 2 * path.exactSteps;
  expect([...path.xy.slice(2, 2 + exact)]).toEqual(real.slice(0, exact));
  return { path, error: worstError(path, real), cause: path.doubts[0]?.cause };
}

describe.each(family("arcade"))("a game's own code on $name", (engine) => {
  const hasDirectControl = engine.name !== "Arcade 3.60";
  const SLIDE = { x: 150, duration: 713, ease: "Sine.easeInOut", yoyo: true, repeat: -1 };
  const DROP = { from: [200, 250], velocity: [0, 0], steps: 90 };

  /** Each gives a platform at (700, 400) that slides under a ball which is dropped at (200, 250). */
  const platforms = {
    "a static body that a tween refreshes"({ scene, box }) {
      const targets = box(700, 400, 500, 30, true);
      scene.tweens.add({ ...SLIDE, targets, onUpdate: () => targets.body.updateFromGameObject() });
      return targets;
    },
    "a tweened immovable body"({ scene, platform }) {
      const targets = platform(700, 400, 500, 30);
      scene.tweens.add({ ...SLIDE, targets });
      return targets;
    },
    "a tweened body under direct control"({ scene, platform }) {
      const targets = platform(700, 400, 500, 30);
      targets.body.setDirectControl?.(true);
      scene.tweens.add({ ...SLIDE, targets });
      return targets;
    },
    "a body in a tweened container"({ scene, platform }) {
      const child = platform(0, 0, 500, 30);
      scene.tweens.add({ ...SLIDE, targets: scene.add.container(700, 400, [child]) });
      return child;
    },
    "a static body that update moves"({ scene, box }) {
      const sprite = box(700, 400, 500, 30, true);
      scene.onUpdate = () => sprite.setX(sprite.x - 6).body.updateFromGameObject();
      return sprite;
    },
    "a body in a container that update moves"({ scene, platform }) {
      const child = platform(0, 0, 500, 30);
      const container = scene.add.container(700, 400, [child]);
      scene.onUpdate = () => container.setX(container.x - 6);
      return child;
    },
  };

  it.each(Object.keys(platforms))(
    "bounces off %s, and doubts the path from there",
    async (name) => {
      const game = await wholeGame(engine);
      const ball = game.box(0, 0, 10, 10);
      ball.body.setBounce(0.6);
      const platform = platforms[name](game);
      game.add.collider(ball, platform);
      game.frames(6);
      const { path, error, cause } = play(game, ball, DROP);
      expect([path.hits[0].body === platform.body, cause]).toEqual([true, "steered"]);
      expect(path.exactSteps).toBeGreaterThan(40);
      expect(error).toBeLessThan(1e-3);
    },
  );

  it("leaves a static body where it is if the game tweens only its sprite", async () => {
    const game = await wholeGame(engine);
    const [ball, ledge] = [game.box(0, 0, 10, 10), game.box(200, 400, 99, 20, true)];
    game.add.collider(ball, ledge);
    game.scene.tweens.add({ ...SLIDE, x: 900, targets: ledge });
    game.scene.tweens.add({ targets: ball, alpha: 0, duration: 900 });
    game.frames(3);
    expect(expectFlown(game, ball, DROP).hits).toHaveLength(1);
  });

  it("hits a player whom a tween moves, or whose speed update sets against drag", async () => {
    const movers = [
      ({ scene }, targets) => scene.tweens.add({ ...SLIDE, x: 700, duration: 1513, targets }),
      ({ scene }, player) => {
        scene.onUpdate = () => player.body.setVelocityX(90).setDragX(600);
      },
    ];
    for (const move of movers) {
      const game = await wholeGame(engine);
      const [shell, player] = [game.box(0, 0, 8, 8), game.box(400, 480, 20, 40)];
      game.add.collider(player, game.box(0, 510, 9000, 20, true));
      let hits = 0;
      game.add.overlap(shell, player, () => hits++);
      move(game, player);
      for (let shots = 0; shots < 4; shots++) {
        game.frames(13);
        const shot = game.predictor.aim(shell, player, { from: [100, 300], steps: 70 });
        expect([shot.ok, shot.exact, shot.doubts[0].cause]).toEqual([true, false, "steered"]);
        game.predictor.launch(shell, shot);
        hits = 0;
        game.frames(71);
        expect(hits).toBeGreaterThan(0);
      }
    }
  });

  /** Each keeps changing something that a prediction does not carry on. */
  const changes = {
    "tweened gravity": ({ scene, world }) =>
      scene.tweens.add({ targets: world.gravity, y: 0, duration: 3000 }),
    "a tweened velocity": ({ scene }, ball) =>
      scene.tweens.add({
        targets: ball.body.velocity,
        x: 300,
        duration: 3000,
        ease: "Sine.easeIn",
      }),
    "a pulsing size": ({ scene }, targets) =>
      scene.tweens.add({ targets, scale: 3, duration: 3000 }),
    "an acceleration that update steers by"({ scene }, ball) {
      scene.onUpdate = () => ball.body.setAccelerationX(9 * (500 - ball.x));
    },
    "a tilemap layer that update moves"({ scene, add }, ball) {
      const map = scene.make.tilemap({ data: [Array(20).fill(1)], tileWidth: 32, tileHeight: 32 });
      const layer = map.createLayer(0, [], 0, 600).setCollision(1);
      add.collider(ball, layer);
      scene.onUpdate = () => layer.setY(layer.y - 3);
    },
    "steering ahead of a call of collide"({ scene, box }, ball) {
      const floor = box(0, 500, 9000, 20, true);
      scene.onUpdate = () => {
        ball.body.velocity.x += 5;
        scene.physics.collide(ball, floor);
      };
    },
  };

  it.each(Object.keys(changes))("doubts a path under %s", async (name) => {
    const game = await wholeGame(engine);
    const ball = game.box(200, 400, 10, 10);
    changes[name](game, ball);
    game.frames(7);
    const { error, cause } = play(game, ball, { steps: 90 });
    expect([cause, error > 1]).toEqual(["steered", true]);
  });

  it("has no doubt about a sprite that is turned to face its velocity, or one that rides a platform", async () => {
    const drifts = [];
    const game = await wholeGame(engine, {
      trustListeners: true,
      onDrift: (each) => drifts.push(each),
    });
    const [arrow, lift] = [game.box(100, 300, 10, 10), game.platform(100, 400, 900, 20)];
    lift.body.setVelocityX(40);
    game.add.collider(arrow, lift, () => {});
    game.scene.onUpdate = () => arrow.setRotation(arrow.body.velocity.angle());
    for (let shot = 0; shot < 2; shot++)
      expectFlown(game, arrow, { velocity: [60, -90], steps: 120 });
    expect(drifts).toEqual([]);
  });

  describe("callbacks", () => {
    /** A ball falls through a coin onto a floor, and the game adds code for one of the two. */
    async function drop(listen, options = {}) {
      const game = await wholeGame(engine, options);
      const ball = game.box(200, 250, 10, 10);
      const [coin, floor] = [game.box(200, 300, 20, 20, true), game.box(200, 400, 900, 20, true)];
      const pairs = {
        overlap: game.add.overlap(ball, coin),
        collider: game.add.collider(ball, floor),
      };
      const kick = () => ball.body.setVelocityX(-200);
      listen({ ...game, ...pairs, ball, kick });
      return { game, ball, coin, floor };
    }

    const listeners = {
      "a collider's callback": [
        1,
        ({ collider, kick }) => Object.assign(collider, { collideCallback: kick }),
      ],
      "an overlap's callback": [
        0,
        ({ overlap, kick }) => Object.assign(overlap, { collideCallback: kick }),
      ],
      "a collide event": [
        1,
        ({ world, ball, kick }) =>
          Object.assign(ball.body, { onCollide: !!world.on("collide", kick) }),
      ],
      "an overlap event": [
        0,
        ({ world, ball, kick }) =>
          Object.assign(ball.body, { onOverlap: !!world.on("overlap", kick) }),
      ],
      "a tile's callback": [
        0,
        ({ scene, add, ball, kick }) => {
          const map = scene.make.tilemap({ data: [[1]], tileWidth: 32, tileHeight: 8 });
          add.overlap(ball, map.createLayer(0, [], 190, 270).setTileIndexCallback(1, kick));
        },
      ],
      "a worldbounds event": [
        1,
        ({ world, ball, kick }) => {
          world.setBounds(-900, 0, 2000, 350).on("worldbounds", kick);
          ball.body.setCollideWorldBounds(true, 0, 0, true);
        },
      ],
    };

    it.each(Object.keys(listeners))(
      "ends the exact steps at %s, also once it has broken trust",
      async (name) => {
        const [nth, listen] = listeners[name];
        for (const trustListeners of [false, true]) {
          const { game, ball } = await drop(listen, { trustListeners });
          if (trustListeners) {
            expect(game.predictor.predict(ball, DROP).doubts).toEqual([]);
            game.frames(90);
          }
          const { path, error, cause } = play(game, ball, DROP);
          expect([path.exactSteps + 1, cause, error > 9]).toEqual([
            path.hits[nth].step,
            "listener",
            true,
          ]);
        }
      },
    );

    it("doubts no pair that has no callback, and no event that nobody hears or that no body asks for", async () => {
      const quiet = [
        ({ add, box, ball, kick }) => add.collider(ball, box(900, 0, 9, 9, true), kick),
        ({ ball }) => Object.assign(ball.body, { onCollide: true, onOverlap: true }),
        ({ world, kick }) => world.on("collide", kick),
      ];
      for (const listen of quiet) {
        const { game, ball } = await drop(listen);
        expect(expectFlown(game, ball, DROP).hits).toHaveLength(2);
      }
    });

    it("sends a shot round a zone whose overlap callback would stop it", async () => {
      const game = await wholeGame(engine);
      const ball = game.box(100, 400, 10, 10);
      game.add.overlap(ball, game.box(350, 400, 20, 400, true), expect.unreachable);
      const shot = game.predictor.aim(ball, [600, 400]);
      expect([shot.ok, shot.exact]).toEqual([true, true]);
      expectFlown(game, ball, shot);
    });

    it("is exact in breakout once rules on the Groups do what the callbacks did", async () => {
      const game = await wholeGame(engine);
      const { add, box, predictor, world } = game;
      world.gravity.y = 0;
      const ball = box(400, 500, 12, 12);
      ball.body.setBounce(1).setCollideWorldBounds(true);
      const bricks = add.staticGroup();
      for (let i = 0; i < 30; i++)
        bricks.add(box(85 + (i % 10) * 70, 80 + Math.floor(i / 10) * 34, 64, 30, true));
      const paddle = box(400, 560, 800, 20, true);
      add.collider(ball, bricks, (_, brick) => brick.setVisible(false));
      add.collider(ball, paddle, () => {});
      const launch = { velocity: [170, -600], steps: 400 };
      expect(predictor.predict(ball, launch).doubts[0].cause).toBe("listener");
      predictor.addRule({ bodies: bricks, onHit: ({ self }) => self.remove() });
      predictor.addRule({
        bodies: [ball],
        others: [paddle],
        onHit: ({ self, other }) => self.setVelocity([self.position.x - other.position.x, -600]),
      });
      expectFlown(game, ball, launch);
      expect(bricks.getChildren().filter(({ body }) => !body.enable).length).toBeGreaterThan(2);
    });
  });

  it.skipIf(!hasDirectControl)(
    "carries a rider on a directControl platform that follow drives",
    async () => {
      for (const delta of [FRAME, 2.3 * FRAME]) {
        const game = await wholeGame(engine);
        const [rider, platform] = [game.box(100, 380, 20, 20), game.platform(100, 400, 200, 20)];
        platform.body.setDirectControl(true);
        game.add.collider(rider, platform);
        game.frames(3);
        game.predictor.follow(platform, [[300, 400]], { duration: 1 });
        expectFlown(game, rider, { steps: 80 }, () => delta);
        expect(platform.body.center.x).toBeCloseTo(300, 6);
        // Before 3.88, Phaser itself lets such a platform slide away under its rider.
        if (!/3\.[78]0/.test(engine.name)) expect(rider.body.center.x).toBeGreaterThan(290);
      }
    },
  );

  describe("a sling whose own code launches", () => {
    async function firstDrift(hold, release, options = {}) {
      const drifts = [];
      const game = await wholeGame(engine, { onDrift: (each) => drifts.push(each.message) });
      const [bird, ground] = [game.box(100, 300, 16, 16), game.box(400, 400, 9000, 20, true)];
      const parts = { add: game.add, bird, ground };
      hold(parts);
      for (let frame = 0; frame < 5; frame++) {
        game.frames(1);
        game.predictor.predict(bird, { velocity: [300, -200], ...options });
      }
      release(parts);
      bird.body.setVelocity(300, -200);
      game.frames(170);
      return drifts;
    }

    it("names gravityScale if the bird is held with gravity off, and is quiet once it is given", async () => {
      const hold = ({ bird }) => Object.assign(bird.body, { moves: false, allowGravity: false });
      const release = ({ bird }) => Object.assign(bird.body, { moves: true, allowGravity: true });
      expect(await firstDrift(hold, release)).toEqual([expect.stringMatching(/gravityScale/)]);
      expect(await firstDrift(hold, release, { gravityScale: 1 })).toEqual([]);
    });

    it("names a collider that is added only on release", async () => {
      const hold = ({ bird }) => Object.assign(bird.body, { moves: false });
      const release = ({ add, bird, ground }) => {
        bird.body.moves = true;
        add.collider(bird, ground);
      };
      expect(await firstDrift(hold, release)).toEqual([expect.stringMatching(/collider/)]);
    });
  });

  it("says that a predictor has ended with its scene, and lets a new one work", async () => {
    const game = await wholeGame(engine);
    const { scene, predictor } = game;
    scene.scene.restart();
    game.frames(2);
    expect(() => predictor.addRule({ beforeStep() {} })).toThrow(/scene has shut down/);
    predictor.dispose();
    const ball = game.box(0, 0, 10, 10);
    expectFlown({ scene, predictor: createPredictor(scene) }, ball, DROP);
  });
});
