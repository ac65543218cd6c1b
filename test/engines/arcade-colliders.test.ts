// Random games that name their pairs in every way that Phaser takes, played with one handle.
import { describe, expect, it } from "vitest";
import { arcadeGame, ROOM, tileLayer } from "../support/arcade-games.js";
import { family } from "../support/engines.js";
import { snapshot } from "../support/oracle.js";
import { SCALE, seeded } from "../support/random.js";

function randomGame(engine, random) {
  const config = {
    useTree: random.chance(0.8),
    maxEntries: random.pick([4, 16]),
    tileBias: random.pick([16, 32]),
  };
  const game = arcadeGame(engine, { ...config, width: 640, height: 320 });
  const { scene, add } = game;
  const make = (isStatic) => {
    const [x, y] = [random.between(50, 590), random.between(50, 270)];
    const sprite = random.chance(0.3)
      ? scene.disc(x, y, random.whole(6, 16), isStatic)
      : scene.box(x, y, random.between(10, 50), random.between(10, 40), isStatic);
    return sprite;
  };
  const some = (most, isStatic) =>
    Array.from({ length: random.whole(1, most) }, () => make(isStatic));
  const groups = [add.group(some(12)), add.group(some(5))];
  const loose = some(4);
  const movers = [...groups.flatMap((group) => [...group.getChildren()]), ...loose];
  for (const { body } of movers) {
    body.setCollideWorldBounds(random.chance(0.9)).setBounce(random.pick([0, 0.5, 1]));
    body
      .setVelocity(random.between(-200, 200), random.between(-200, 200))
      .setMass(random.pick([1, 1, 2]));
    if (random.chance(0.1)) body.setImmovable(true).setAllowGravity(false).setFriction(1, 1);
    if (random.chance(0.1) && !body.isCircle) body.pushable = false;
    if (random.chance(0.05)) body.collisionCategory = 2;
    if (random.chance(0.1)) body.checkCollision.up = false;
  }
  const layer = tileLayer(engine, scene, ROOM);
  if (random.chance(0.4)) layer.setScale(0.8, 1.1).setPosition(13.5, -7);
  const walls = add.staticGroup();
  for (const wall of some(8, true)) walls.add(wall);
  const plain = new engine.module.Group(scene, [...loose, make(true)]);
  const moving = () =>
    random.pick([
      ...groups,
      ...groups,
      loose,
      plain,
      random.pick(movers),
      random.pick(movers).body,
    ]);
  const any = () =>
    random.pick([
      moving(),
      moving(),
      layer,
      layer,
      walls,
      walls,
      some(3, true),
      [walls, groups[1]],
    ]);
  const pair = () => {
    const sides = random.chance(0.15)
      ? [random.pick([...groups, loose]), undefined]
      : [moving(), any()];
    return sides[1] && random.chance(0.3) ? sides.reverse() : sides;
  };
  const colliders = [];
  const addCollider = () =>
    colliders.push(add[random.chance(0.8) ? "collider" : "overlap"](...pair()));
  for (let i = random.whole(2, 6); i; i--) addCollider();

  const byHand = random.chance(0.3) && pair();
  const slider = random.chance(0.2) && random.pick(movers);
  const tiles = layer.filterTiles((tile) => tile.y === 9);
  scene.update = () => {
    if (byHand) scene.physics.collide(...byHand);
    if (slider?.body) scene.physics.collideTiles(slider, tiles);
  };
  const changes = [
    addCollider,
    () =>
      colliders.length && colliders.splice(random.whole(0, colliders.length - 1), 1)[0].destroy(),
    () => random.pick(movers).body?.setEnable(false),
    () => random.pick(movers).setPosition(random.between(50, 590), 60),
    () => random.pick(movers).setScale(random.between(0.6, 1.5)),
    () => layer.removeTileAt(random.whole(0, 19), 9),
    () => groups[0].getLength() > 1 && groups[0].getChildren().at(-1).destroy(),
    () => walls.getLength() > 1 && walls.getChildren()[0].destroy(),
    () => loose[0].body && game.world.disable(loose[0]),
  ];
  return { ...game, movers, change: () => random.pick(changes)() };
}

describe.each(family("arcade"))("random colliders on $name", (engine) => {
  it("gives every step of every shot, and leaves the scene as it was", () => {
    const total = { steps: 0, exactSteps: 0, hits: 0 };
    for (let seed = 0; seed < 25 * SCALE; seed++) {
      const random = seeded(seed);
      const { scene, predictor, movers, change } = randomGame(engine, random);
      for (let shot = 0; shot < 4; shot++) {
        scene.frame();
        while (random.chance(0.5)) change();
        const { body } = random.pick(movers.filter((sprite) => sprite.body));
        const launch = {
          velocity: [random.between(-500, 500), random.between(-500, 300)],
          steps: 70,
        };
        const before = shot === 0 && seed < 5 && snapshot(scene);
        const path = predictor.predict(body, launch);
        if (before) expect(snapshot(scene) === before, `seed ${seed}`).toBe(true);
        predictor.launch(body, launch);
        for (let step = 1; step <= path.exactSteps; step++) {
          scene.frame();
          if (body.center.x !== path.xy[2 * step] || body.center.y !== path.xy[2 * step + 1])
            expect.fail(`seed ${seed}, shot ${shot}, step ${step}`);
        }
        total.steps += path.steps;
        total.exactSteps += path.exactSteps;
        total.hits += path.hits.length;
      }
    }
    expect(total.exactSteps / total.steps).toBeGreaterThan(0.95);
    expect(total.hits).toBeGreaterThan(100 * SCALE);
  });
});
