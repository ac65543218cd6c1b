import type { Vec } from "truearc";
import { clone, engineClass } from "truearc/adapter";
import {
  type Body,
  type Bounds,
  isMover,
  type Sides,
  type Tile,
  type Tree,
  type World,
} from "./internals.js";
import { StandIn } from "./sprite.js";

// What a step reads of a body, or leaves for the next. The events that a body asks for stay off in a copy.
const SHARED_VALUES = [
  "enable",
  "isCircle",
  "width",
  "height",
  "halfWidth",
  "halfHeight",
  "mass",
  "immovable",
  "pushable",
  "customSeparateX",
  "customSeparateY",
  "collisionCategory",
  "collisionMask",
  "embedded",
];
const MOVER_VALUES = [
  ...SHARED_VALUES,
  "sourceWidth",
  "sourceHeight",
  "rotation",
  "preRotation",
  "allowRotation",
  "allowDrag",
  "allowGravity",
  "useDamping",
  "maxSpeed",
  "angularVelocity",
  "angularAcceleration",
  "angularDrag",
  "maxAngular",
  "moves",
  "collideWorldBounds",
  "customBoundsRectangle",
  "worldBounce",
  "syncBounds",
  "directControl",
  "_sx",
  "_sy",
  "_dx",
  "_dy",
];
const SHARED_VECTORS = ["position", "center"];
const MOVER_VECTORS = [
  ...SHARED_VECTORS,
  "offset",
  "prev",
  "prevFrame",
  "autoFrame",
  "velocity",
  "acceleration",
  "drag",
  "gravity",
  "bounce",
  "friction",
  "slideFactor",
  "maxVelocity",
  "deltaMax",
];
const WORLD_VALUES = ["OVERLAP_BIAS", "TILE_BIAS", "forceX", "useTree"];

type Fields<T> = Record<string, T>;

function copyValues(to: object, from: object, keys: readonly string[]): void {
  for (const key of keys) (to as Fields<unknown>)[key] = (from as Fields<unknown>)[key];
}

export function setVec(to: Vec, { x, y }: Vec): void {
  to.x = x;
  to.y = y;
}

function copySides(to: Sides, from: Sides): void {
  to.none = from.none;
  to.up = from.up;
  to.down = from.down;
  to.left = from.left;
  to.right = from.right;
}

/** A body of Phaser's own class, of the same kind as `like`, that is in none of the world's lists. */
export function blankBody(like: Body, world: World): Body {
  return new (engineClass(like, "updateCenter"))(world);
}

/** Makes `copy` behave as `body` does in a collision. */
export function copyBody(copy: Body, body: Body): Body {
  const mover = isMover(body);
  copyValues(copy, body, mover ? MOVER_VALUES : SHARED_VALUES);
  const [to, from] = [copy, body] as unknown as Fields<Vec>[];
  for (const key of mover ? MOVER_VECTORS : SHARED_VECTORS) setVec(to[key], from[key]);
  copySides(copy.checkCollision, body.checkCollision);
  copySides(copy.blocked, body.blocked);
  return copy;
}

/** Makes `copy` behave as the mover `body` does through whole frames, with a sprite of its own. */
export function copyMover(copy: Body, body: Body): Body {
  copyBody(copy, body);
  const sprite = body.gameObject;
  if (!sprite) {
    copy.gameObject = undefined;
    copy.transform.rotation = body.transform.rotation;
  } else if (sprite.parentContainer || body.syncBounds) {
    // These call the sprite's own methods, which only read.
    copy.gameObject = Object.assign(clone(sprite), { body: copy });
  } else {
    const own = copy.gameObject instanceof StandIn ? copy.gameObject : new StandIn(copy);
    copy.gameObject = own.imitate(sprite);
  }
  return copy;
}

/** A tile that collides like this one, and calls nothing. */
export function muted(tile: Tile): Tile {
  const layer = Object.assign(clone(tile.layer), { callbacks: [] });
  return Object.assign(clone(tile), { collisionCallback: undefined, layer });
}

export const hasCallback = (tile: Tile): boolean =>
  !!(tile.collisionCallback || tile.layer.callbacks[tile.index]);

/** Searches the live world's tree of static bodies, whose order decides which is met first, and never changes it. */
function borrowedTree(live: World): Tree {
  const nothing = () => {};
  const search: Tree["search"] = (query) => live.staticTree.search(query);
  return { search, load: nothing, clear: nothing, insert: nothing, remove: nothing };
}

/** An empty World of the game's own Phaser, with no scene behind it. */
export function privateWorld(live: World): World {
  const World = engineClass(live, "computeVelocity");
  const world = new World({ sys: { scale: { width: 0, height: 0 } } }, {});
  world.staticTree = borrowedTree(live);
  return world;
}

export function copySettings(world: World, live: World): void {
  copyValues(world, live, WORLD_VALUES);
  world.gravity = live.gravity;
  world.checkCollision = live.checkCollision;
  world.stepsLastFrame = live.stepsLastFrame;
}

export const copyBounds = ({ x, y, right, bottom }: Bounds): Bounds => ({ x, y, right, bottom });
