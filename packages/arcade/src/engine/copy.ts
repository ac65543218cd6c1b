import { clone, engineClass, setVec } from "truearc/adapter";
import { type Body, isMover, type Sides, slowness, type Tree, type World } from "./internals.js";
import { StandIn, steppedCorner } from "./sprite.js";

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
  copy.enable = body.enable;
  copy.isCircle = body.isCircle;
  copy.width = body.width;
  copy.height = body.height;
  copy.halfWidth = body.halfWidth;
  copy.halfHeight = body.halfHeight;
  copy.mass = body.mass;
  copy.immovable = body.immovable;
  copy.pushable = body.pushable;
  copy.customSeparateX = body.customSeparateX;
  copy.customSeparateY = body.customSeparateY;
  copy.collisionCategory = body.collisionCategory;
  copy.collisionMask = body.collisionMask;
  copy.embedded = body.embedded;
  copy.onCollide = body.onCollide;
  copy.onOverlap = body.onOverlap;
  setVec(copy.position, body.position);
  setVec(copy.center, body.center);
  copySides(copy.checkCollision, body.checkCollision);
  copySides(copy.blocked, body.blocked);
  if (isMover(body)) copyMotion(copy, body);
  return copy;
}

function copyMotion(copy: Body, body: Body): void {
  copy.sourceWidth = body.sourceWidth;
  copy.sourceHeight = body.sourceHeight;
  copy.rotation = body.rotation;
  copy.preRotation = body.preRotation;
  copy.allowRotation = body.allowRotation;
  copy.allowDrag = body.allowDrag;
  copy.allowGravity = body.allowGravity;
  copy.useDamping = body.useDamping;
  copy.maxSpeed = body.maxSpeed;
  copy.angularVelocity = body.angularVelocity;
  copy.angularAcceleration = body.angularAcceleration;
  copy.angularDrag = body.angularDrag;
  copy.maxAngular = body.maxAngular;
  copy.moves = body.moves;
  copy.collideWorldBounds = body.collideWorldBounds;
  copy.onWorldBounds = body.onWorldBounds;
  copy.customBoundsRectangle = body.customBoundsRectangle;
  copy.worldBounce = body.worldBounce;
  copy.syncBounds = body.syncBounds;
  copy._sx = body._sx;
  copy._sy = body._sy;
  copy._dx = body._dx;
  copy._dy = body._dy;
  setVec(copy.offset, body.offset);
  setVec(copy.prev, body.prev);
  setVec(copy.prevFrame, body.prevFrame);
  setVec(copy.velocity, body.velocity);
  setVec(copy.acceleration, body.acceleration);
  setVec(copy.drag, body.drag);
  setVec(copy.gravity, body.gravity);
  setVec(copy.bounce, body.bounce);
  setVec(copy.friction, body.friction);
  setVec(copy.maxVelocity, body.maxVelocity);
  setVec(copy.deltaMax, body.deltaMax);
  // Phaser 3.60 has neither of these.
  if (!copy.slideFactor) return;
  copy.directControl = body.directControl;
  setVec(copy.slideFactor, body.slideFactor);
}

/** Makes `copy` behave as the mover `body` does through whole frames, with a sprite of its own. */
export function copyMover(copy: Body, body: Body): Body {
  copyBody(copy, body);
  setVec(steppedCorner(copy), steppedCorner(body));
  const sprite = body.gameObject;
  if (!sprite) {
    copy.gameObject = undefined;
    copy.transform.rotation = body.transform.rotation;
  } else if (sprite.parentContainer || body.syncBounds || sprite.rotation === undefined) {
    // These need the sprite's own properties and methods, which only read.
    copy.gameObject = Object.assign(clone(sprite), { body: copy });
  } else {
    const own = copy.gameObject instanceof StandIn ? copy.gameObject : new StandIn(copy);
    copy.gameObject = own.imitate(sprite);
  }
  return copy;
}

/** An empty World of the game's own Phaser, with no scene behind it. */
export function privateWorld(live: World): World {
  const World = engineClass(live, "computeVelocity");
  const world = new World({ sys: { scale: { width: 0, height: 0 } } }, {});
  // The order of the live tree decides which static body is met first, so that is searched, and never changed.
  const nothing = () => {};
  const search: Tree["search"] = (query) => live.staticTree.search(query);
  world.staticTree = { search, load: nothing, clear: nothing, insert: nothing, remove: nothing };
  return world;
}

/** Puts a body in a private world's list. `World.add` would also enable it. */
export function enlist({ bodies }: World, body: Body): void {
  if (bodies instanceof Set) bodies.add(body);
  else if (!bodies.entries.includes(body)) bodies.entries.push(body);
}

export function copySettings(world: World, live: World): void {
  world.OVERLAP_BIAS = live.OVERLAP_BIAS;
  world.TILE_BIAS = live.TILE_BIAS;
  world.timeScale = slowness(live);
  world.forceX = live.forceX;
  world.useTree = live.useTree;
  world.gravity = live.gravity;
  world.checkCollision = live.checkCollision;
  world.stepsLastFrame = live.stepsLastFrame;
}
