import { createPredictor } from "@truearc/arcade";
import { arcadeScene, loadArcade } from "./arcade-scene.js";
import { Sim } from "./sim.js";

const PIXELS = 40;

const motionOf = ({ position, velocity }) => [position.x, position.y, velocity.x, velocity.y];

/** Only tests follow every contact. A benchmark gets the bare engine, and hears of contacts as a game does. */
// biome-ignore lint/suspicious/noUndeclaredEnvVars: turbo does not run the tests.
const WATCHED = !!globalThis.process?.env.VITEST;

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
  const separate = {
    get: () => watcher ?? own.separate,
    set(value) {
      const shown = { writable: true, enumerable: true, configurable: true };
      Object.defineProperty(this, "separate", { value, ...shown });
    },
  };
  if (!watchable.has(own)) watchable.set(own, Object.create(own, { separate }));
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
  groups = [];
  colliders = [];
  /** Contacts that have begun, and that the listeners have yet to hear of. */
  begun = [];

  constructor(Phaser, options) {
    super(options, PIXELS, PIXELS);
    const { gravity = [0, -10] } = options;
    this.scene = arcadeScene(Phaser, { fps: this.hz });
    const { world } = this.scene.physics;
    this.world = world;
    this.timestep = 1 / this.hz;
    this.createPredictor = (given) => createPredictor(this.scene, given);
    this.setGravity(...gravity);
    if (WATCHED) this.watchSeparations();
  }

  /** The group for a kind of body. It is made on first use, with a collider for each kind that it meets. */
  groupFor(fixed, sensor, apart) {
    const { add } = this.scene.physics;
    const kind = { fixed, sensor, apart: !!apart };
    const known = this.groups.find((each) =>
      Object.keys(kind).every((key) => each[key] === kind[key]),
    );
    if (known) return known.group;
    this.groups.push(Object.assign(kind, { group: fixed ? add.staticGroup() : add.group() }));
    for (const other of this.groups) {
      if ((fixed && other.fixed) || (sensor && other.sensor) || (apart && other.apart)) continue;
      const sides = fixed ? [other.group, kind.group] : [kind.group, other.group];
      const collider = add[sensor || other.sensor ? "overlap" : "collider"](
        ...sides,
        this.callback,
      );
      if (WATCHED) collider.world = this.watchedWorld;
      this.colliders.push(collider);
    }
    return kind.group;
  }

  /** Shapes cannot turn or be compound, so `angle` turns only the sprite. */
  build({ x, y, radius, size, angle, type, damping, added, ...rest }) {
    const { restitution = 0.5, sensor = false, group = 0 } = rest;
    const { scene } = this;
    const at = this.point(x, y);
    const fixed = type === "static";
    const sprite = size
      ? scene.box(at.x, at.y, size[0] * PIXELS, size[1] * PIXELS, fixed)
      : scene.disc(at.x, at.y, radius * PIXELS, fixed);
    const { body } = sprite;
    this.groupFor(fixed, sensor, group).add(sprite);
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
      const touch = (passes) => this.touch(a, b, passes);
      let admitted = false;
      const admit = (...objects) => {
        const oneWay = this.oneWays.get(a) ?? this.oneWays.get(b);
        if (overlapOnly || (oneWay && wouldChange(a, b))) touch(false);
        if (oneWay) this.tellListeners();
        admitted = !oneWay?.() && process?.call(context, ...objects) !== false;
        if (admitted) return true;
        if (this.contacts[0].get(this.keyOf(a, b)) || wouldChange(a, b)) touch(true);
        return false;
      };
      let collided = false;
      const solve = () => {
        collided = separate.call(world, a, b, admit, context, overlapOnly);
      };
      if (changes(a, b, solve) || (admitted && stuck(a, b))) touch(false);
      // Where Phaser runs no callback, the listeners still have to hear of the contact.
      if (!collided) this.tellListeners();
      return collided;
    };
    const outermost = (...values) => watchedBy(undefined, () => watch(...values));
    const collideObjects = (...values) =>
      watchedBy(outermost, () => world.collideObjects(...values));
    Object.setPrototypeOf(world, watchablePrototype(Object.getPrototypeOf(world)));
    this.watchedWorld = { collideObjects };
  }

  keyOf(a, b) {
    const [first, second] = [this.ids.get(a), this.ids.get(b)];
    return Math.min(first, second) * 1e6 + Math.max(first, second);
  }

  touch(a, b, passes) {
    const [last, now] = this.contacts;
    const key = this.keyOf(a, b);
    if (!last.has(key) && !now.has(key) && this.callback) this.begun.push([a, b]);
    now.set(key, passes);
  }

  tellListeners() {
    watchedBy(undefined, () => {
      for (const pair of this.begun.splice(0))
        for (const listener of this.beginListeners) listener(...pair);
    });
  }

  /** Listeners are run from a callback on every collider. */
  onBegin(listener) {
    this.beginListeners.push(listener);
    this.callback ??= (a, b) => {
      if (!WATCHED) this.touch(a.body, b.body, false);
      this.tellListeners();
    };
    for (const collider of this.colliders) collider.collideCallback = this.callback;
  }

  stepEngine() {
    const { world } = this;
    // A game whose timestep varies has turned fixedStep off.
    if (this.timestep !== world._frameTime) world.fixedStep = false;
    if (WATCHED || this.callback) this.contacts = [this.contacts[1], new Map()];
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
      () => body.setSlideFactor?.(...any(1)),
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
  filterOut = (body) => Object.assign(body.checkCollision, { none: true });
  onBeforeStep = (listener) => this.scene.events.on("preupdate", listener);
  onAfterStep = (listener) => this.world.on("worldstep", listener);
  oneWay = (other, passes) => this.oneWays.set(other, passes);
  counters = () => [this.world._total];

  onAnything(listener) {
    for (const body of this.bodies()) body.onCollide = body.onOverlap = true;
    for (const event of ["collide", "overlap", "worldstep"]) this.world.on(event, listener);
    for (const collider of this.colliders) collider.collideCallback = listener;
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
  ["Arcade 3.88", "phaser-3.88"],
  ["Arcade 3.80", "phaser-3.80"],
  ["Arcade 3.70", "phaser-3.70"],
  ["Arcade 3.60", "phaser-3.60"],
];
