import { createPredictor } from "@truearc/arcade";
import { arcadeScene, loadArcade } from "./arcade-scene.js";
import { Sim } from "./sim.js";

const PIXELS = 40;

const motionOf = ({ position, velocity }) => [position.x, position.y, velocity.x, velocity.y];

/** What stands in for the world's `separate` while a collider runs. */
let watcher;

/** Runs `act` with another watcher, or with none. */
function watchedBy(next, act) {
  const former = watcher;
  watcher = next;
  try {
    return act();
  } finally {
    watcher = former;
  }
}

const watchable = new Map();

/**
 * A World whose `separate` can be watched. A replaced one rightly makes every path inexact, so it is Phaser's
 * own whenever anything but a collider looks.
 */
function watchablePrototype(own) {
  if (!watchable.has(own))
    watchable.set(own, Object.create(own, { separate: { get: () => watcher ?? own.separate } }));
  return watchable.get(own);
}

/** One Arcade scene in which every mover collides with every other body, as in the other engines. */
export class ArcadeSim extends Sim {
  accelerationUnit = PIXELS;
  beginListeners = [];
  oneWays = new Map();
  /** The contacts of the last step and of this one, each with whether it passes. */
  contacts = [new Map(), new Map()];
  ids = new Map();

  constructor(Phaser, options) {
    super(options, PIXELS, PIXELS);
    const { gravity = [0, -10] } = options;
    this.scene = arcadeScene(Phaser, { fps: this.hz });
    const { add, world } = this.scene.physics;
    this.world = world;
    this.timestep = 1 / this.hz;
    this.createPredictor = (given) => createPredictor(this.scene, given);
    this.setGravity(...gravity);
    const [movers, ghosts, solid, sensors] = [
      add.group(),
      add.group(),
      add.staticGroup(),
      add.staticGroup(),
    ];
    this.groups = { movers, ghosts, solid, sensors };
    solid.collisionMask = sensors.collisionMask = 3;
    add.collider(movers, solid);
    add.collider(movers, movers);
    add.overlap(movers, sensors);
    add.overlap(ghosts, [movers, solid]);
    this.watchSeparations();
  }

  /** Shapes cannot turn or be compound, so `angle` turns only the sprite. */
  build({ x, y, radius, size, angle, type, damping, added, ...rest }) {
    const { restitution = 0.5, sensor = false, group = 0 } = rest;
    const { scene, groups } = this;
    const at = this.point(x, y);
    const fixed = type === "static";
    const sprite = size
      ? scene.box(at.x, at.y, size[0] * PIXELS, size[1] * PIXELS, fixed)
      : scene.disc(at.x, at.y, radius * PIXELS, fixed);
    const { body } = sprite;
    const [plain, sensing] = fixed
      ? [groups.solid, groups.sensors]
      : [groups.movers, groups.ghosts];
    (sensor ? sensing : plain).add(sprite);
    body.collisionCategory = group ? 2 : 1;
    body.collisionMask = group ? 1 : 3;
    this.ids.set(body, this.ids.size);
    if (!added) this.world.disable(sprite);
    if (fixed) return body;
    sprite.rotation = angle;
    body.rotation = body.preRotation = sprite.angle;
    body.setBounce(restitution).setFriction(1, 0);
    this.setDamping(body, damping);
    if (type === "kinematic") body.setImmovable(true).setAllowGravity(false).setDrag(0);
    return body;
  }

  /** Ground through heights one metre apart, as columns. */
  terrain(left, heights) {
    return heights.map((top, i) => this.wall(left + i, (top - 6) / 2, 1, top + 6))[0];
  }

  /** Arcade has no event for the start of a contact. One lasts while the engine's separation changes a body, or leaves it stuck. */
  watchSeparations() {
    const { world } = this;
    const { separate } = world;
    const changes = (a, b, act) => {
      const before = [a, b].flatMap(motionOf);
      act();
      return [a, b].flatMap(motionOf).some((value, i) => value !== before[i]);
    };
    const wouldChange = (a, b) => {
      const twins = [a, b].map(twinOf);
      return (
        changes(...twins, () => separate.call(world, ...twins, null, null, false)) || stuck(a, b)
      );
    };
    const watch = (a, b, process, context, overlapOnly) => {
      if (!world.intersects(a, b)) return false;
      const key =
        Math.min(this.ids.get(a), this.ids.get(b)) * 1e6 +
        Math.max(this.ids.get(a), this.ids.get(b));
      const [last, now] = this.contacts;
      const touch = (passes) => {
        const begins = !last.has(key) && !now.has(key);
        now.set(key, passes);
        if (begins) for (const listener of this.beginListeners) listener(a, b);
      };
      let admitted = false;
      const admit = (...objects) => {
        const oneWay = this.oneWays.get(a) ?? this.oneWays.get(b);
        if (overlapOnly || (oneWay && wouldChange(a, b))) touch(false);
        admitted = !oneWay?.() && process?.call(context, ...objects) !== false;
        if (admitted) return true;
        if (last.get(key) || wouldChange(a, b)) touch(true);
        return false;
      };
      let collided = false;
      const solve = () => {
        collided = separate.call(world, a, b, admit, context, overlapOnly);
      };
      if (changes(a, b, solve) || (admitted && stuck(a, b))) touch(false);
      return collided;
    };
    const outermost = (...values) => watchedBy(undefined, () => watch(...values));
    const collideObjects = (...values) =>
      watchedBy(outermost, () => world.collideObjects(...values));
    Object.setPrototypeOf(world, watchablePrototype(Object.getPrototypeOf(world)));
    for (const collider of world.colliders._pending) collider.world = { collideObjects };
  }

  stepEngine() {
    const { world } = this;
    // A game whose timestep varies has turned fixedStep off.
    if (this.timestep !== world._frameTime) world.fixedStep = false;
    this.contacts = [this.contacts[1], new Map()];
    this.scene.frame(world.fixedStep ? undefined : 1000 * this.timestep);
  }

  state({ center, velocity, rotation = 0 }) {
    const angle = rotation * (Math.PI / 180);
    return { x: center.x, y: center.y, vx: velocity.x, vy: velocity.y, angle };
  }

  move(body, { x, y }) {
    if (!body.updateBounds) return body.reset(x, y);
    body.gameObject.setPosition(x, y);
    body.updateFromGameObject();
    body.prevFrame.copy(body.position);
  }

  enlarge(body) {
    const sprite = body.gameObject;
    sprite.setScale(7.5 * sprite.scaleX);
    body.updateFromGameObject();
  }

  /** As Arcade games push a body. */
  applyForce(body, force) {
    if (!body.moves) return;
    body.velocity.x += (force.x / body.mass) * this.timestep;
    body.velocity.y += (force.y / body.mass) * this.timestep;
  }

  changeSetting(random) {
    const { world } = this;
    const body = random.pick(this.bodies().filter((each) => each.drag && !each.immovable));
    const any = (most) => [random.between(0, most), random.between(0, most)];
    const ofWorld = [
      () => Object.assign(world, { forceX: !world.forceX }),
      () => Object.assign(world, { useTree: !world.useTree }),
      () => Object.assign(world, { OVERLAP_BIAS: random.between(1, 12) }),
    ];
    const ofBody = [
      () => body.setDamping(false).setDrag(...any(200)),
      () => body.setAcceleration(random.between(-99, 99), 0),
      () => body.setMaxVelocity(...any(600)),
      () => body.setMaxSpeed(random.between(50, 400)),
      () => body.setGravity(...any(200)),
      () => body.setBounce(...any(1)),
      () => body.setSlideFactor(...any(1)),
      () => body.setAngularVelocity(random.between(-999, 999)).setAngularDrag(random.pick([0, 90])),
      () => Object.assign(body.checkCollision, { [random.pick(["up", "left"])]: false }),
    ];
    random.pick(body ? [...ofWorld, ...ofBody] : ofWorld)();
  }

  bodies = () => [...this.ids.keys()].filter((body) => body.enable);
  mass = (body) => body.mass;
  remove = (body) => Object.assign(body, { enable: false });
  hold = (body) => Object.assign(body, { moves: false });
  isAsleep = () => false;
  setDamping = (body, damping) => body.setDamping(true).setDrag(damping && Math.exp(-damping));
  setGravity = (x, y) => this.world.gravity.set(x * PIXELS, y * PIXELS);
  setMass = (body, mass) => body.setMass(mass);
  setVelocity = (body, { x, y }) => body.setVelocity(x, y);
  filterOut = (body) => Object.assign(body, { collisionMask: 0 });
  onBegin = (listener) => this.beginListeners.push(listener);
  onBeforeStep = (listener) => this.scene.events.on("preupdate", listener);
  onAfterStep = (listener) => this.world.on("worldstep", listener);
  oneWay = (other, passes) => this.oneWays.set(other, passes);
  counters = () => [this.world._total];

  onAnything(listener) {
    for (const body of this.bodies()) body.onCollide = body.onOverlap = true;
    for (const event of ["collide", "overlap", "worldstep"]) this.world.on(event, listener);
    for (const collider of [...this.world.colliders._active, ...this.world.colliders._pending])
      collider.collideCallback = listener;
  }

  /** A hook in Arcade is a method that the world has of its own. */
  listenerCount = () =>
    this.world.listenerCount("worldstep") +
    Object.values(this.world).filter((value) => typeof value === "function").length;
}

/** Whether two bodies with no open side are more than a pixel inside each other. */
function stuck(a, b) {
  const closed = ({ checkCollision: sides }) => sides.left && sides.right && sides.up && sides.down;
  const depths = [a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top];
  return Math.min(...depths) > 1 && closed(a) && closed(b) && !(a.immovable && b.immovable);
}

/** A body that can be separated in place of another, to no effect on it or its world. */
function twinOf(body) {
  const twin = Object.assign(Object.create(Object.getPrototypeOf(body)), body);
  for (const key of ["position", "center", "velocity"]) twin[key] = body[key].clone();
  for (const key of ["touching", "blocked"]) twin[key] = { ...body[key] };
  const world = { staticTree: { remove() {}, insert() {} } };
  return Object.assign(twin, { world, onCollide: false });
}

export function arcadeEngine(name, folder) {
  // Loading takes a while, so it waits until a test asks for this engine.
  let Phaser;
  const loaded = () => (Phaser ??= loadArcade(folder));
  return {
    name,
    family: "arcade",
    folder,
    get module() {
      return loaded();
    },
    joints: false,
    sleep: false,
    torque: false,
    recordings: false,
    /** Spin turns only the sprite, so nothing tips or rolls. */
    turning: false,
    /** Ground is level or upright. */
    slopes: false,
    /** Every velocity is cut to a cap, so none overflows. */
    caps: true,
    /** Nothing slows a body that slides. */
    friction: false,
    /** A push is a change of velocity. */
    forces: false,
    /** The world holds its timestep before it has stepped. */
    ownTimestep: true,
    wrapsAngle: true,
    create: (options = {}) => new ArcadeSim(loaded(), options),
  };
}

/** The name and the package of each Phaser whose Arcade physics is tested, newest first. */
export const ARCADE_VERSIONS = [
  ["Arcade 4", "phaser"],
  ["Arcade 3.90", "phaser-3"],
];
