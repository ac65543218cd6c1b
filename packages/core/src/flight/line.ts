import { reject } from "../input/error.js";
import { readVec } from "../input/read.js";
import type { Vec, VecLike } from "../math/vector.js";

/** A straight line: a wall at `x`, a level at `y`, or any line through `point`. */
export type Line = { x: number } | { y: number } | { point: VecLike; normal: VecLike };

/** How far a body is to one side of a line at a whole step, in any unit. */
export type Side = (step: number) => number;

export function readLine(line: Line): [point: Vec, normal: Vec] {
  const { x, y, point, normal } = (line ?? {}) as Partial<Vec & { point: Vec; normal: Vec }>;
  if (normal) {
    const direction = readVec("normal", normal);
    if (direction.x || direction.y) return [readVec("point", point), direction];
  } else if (y === undefined && x !== undefined) {
    return [readVec("x", [x, 0]), { x: 1, y: 0 }];
  } else if (x === undefined && y !== undefined) {
    return [readVec("y", [0, y]), { x: 0, y: 1 }];
  }
  return reject("line", "{x}, {y} or {point, normal} with a normal that is not zero", line);
}

/** The fractional step of a crossing that is known to happen during `step`. */
export function crossingIn(side: Side, step: number): number {
  return step - side(step) / (side(step) - side(step - 1));
}

/** The crossings in steps 1 to `steps`. Arriving on the line is one, and leaving it is not. */
export function crossingsUpTo(side: Side, steps: number): number[] {
  const found: number[] = [];
  for (let step = 1, before = side(0); step <= steps; step++) {
    const after = side(step);
    if (before && after * Math.sign(before) <= 0) found.push(crossingIn(side, step));
    before = after;
  }
  return found;
}
