import { fingerprint } from "truearc/adapter";
import {
  bodyOf,
  CONTACT_EVENTS,
  isBody,
  isGroup,
  isLayer,
  type Layer,
  listed,
  type Part,
  type Side,
  type Tile,
  type World,
} from "../engine/internals.js";
import { doubtOfWorld } from "../live/doubts.js";
import type { Hook } from "../live/hook.js";
import { childrenOf, layersOf } from "../world/pairs.js";
import type { ArcadeView } from "../world/view.js";
import { addBounds, bits, settingsOf, sidesOf, withMotion } from "./bodies.js";

/** Every mover is recorded, tied or not, so those that are tied have to be at least this share of them. */
const LEAST_SHARE = 0.25;

/** Fingerprinting this many movers costs about a quarter of simulating one along a path. */
const MOVERS_PER_PATH = 50;

/** What a static body and a tile cost to fingerprint, as shares of a mover. */
const STATIC_COST = 1 / 3;
const TILE_COST = 1 / 40;

function tileHash(tile: Tile | null): number {
  if (!tile || (tile.index === -1 && !tile.collides)) return 0;
  const solid =
    +tile.collideLeft + 2 * +tile.collideRight + 4 * +tile.collideUp + 8 * +tile.collideDown;
  const faces = +tile.faceLeft + 2 * +tile.faceRight + 4 * +tile.faceTop + 8 * +tile.faceBottom;
  const size = Math.imul(Math.imul(tile.width, 4099) + tile.height, 0x2c1b3c6d);
  return size + 512 * (tile.index + 2) + (tile.collisionCallback ? 256 : 0) + 16 * faces + solid;
}

function addLayer(side: Layer): void {
  const { layer } = side;
  const { x, y } = side.tileToWorldXY(0, 0);
  fingerprint.identity(layer).add(x).add(y).add(side.scaleX).add(side.scaleY);
  for (const index in layer.callbacks) if (layer.callbacks[index]) fingerprint.add(+index);
  for (const row of layer.data) {
    let hash = 0;
    for (const tile of row) hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1) + tileHash(tile);
    fingerprint.add(hash);
  }
}

function addSide(side: Side | undefined): void {
  if (Array.isArray(side)) {
    fingerprint.add(-side.length);
    side.forEach(addSide);
  } else if (side && (isGroup(side) || isLayer(side))) {
    fingerprint.identity(side);
    fingerprint.add(side.collisionCategory ?? 0).add(side.collisionMask ?? 0);
    if (isGroup(side)) for (const child of childrenOf(side)) fingerprint.identity(bodyOf(child));
  } else fingerprint.identity(side && bodyOf(side));
}

/** The world's settings, with who can meet whom and in what order, and all tiles. */
function worldFingerprint(view: ArcadeView, hook: Hook, layers: Set<Layer>): number {
  const { world, edits } = hook;
  const { gravity, forceX, useTree } = world;
  const overridden = doubtOfWorld(hook);
  const listened = CONTACT_EVENTS.map((event) => world.listenerCount(event));
  fingerprint.add(gravity.x).add(gravity.y).add(world.OVERLAP_BIAS).add(world.TILE_BIAS);
  fingerprint
    .add(sidesOf(world.checkCollision))
    .add(bits(forceX, useTree, overridden, ...listened));
  fingerprint.add(edits.staticRevision).add(world.timeScale);
  addBounds(world.bounds);
  for (const collider of view.colliders) fingerprint.identity(collider);
  for (const layer of layers) addLayer(layer);
  for (const { object1, object2, overlapOnly, collideCallback, processCallback } of view.pairs) {
    fingerprint.add(bits(overlapOnly, collideCallback, processCallback, object1 === object2));
    addSide(object1);
    addSide(object2);
  }
  return fingerprint.take();
}

/** What decides the order of the tree of movers, apart from where the enabled ones are. */
export function treeFingerprint(world: World): number {
  for (const body of listed(world.bodies)) {
    fingerprint.identity(body);
    if (!body.enable)
      fingerprint.add(body.position.x).add(body.position.y).add(body.width).add(body.height);
  }
  return fingerprint.take();
}

/** Tiles and bounds are among the world's settings. */
const apartFromMotion = (part: Part) => (isBody(part) ? settingsOf(part) : 0);

/** Counts the movers that colliders tie to a body, until there are `enough`. */
function countTied(view: ArcadeView, subject: Part, enough: number): number {
  const tied = new Set([subject]);
  for (const body of tied) if (tied.size < enough) view.links(body, (other) => tied.add(other));
  return tied.size;
}

/** Gives a view its fingerprints, where taking them costs less than they save. */
export function prepare(view: ArcadeView, hook: Hook, subject: Part): void {
  const { world } = hook;
  // With these, a body's future also turns on how far the live frame has got, or on loose tiles.
  if (view.byHand.beforeStep.length || view.pairs.some((pair) => pair.tiles)) return;
  const movers = world.bodies.size;
  const layers = new Set(layersOf(view.pairs));
  let cost = movers + STATIC_COST * world.staticBodies.size;
  for (const { layer } of layers) cost += TILE_COST * layer.width * layer.height;
  const forFingerprints = cost / MOVERS_PER_PATH;
  const forRecordings = Math.max(2, LEAST_SHARE * movers, forFingerprints);
  const tied = countTied(view, subject, forRecordings);
  if (tied < forFingerprints) return;
  if (tied >= forRecordings) view.coupling = "contact";
  view.fingerprints = {
    settings: () => worldFingerprint(view, hook, layers),
    of: (part) => (isBody(part) ? withMotion(part, settingsOf(part)) : 0),
    apartFromMotion,
    channels: () => treeFingerprint(world),
  };
}
