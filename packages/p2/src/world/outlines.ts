import { type Outline, placed } from "truearc/adapter";
import { type Body, PLANE, type Shape } from "../engine/internals.js";
import { toVec } from "../engine/version.js";

/** How far a plane is drawn, along itself and into itself. */
const PLANE_SIZE = 1e6;

/** A shape's corners in its own frame. */
export function cornersOf(shape: Shape): ArrayLike<number>[] {
  const { vertices, heights, length, elementWidth: width } = shape;
  if (vertices) return vertices;
  if (shape.type === PLANE) {
    return [
      [-PLANE_SIZE, 0],
      [PLANE_SIZE, 0],
      [0, -PLANE_SIZE],
    ];
  }
  if (heights) {
    const top = heights.map((height, i) => [i * width, height]);
    const bottom = shape.minValue - PLANE_SIZE;
    return [...top, [(heights.length - 1) * width, bottom], [0, bottom]];
  }
  return length
    ? [
        [-length / 2, 0],
        [length / 2, 0],
      ]
    : [[0, 0]];
}

export function isSolid(body: Body, shape: Shape): boolean {
  return !shape.sensor && shape.collisionResponse && body.collisionResponse;
}

export function outlines(body: Body, sensors = false): Outline[] {
  return body.shapes
    .filter((shape) => sensors || isSolid(body, shape))
    .map((shape) => {
      const origin = placed(shape.position[0], shape.position[1], toVec(body.position), body.angle);
      const points = cornersOf(shape).map((at) =>
        placed(at[0], at[1], origin, body.angle + shape.angle),
      );
      return { points, radius: shape.radius ?? 0, closed: points.length > 2 };
    });
}
