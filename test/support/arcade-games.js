import { createPredictor } from "@truearc/arcade";
import { expect } from "vitest";
import { arcadeScene } from "./arcade-scene.js";
import { bootPhaser } from "./headless-phaser.js";

/** A scene as a game would have it, y down, with a predictor on it. */
export function arcadeGame(engine, config = {}, options = {}) {
  const scene = arcadeScene(engine.module, { gravity: { y: 300 }, ...config });
  const { add, world } = scene.physics;
  return { scene, add, world, predictor: createPredictor(scene, { onDrift: false, ...options }) };
}

/** The same in a whole Phaser.Game, which has tweens, textures and a scene loop. */
export async function wholeGame(engine, options = {}) {
  const { scene, frame } = await bootPhaser(engine.folder);
  const { add, world } = Object.assign(scene, { frame }).physics;
  const box = (x, y, width, height, isStatic) =>
    scene.physics.add.existing(scene.add.rectangle(x, y, width, height), isStatic);
  return {
    scene,
    add,
    world,
    box,
    predictor: createPredictor(scene, { onDrift: false, ...options }),
    platform(...place) {
      const sprite = box(...place);
      sprite.body.setImmovable(true).setAllowGravity(false);
      return sprite;
    },
    frames(count) {
      for (let i = 0; i < count; i++) frame();
    },
  };
}

/** A layer of 32 px tiles from rows of text: "#" is solid, "o" is not, and anything else is empty. */
export function tileLayer(engine, scene, rows) {
  const { load } = engine.module;
  const data = rows.map((row) => [...row].map((mark) => ({ "#": 1, o: 2 })[mark] ?? -1));
  const map = load("tilemaps/ParseToTilemap")(scene, undefined, 32, 32, 0, 0, data);
  return map.createLayer(0, []).setCollision(1);
}

/** Runs frames of the lengths that `delta` gives, and returns the body's centre after each of `steps` steps. */
export function centres(scene, sprite, steps, delta = () => undefined) {
  const { world } = scene.physics;
  const body = sprite.body ?? sprite;
  const xy = [];
  const note = () => xy.push(body.center.x, body.center.y);
  world.on("worldstep", note);
  while (xy.length < 2 * steps) scene.frame(delta());
  world.off("worldstep", note);
  return xy.slice(0, 2 * steps);
}

/** Predicts, launches and runs the game. Every step has to be the engine's, and to be called exact. */
export function expectFlown({ scene, predictor }, sprite, options = {}, delta = undefined) {
  const path = predictor.predict(sprite, options);
  predictor.launch(sprite, options);
  expect([...path.xy.slice(2)]).toEqual(centres(scene, sprite, path.steps, delta));
  expect(path.exactSteps).toBe(path.steps);
  return path;
}

/** The largest difference between a path and real centres, on either axis. */
export const worstError = (path, real) =>
  Math.max(...real.map((value, i) => Math.abs(value - path.xy[i + 2])));

export const ROOM = [
  "####################",
  "#..................#",
  "#..................#",
  "#.......o..........#",
  "#............###...#",
  "#..................#",
  "#....##............#",
  "#..................#",
  "#.........#........#",
  "####################",
];

/** Seeded surroundings for a ball at (100, 100). Each gives nothing, and adds its own colliders. */
export const arcadeLevels = {
  "static boxes"({ scene, add }, ball, random) {
    const boxes = add.staticGroup();
    for (let i = 0; i < 60; i++)
      boxes.add(scene.box(random.between(0, 800), random.between(150, 600), 33, 21, true));
    add.collider(ball, boxes);
  },
  "circle pegs"({ scene, add }, ball) {
    const pegs = add.staticGroup();
    for (let i = 0; i < 120; i++)
      pegs.add(
        scene.disc(
          (i % 15) * 52 + (Math.floor(i / 15) % 2) * 26,
          170 + Math.floor(i / 15) * 50,
          7,
          true,
        ),
      );
    ball.body.setCircle(8);
    add.collider(pegs, ball);
  },
  "a tilemap"({ scene, add }, ball, _random, engine) {
    add.collider(ball, tileLayer(engine, scene, ROOM));
  },
  "moving platforms"({ scene, add }, ball, random) {
    const platforms = [150, 330, 520].map((x) => scene.box(x, 250, 150, 20));
    for (const { body } of platforms)
      body
        .setImmovable(true)
        .setAllowGravity(false)
        .setVelocity(random.between(-30, 30), random.between(-9, 9));
    ball.body.setBounce(0.2);
    add.collider(ball, platforms);
  },
  "pushable crates"({ scene, add }, ball) {
    const crates = add.group({ collideWorldBounds: true, dragX: 60 });
    for (let i = 0; i < 24; i++)
      crates.add(scene.box(150 + (i % 8) * 45, 585 - Math.floor(i / 8) * 31, 30, 30));
    add.collider(ball, crates);
    add.collider(crates);
    // Nothing names these, but they have a say in the order of the crates.
    for (let i = 0; i < 9; i++)
      scene
        .box(i * 90, 580, 10, 10)
        .body.setAllowGravity(false)
        .setVelocity(20, -30);
    scene.box(0, 0, 5, 5).body.setEnable(false);
  },
};
