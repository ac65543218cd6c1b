import { norm, type Vec } from "./vector.js";

/** An axis-aligned box. */
export type Box = [minX: number, minY: number, maxX: number, maxY: number];

/** A box that meets nothing, ready to be extended. */
export function emptyBox(): Box {
  return [Infinity, Infinity, -Infinity, -Infinity];
}

/** A box grown by `margin` on every side. */
export function grown(box: Box, margin: number): Box {
  return [box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin];
}

/** The square that reaches `range` from a point. */
export function boxAround({ x, y }: Vec, range: number): Box {
  return [x - range, y - range, x + range, y + range];
}

/** Grows a box in place until it holds another. */
export function extend(box: Box, minX: number, minY: number, maxX: number, maxY: number): void {
  if (minX < box[0]) box[0] = minX;
  if (minY < box[1]) box[1] = minY;
  if (maxX > box[2]) box[2] = maxX;
  if (maxY > box[3]) box[3] = maxY;
}

export function overlap(a: Box, b: Box): boolean {
  return a[0] <= b[2] && a[2] >= b[0] && a[1] <= b[3] && a[3] >= b[1];
}

/** How far a point is from a box. 0 within it. */
export function distanceTo(box: Box, { x, y }: Vec): number {
  return norm(Math.max(box[0] - x, 0, x - box[2]), Math.max(box[1] - y, 0, y - box[3]));
}
