// Random games that name their pairs in every way that Phaser takes, played with one predictor.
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

  const byHand = random.chance(0.3) ? [pair()] : [];
  let slider = random.chance(0.2) && random.pick(movers);
  const tiles = layer.filterTiles((tile) => tile.y === 9);
  scene.update = () => {
    for (const sides of byHand) scene.physics.collide(...sides);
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
  const { world } = game;
  const cell = () => [random.whole(1, 18), random.whole(1, 8)];
  const area = () => [0, 0, 400, 200].map((least) => least + random.between(0, 150));
  const sceneryChanges = [
    () => {
      const tile = layer.getTileAt(...cell(), true);
      if (tile) Object.assign(tile, { index: 1 }).setCollision(true);
    },
    () => layer.removeTileAt(...cell()),
    () => layer.setCollision(random.pick([1, 2]), random.chance(0.7)),
    () => layer.setPosition(random.between(-20, 20), random.between(-20, 20)),
    () => add.collider(random.pick(groups), tileLayer(engine, scene, ROOM).setPosition(40, -30)),
    () => world.setBounds(...area()),
    () => world.setBoundsCollision(...[0, 0, 0, 0].map(() => random.chance(0.7))),
    () => random.pick(movers).body?.setBoundsRectangle(new engine.module.Rectangle(...area())),
    () => random.pick(movers).body?.setCollideWorldBounds(random.chance(0.7), 0.3, 0.9),
  ];
  const handChanges = [
    () => byHand.push(pair()),
    () => byHand.shift(),
    () => byHand.reverse(),
    () => {
      slider = random.chance(0.5) && random.pick(movers);
    },
  ];
  return {
    ...game,
    movers,
    change: () => random.pick(changes)(),
    changeScenery: () => random.pick(sceneryChanges)(),
    changeHandPairs: () => random.pick(handChanges)(),
  };
}

/** Launches a body and runs the game, which has to give every exact step of the path. */
function expectPlayed({ scene, predictor }, body, launch, path, label) {
  predictor.launch(body, launch);
  for (let step = 1; step <= path.exactSteps; step++) {
    scene.frame();
    if (body.center.x !== path.xy[2 * step] || body.center.y !== path.xy[2 * step + 1])
      expect.fail(`${label}, step ${step}`);
  }
}

describe.each(family("arcade"))("random colliders on $name", (engine) => {
  it("gives every step of every shot, and leaves the scene as it was", () => {
    const total = { steps: 0, exactSteps: 0, hits: 0 };
    for (let seed = 0; seed < 25 * SCALE; seed++) {
      const random = seeded(seed);
      const game = randomGame(engine, random);
      const { scene, predictor, movers, change } = game;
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
        expectPlayed(game, body, launch, path, `seed ${seed}, shot ${shot}`);
        total.steps += path.steps;
        total.exactSteps += path.exactSteps;
        total.hits += path.hits.length;
      }
    }
    expect(total.exactSteps / total.steps).toBeGreaterThan(0.95);
    expect(total.hits).toBeGreaterThan(100 * SCALE);
  });

  it("gives the same from kept runs and recordings as from a copy of the whole world, as the game changes", () => {
    const total = { steps: 0, exactSteps: 0 };
    for (let seed = 100; seed < 100 + 8 * SCALE; seed++) {
      const random = seeded(seed);
      const game = randomGame(engine, random);
      const { scene, predictor, movers } = game;
      const { body } = movers.at(-1);
      const shot = { from: [300, 150], velocity: [200, -300], steps: 40 };
      for (let frame = 0; frame < 30; frame++) {
        if (random.chance(0.1)) game.changeHandPairs();
        scene.frame();
        if (random.chance(0.3)) random.pick([game.change, game.changeScenery])();
        const options = body.enable && random.chance(0.4) ? { steps: 40 } : shot;
        const path = predictor.predict(body, options);
        const whole = predictor.predict(body, { ...options, prune: false });
        const exactSteps = Math.min(path.exactSteps, whole.exactSteps);
        const [kept, made] = [path, whole].map(({ xy }) => xy.slice(2, 2 + 2 * exactSteps));
        expect(kept, `seed ${seed}, frame ${frame}`).toEqual(made);
        total.steps += path.steps;
        total.exactSteps += exactSteps;
      }
    }
    expect(total.exactSteps / total.steps).toBeGreaterThan(0.8);
  });

  it("keeps up as tilemaps, bounds and the pairs that are collided by hand change between frames", () => {
    const total = { steps: 0, exactSteps: 0, tiles: 0, bounds: 0 };
    for (let seed = 0; seed < 12 * SCALE; seed++) {
      const random = seeded(seed);
      const game = randomGame(engine, random);
      for (let shot = 0; shot < 12; shot++) {
        // The predictor learns these from the frame in which the game first runs them.
        if (random.chance(0.6)) game.changeHandPairs();
        game.scene.frame();
        while (random.chance(0.7)) game.changeScenery();
        const { body } = random.pick(game.movers);
        const launch = {
          from: [random.between(150, 400), random.between(100, 200)],
          velocity: [random.between(-600, 600), random.between(-600, 600)],
          steps: 40,
        };
        const path = game.predictor.predict(body, launch);
        expectPlayed(game, body, launch, path, `seed ${seed}, shot ${shot}`);
        total.steps += path.steps;
        total.exactSteps += path.exactSteps;
        total.tiles += path.hits.filter((hit) => hit.body.index).length;
        total.bounds += path.hits.filter((hit) => hit.body === body.customBoundsRectangle).length;
      }
    }
    expect(total.exactSteps / total.steps).toBeGreaterThan(0.9);
    expect(Math.min(total.tiles, total.bounds)).toBeGreaterThan(30 * SCALE);
  });
});
