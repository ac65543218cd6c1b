import { createPredictor } from "@truearc/arcade";
import { describe, expect, it } from "vitest";
import {
  arcadeGame,
  arcadeLevels,
  centres,
  expectFlown,
  ROOM,
  tileLayer,
} from "../support/arcade-games.js";
import { arcadeScene, loadArcade } from "../support/arcade-scene.js";
import { family } from "../support/engines.js";
import { expectError, gap, snapshot } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

const SETTINGS = {
  "linear drag": (body) => body.setDrag(100, 20),
  damping: (body) => body.setDamping(true).setDrag(0.5),
  "damping on one axis": (body) => body.setDamping(true).setDragX(0.3),
  acceleration: (body) => body.setAcceleration(-60, 0).setDrag(50),
  maxVelocity: (body) => body.setMaxVelocity(280, 400),
  maxSpeed: (body) => body.setMaxSpeed(420),
};

const at = (xy, step) => {
  const [i, t] = [2 * Math.floor(step) - 2, step % 1];
  const blend = (j) => (t ? xy[j] + (xy[j + 2] - xy[j]) * t : xy[j]);
  return { x: blend(i), y: blend(i + 1) };
};

describe.each(family("arcade"))("$name", (engine) => {
  it("flies any mix of drags, acceleration, caps, spin, scale and offset to the bit", () => {
    for (let seed = 0; seed < 80 * SCALE; seed++) {
      const random = seeded(seed);
      const game = arcadeGame(engine, {
        fps: random.pick([30, 60, 144]),
        gravity: { y: random.pick([0, 300]) },
      });
      const sprite = game.scene.box(random.between(0, 900), 100.1, 31, 17);
      const { body } = sprite;
      for (const set of Object.values(SETTINGS)) if (random.chance(0.3)) set(body);
      if (random.chance(0.5))
        sprite.setScale(random.between(-2, 2), 1.3).setAngle(random.between(-180, 180));
      if (random.chance(0.5)) body.setOffset(3.3, -1).setAngularDrag(random.pick([0, 200]));
      const launch = {
        velocity: [random.between(-600, 600), random.pick([0, -350])],
        angularVelocity: random.pick([undefined, 400, -2000]),
        from: random.pick([undefined, [12.3, 45.6]]),
        steps: 500,
      };
      const path = expectFlown(game, sprite, launch);
      expect(path.at(500), `seed ${seed}`).toMatchObject({
        velocity: {
          x: expect.closeTo(body.velocity.x, 300),
          y: expect.closeTo(body.velocity.y, 300),
        },
        angle: body.rotation * (Math.PI / 180),
        angularVelocity: body.angularVelocity,
      });
    }
  });

  describe.each(Object.entries(SETTINGS))("with %s", (_name, set) => {
    const setUp = () => {
      const game = arcadeGame(engine);
      const sprite = game.scene.box(0, 0, 16, 16);
      set(sprite.body);
      return { ...game, sprite };
    };

    it("has a flight with the engine's positions, apex and crossings", () => {
      const { scene, predictor, sprite } = setUp();
      const launch = { velocity: [330, -450] };
      const flight = predictor.flight(sprite, launch);
      predictor.launch(sprite, launch);
      const real = centres(scene, sprite, 900);
      for (const step of [1, 33.5, 180, 900])
        expect(gap(flight.at(step).position, at(real, step))).toBeLessThan(1e-8);
      expect(flight.apex.position.y).toBeCloseTo(Math.min(...real.filter((_, i) => i % 2)), 8);
      expect(flight.crossings({ y: -50 }).map((step) => at(real, step).y)).toEqual([
        expect.closeTo(-50, 8),
        expect.closeTo(-50, 8),
      ]);
    });

    it.each([
      {},
      { steps: 80 },
      { apex: 120 },
      { elevation: 1 },
      { speed: 380 },
      { speed: 380, arc: "high" },
    ])("aims with %o", (options) => {
      const { scene, predictor, sprite } = setUp();
      const target = { x: 140, y: -30 };
      const shot = predictor.aim(sprite, target, options);
      expect([shot.ok, shot.exact], shot.message).toEqual([true, true]);
      predictor.launch(sprite, shot);
      expect(
        gap(at(centres(scene, sprite, Math.ceil(shot.steps)), shot.steps), target),
      ).toBeLessThan(1e-4);
    });

    it("jumps to a height", () => {
      const { scene, predictor, sprite } = setUp();
      predictor.launch(sprite, predictor.jump(sprite, 100));
      expect(Math.min(...centres(scene, sprite, 120).filter((_, i) => i % 2))).toBeCloseTo(-100, 4);
    });
  });

  it("gives no shot where a cap or drag puts the target out of reach", () => {
    const { scene, predictor } = arcadeGame(engine);
    const sprite = scene.box(0, 0, 16, 16);
    sprite.body.setMaxVelocity(200, 200);
    expect(predictor.aim(sprite, [50, -100]).ok).toBe(false);
    expect(predictor.aim(sprite, [50, -50]).ok).toBe(true);
  });

  it("gives a damped ball's place at any time and where it stops, and putts one with linear drag", () => {
    const { scene, predictor } = arcadeGame(engine, { gravity: { y: 0 } });
    const ball = scene.disc(100, 100, 8);
    ball.body.setDamping(true).setDrag(0.2).setVelocity(400, -150);
    const flight = predictor.flight(ball);
    const real = centres(scene, ball, 900);
    expect(gap(flight.at(1.5 * 60).position, at(real, 90))).toBeLessThan(1e-9);
    expect(gap(flight.rest, ball.body.center)).toBeLessThan(1e-9);

    ball.body.setDamping(false).setDrag(90);
    predictor.launch(ball, predictor.putt(ball, [500, 220]));
    expect(gap(at(centres(scene, ball, 400), 400), { x: 500, y: 220 })).toBeLessThan(1e-3);
  });

  it("gives a brick shooter's first hit at 1,000 px/s, and the rebound", () => {
    for (let degrees = 25; degrees < 160; degrees += 10) {
      const game = arcadeGame(engine, { gravity: { y: 0 } });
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
    const game = arcadeGame(engine);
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

  it("simulates no mover that colliders do not tie to the shot", () => {
    const { scene, add, predictor } = arcadeGame(engine);
    const [floor, bullets] = [scene.box(0, 100, 999, 20, true), add.group()];
    for (let i = 0; i < 5; i++) bullets.add(scene.box(i, 0, 10, 10));
    add.collider(bullets, floor);
    const [first, ...others] = bullets.getChildren();
    for (const { body } of others)
      Object.defineProperty(body, "velocity", { get: expect.unreachable });
    expect(predictor.predict(first).hits[0].body).toBe(floor.body);
  });

  it("runs no callback of the game, and is exact only up to one that decides a collision", () => {
    const { scene, add, world, predictor } = arcadeGame(engine);
    const layer = tileLayer(engine, scene, ROOM);
    const [ball, shelf] = [scene.box(100, 100, 10, 10), scene.box(400, 220, 99, 20, true)];
    Object.assign(ball.body, { onCollide: true, onOverlap: true, onWorldBounds: true });
    const never = expect.unreachable;
    add.collider(ball, layer, never);
    add.overlap(ball, layer, never, never);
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

  it("calls no step exact while a tween moves a body that matters", () => {
    const { scene, add, predictor } = arcadeGame(engine);
    const [ball, platform] = [scene.box(0, 0, 10, 10), scene.box(0, 200, 99, 10)];
    const tweens = new (engine.module.load("tweens/TweenManager"))(scene);
    scene.sys.tweens = tweens;
    tweens.add({ targets: platform, x: 500, duration: 900 });
    tweens.add({ targets: ball, alpha: 0, duration: 900 });
    expect(predictor.predict(ball).exactSteps).toBe(180);
    add.collider(ball, platform);
    expect(predictor.predict(ball).exactSteps).toBe(0);
  });

  it("calls no step exact for a body whose update the game has replaced, and does not run that", () => {
    const { scene, predictor } = arcadeGame(engine);
    const { body } = scene.box(0, 0, 10, 10);
    body.update = expect.unreachable;
    expect(predictor.predict(body, { collide: false }).exactSteps).toBe(0);
  });

  it("says what Arcade cannot do, and what is wrong with its options", () => {
    const { scene, predictor } = arcadeGame(engine);
    const [ball, wall] = [scene.box(0, 0, 10, 10), scene.box(0, 0, 10, 10, true)];
    expectError("unsupported", /static body/, () => predictor.launch(wall, { velocity: [1, 1] }));
    expectError("unsupported", /immovable/, () =>
      predictor.follow(wall, [[5, 5]], { duration: 1 }),
    );
    expectError("unsupported", /0 or 1/, () => predictor.predict(ball, { gravityScale: 2 }));
    const old = arcadeScene(loadArcade("phaser-3.60"));
    expectError("unsupported", /3.90 and 4/, () => createPredictor(old));
    expectError("bad-input", /Arcade physics/, () => createPredictor({}));
    expectError("bad-input", /collide\[0\] must be a pair/, () =>
      createPredictor(scene, { collide: [ball, wall] }),
    );
    expectError("bad-input", /syncEachStep/, () => createPredictor(scene, { syncEachStep: 1 }));
    const { body } = ball;
    ball.destroy();
    expectError("not-in-world", /destroyed/, () => predictor.predict(body, { velocity: [1, 1] }));
  });
});
