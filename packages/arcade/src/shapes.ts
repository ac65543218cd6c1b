import { type Box, type ContactPoint, type Outline, overlap } from "truearc/adapter";
import {
  type Body,
  type Bounds,
  isBody,
  isMover,
  isTile,
  type Layer,
  type Part,
  type Tile,
} from "./internals.js";
import { movedCentre, placementOf } from "./sprite.js";

/** Bounds stop a body however far past them it is, so they are outlined as walls this thick, in px. */
const WALL = 1e6;

/** The box of a body or a tile where it is now. For bounds, the space inside them. */
export function boxOf(part: Part): Box {
  if (isBody(part)) {
    const { x, y } = part.position;
    return [x, y, x + part.width, y + part.height];
  }
  if (!isTile(part)) return [part.x, part.y, part.right, part.bottom];
  const layer = part.tilemapLayer;
  const { x, y } = layer.tileToWorldXY(part.x, part.y);
  return [x, y, x + part.width * layer.scaleX, y + part.height * layer.scaleY];
}

/** The same, where the next frame will put a body whose sprite the game has moved or scaled. */
export function comingBox(part: Part): Box {
  if (!isMover(part)) return boxOf(part);
  const placed = placementOf(part);
  const { gameObject: sprite } = part;
  if (!sprite || !movedCentre(part, part.position, placed)) return boxOf(part);
  const [x, y] = [placed.x + placed.shiftX, placed.y + placed.shiftY];
  const width = part.sourceWidth * Math.abs(sprite.scaleX);
  return [x, y, x + width, y + part.sourceHeight * Math.abs(sprite.scaleY)];
}

function rectangle([left, top, right, bottom]: Box): Outline {
  const points = [
    { x: left, y: top },
    { x: right, y: top },
    { x: right, y: bottom },
    { x: left, y: bottom },
  ];
  return { points, radius: 0, closed: true };
}

export function outlineOf(part: Part): Outline {
  const box = comingBox(part);
  if (!isBody(part) || !part.isCircle) return rectangle(box);
  const radius = (box[2] - box[0]) / 2;
  return { points: [{ x: box[0] + radius, y: box[1] + radius }], radius, closed: false };
}

/** The walls around bounds, on the sides that the world checks. */
export function wallsOf(bounds: Bounds, checked: Record<string, boolean>): Outline[] {
  const [left, top, right, bottom] = [
    bounds.x - WALL,
    bounds.y - WALL,
    bounds.right + WALL,
    bounds.bottom + WALL,
  ];
  const walls: Record<string, Box> = {
    left: [left, top, bounds.x, bottom],
    right: [bounds.right, top, right, bottom],
    up: [left, top, right, bounds.y],
    down: [left, bounds.bottom, right, bottom],
  };
  return Object.keys(walls).flatMap((side) => (checked[side] ? [rectangle(walls[side])] : []));
}

const SOLID_TILES = { isNotEmpty: true, isColliding: true };
const ALL_TILES = { isNotEmpty: true };

/** The tiles of a layer that meet a box. Like Phaser, it looks one tile up and left for those that are larger than the grid. */
export function tilesIn(layer: Layer, box: Box, solidOnly: boolean): Tile[] {
  const x = box[0] - layer.layer.tileWidth * layer.scaleX;
  const y = box[1] - layer.layer.tileHeight * layer.scaleY;
  return layer
    .getTilesWithinWorldXY(x, y, box[2] - x, box[3] - y, solidOnly ? SOLID_TILES : ALL_TILES)
    .filter((tile) => overlap(boxOf(tile), box));
}

const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value));

/** A shape as a box thickened by a radius, so that a circle is a point. */
function coreOf(part: Part, round: boolean): [core: Box, radius: number] {
  const box = boxOf(part);
  if (!round || !isBody(part) || !part.isCircle) return [box, 0];
  const [x, y] = [box[0] + part.halfWidth, box[1] + part.halfHeight];
  return [[x, y, x, y], part.halfWidth];
}

/** Where two shapes are nearest, and the gap there, which is negative if they overlap. To a tile, a circle is a box. */
export function nearest(a: Part, b: Part): ContactPoint & { gap: number } {
  const [first, firstRadius] = coreOf(a, !isTile(b));
  const [second, secondRadius] = coreOf(b, true);
  const [gapX, gapY] = [0, 1].map((i) =>
    Math.max(second[i] - first[i + 2], first[i] - second[i + 2]),
  );
  const [signX, signY] = [0, 1].map((i) =>
    second[i] + second[i + 2] < first[i] + first[i + 2] ? -1 : 1,
  );
  const corner = gapX > 0 && gapY > 0;
  const apart = corner ? Math.hypot(gapX, gapY) : Math.max(gapX, gapY);
  const normal = corner
    ? { x: (signX * gapX) / apart, y: (signY * gapY) / apart }
    : { x: gapX > gapY ? signX : 0, y: gapX > gapY ? 0 : signY };
  const [x, y] = [normal.x, normal.y].map((along, i) => {
    if (along) return second[along > 0 ? i : i + 2] - along * secondRadius;
    const shared = Math.max(first[i], second[i]) + Math.min(first[i + 2], second[i + 2]);
    return clamp(shared / 2, second[i], second[i + 2]);
  });
  return { point: { x, y }, normal, gap: apart - firstRadius - secondRadius };
}

/** An overlap of more than this, in px, is more than rounding or a graze. */
const DEEP = 1;

function isSolidAllRound(part: Part): boolean {
  if (isTile(part))
    return part.collideLeft && part.collideRight && part.collideUp && part.collideDown;
  const { left, right, up, down } = (part as Body).checkCollision;
  return left && right && up && down;
}

/** Whether two parts that intersect are stuck in each other: Phaser gives up on one that it finds deep inside. */
export function isEmbedded(a: Body, b: Part): boolean {
  if (a.immovable && isBody(b) && b.immovable) return false;
  const { x, y } = a.position;
  const box = boxOf(b);
  const depth = Math.min(x + a.width - box[0], box[2] - x, y + a.height - box[1], box[3] - y);
  return depth > DEEP && isSolidAllRound(a) && isSolidAllRound(b);
}
