import { createPredictor } from "@truearc/arcade";
import { describe, expect, it } from "vitest";
import { arcadeGame, arcadeLevels, expectFlown, ROOM, tileLayer } from "../support/arcade-games.js";
import { family } from "../support/engines.js";
import { expectError, gap, snapshot } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

describe.each(family("arcade"))("$name", (engine) => {
  it("simulates none of a crowd that no collider ties to a shot", () => {
    const game = arcadeGame(engine);
    const floor = game.add.staticGroup();
    floor.add(game.scene.box(400, 300, 800, 20, true));
    const ball = game.scene.box(400, 200, 12, 12);
    game.add.collider(ball, floor);
    const others = game.add.group(
      Array.from({ length: 60 }, (_, i) => game.scene.box(13 * i, 250, 12, 12)),
    );
    for (const side of [floor, others]) game.add.collider(others, side);
    game.scene.frame();
    for (const { body } of others.getChildren())
      Object.defineProperty(body, "bounce", { get: expect.unreachable });
    expect(game.predictor.predict(ball, { velocity: [10, 0] }).hits).toHaveLength(1);
  });

  it("gives a brick shooter's first hit at 1,000 px/s, and the rebound", () => {
    for (let degrees = 25; degrees < 160; degrees += 10) {
      const game = arcadeGame(engine, { gravity: { y: 0 } }, { trustListeners: true });
      const bricks = game.add.staticGroup();
      for (let i = 0; i < 39; i++)
        bricks.add(game.scene.box(40 + (i % 13) * 60, 60 + Math.floor(i / 13) * 34, 58, 32, true));
      const ball = game.scene.disc(400, 560, 8);
      ball.body.setBounce(1).setCollideWorldBounds(true);
      const struck = [];
      game.add.collider(ball, bricks, (_, brick) => struck.push(brick.body));
      const angle = (degrees * Math.PI) / 180;
      const { hits } = expectFlown(game, ball, {
        velocity: [1000 * Math.cos(angle), -1000 * Math.sin(angle)],
      });
      const hit = hits.find(({ body }) => body !== game.world.bounds);
      expect(hit.body).toBe(struck[0]);
      expect(hit.normal.y).toBeGreaterThan(0);
    }
  });

  it.each(Object.entries(arcadeLevels))("bounces exactly among %s", (_name, build) => {
    for (let seed = 0; seed < 6 * SCALE; seed++) {
      const random = seeded(seed);
      const game = arcadeGame(engine);
      const ball = game.scene.box(100, 100, 16, 16);
      ball.body.setBounce(0.7).setCollideWorldBounds(true);
      build(game, ball, random, engine);
      const velocity = [random.between(30, 400), random.between(-100, 400)];
      const { hits } = expectFlown(game, ball, { velocity, steps: 300 });
      expect(hits.length).toBeGreaterThan(0);
      expectFlown(game, ball, { steps: 100 }, () => 1000 / 144);
    }
  });

  it("names the bounds as the body that was hit, side by side, and passes them where they are off", () => {
    const game = arcadeGame(engine);
    const { world, predictor } = game;
    const ball = game.scene.box(700, 590, 20, 20);
    ball.body.setCollideWorldBounds(true, 0.5, 0).setMass(2);
    const launch = { from: [700, 590], velocity: [200, 0], steps: 60 };
    const [floor, wall] = expectFlown(game, ball, launch).hits;
    expect([floor.body, wall.body].every((body) => body === world.bounds)).toBe(true);
    expect(floor).toMatchObject({ step: 1, normal: { y: -1 }, point: { y: 600 } });
    expect(wall).toMatchObject({
      normal: { x: -1 },
      point: { x: 800 },
      approachSpeed: 200,
      impulse: 600,
    });
    expect(predictor.predict(ball, { ...launch, ignore: [world.bounds] }).hits).toEqual([]);

    world.setBoundsCollision(true, false, true, true);
    expect(expectFlown(game, ball, launch).at(60).position.x).toBeCloseTo(900, 9);
    const pen = new engine.module.Rectangle(0, 0, 200, 200);
    ball.body.setBoundsRectangle(pen);
    expect(expectFlown(game, ball, { from: [100, 50], velocity: [0, 0] }).hits[0].body).toBe(pen);
  });

  it("names the tile that was hit, aims at it and lands on it", () => {
    const game = arcadeGame(engine, {}, { trustListeners: true });
    const layer = tileLayer(engine, game.scene, ROOM);
    const ball = game.scene.box(80, 250, 12, 12);
    const struck = [];
    game.add.collider(ball, layer, (_, tile) => struck.push(tile));
    const ledge = layer.getTileAt(14, 4);
    for (const target of [{ x: 14.5 * 32, y: 4 * 32 }, ledge]) {
      const shot = game.predictor.aim(ball, target, { from: [300, 100] });
      expect(shot.ok, shot.message).toBe(true);
      struck.length = 0;
      const [hit] = expectFlown(game, ball, shot).hits;
      expect([hit.body === ledge, struck[0] === ledge, hit.normal.y, hit.point.y]).toEqual([
        true,
        true,
        -1,
        128,
      ]);
    }
    expect(game.predictor.aim(ball, [900, 100]).ok).toBe(false);
  });

  it("lets a rule break tiles, which opens their neighbours' faces", () => {
    const game = arcadeGame(engine, { gravity: { y: 0 } });
    const layer = tileLayer(engine, game.scene, Array(8).fill("....#####").concat("#########"));
    const ball = game.scene.box(20, 70, 10, 10);
    ball.body.setBounce(1).setCollideWorldBounds(true);
    game.add.collider(ball, layer);
    game.predictor.addRule({ onHit: ({ other }) => other.body.index === 1 && other.remove() });
    const launch = { velocity: [500, 11], steps: 400 };
    const before = snapshot(layer.layer.data);
    game.predictor.predict(ball, launch);
    expect(snapshot(layer.layer.data)).toBe(before);
    const columns = expectFlown(game, ball, launch).hits.map(({ body }) => body.index && body.x);
    expect(columns).toEqual(expect.arrayContaining([4, 5, 6]));
  });

  it("meets only what a collider names, as colliders come and go", () => {
    const game = arcadeGame(engine);
    const [ball, floor] = [game.scene.box(0, 0, 10, 10), game.scene.box(0, 100, 99, 20, true)];
    const hits = () => expectFlown(game, ball, { from: [0, 0], velocity: [0, 0], steps: 60 }).hits;
    expect(hits()).toEqual([]);
    const collider = game.add.collider(floor, ball);
    expect(hits()).toMatchObject([{ solid: true }]);
    collider.active = false;
    expect(hits()).toEqual([]);
    collider.active = true;
    collider.destroy();
    game.add.overlap(ball, new engine.module.Group(game.scene, [floor]));
    expect(hits()).toMatchObject([{ sensor: true }]);
  });

  it("finds a mover in a group that lies exactly on the static body which searches for it", () => {
    const game = arcadeGame(engine, { gravity: { y: 0 } }, { trustListeners: true });
    const [crate, goal] = [game.scene.box(0, 0, 32, 32), game.scene.box(64, 0, 32, 32, true)];
    let overlaps = 0;
    game.add.overlap(goal, game.add.group([crate]), () => overlaps++);
    const { hits } = expectFlown(game, crate, { from: [64, 0], velocity: [0, 0], steps: 5 });
    expect([overlaps, hits.map(({ step, sensor }) => [step, sensor])]).toEqual([5, [[1, true]]]);
  });

  it("simulates no mover that colliders do not tie to the shot", () => {
    const { scene, add, predictor } = arcadeGame(engine);
    const [floor, bullets] = [scene.box(0, 100, 999, 20, true), add.group()];
    for (let i = 0; i < 60; i++) bullets.add(scene.box(i, 0, 10, 10));
    add.collider(bullets, floor);
    const [first, ...others] = bullets.getChildren();
    for (const { body } of others)
      Object.defineProperty(body, "velocity", { get: expect.unreachable });
    expect(predictor.predict(first).hits[0].body).toBe(floor.body);
  });

  it("runs no callback of the game, and trusts none that decides a collision", () => {
    const { scene, add, world, predictor } = arcadeGame(engine, {}, { trustListeners: true });
    const layer = tileLayer(engine, scene, ROOM);
    const [ball, shelf] = [scene.box(100, 100, 10, 10), scene.box(400, 220, 99, 20, true)];
    Object.assign(ball.body, { onCollide: true, onOverlap: true, onWorldBounds: true });
    const never = expect.unreachable;
    add.collider(ball, layer, never);
    add.overlap(ball, layer, never);
    add.collider(ball, shelf, never, never);
    layer.setTileIndexCallback(2, never).setTileLocationCallback(16, 9, 3, 1, never);
    for (const event of ["collide", "tilecollide", "tileoverlap", "worldstep"])
      world.on(event, never);
    const drop = (x, more) =>
      predictor.predict(ball, { from: [x, 60], velocity: [0, 0], steps: 100, ...more });
    expect(drop(270)).toMatchObject({
      exactSteps: 100,
      hits: { 0: { sensor: true, body: { index: 2 } } },
    });
    for (const x of [400, 560]) {
      const { hits, exactSteps } = drop(x);
      expect(exactSteps).toBe(hits[0].step - 1);
      expect(drop(x, { contactRule: () => undefined }).exactSteps).toBe(100);
    }
  });

  it("flies a pooled bullet, a body with no sprite, and sprites that Phaser places in other ways", () => {
    const makers = [
      ({ scene }) => Object.assign(scene.box(9, 9, 10, 10).body, { enable: false }),
      ({ scene }) => Object.assign(scene.box(9, 9, 10, 10).body, { moves: false }),
      ({ add }) => add.body(20, 20, 10, 10),
      ({ scene }) => Object.assign(scene.box(9, 9, 10, 10).body, { syncBounds: true }),
      ({ scene }) => Object.assign(scene.box(9, 9, 10, 10).body, { deltaMax: { x: 1, y: 0 } }),
      ({ scene }) => {
        const child = scene.box(9, 9, 10, 10);
        new engine.module.Container(scene, 40.5, 7, [child]);
        return child.body;
      },
    ];
    for (const make of makers) {
      const game = arcadeGame(engine);
      const body = make(game);
      game.add.collider(body, game.scene.box(0, 200, 2000, 20, true));
      for (const from of [undefined, { x: 70, y: 30 }]) {
        const path = expectFlown(game, body, { from, velocity: [90, -40], angularVelocity: 50 });
        expect(path.hits.length).toBeGreaterThan(0);
        if (from) expect(gap(path.at(1).position, from)).toBeLessThan(2);
      }
    }
  });

  it("says what Arcade cannot do, and what is wrong with its options", () => {
    const { scene, predictor } = arcadeGame(engine);
    const [ball, wall] = [scene.box(0, 0, 10, 10), scene.box(0, 0, 10, 10, true)];
    expectError("unsupported", /static body/, () => predictor.launch(wall, { velocity: [1, 1] }));
    expectError("unsupported", /immovable/, () =>
      predictor.follow(wall, [[5, 5]], { duration: 1 }),
    );
    expectError("unsupported", /0 or 1/, () => predictor.predict(ball, { gravityScale: 2 }));
    expectError("bad-input", /Arcade physics/, () => createPredictor({}));
    expectError("bad-input", /collide\[0\] must be a pair/, () =>
      createPredictor(scene, { collide: [ball, wall] }),
    );
    expectError("bad-input", /syncEachStep/, () => createPredictor(scene, { syncEachStep: 1 }));
    // Worlds have had this property since 3.60.
    scene.physics.world.tileFilterOptions = undefined;
    expectError("unsupported", /before 3.60/, () => createPredictor(scene));
  });

  it("takes a destroyed sprite for a body that has left the world, and not for a point", () => {
    for (const isStatic of [false, true]) {
      const game = arcadeGame(engine);
      const { scene, add, predictor } = game;
      const [ball, enemy] = [scene.box(0, 0, 10, 10), scene.box(0, 90, 99, 10, isStatic)];
      add.collider(ball, enemy);
      const { body } = enemy;
      enemy.destroy();
      for (const gone of [enemy, body, enemy, body]) {
        const calls = [
          () => predictor.aim(ball, gone),
          () => predictor.aim(ball, gone, { land: true }),
          () => predictor.predict(gone, { velocity: [1, 1] }),
          () => predictor.predict(ball, { also: [gone] }),
          () => predictor.launch(gone, { velocity: [1, 1] }),
        ];
        for (const call of calls) expectError("not-in-world", /destroyed/, call);
        const stop = predictor.addRule({ bodies: [gone], beforeStep: expect.unreachable });
        const launch = { from: [0, 0], velocity: [0, 0], steps: 60, ignore: [gone] };
        expect(expectFlown(game, ball, launch).hits).toEqual([]);
        stop();
      }
    }
  });
});
