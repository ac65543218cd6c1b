import type { Box } from "../engine.js";
import type { Vec } from "../vector.js";

/** The room that a settled body is given on every side, as a share of its size. */
const CREEP = 0.2;

/** A box grown by `margin` on every side. */
export function grown(box: Box, margin: number): Box {
  return [box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin];
}

/** The square that reaches `range` from a point. */
export function boxAround({ x, y }: Vec, range: number): Box {
  return grown([x, y, x, y], range);
}

/** The shorter side of a box. */
function sizeOf(box: Box): number {
  return Math.min(box[2] - box[0], box[3] - box[1]);
}

/** The box that a settled body stays inside. Scenes give this for all but fixed bodies. */
export function withCreep(box: Box): Box {
  return grown(box, CREEP * sizeOf(box));
}

/** A scene's `leeway`, for bounds that come from {@link withCreep}. It leaves some of their room spare. */
export function creepLeeway(_body: unknown, box: Box): number {
  return (CREEP / 2) * sizeOf(box);
}
