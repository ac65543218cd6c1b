import { createRequire } from "node:module";

const require = createRequire(import.meta.url);

/**
 * The classes of one Phaser that Arcade games are made of. They load without a browser once the module that asks
 * the browser about itself is out of the way.
 */
export function loadArcade(folder) {
  const root = require.resolve(`${folder}/package.json`).replace(/package\.json$/, "src/");
  const device = `${root}device/index.js`;
  require.cache[device] ??= { id: device, loaded: true, exports: {} };
  const load = (path) => require(`${root}${path}.js`);
  return {
    ArcadePhysics: load("physics/arcade/ArcadePhysics"),
    Container: load("gameobjects/container/Container"),
    EventEmitter: createRequire(root)("eventemitter3"),
    Group: load("gameobjects/group/Group"),
    Rectangle: load("geom/rectangle/Rectangle"),
    Zone: load("gameobjects/zone/Zone"),
    load,
  };
}

/** A scene with Phaser's own Arcade plugin, whose frames are run by hand in the order of Phaser's scene loop. */
export function arcadeScene(Phaser, arcade = {}) {
  const events = new Phaser.EventEmitter();
  const nothing = () => {};
  const list = {
    add: (child) => child,
    remove: nothing,
    exists: () => false,
    queueDepthSort: nothing,
  };
  const camera = { scrollX: 0, scrollY: 0 };
  const scene = { cameras: { main: camera }, events, update: nothing };
  scene.sys = {
    events,
    scale: { width: 800, height: 600 },
    settings: {},
    game: { config: { physics: { arcade } } },
    displayList: list,
    updateList: list,
    queueDepthSort: nothing,
  };
  scene.physics = new Phaser.ArcadePhysics(scene);
  events.emit("boot");
  events.emit("start");

  /** A game object with a body, centred on a point. */
  scene.box = (x, y, width, height, isStatic = false) =>
    scene.physics.add.existing(new Phaser.Zone(scene, x, y, width, height), isStatic);
  scene.disc = (x, y, radius, isStatic) => {
    const sprite = scene.box(x, y, 2 * radius, 2 * radius, isStatic);
    sprite.body.setCircle(radius);
    return sprite;
  };
  scene.frame = (delta = scene.physics.world._frameTimeMS) => {
    events.emit("preupdate", 0, delta);
    events.emit("update", 0, delta);
    scene.update();
    events.emit("postupdate", 0, delta);
  };
  return scene;
}
