import { type Box, type ContactPoint, grown, type Outline, overlap } from "truearc/adapter";
import {
  type Body,
  type Bounds,
  isBody,
  isMover,
  isTile,
  type Layer,
  type Part,
  type Tile,
} from "../engine/internals.js";
import { placementOf } from "../engine/sprite.js";

/** Bounds stop a body however far past them it is, so they are outlined as walls this thick, in px. */
const THICK = 1e6;

/** The sides of bounds, in the order of a Box's. */
export const WALLS = {
  left: { axis: "x", edge: "x", normal: { x: -1, y: 0 } },
  up: { axis: "y", edge: "y", normal: { x: 0, y: -1 } },
  right: { axis: "x", edge: "right", normal: { x: 1, y: 0 } },
  down: { axis: "y", edge: "bottom", normal: { x: 0, y: 1 } },
} as const;

export type Wall = keyof typeof WALLS;

/** An overlap or a stretch of more than this, in px, is more than rounding or a graze. */
const DEEP = 1;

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
  const { x, y, shiftX, shiftY, width, height } = placementOf(part);
  return [x + shiftX, y + shiftY, x + shiftX + width, y + shiftY + height];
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
  const radius = (box[2] - box[0]) / 2;
  // A circle that is scaled unevenly still meets tiles and the bounds with its whole box.
  const stretched = Math.abs(box[3] - box[1] - 2 * radius) > DEEP;
  if (!isBody(part) || !part.isCircle || stretched) return rectangle(box);
  return { points: [{ x: box[0] + radius, y: box[1] + radius }], radius, closed: false };
}

/** The walls around bounds, on the sides that the world checks. */
export function wallsOf(bounds: Bounds, checked: Record<Wall, boolean>): Outline[] {
  const inside = boxOf(bounds);
  return (Object.keys(WALLS) as Wall[]).flatMap((wall, side) => {
    const box = grown(inside, THICK);
    box[(side + 2) % 4] = inside[side];
    return checked[wall] ? [rectangle(box)] : [];
  });
}

/** Where a body meets one side of its bounds. */
export function wallPoint({ center }: Body, bounds: Bounds, wall: Wall): ContactPoint {
  const { axis, edge, normal } = WALLS[wall];
  return { point: { x: center.x, y: center.y, [axis]: bounds[edge] }, normal };
}

/**
 * The tiles of a layer that may meet a box, or just the solid ones. One that is larger than the grid reaches
 * right and down, or before Phaser 3.80 right and up.
 */
export function tilesIn(
  layer: Layer,
  [left, top, right, bottom]: Box,
  isColliding: boolean,
): Tile[] {
  const { tileWidth, tileHeight, baseTileHeight } = layer.layer;
  const lowest = bottom + Math.max(0, tileHeight - baseTileHeight) * layer.scaleY;
  const x = left - tileWidth * layer.scaleX;
  const y = top - tileHeight * layer.scaleY;
  return layer
    .getTilesWithinWorldXY(x, y, right - x, lowest - y, { isNotEmpty: true, isColliding })
    .filter((tile) => overlap(boxOf(tile), [left, top, right, lowest]));
}

/** The radius of a part that counts as round, and otherwise 0. */
const radiusOf = (part: Part, round: boolean) =>
  round && isBody(part) && part.isCircle ? part.halfWidth : 0;

/** A shape as a box that its radius thickens, so that a circle is a point. */
function coreOf(part: Part, radius: number): Box {
  const box = boxOf(part);
  if (!radius) return box;
  box[0] = box[2] = box[0] + radius;
  box[1] = box[3] = box[1] + (part as Body).halfHeight;
  return box;
}

/** Where on one axis the second of two boxes is touched: on the side that faces the first, or amid what they share. */
function touchOn(axis: 0 | 1, first: Box, second: Box, normal: number): number {
  const low = second[axis];
  const high = second[axis + 2];
  if (normal) return normal > 0 ? low : high;
  const middle = (Math.max(first[axis], low) + Math.min(first[axis + 2], high)) / 2;
  return Math.max(low, Math.min(high, middle));
}

/** Where two shapes are nearest, and the gap there, which is negative if they overlap. To a tile, a circle is a box. */
export function nearest(a: Part, b: Part): ContactPoint & { gap: number } {
  const firstRadius = radiusOf(a, !isTile(b));
  const secondRadius = radiusOf(b, true);
  const first = coreOf(a, firstRadius);
  const second = coreOf(b, secondRadius);
  const gapX = Math.max(second[0] - first[2], first[0] - second[2]);
  const gapY = Math.max(second[1] - first[3], first[1] - second[3]);
  const signX = second[0] + second[2] < first[0] + first[2] ? -1 : 1;
  const signY = second[1] + second[3] < first[1] + first[3] ? -1 : 1;
  const corner = gapX > 0 && gapY > 0;
  const apart = corner ? Math.sqrt(gapX * gapX + gapY * gapY) : Math.max(gapX, gapY);
  const normal = corner
    ? { x: (signX * gapX) / apart, y: (signY * gapY) / apart }
    : { x: gapX > gapY ? signX : 0, y: gapX > gapY ? 0 : signY };
  const x = touchOn(0, first, second, normal.x) - normal.x * secondRadius;
  const y = touchOn(1, first, second, normal.y) - normal.y * secondRadius;
  return { point: { x, y }, normal, gap: apart - firstRadius - secondRadius };
}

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
