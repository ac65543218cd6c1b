// What Phaser does once in a frame, or only at the next step, in a whole game.
import { createPredictor } from "@truearc/arcade";
import { describe, expect, it } from "vitest";
import { expectFlown, wholeGame } from "../support/arcade-games.js";
import { arcadeScene } from "../support/arcade-scene.js";
import { family } from "../support/engines.js";
import { FRAME } from "../support/headless-phaser.js";

describe.each(family("arcade"))("the next step on $name", (engine) => {
  const changes = {
    scaled: (ball) => ball.setScale(3),
    "shrunk and mirrored": (ball) => ball.setScale(-0.4, 0.4),
    "a circle that was stretched": (ball) => ball.setCircle(16).setScale(1, 4),
    "given a display size": (ball) => ball.setDisplaySize(20, 150),
    "given a size": (ball) => ball.setScale(2).body.setSize(9, 70),
    "given an offset": (ball) => ball.setOffset(0, 80),
    "given an origin": (ball) => ball.setOrigin(0, -2),
    "put in a scaled container": (ball) => ball.scene.add.container(20, -300, [ball]).setScale(2),
  };

  it.each(Object.keys(changes))(
    "flies a sprite that was %s since its last step, and bounces off one",
    async (name) => {
      for (const pooled of [false, true]) {
        const game = await wholeGame(engine);
        const [ball, other] = [100, 900].map((x) =>
          game.add.image(x, 300, "__DEFAULT").setBounce(0.8),
        );
        game.add.collider([ball, other], game.box(600, 560, 9000, 32, true));
        game.frames(1);
        if (pooled) ball.disableBody();
        changes[name](ball);
        expect(expectFlown(game, ball, { velocity: [200, -100], steps: 150 }).hits).not.toEqual([]);

        other.setPosition(900, 300).setImmovable(true).body.setAllowGravity(false).stop();
        game.frames(9);
        changes[name](other);
        const stone = game.box(0, 0, 600, 10);
        game.add.collider(stone, other);
        const from = [game.predictor.predict(other, { steps: 1 }).at(1).position.x, 100];
        expect(expectFlown(game, stone, { from, velocity: [0, 0], steps: 120 }).hits).not.toEqual(
          [],
        );
      }
    },
  );

  it("flies a body on a Blitter's Bob", async () => {
    const game = await wholeGame(engine);
    const bob = game.scene.add.blitter(0, 0, "__DEFAULT").create(100, 100);
    const still = { angle: 0, scaleX: 1, scaleY: 1, displayOriginX: 0, displayOriginY: 0 };
    game.add.existing(Object.assign(bob, still)).body.setBounce(0.5).setCollideWorldBounds(true);
    game.frames(2);
    const path = expectFlown(game, bob, { velocity: [200, 0], angle: 1, angularVelocity: 300 });
    expect([path.hits.length > 0, path.at(180).angle]).toEqual([
      true,
      bob.body.rotation * (Math.PI / 180),
    ]);
  });

  const places = {
    "a sprite's preUpdate": (scene, collide) =>
      scene.sys.updateList.add(Object.assign(scene.add.zone(0, 0, 1, 1), { preUpdate: collide })),
    "a group child's update": (scene, collide) =>
      scene.add.group([Object.assign(scene.add.zone(0, 0, 1, 1), { update: collide })], {
        runChildUpdate: true,
      }),
    "a preupdate listener": (scene, collide) => scene.events.on("preupdate", collide),
    "a postupdate listener": (scene, collide) => scene.events.on("postupdate", collide),
  };

  it.each(Object.keys(places))("sees a pair that is collided by hand in %s", async (name) => {
    const game = await wholeGame(engine);
    const { scene, predictor } = game;
    const [ball, floor] = [game.box(100, 440, 20, 20), game.box(400, 500, 9000, 40, true)];
    ball.body.setBounce(0.7);
    places[name](scene, () => scene.physics.collide(ball, floor));
    game.frames(3);
    let hits = 0;
    predictor.addRule({
      bodies: [ball],
      onHit: ({ self }, { live }) => {
        self.setVelocity([self.velocity.x + 7, self.velocity.y]);
        hits += Number(live);
      },
    });
    const path = expectFlown(game, ball, { velocity: [120, -50], steps: 120 });
    expect([hits, hits > 1]).toEqual([path.hits.length, true]);

    // One of these starts from each point of a bounce, between frames or in update.
    ball.body.reset(100, 460);
    const [paths, real] = [[], []];
    const preview = () => paths.push([real.length, predictor.predict(ball, { steps: 20 })]);
    game.world.on("worldstep", () => real.push(ball.body.center.x, ball.body.center.y));
    scene.onUpdate = preview;
    for (let frame = 0; frame < 50; frame++) game.frames(1) || preview();
    for (const [start, { xy, exactSteps }] of paths.slice(0, 60))
      expect([exactSteps, ...xy.slice(2)]).toEqual([20, ...real.slice(start, start + 40)]);
  });

  it("shows update what a body has touched in the whole frame, so that a patrol turns at walls", () => {
    const [bare, hooked] = [false, true].map((hooks) => {
      const scene = arcadeScene(engine.module);
      const { body } = scene.box(100, 100, 20, 20);
      scene.physics.add.collider(body.gameObject, [
        scene.box(40, 100, 20, 99, true),
        scene.box(163, 100, 20, 99, true),
      ]);
      if (hooks) createPredictor(scene);
      body.setVelocityX(110);
      const seen = [];
      scene.update = () => {
        const { blocked, touching, wasTouching } = body;
        seen.push([
          { ...blocked },
          { ...touching },
          { ...wasTouching },
          body.deltaXFinal().toFixed(6),
        ]);
        if (!blocked.none) body.setVelocityX(blocked.left ? 110 : -110);
      };
      for (let frame = 0; frame < 300; frame++) scene.frame([2.1, 3.2, 0.9][frame % 3] * FRAME);
      return seen;
    });
    expect(hooked).toEqual(bare);
    expect(hooked.filter(([{ left }]) => left).length).toBeGreaterThan(3);
  });

  it("is exact for a shot into crates at a browser's uneven 60 Hz, from the first frame on", async () => {
    const game = await wholeGame(engine);
    const [ball, floor] = [game.box(100, 300, 20, 20), game.box(400, 500, 2000, 40, true)];
    const crates = game.add.group({ bounceX: 0.5, bounceY: 0.5 });
    for (let i = 0; i < 8; i++)
      crates.add(game.box(190 + (i % 4) * 21, 465 - (i >> 2) * 21, 20, 20));
    for (const pair of [
      [ball, crates],
      [crates, crates],
      [crates, floor],
      [ball, floor],
    ])
      game.add.collider(...pair);
    let frames = 0;
    const delta = () => FRAME + 0.5 * Math.sin(1.7 * frames++ + 2);
    const { hits } = expectFlown(game, ball, { velocity: [120, -50] }, delta);
    expect(hits.some(({ body }) => crates.contains(body.gameObject))).toBe(true);
  });

  it("fires a launch with a delay in a world that has no mover yet", async () => {
    const game = await wholeGame(engine);
    const shell = game.box(0, 0, 10, 10);
    game.world.disable(shell);
    const launch = { from: [50, 50], velocity: [99, 0], delay: 5, steps: 30 };
    const path = game.predictor.predict(shell, launch);
    game.predictor.launch(shell, launch);
    game.frames(35);
    expect(shell.body.center).toMatchObject(path.at(30).position);
  });

  it("counts a duration, and a path's time, in real seconds under a time scale", async () => {
    const game = await wholeGame(engine);
    const { predictor, world } = game;
    const ball = game.box(0, 0, 10, 10);
    world.timeScale = 2;
    expect(predictor.predict(ball, { duration: 1 }).at(30)).toMatchObject({
      time: expect.closeTo(1),
    });
    expect(predictor.predict(ball, { duration: 1 }).steps).toBe(30);
    const shot = predictor.aim(ball, [300, 0], { duration: 1 });
    predictor.launch(ball, shot);
    game.frames(60);
    expect([shot.exact, ball.x]).toEqual([true, expect.closeTo(300, 6)]);
  });
});
